"""The two assumptions that go beyond the paper, and whom the objection lever recruits."""

from itertools import product

import numpy as np
import pytest

from parity_lab.engine.chance import Stream
from parity_lab.engine.meetings.rooms import draw_by_ties, inclinations, lottery_by_ties
from parity_lab.engine.meetings.teams import COST, RANKS, TIES_RANK, new_teams, resize, turn_over
from parity_lab.engine.results import BIAS, COMMENTS, COST_PARTS, RECEIVED, average
from parity_lab.study.assumptions import RULE_NAMES, TIES_TENTHS, Assumptions
from parity_lab.study.conditions import Recruitment
from parity_lab.study.errors import StudyError
from parity_lab.study.levers.careers import Retention
from parity_lab.study.levers.objection import ExtraObjection
from tests.helpers import same, study_of

NETWORK = Assumptions(network=True)
BEST = ExtraObjection(who="best_connected")
SMALL = {"replicates": 6, "years": 4, "history_years": 1, "meetings_per_year": 30}


def teams_of(*women, given=NETWORK):
    return new_teams(np.array([[count, 100 - count] for count in women]), given, Stream(1, "teams"))


@pytest.mark.parametrize(
    ("assumptions", "levers", "expected"),
    [
        ({}, [], [0.917, 0.036, 0.298, 0.215]),
        ({"network": True}, [], [0.907, 0.036, 0.298, 0.222]),
        ({"network": True}, [ExtraObjection()], [0.522, 0.030, 0.231, 0.101]),
        ({"network": True}, [BEST], [0.424, 0.027, 0.198, 0.078]),
        ({"network": True}, [ExtraObjection(targets=0.2, allies=0.2)], [0.425, 0.027, 0.196, 0.076]),
        ({"closed_doors": 1}, [], [1.011, 0.037, 0.304, 0.259]),
    ],
)
def test_the_figures_of_an_independent_implementation(sim, assumptions, levers, expected):
    study = study_of(years=1, history_years=0, meetings_per_year=1000, replicates=1000, **assumptions)
    runs = sim.run(study, levers)
    found = [*average(runs[RECEIVED][1, 0]), *average(runs[BIAS][1, 0])]
    assert found == pytest.approx(expected, rel=0.03, abs=0.012)


def test_each_member_wins_their_share_of_all_draws_even_in_a_lopsided_team():
    teams = teams_of(20, 37)
    teams.people[TIES_RANK, 100:] = [0, 0, *[RANKS - 1] * 98]
    lottery = lottery_by_ties(teams)
    for lane, ties in enumerate(teams.ties.reshape(2, 100)):
        wins = np.bincount(lottery.winners(np.arange(2**16, dtype=np.uint16), np.array(lane)))
        assert wins == pytest.approx(2**16 * ties / ties.sum(), abs=1)


def test_the_last_seat_goes_to_those_not_yet_seated_in_proportion_to_their_ties():
    teams = teams_of(20)
    members = draw_by_ties(lottery_by_ties(teams), (16, 60_000, 1), Stream(1, "seats"))[..., 0].T
    assert (np.diff(np.sort(members), axis=1) > 0).all()
    waiting = np.tile(teams.ties, (len(members), 1))
    np.put_along_axis(waiting, members[:, :-1].astype(int), 0, axis=1)
    expected = (waiting / waiting.sum(axis=1, keepdims=True)).sum(axis=0)
    chi_squared = ((np.bincount(members[:, -1]) - expected) ** 2 / expected).sum()
    assert chi_squared < 149  # the 99.9th percentile, with 99 degrees of freedom


@pytest.mark.parametrize("rules", ["described", "published"])
def test_ties_are_stratified_and_independent_and_leave_the_other_traits_alone(rules):
    teams = teams_of(*[20] * 300, given=Assumptions(rules=rules, network=True))
    assert sorted(teams.ties[:20]) == sorted(TIES_TENTHS * 2)
    assert all(abs(np.corrcoef(teams.ties, trait)[0, 1]) < 0.02 for trait in teams.people[:COST])
    assert np.array_equal(teams.people[:TIES_RANK], teams_of(*[20] * 300, given=Assumptions(rules=rules)).people)


def test_ties_travel_with_a_person_and_a_hire_brings_their_own():
    teams = teams_of(40, 20)
    teams.people[COST] = np.arange(1, 201)  # a serial number, which a hire lacks
    stayed, promoted = np.full((2, 1, 2), 0.5), np.array([0, 0, 0.25, 0.25]).reshape(2, 1, 2)
    after = turn_over(teams, teams.seats, stayed, promoted, NETWORK, Stream(1, "turnover"))
    after = resize(after, np.array([[40, 60], [50, 50]]), NETWORK, Stream(1, "resize"))
    serials = after.people[COST].astype(int)
    assert np.array_equal(after.ties[serials > 0], teams.ties[serials[serials > 0] - 1])
    assert sorted(after.ties[:40][serials[:40] == 0]) == sorted(TIES_TENTHS * 2)


@pytest.mark.parametrize("share", [0.001, 0.1, 0.33, 1.0])
def test_the_best_connected_are_as_many_as_anyone_and_have_most_ties_among_the_silent(share):
    teams = teams_of(0, 1, 20, 37, 100)
    usual = inclinations(teams, NETWORK, [], 1)
    anyone, best = (inclinations(teams, NETWORK, [Recruitment((0,), share, share, flag)], 1) for flag in (False, True))
    groups = np.split(np.arange(500), teams.seats.ravel().cumsum()[:-1])
    for role, group in product((0, 1), groups):
        before, ties = usual[role].kind[group], teams.ties[group]
        chosen = best[role].kind[group] != before
        assert chosen.sum() == (anyone[role].kind[group] != before).sum()
        assert (before[chosen] == 0).all()
        assert ties[chosen].min(initial=9) >= ties[(before == 0) & ~chosen].max(initial=0)


@pytest.mark.parametrize("rules", RULE_NAMES)
def test_runs_stay_paired(sim, rules):
    plain = study_of("tech_company", rules=rules, closed_doors=0.5, exit_threshold=20, **SMALL)
    study = plain.assuming(network=True)
    baseline, late = sim.run(study), sim.run(study, [BEST.replace(start_year=3, ramp_years=2)])
    assert same(late, baseline, slice(3))
    assert not same(late, baseline)
    assert same(sim.run(study, [BEST.sized(0)]), baseline)
    assert same(sim.run(plain, [BEST]), sim.run(plain, [ExtraObjection()]))


def test_a_lever_at_the_top_leaves_the_meetings_at_the_bottom_exactly_as_they_were(sim):
    study = study_of([(30, 70), (20, 80, {"outside_hires": 1})], network=True, **SMALL)
    baseline = sim.run(study)[RECEIVED]
    for lever in (BEST.replace(levels=["L2"]), Retention(cut=1, levels=["L2"])):
        found = sim.run(study, [lever])[RECEIVED]
        assert np.array_equal(found[:, 0], baseline[:, 0])
        assert not np.array_equal(found[:, 1], baseline[:, 1])


def test_each_level_can_have_its_own_objectors(sim):
    study = study_of([(30, 70, {"exit_rate": 0}), (20, 80, {"exit_rate": 0})], network=True, **SMALL)
    levers = [ExtraObjection(targets=0.3), BEST]
    both = sim.run(study, [lever.replace(levels=[f"L{i}"]) for i, lever in enumerate(levers, 1)])
    for level, lever in enumerate(levers):
        assert np.array_equal(both[BIAS][:, level], sim.run(study, [lever])[BIAS][:, level])


def test_talk_behind_closed_doors_is_aimed_at_nobody_but_costs_and_teaches(sim):
    runs = sim.run(study_of([(0, 100, {"exit_rate": 0})], closed_doors=0.5, **SMALL))
    hearing, objecting, confronted = (runs[part][1:, 0, 1] for part in COST_PARTS)
    assert not hearing.any()
    assert not runs[RECEIVED][1:, 0, 1].any()
    assert np.isnan(runs[COMMENTS][1:, 0]).all()
    assert objecting.mean() > 0 < confronted.mean()
    assert (runs[BIAS][-1, 0, 1] != runs[BIAS][0, 0, 1]).all()


@pytest.mark.parametrize(
    ("assumptions", "lever", "named"),
    [
        ({"closed_doors": 1.1}, {}, "closed_doors"),
        ({"network": 1}, {}, "network"),
        ({}, {"who": "loudest"}, "anyone, best_connected"),
        ({}, {"levels": ["Board"]}, 'no level "Board"'),
    ],
)
def test_values_out_of_range_are_refused(assumptions, lever, named):
    with pytest.raises(StudyError, match=named):
        study_of(scenarios=[[{"type": "extra_objection", **lever}]], **assumptions)
