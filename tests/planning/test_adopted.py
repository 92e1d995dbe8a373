"""An adopted plan: how it is kept, priced and tracked."""

import json
import re
from pathlib import Path

import pytest

from parity_lab import read_study
from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS
from parity_lab.editing.edits import with_baseline, with_scenario
from parity_lab.editing.typed import YearTable
from parity_lab.loading import links
from parity_lab.loading.defaults import opening_study
from parity_lab.loading.files import write_study
from parity_lab.planning import tracking
from parity_lab.planning.answer import money
from parity_lab.planning.edits import with_figures, with_plan_adopted, with_plan_compared, with_targets_of_plan
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import opening_target
from parity_lab.study.errors import StudyError
from parity_lab.study.target import Target
from tests.helpers import study_of
from tests.planning.cases import only

FIRM = read_study(Path(__file__).parents[1] / "fixtures/firm.json")


def adopt(sim, study, target):
    return with_plan_adopted(study, find_plan(sim, study, target).ways[0], target).study


@pytest.fixture(scope="module")
def adopted(sim):
    """1,000 leave each year, 200 of them women, and the plan is to hire 46% women."""
    study = study_of({"year": 2026, "levels": [{"name": "Staff", "people": [2000, 8000], "exit_rate": 0.1}]})
    return adopt(sim, study, only(0.3, 5, {"equality_policy": 1}))


def a_year_later(study, hired, left=200, year=2027):
    women = study.baseline.levels[0].people[0] + hired - left
    counts = {"people": [[women, 10_000 - women]], "hires": [[hired, 1000 - hired]], "leavers": [[left, 1000 - left]]}
    return with_figures(study, year, counts).study


def said(study):
    (now,) = tracking.progress(study.plan, study.baseline)
    return now.sentence, " ".join(now.causes)


def test_adopting_carries_the_year_the_target_and_a_telling_name(adopted):
    assert (adopted.assumptions.years, adopted.target) == (5, adopted.plan.target)
    assert adopted.scenarios[-1].name == "Plan for 30% of all posts by 2031 (equality policy alone)"
    assert adopted.scenarios[-1].interventions == adopted.plan.interventions
    assert with_plan_compared(adopted, adopted.plan, adopted.target).study == adopted


def test_a_full_compare_does_not_stop_an_adoption(adopted):
    full = adopted.replace(plan=None, scenarios=[])
    for name in "abcde":
        full = with_scenario(full, name)
    study, side_effects = with_plan_adopted(full, adopted.plan, adopted.target)
    assert (study.plan, study.scenarios, side_effects[-1]) == (
        adopted.plan,
        full.scenarios,
        "Compare is full, so it was not added there.",
    )


def test_the_example_historys_plan_fits_a_link(sim):
    study = opening_study(PRESETS[HISTORY_PRESET].institution, made_in=2018)
    study = adopt(sim, study, opening_target(sim, study))
    assert links.decode(links.encode(study)) == read_study(write_study(study)) == study


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda data: data["plan"]["people"][0].pop(), "needs 5 years"),
        (lambda data: data["plan"]["course"]["low"].pop(), "each year from 0 to"),
        (lambda data: data["plan"].update(levels=["Other"], senior_from="Other"), "other levels"),
        (lambda data: data["target"].update(level="Board"), 'no level "Board"'),
        (lambda data: data["target"].update(measure="pay_gap"), "needs each level's pay"),
        (lambda data: data["target"].update(value=30), "at most 1"),
    ],
)
def test_a_spoilt_file_is_refused_with_its_cause(adopted, spoil, complaint):
    spoil(data := json.loads(write_study(adopted)))
    with pytest.raises(StudyError, match=complaint):
        read_study(data)


def test_only_the_money_that_was_entered_is_added_up(sim):
    target = only(0.34, 10, {"equality_policy": 0.5, "retention": 0.2}, level="Senior")
    plan = next(way for way in find_plan(sim, FIRM, target).ways if len(way.interventions) == 2)
    assert not money(plan, target)
    saved = 1000 * (plan.no_change.leavers - plan.course.leavers)
    said = money(plan, target.allowing("retention", cost=500_000).replace(leaver_cost=1000))
    assert saved > 0
    assert re.search(f"cost over 10 years: {5_000_000 - saved:,}.*retention costs 5,000,000.*save {saved:,}", said)
    assert "No cost is entered for equality policy" in said


def test_new_headcounts_are_set_against_the_stored_band(adopted):
    assert tracking.progress(adopted.plan, adopted.baseline) == []
    planned = round(1000 * adopted.plan.interventions[0].share)
    standing, cause = said(later := a_year_later(adopted, planned))
    assert later.plan == adopted.plan
    assert standing.startswith(f"On track: {(1800 + planned) / 100:.1f}% in 2027")
    assert cause.startswith("No flow")
    assert said(a_year_later(adopted, 700))[0].startswith("Ahead of the plan: 25.0% in 2027")


def test_the_flow_that_fell_short_is_named(adopted):
    planned = round(1000 * adopted.plan.interventions[0].share)
    standing, cause = said(a_year_later(adopted, 250))
    assert standing.startswith("Behind the plan: 20.5% in 2027")
    assert re.match(f"Hiring fell short by {planned - 250}:.* 250 of 1,000 hires.* {planned}", cause)
    assert re.match("Retention fell short by 200:.* 400 of 1,000", said(a_year_later(adopted, planned, left=400))[1])
    flows = YearTable(("people", "hires"))
    bare = with_figures(adopted, 2027, flows.counts(adopted.baseline, [["Staff", "2000", "8000", None, None]])).study
    assert "add the year's hires and leavers" in said(bare)[1]
    freeze = {"people": [[1860, 7240]], "hires": [[60, 40]], "leavers": [[200, 800]]}
    assert re.search("less hiring than planned.* 60 of 100", said(with_figures(adopted, 2027, freeze).study)[1])
    with pytest.raises(StudyError, match="Row 1: Men hired"):
        flows.counts(adopted.baseline, [["Staff", "2000", "8000", "5", None]])


def test_planning_again_keeps_the_calendar_year_and_asks_for_more(sim, adopted):
    later = with_targets_of_plan(a_year_later(adopted, 250).replace(target=None)).study
    assert later.target.words(later.baseline) == "women in at least 30% of all posts by 2031"
    again = find_plan(sim, later, later.target).ways[0]
    assert (again.year, again.course.mean[0]) == (2027, 0.205)
    assert again.interventions[0].share > adopted.plan.interventions[0].share


def test_a_plan_for_the_pay_gap_outlasts_the_pay(sim):
    study = study_of([(300, 300, {"pay": 30_000}), (20, 80, {"pay": 60_000})], replicates=20)
    study = adopt(
        sim, study.replace(baseline=study.baseline.replace(year=2026)), Target(measure="pay_gap", value=0.11, year=8)
    )
    unpaid = study.baseline.replace(levels=[level.replace(pay=None) for level in study.baseline.levels])
    later = with_figures(with_baseline(study, unpaid).study, 2027, {"people": [(300, 300), (22, 78)]}).study
    assert later.plan == study.plan
    assert "cannot show" in said(later)[0]
    assert "the pay" in tracking.basis_notice(later.plan, later)


def test_on_another_ladder_the_plan_goes_and_the_target_follows_and_both_are_said(adopted):
    at_level = adopted.replace(target=adopted.target.replace(level="Staff"))
    study, side_effects = with_baseline(at_level, PRESETS["us_law_firm"].institution.replace(year=2028))
    assert (study.plan, study.target.level, study.target.year) == (None, "Associate", 3)
    assert side_effects[-2:] == [
        "The adopted plan is taken away: it was made for other levels. Undo brings it back.",
        "The target is now for “Associate”, in place of “Staff”.",
    ]
    study, side_effects = with_baseline(adopted, adopted.baseline.replace(year=2031))
    assert (study.plan, study.target) == (adopted.plan, None)
    assert "The target for 2031 is no longer searched for: its year has come." in side_effects
