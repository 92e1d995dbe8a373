"""The search, against closed forms, against every mix, and against Compare's own runs."""

import math
import re
from itertools import combinations
from pathlib import Path

import pytest

from parity_lab import read_study
from parity_lab.baselines.presets import PRESETS, preset
from parity_lab.compare.target_check import checks_of, odds, times
from parity_lab.engine.results import HIRES, LEAVERS, OPENING, PROMOTIONS
from parity_lab.loading.defaults import opening_study
from parity_lab.planning import answer as words
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import opening_target, suggested
from parity_lab.planning.trials import lever_ranges
from parity_lab.running.simulator import Simulator
from parity_lab.study.errors import StudyError
from parity_lab.study.levers.careers import EqualityPolicy
from parity_lab.study.target import Target
from tests.helpers import study_of
from tests.planning.cases import ONE_LEVEL, TWO_LEVELS, only, share_after

FIRM = read_study(Path(__file__).parents[1] / "fixtures/firm.json").assuming(replicates=40, meetings_per_year=5)
HIRING = {"equality_policy": 1.0}


def test_a_target_that_is_reached_by_too_little_is_not_said_to_be_out_of_reach_in_later_years(sim):
    study = opening_study(preset("kent_police").institution, 2027)
    answer = find_plan(sim, study, opening_target(sim, study).replace(start_year=2030 - study.baseline.year))
    assert "adds too little" in words.verdict(answer)
    assert "No later year" not in words.verdict(answer)


def test_the_smallest_hiring_share(no_meetings):
    (way,) = find_plan(no_meetings, study_of(ONE_LEVEL), only(0.4, 10, HIRING)).ways
    needed = math.ceil(100 * (0.4 - 0.2 * 0.9**10) / (1 - 0.9**10)) / 100
    assert way.interventions == (EqualityPolicy(share=needed, most_rise=0.8),)
    assert (way.name, way.course.chance, way.no_change.chance) == ("Equality policy alone", 1, 0)
    assert way.course.mean == pytest.approx([share_after(needed, year) for year in range(11)], abs=0.001)
    assert way.course.hires[0] == pytest.approx([100_000 * needed] * 10, rel=0.005)
    assert way.course.kept[0][0] == pytest.approx(180_000, rel=0.001)


def test_the_smallest_correction(no_meetings):
    (way,) = find_plan(no_meetings, study_of(TWO_LEVELS), only(0.4505, 1, {"promotion_correction": 1}, level="L2")).ways
    assert way.interventions[0].removed == pytest.approx(1 - (1 - 0.4505 / 0.5) / 0.4, abs=0.011)


def test_the_smallest_cut_in_the_pay_gap(no_meetings):
    """With the upper level paid double and 1% of the seats, the gap is known from its share alone."""
    study = study_of([(*row[:2], row[2] | {"pay": pay}) for row, pay in zip(TWO_LEVELS, (100, 2000), strict=True)])

    def gap(removed):
        women = 100_000 * 0.5 * (1 - 0.4 * (1 - removed))
        first, second = ((5e6 * 100 + top * 2000) / (5e6 + top) for top in (women, 100_000 - women))
        return 1 - first / second

    target = only(gap(0.495), 1, {"promotion_correction": 1}, measure="pay_gap", chance=0.5)
    # At 0.5 it is a toss-up: the study's own runs pass, 63 in 100, and fresh ones do not.
    assert find_plan(no_meetings, study, target).ways[0].interventions[0].removed == 0.51


def test_equal_comments_need_about_equal_numbers(sim):
    """By symmetry, with no history, the ratio passes 1 at 50% women. At the ceiling no man is left to compare with."""
    study = study_of(history_years=0, replicates=40)
    target = only(1, 2, HIRING, measure="ratio", chance=0.5)
    assert find_plan(sim, study, target).shortfall.closest is None
    (way,) = find_plan(sim, study, target.replace(at_once=True)).ways
    assert way.interventions[0].route == "at_once"
    assert 0.5 <= way.interventions[0].share <= 0.6


def test_out_of_reach_gives_the_best_and_the_earliest_year(no_meetings):
    answer = find_plan(no_meetings, study_of(ONE_LEVEL), only(0.7, 3, HIRING))
    assert answer.ways == ()
    assert answer.shortfall.closest.course.mean[-1] == pytest.approx(share_after(1, 3), abs=0.001)
    assert answer.shortfall.later[0].year == math.ceil(math.log(0.3 / 0.8) / math.log(0.9))
    assert re.search("41% of all posts by year 3.* 70% of all posts by year 10, with equality", words.verdict(answer))
    assert "up to year 50" in words.verdict(
        find_plan(no_meetings, study_of(ONE_LEVEL), only(0.7, 3, {"retention": 0.1}))
    )


def test_the_best_and_the_earliest_hold_against_every_choice_of_levers(sim):
    target = Target(level="Senior", value=0.36, year=2)
    short, check = find_plan(sim, FIRM, target).shortfall, checks_of(target, FIRM.baseline)[0]
    levers = [r.forms[0].sized(r.ceiling, FIRM.baseline) for r in lever_ranges(FIRM, target) if r.usable]
    choices = [some for n in range(1, 5) for some in combinations(levers, n)]
    values = [check.values(sim.run(FIRM.assuming(years=7), some, meetings=False, keep=False)) for some in choices]
    value, year = short.easier[0].value, short.later[0].year
    # Room to spare may cost a step of the value, or a year.
    assert max(check.value_with(check.slack(each)) for each in values) - value in (0, pytest.approx(0.01))
    assert year - min(min(check.years_met(each), default=99) for each in values) in (0, 1)
    assert find_plan(sim, FIRM, target.replace(year=year)).ways
    nearer = find_plan(sim, FIRM, target.replace(value=value))
    assert nearer.shortfall is None


def test_nothing_is_prescribed_where_no_change_passes(no_meetings):
    answer = find_plan(no_meetings, study_of(ONE_LEVEL), Target(value=0.15, year=3))
    assert (answer.options, answer.shortfall) == ((), None)
    assert re.search("100 times in 100.* needs no plan", words.verdict(answer))


def test_a_harmful_lever_is_left_out_and_no_level_is_set_back(no_meetings):
    entry = (700_000, 300_000, {"hire_share": 0.7})
    upper = (3000, 7000, {"promotion_bias": 0.3, "outside_hires": 0.2, "hire_share": 0.1})
    target = only(0.395, 10, {"equality_policy": 0.3, "open_recruitment": 1}, level="L2")
    (way,) = find_plan(no_meetings, study_of([entry, upper]), target).ways
    assert [(lever.type, lever.levels) for lever in way.interventions] == [("equality_policy", ("L2",))]


@pytest.mark.parametrize("measure", ["share", "pay_gap"])
def test_each_way_is_what_compare_shows_and_they_really_differ(sim, measure):
    target = suggested(sim, FIRM, Target(level="Senior", measure=measure, value=0, year=10))
    check, ways = checks_of(target, FIRM.baseline)[0], find_plan(sim, FIRM, target).ways
    ceilings = {room.name: room.ceiling for room in lever_ranges(FIRM, target)}
    assert len({frozenset(lever.type for lever in way.interventions) for way in ways}) == len(ways) == 3
    for way in ways:
        runs = sim.run(FIRM, way.interventions, meetings=way is ways[0], keep=False)
        assert check.chance(runs) == way.course.chance >= 0.75 > way.no_change.chance
        assert check.show(way.course.mean[-1]) == check.show(runs[check.metric][10, check.scope, 0].mean())
        assert all(getattr(lever, lever.sized_by[0]) <= ceilings[lever.type] for lever in way.interventions)
        counted = runs[HIRES], runs[PROMOTIONS], runs[OPENING] - runs[LEAVERS]
        for stored, people in zip((way.course.hires, way.course.promotions, way.course.kept), counted, strict=True):
            assert [level[3] for level in stored] == pytest.approx(people[4, :3, 0].mean(axis=-1), abs=0.5)


@pytest.mark.parametrize("baseline", [*PRESETS, [(8, 14), (2, 7), (0, 3)]], ids=str)
def test_every_institution_opens_on_a_target_within_reach(baseline):
    sim, study = Simulator(), opening_study(study_of(baseline).baseline, made_in=2018)
    study = study.assuming(years=min(8, study.assumptions.years), replicates=20, history_years=2)
    answer = find_plan(sim, study, opening_target(sim, study))
    assert answer.ways
    assert not any(lever.is_drastic for way in answer.ways for lever in way.interventions)


def test_a_question_too_large_is_refused_before_any_work(no_meetings):
    with pytest.raises(StudyError, match="fewer"):
        find_plan(no_meetings, study_of(meetings_per_year=5000), Target(measure="ratio", value=2, year=100))


def test_chances_in_words():
    assert [odds(chance) for chance in (0.5, 2 / 3, 0.75, 1)] == [
        "1 time in 2",
        "2 times in 3",
        "3 times in 4",
        "every time",
    ]
    assert [times(chance) for chance in (0.01, 0.29, 0.749)] == ["1 time in 100", "29 times in 100", "74 times in 100"]
