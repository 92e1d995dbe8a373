"""The kernel against the plain-Python rules: exactly, on the same draws, and in distribution."""

import numpy as np
import pytest

from parity_lab.engine.chance import Stream
from parity_lab.engine.meetings import kernel as meetings
from parity_lab.engine.meetings.kernel import lessons
from parity_lab.engine.meetings.rooms import chance_by_rank, draw_rooms, lottery_by_ties, objectors
from parity_lab.engine.meetings.teams import BIAS, new_teams
from parity_lab.engine.results import COMMENTS, COST
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.conditions import Conditions
from parity_lab.study.levers.objection import ExtraObjection
from tests import reference
from tests.helpers import study_of


def drawn(assumptions, count, women=35):
    teams = new_teams(np.array([[women, 100 - women]]), assumptions, Stream(1, "teams"))
    willing = objectors(teams, assumptions, Conditions())
    lottery = lottery_by_ties(teams) if assumptions.network else None
    return teams, draw_rooms(teams, assumptions, willing, lottery, count, Stream(1, "rooms"))


@pytest.mark.parametrize("beyond", [{}, {"network": True, "closed_doors": 0.6}], ids=["paper", "beyond"])
@pytest.mark.parametrize("largest", [5, 8, 13, 16])
@pytest.mark.parametrize("rules", reference.RULES)
def test_the_same_draws_give_the_same_bias_and_cost_person_by_person(rules, largest, beyond):
    assumptions = Assumptions(rules=rules, meeting_max=largest, **beyond)
    teams, rooms = drawn(assumptions, 400)
    people = [reference.Person("women" if i < 35 else "men", float(b)) for i, b in enumerate(teams.people[BIAS])]

    for t in range(400):
        seats = np.flatnonzero(rooms.present[0][:, t, 0] | rooms.present[1][:, t, 0])
        room = [people[rooms.person[t, seat, 0]] for seat in seats]
        for speaker in [s for s in seats if rooms.dice[s, t, 0] < room[s].bias]:
            targets, allies = (
                [room[s] for s in seats if int(words[s, t, 0]) >> speaker & 1]
                for words in (rooms.as_target, rooms.as_ally)
            )
            assert all(p.gender != room[speaker].gender for p in targets)
            assert all(p.gender == room[speaker].gender for p in allies)
            reference.react(room[speaker], room, targets, allies, reference.RULES[rules])

    spoke = meetings.speak_and_learn(teams.people[BIAS], rooms, lessons(assumptions))
    costs = meetings.seat_costs(rooms, spoke, assumptions).swapaxes(0, 1)
    assert teams.people[BIAS] == pytest.approx([p.bias for p in people], rel=1e-4)
    assert np.bincount(rooms.person.ravel(), costs.ravel()) == pytest.approx([p.cost for p in people])


@pytest.mark.parametrize(
    ("rules", "sizes", "beyond"),
    [
        ("described", (2, 8), {}),
        ("published", (2, 8), {}),
        ("revised", (2, 8), {}),
        ("described", (4, 12), {}),
        ("revised", (2, 8), {"network": True, "closed_doors": 0.5}),
    ],
)
def test_the_engine_agrees_with_the_reference_in_mean_and_spread(sim, rules, sizes, beyond):
    def measure(record):
        women, men = record.people[:30], record.people[30:]
        comments = [count / record.mixed_meetings for count in record.comments_against.values()]
        return [
            *comments,
            *(np.mean([getattr(p, a) for p in g]) for a in ("bias", "cost") for g in (women, men)),
        ]

    extra, runs = (0.1, 80) if beyond else (0, 200)  # a network is slow in plain Python
    records = (
        reference.simulate(30, 400, rules, seed, sizes, extra=extra, who="best_connected", **beyond)
        for seed in range(runs)
    )
    expected = np.array([measure(record) for record in records])
    study = study_of(
        [(30, 70, {"exit_rate": 0})], rules=rules, years=1, history_years=0, meetings_per_year=400,
        replicates=1000, meeting_min=sizes[0], meeting_max=sizes[1], **beyond,
    )  # fmt: skip
    figures = sim.run(study, [ExtraObjection(targets=extra, allies=extra, who="best_connected")]).figures
    found = np.concatenate([figures[name][1, 0] for name in (COMMENTS.name, "bias", COST.name)]).T
    error = np.sqrt(expected.var(axis=0) / runs + found.var(axis=0) / 1000)
    assert (abs(found.mean(axis=0) - expected.mean(axis=0)) < 4 * error).all()
    assert found.std(axis=0) == pytest.approx(expected.std(axis=0), rel=0.25)


def test_attendance_is_uniform_and_without_replacement():
    _, rooms = drawn(Assumptions(), 70_000)
    assert (np.diff(np.sort(rooms.person[..., 0], axis=1), axis=1) > 0).all()
    assert np.bincount(rooms.person.ravel()) == pytest.approx(5600, rel=0.06)
    sizes = (rooms.present[0] | rooms.present[1]).sum(axis=0).ravel()
    assert np.bincount(sizes)[2:] == pytest.approx([10_000] * 7, rel=0.04)


def test_extra_objectors_come_from_the_next_silent_columns():
    chances = chance_by_rank(Assumptions().target_tenths, 0.15).reshape(10, -1).mean(axis=1)
    assert chances == pytest.approx([1, 0.66, 0.33, 0.33, 1, 0.5, 0, 0, 0, 0])
