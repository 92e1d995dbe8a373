"""Levers start today, unknown turnover is uncertain, and a plan offers nothing absurd."""

import json
from datetime import date
from itertools import cycle

import numpy as np
import pytest

from parity_lab import StudyError, fit, read_study, run_study, sweep, write_results, write_study
from parity_lab.baselines.descriptions import course_summary
from parity_lab.baselines.presets import PRESETS, preset, preset_of
from parity_lab.compare.caveats import caveats
from parity_lab.documents.outline import OnScreen
from parity_lab.documents.outputs import OUTPUTS
from parity_lab.editing.edits import (
    as_of_today,
    late_starts,
    plan_scenario,
    with_baseline,
    with_late_starts_moved,
    with_turnover,
)
from parity_lab.engine.results import HIRES, LEAVERS, OPENING, PROMOTIONS, SHARE
from parity_lab.loading.defaults import dated, opening_study
from parity_lab.planning import answer as words
from parity_lab.planning.edits import with_figures, with_plan_adopted
from parity_lab.planning.record import costs
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import opening_target
from parity_lab.planning.trials import lever_ranges
from parity_lab.study.institution import AT_SENIOR
from parity_lab.study.target import Target
from tests.documents import reading
from tests.helpers import same
from tests.ui.driving import click, inside, open_app, open_study, ran
from tests.ui.driving import words as page_words

QUICK = {"history_years": 0, "meetings_per_year": 1}
KENT = opening_study(preset("kent_police").institution, made_in=2027).assuming(**QUICK)
LEVELS = [
    {"name": "Staff", "people": [400, 500], "pay": [30000, 31000]},
    {"name": "Lead", "people": [70, 170], "pay": [50000, 52000]},
    {"name": "Director", "people": [6, 24], "pay": [90000, 95000]},
]


def firm(*levers, year=2026, levels=LEVELS, **more):
    scenarios = [{"name": "Ours", "interventions": list(levers)}] if levers else []
    baseline = {"year": year, "levels": levels}
    return read_study({"version": 4, "baseline": baseline, "assumptions": QUICK, "scenarios": scenarios} | more)


@pytest.fixture
def next_year(monkeypatch):
    class Later(date):
        @classmethod
        def today(cls):
            return date(date.today().year + 1, 6, 1)

    monkeypatch.setattr("parity_lab.study.institution.date", Later)


def test_a_lever_with_no_start_begins_in_the_year_of_the_study_and_hires(sim):
    study = firm({"type": "equality_policy"}, year=2022, made_in=2030)
    (lever,) = study.scenarios[0].interventions
    assert (lever.start_year, lever.route, study.assumptions.years) == (8, "hiring", 28)
    baseline, ours = sim.run_all(study, meetings=False)
    assert same(baseline, ours, slice(8))
    assert not same(baseline, ours, slice(9))


def test_a_lever_that_would_end_before_it_starts_is_refused():
    with pytest.raises(StudyError, match="ends in 2025, before its start in 2027"):
        firm({"type": "retention", "end_year": 3}, year=2022)


def test_fit_writes_this_year_and_looks_ahead_from_it():
    study = fit(b"year,level,gender,headcount\n2020,Staff,women,40\n2020,Staff,men,60")
    assert (study.made_in, 2020 + study.assumptions.years) == (date.today().year, date.today().year + 20)


def test_the_same_file_gives_the_same_numbers_next_year_and_a_late_scenario_can_be_moved(request):
    saved = write_study(opening_study(KENT.baseline).assuming(**QUICK, replicates=5))
    before = run_study(read_study(saved))
    request.getfixturevalue("next_year")
    study = as_of_today(read_study(saved))
    assert run_study(study).equals(before)
    assert list(late_starts(study).values()) == [1, 1, 1]
    assert "which has passed" in next(caveats(study, study.scenarios[0]))
    moved = with_late_starts_moved(study)
    assert {2022 + lever.start_year for case in moved.scenarios for lever in case.interventions} == {study.made_in}


def test_an_old_link_says_that_it_starts_in_the_past_and_moves_in_one_click():
    scenarios = [{"name": "Old", "interventions": [{"type": "retention"}]}]
    old = {"version": 3, "baseline": {"preset": "kent_police"}, "assumptions": QUICK, "scenarios": scenarios}
    app = open_app(study=read_study(old))
    assert "“Old” starts in the past" in page_words(app)
    assert "in the past" not in page_words(click(app, f"Start in {date.today().year}"))


@pytest.mark.parametrize("other", PRESETS)
@pytest.mark.parametrize("dates", [{"start_year": 5}, {"start_year": 6}, {"start_year": 2, "end_year": 5}])
def test_switching_institution_and_back_leaves_a_levers_dates(other, dates):
    study = KENT.replace(scenarios=[{"name": "Ours", "interventions": [{"type": "retention", **dates}]}])
    there = with_baseline(study, dated(PRESETS[other].institution)).study
    assert with_baseline(read_study(write_study(there)), KENT.baseline).study.scenarios == study.scenarios


def yearly_rate(runs, flow, of):
    return runs[flow][1:, -1].sum(axis=(0, 1)) / runs[of][1:, -1].sum(axis=(0, 1))


def test_each_run_draws_its_turnover_for_all_its_scenarios(sim):
    study = firm({"type": "promotion_correction"})
    baseline, ours = (yearly_rate(runs, LEAVERS, OPENING) for runs in sim.run_all(study, meetings=False))
    assert np.quantile(baseline, [0.1, 0.5, 0.9]) == pytest.approx([0.06, 0.12, 0.24], rel=0.05)
    assert ours == pytest.approx(baseline, abs=0.01)
    runs = sim.run(study, meetings=False)
    hired, promoted = (runs[flow][1:, 1].sum(axis=(0, 1)) for flow in (HIRES, PROMOTIONS))
    assert np.quantile(hired / (hired + promoted), [0.1, 0.5, 0.9]) == pytest.approx([0.22, 0.33, 0.5], abs=0.025)


def test_an_answer_narrows_a_levers_band_and_leaves_the_course(sim):
    study = firm({"type": "retention", "cut": 0.5}).assuming(years=10, replicates=400)

    def ends(study):
        baseline, ours = (runs[SHARE][-1, AT_SENIOR, 0] for runs in sim.run_all(study, meetings=False))
        return baseline.mean(), np.ptp(np.quantile(ours - baseline, [0.1, 0.9]))

    course, band = ends(study)
    for rate in (0.06, 0.12, 0.2):
        assert ends(with_turnover(study, rate).study)[0] == pytest.approx(course, abs=0.003)
    assert ends(with_turnover(study, 0.12).study)[1] < 0.8 * band
    assert with_turnover(with_turnover(study, 0.06).study, None).study == study


def test_turnover_that_is_typed_into_a_saved_file_or_swept_is_given_and_leaves_the_course():
    study = firm().assuming(years=5, replicates=200)
    saved = json.loads(write_study(study))
    for level in saved["baseline"]["levels"]:
        level["exit_rate"] = 0.06
    assert read_study(saved).baseline == with_turnover(study, 0.06).study.baseline
    table = sweep(study, {"baseline.levels.1.exit_rate": [0.05, 0.2]})
    assert np.ptp(table.filter(year=5, level="Lead", metric="share", group="women")["mean"].to_numpy()) < 0.004


@pytest.mark.parametrize("page", ["compare", "plan"])
def test_the_pages_ask_how_many_leave_and_kent_stays_kent(page):
    app = open_app(page, KENT.assuming(replicates=10, years=8))
    ran((inside(app, "assumptions") if page == "compare" else app).number_input(key="turnover").set_value(8))
    baseline = open_study(app).baseline
    assert (preset_of(baseline), {level.exit_rate for level in baseline.levels}) == ("kent_police", {(0.08, 0.08)})


def test_an_assumed_exit_rate_stays_assumed_when_outside_hires_are_solved():
    for version in (3, 4):
        levels = [{"name": "Staff", "people": [2, 154]}, {"name": "Lead", "people": [75, 21]}]
        lead = read_study({"version": version, "baseline": {"levels": levels}}).baseline.levels[1]
        assert (lead.origins.exit_rate.how, lead.origins.outside_hires.how) == ("assumed", "typical")


def test_a_police_plan_starts_today_at_six_percent_without_open_recruitment(sim):
    assert {(level.exit_rate, level.outside_hires) for level in KENT.baseline.levels} == {((0.06, 0.06), 0)}
    target = opening_target(sim, KENT)
    ways = find_plan(sim, KENT, target).ways
    assert (2022 + target.year, {2022 + lever.start_year for way in ways for lever in way.interventions}) == (
        2037,
        {2027},
    )

    def allowed(target):
        return {span.name for span in lever_ranges(KENT, target) if span.allowed}

    assert allowed(target.allowing("open_recruitment")) - allowed(target) == {"open_recruitment"}
    with pytest.raises(StudyError, match="for 2025, and the plan starts in 2027"):
        find_plan(sim, KENT, target.replace(year=3))


def test_a_later_plan_is_costed_and_counted_from_its_start_and_keeps_its_dates_as_years_are_added(sim):
    study = firm()
    target = Target(level="Senior", value=0.37, year=12, start_year=3).allowing("retention", cost=100)
    plan = next(way for way in find_plan(sim, study, target).options if "retention" in way.lever_types)
    assert (plan.years, costs(plan, target).levers) == (range(3, 13), {"Retention": 1000})
    study = with_plan_adopted(study, plan, target).study
    later = with_figures(study, 2027, {"people": [level["people"] for level in LEVELS]}).study
    assert {lever.start_year for lever in later.plan.levers_for(later.baseline)} == {2} == {later.target.start_year}
    assert plan_scenario(later.plan, later)


def test_a_plan_raises_no_levels_hires_by_more_than_15_points(sim):
    study = firm().assuming(years=10)
    (plan,) = find_plan(sim, study, Target(level="Senior", value=0.6, year=10)).options
    policy = [lever for lever in plan.interventions if lever.type == "equality_policy"]
    hires = [sim.run(study, levers, meetings=False)[HIRES][1:, :3].sum(axis=(0, 3)) for levers in ((), policy)]
    before, after = (counts[:, 0] / counts.sum(axis=1) for counts in hires)
    assert 0.08 < max(after - before) <= 0.15


def test_a_plan_states_its_harms_on_its_card_and_in_its_slides(sim):
    study = firm().assuming(years=10, replicates=20)
    target = Target(value=0.47, year=10, levers=[{"type": "promotion_correction", "allowed": False}])
    target = target.replace(level="Staff", value=0.52)
    plan = find_plan(sim, study, target).options[0]
    gap, promotion = words.effects(plan, study.baseline)
    assert gap.startswith("It widens the pay gap") == (plan.course.effects.pay_gap > plan.no_change.effects.pay_gap)
    slides = reading.text_of(".pptx", OUTPUTS[".pptx"].make(sim, study.replace(target=target), OnScreen()))
    assert gap in slides
    assert promotion in slides


def test_the_cheapest_way_comes_first(sim):
    study = opening_study()
    target = opening_target(sim, study)
    for dear in ("equality_policy", "retention"):
        assert dear not in find_plan(sim, study, target.allowing(dear, cost=1000)).ways[0].lever_types


@pytest.mark.parametrize(("key", "scope"), [*zip(sorted({*PRESETS, "kent_police"} - {"paper"}), cycle([1, None, 0]))])
def test_a_suggested_target_is_beyond_today_and_no_action_and_its_ways_clearly_beat_no_action(sim, key, scope):
    study = opening_study(preset(key).institution).assuming(replicates=40)
    target = opening_target(sim, study, scope)
    answer = find_plan(sim, study, target)
    assert target.value >= max(answer.no_change.mean[0], answer.no_change.mean[-1])
    assert all(way.course.chance >= way.no_change.chance + 0.1499 for way in answer.ways)


def test_no_verdict_calls_a_mix_that_passes_a_miss(sim):
    study, seen = firm().assuming(years=10), set()
    for value in range(404, 422, 2):
        answer = find_plan(sim, study, Target(level="Senior", value=value / 1000, year=10))
        if answer.shortfall:
            seen.add(passes := answer.shortfall.chances[0] >= 0.75)
            assert ("borderline" if passes else "out of reach") in words.verdict(answer)
    assert seen == {True, False}


def test_a_small_level_takes_its_target_in_whole_people(sim):
    study = firm().assuming(years=10)
    target = opening_target(sim, study, scope=2)
    assert target.value * 30 == pytest.approx(round(target.value * 30))
    assert target.replace(value=0.35).words(study.baseline) == "women in at least 11 of 30 Director posts by 2036"


@pytest.mark.parametrize("suffix", [".pptx", ".html", ".xlsx", ".charts.html"])
def test_documents_say_that_an_example_is_made_up(sim, suffix):
    made = OUTPUTS[suffix].make(sim, opening_study().assuming(**QUICK, replicates=4, years=2), OnScreen())
    assert "Tech company (made up)" in (made if isinstance(made, str) else reading.text_of(suffix, made))


def test_a_named_organisations_meetings_are_marked_as_assumed(tmp_path):
    write_results(KENT.assuming(replicates=4, years=2), tmp_path / "results.csv")
    rows = [line.split(",") for line in (tmp_path / "results.csv").read_text("utf-8-sig").splitlines()]
    basis = {row[-6]: row[-1] for row in rows}
    assert (basis["comments_received_per_meeting"], basis["share"]) == ("assumed", "simulated")


def test_a_baseline_with_the_exit_threshold_does_not_claim_to_go_on_as_today():
    assert "strain" in course_summary(opening_study().assuming(exit_threshold=50))


@pytest.mark.parametrize("version", [3, 4])
def test_a_whole_number_may_have_a_decimal_point(version):
    study = {"version": version, "baseline": {"year": 2026, "levels": LEVELS}, "assumptions": {"years": 3}}
    study["scenarios"] = [{"name": "Ours", "interventions": [{"type": "retention", "start_year": 2}]}]
    assert read_study(json.loads(json.dumps(study), parse_int=float)) == read_study(study)
    saved = write_study(fit(b"year,level,gender,headcount,hires\n2025,Staff,women,40,3\n2025,Staff,men,60,4"))
    assert read_study(json.loads(saved, parse_int=float)) == read_study(saved)
    with pytest.raises(StudyError, match="whole number"):
        read_study(study | {"assumptions": {"years": 3.5}})
