"""An adopted plan is a record: later figures and edits neither change it nor hide it unseen."""

import json
import re
from datetime import date
from pathlib import Path

import pytest

from parity_lab import read_study
from parity_lab.baselines.courses import with_course
from parity_lab.compare.findings import Comparison, share_lead
from parity_lab.editing.edits import with_baseline, with_scenario
from parity_lab.loading import files as paths
from parity_lab.loading import links
from parity_lab.loading.files import write_study
from parity_lab.planning.actions import actions_on_offer, with_action, with_action_changed
from parity_lab.planning.answer import arrival_sentences
from parity_lab.planning.chapters import planning, the_actions
from parity_lab.planning.edits import with_figures, with_plan_adopted, with_targets_of_plan
from parity_lab.planning.search import find_plan
from parity_lab.planning.tracking import basis_notice, progress, report, what_it_now_takes
from parity_lab.study.errors import StudyError
from parity_lab.study.ladder import Origin
from parity_lab.study.levers.careers import EqualityPolicy, Retention
from parity_lab.study.plan import Action
from parity_lab.study.target import SingleTarget, Target
from tests.helpers import study_of
from tests.test_lasting import holds

PEOPLE = {"Staff": (500, 500), "Senior staff": (120, 180), "Manager": (60, 140), "Head": (20, 80), "Board": (4, 16)}
TARGET = Target(
    level="Head", and_above=True, value=0.25, year=4, also=[SingleTarget(level="Manager", value=0.35, year=5)]
)


@pytest.fixture(scope="module")
def adopted(sim):
    levels = [{"name": name, "people": people, "exit_rate": 0.12} for name, people in PEOPLE.items()]
    study = study_of({"year": 2026, "levels": levels}, course="typical", replicates=50, years=9)
    return with_plan_adopted(study, find_plan(sim, study, TARGET).ways[0], TARGET).study


def entered(study, year, heads, managers=64, **flows):
    people = PEOPLE | {"Head": (heads, 100 - heads), "Manager": (managers, 200 - managers)}
    return with_figures(study, year, {"people": list(people.values()), **flows}).study


def with_level(study, position, change):
    levels = [change(level) if i == position else level for i, level in enumerate(study.baseline.levels)]
    return with_baseline(study, study.baseline.replace(levels=levels)).study


def test_each_target_passes_on_its_own_levels_and_year_and_on_other_runs(sim, adopted):
    plan = adopted.plan
    for study, own in ((adopted, True), (adopted.assuming(seed=77, replicates=600), False)):
        people = sim.run(study, plan.interventions, meetings=False, keep=False).figures["headcount"]
        top_two, managers = people[4, 3:5].sum(axis=0), people[5, 2]
        chances = [(pair[0] / pair.sum(axis=0) >= value).mean() for pair, value in ((top_two, 0.25), (managers, 0.35))]
        assert min(chances) >= 0.75
        assert not own or chances == [each.chance for each in plan.course.each]
    assert read_study(write_study(adopted)) == links.decode(links.encode(adopted)) == adopted


def test_people_are_whole_and_over_the_plans_span(sim, adopted):
    planned, usual = (
        runs.figures["promotions"][1:, 3].sum(axis=0).mean(axis=-1)
        for runs in sim.run_all(adopted, meetings=False)[::-1]
    )
    said = arrival_sentences(adopted.plan, adopted.baseline)[0]
    assert f"{planned[0]:.0f} of {planned.sum():.0f} promotions to Head by 2031" in said
    assert f"{usual[0]:.0f} of {usual.sum():.0f} with no new action" in said


def test_in_the_deadline_year_only_the_target_counts(adopted):
    just_short = with_figures(adopted, 2030, {"people": list((PEOPLE | {"Head": (26, 75)}).values())}).study
    missed, met = (progress(adopted.plan, study.baseline) for study in (just_short, entered(adopted, 2030, 26)))
    assert adopted.plan.course.low[4] <= 0.248
    assert re.match(r"Missed: 24\.8% in 2030.* 25%", missed[0].sentence)
    assert re.match(r"Met: 25\.0% in 2030.* 25%", met[0].sentence)
    skipped = progress(adopted.plan, entered(adopted, 2031, 40, managers=70).baseline)
    assert [target.standing for target in skipped] == ["overdue", "met"]
    assert report(skipped[::-1])[0] == skipped[0].sentence


def test_correcting_a_year_changes_only_that_year(adopted):
    three = entered(entered(entered(adopted, 2027, 21), 2028, 22), 2029, 23)
    corrected = entered(three, 2027, 19)
    assert [past.people[3][0] for past in corrected.baseline.history] == [20, 19, 22, 23]
    assert (corrected.baseline.year, corrected.plan, corrected.target) == (2029, adopted.plan, three.target)
    with pytest.raises(StudyError, match="Board"):
        entered(three, 2027, 19, leavers=[(0, 0)] * 4 + [(90, 0)])


def test_calendar_years_stay(adopted):
    later = entered(with_scenario(adopted, "Late", [Retention(start_year=3, end_year=4)]), 2027, 21)
    assert later.baseline.when(later.assumptions.years) == "2031"
    assert [single.short(later.baseline)[-4:] for single in later.target.each] == ["2030", "2031"]
    assert later.scenarios[-1].interventions[0].describe(later.baseline).endswith("from 2029 to 2030")


CHANGES = {
    "the rates": lambda study: with_level(study, 1, lambda level: level.rated(Origin(), exit_rate=0.06)),
    "meetings a year (from 100 to 7)": lambda study: study.assuming(meetings_per_year=7),
    "the course": lambda study: with_baseline(study, with_course(study.baseline, "even")).study,
}


@pytest.mark.parametrize("named", CHANGES)
def test_a_change_of_basis_is_named_and_a_new_year_is_none(adopted, named):
    moves = [(50, 50), (0, 0), (0, 0), (0, 0), (0, 0)]
    assert basis_notice(adopted.plan, entered(adopted, 2027, 20, 60, hires=moves, leavers=moves)) is None
    for study in (adopted, entered(adopted, 2027, 21)):
        assert basis_notice(study.plan, study.assuming(years=30)) is None
        changed = CHANGES[named](study)
        assert changed.plan == adopted.plan
        assert named in basis_notice(changed.plan, changed).lower()


def test_a_changed_headcount_is_a_change_of_basis(adopted):
    changed = with_level(adopted, 0, lambda level: level.replace(people=(501, 500)))
    assert "adopted: the headcounts that it starts from." in basis_notice(changed.plan, changed)


def test_a_plan_that_version_2_saved_opens_whole_with_its_verdict(sim):
    saved = Path(__file__).parents[1] / "fixtures/plan-version-2.json"
    study = read_study(saved)
    assert holds(json.loads(write_study(study)), json.loads(saved.read_bytes()))
    (now,) = progress(study.plan, study.baseline)
    assert re.match(r"Behind the plan: 16\.0% in 2027.* 20\.0% to 24\.0%", now.sentence)
    assert re.search(r"about \d+ promotions to Head by 2030", arrival_sentences(study.plan, study.baseline)[0])
    assert (basis_notice(study.plan, study), paths.changed(study, {"target.value": 0.3}).target.value) == (None, 0.3)
    assert "random seed" in basis_notice(study.plan, study.assuming(seed=5))
    assert all(planning(sim, study))


def test_a_plan_follows_a_renamed_level_and_renamed_groups(adopted):
    study = with_action(entered(adopted, 2027, 21), Action(lever=adopted.plan.lever_types[0], what="Ask"))
    renamed = with_level(study, 3, lambda level: level.replace(name="Chief"))
    assert renamed.plan.target.short(renamed.plan.frame(renamed.baseline)) == "25% of posts at Chief and above by 2030"
    assert "Head" not in write_study(renamed) + str(the_actions(renamed.plan, renamed.baseline))
    assert (renamed.plan.course, basis_notice(renamed.plan, renamed)) == (study.plan.course, None)
    assert with_baseline(study, study.baseline.replace(groups=["Female", "Male"])).study.plan == study.plan


def test_another_plan_takes_the_old_ones_place_and_keeps_its_actions(sim, adopted):
    study = with_action(adopted, Action(lever=adopted.plan.lever_types[0], what="Ask"))
    study = with_scenario(study, "Drastic", [EqualityPolicy(route="at_once", share=0.9)])
    target = Target(level="Staff", value=0.52, year=5)
    replaced = with_plan_adopted(study, find_plan(sim, study, target).ways[0], target).study
    drastic, new = (case.name for case in replaced.scenarios)
    assert (drastic, [action.what for action in replaced.plan.actions]) == ("Drastic", ["Ask"])
    shown = Comparison(sim, replaced, sim.run_all(replaced, meetings=False), 0)
    assert f"“{new}”" in share_lead(shown).sentence


def test_a_plan_that_is_behind_says_what_it_now_takes(sim, adopted):
    assert what_it_now_takes(sim, entered(adopted, 2027, 23)) is None
    behind = with_targets_of_plan(entered(adopted, 2027, 14)).study
    assert behind.target.each == tuple(one.replace(year=one.year - 1) for one in TARGET.each)
    assert "The earliest found is" in what_it_now_takes(sim, behind)
    freer = behind.target.allowing("equality_policy", ceiling=1).allowing("open_recruitment", ceiling=1)
    said = what_it_now_takes(sim, behind.replace(target=freer))
    as_it_is, caught_up = (map(int, pair) for pair in re.findall(r"(\d+) and (\d+) times", said))
    assert min(as_it_is) < 75 <= min(caught_up)


def test_an_action_has_the_plans_figures_its_evidence_and_any_text(sim, adopted):
    assert "retention" in adopted.plan.lever_types
    hybrid = next(
        action for action in actions_on_offer("retention", adopted.baseline) if action.evidence == "hybrid_work"
    )
    study = with_action_changed(with_action(adopted, hybrid), 0, owner="Ana\x0b", due=date(2027, 3, 1))
    (cut,) = (lever.cut for lever in study.plan.interventions if lever.type == "retention")

    def row(study):
        return next(row for row in the_actions(study.plan, study.baseline).table.rows if row[1] == hybrid.what)

    _, _, owner, due, success, finding, evidence = row(study)
    assert (owner, due) == ("Ana", "1 March 2027")
    planned, usual = map(int, re.search(r"(\d+) of \d+ leavers.* against (\d+) at the baseline", success).groups())
    assert planned == pytest.approx(usual * (1 - cut), abs=2)
    assert finding.startswith("The share of women drops most from")
    assert evidence.startswith(f"In this plan, {cut:.0%} fewer women leave; one trial of hybrid work found a third")
    assert row(entered(study, 2027, 2)) == row(study)
    assert read_study(write_study(study)) == study
