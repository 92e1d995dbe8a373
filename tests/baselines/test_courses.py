"""The three courses of a baseline that is fitted to headcounts, in the library and in study files."""

import json

import numpy as np
import pytest

from parity_lab import StudyError, fit, read_study, run_study, sweep, write_study
from parity_lab.baselines.courses import CONSTANTS, with_course
from parity_lab.baselines.descriptions import baseline_notes, promotion_sentence
from parity_lab.baselines.history import fitted_to, refit
from parity_lab.baselines.presets import PRESETS, preset_of
from parity_lab.compare.caveats import caveats
from parity_lab.editing.typed import with_group_names
from parity_lab.engine.careers import probit, straying
from parity_lab.engine.results import average
from parity_lab.study.institution import PastYear
from parity_lab.study.ladder import COURSES, expected_path, typical_pace
from parity_lab.study.words import FIRST
from tests.helpers import same, study_of

PYRAMID = [(4000, 6000), (600, 1400), (60, 240)]
ONE_YEAR = b"year,level,gender,headcount\n2025,A,women,400\n2025,A,men,600\n2025,B,women,20\n2025,B,men,80"
TINY = {"years": 3, "replicates": 6, "history_years": 0, "meetings_per_year": 1}


def path_of(institution, years=10):
    path = expected_path(institution.ladder, institution.course_rules, years)
    return np.array([year.shares[:, 0] for year in path])


def shares_in(sim, study):
    return sim.run(study, meetings=False).figures["share"][:, : len(study.baseline.levels), FIRST]


def test_the_constants_are_those_that_links_to_presets_were_made_with():
    """A file or link that names a preset holds no constants, so a refit moves it, and needs a new MODEL_VERSION."""
    assert CONSTANTS.model_dump(exclude_none=True) == {"catch_up": 0.0267, "persistence": 0.85, "doubt": 0.0169}


@pytest.mark.parametrize(
    ("shares", "groups", "gaps"),
    [
        ([0.4, 0.3, 0.2], ["women", "men"], [0.1, 0.3, 0.4]),
        ([0.6, 0.7, 0.8], ["men", "women"], [-0.1, -0.3, -0.4]),
        ([0.5, 0.5, 0.5], ["women", "men"], [0, 0, 0]),
        ([0.9, 0.9, 0.7], ["women", "men"], [0, 0, 0.4]),
        ([0.05, 0.05, 0.05], ["women", "men"], [0.05, 0.05, 0.05]),
        ([0.4, 0.3, 0.2], ["Black", "White"], [0, 0.1, 0.1]),
    ],
)
def test_the_first_year_closes_a_fixed_part_of_each_gap(shares, groups, gaps):
    people = [(round(share * n), n - round(share * n)) for share, n in zip(shares, (10000, 2000, 300), strict=True)]
    fitted = fitted_to([PastYear(year=None, people=people)], list("ABC"), groups=groups)
    assert path_of(fitted)[0] - shares == pytest.approx(CONSTANTS.catch_up * np.array(gaps), abs=1e-5)
    assert ("untested" in baseline_notes(fitted)[0]) == ("women" not in groups)


@pytest.mark.parametrize(
    "levels",
    [
        PYRAMID,
        [(3000, 7000)],
        [(400, 600), (900, 2100), (8000, 32000)],
        [(1500, 8500), (750, 250), (780, 220)],
        [(0, 5000), (300, 700)],
        [(5000, 5000), (0, 1000)],
        [(5000, 5000, {"growth": 0.05}), (200, 800, {"outside_hires": 1.0, "exit_rate": [0.2, 0.1]})],
    ],
    ids=["pyramid", "one level", "top largest", "thin pool", "no pool", "none above", "no promotions"],
)
def test_the_runs_keep_the_typical_pace_on_any_ladder(sim, levels):
    study = study_of(levels, course="typical", years=10, replicates=200)
    wanted = np.array([level.share for level in study.baseline.levels])
    for _ in range(10):
        wanted += typical_pace(wanted, study.baseline.course_rules)
    assert average(shares_in(sim, study))[-1] == pytest.approx(wanted, abs=0.01)


def test_a_large_level_keeps_part_of_its_own_trend_and_a_small_one_does_not():
    now = PastYear(year=2024, people=[(5000, 5000), (5000, 5000), (3, 3)])
    before = PastYear(year=2018, people=[(5000, 5000), (4400, 5600), (1, 5)])
    entry, large, small = path_of(fitted_to([before, now], list("ABC")))[0] - 0.5
    assert entry == pytest.approx(0, abs=1e-5)
    assert 0.003 < large < 0.01
    assert 0 < small < 0.001


@pytest.mark.parametrize("course", COURSES)
def test_doubt_widens_the_band_and_leaves_the_mean_on_the_course(sim, course):
    study = study_of([(10 * women, 10 * men) for women, men in PYRAMID], course=course, years=10)
    ends = shares_in(sim, study)[-1]
    assert average(ends) == pytest.approx(path_of(study.baseline)[-1], abs=0.005)
    typical = path_of(with_course(study.baseline, "typical"))[-1]
    distance = probit(typical) - probit(average(ends))
    assert probit(ends).std(axis=1) == pytest.approx(np.hypot(straying(CONSTANTS.doubt, 10), distance), rel=0.15)
    assert promotion_sentence(study.baseline) is None


def test_typed_rates_stand_in_every_year(sim):
    levels = [(4000, 6000, {"hire_share": 0.3}), (600, 1400, {"promotion_bias": 0.25}), (60, 240)]
    runs = sim.run(study_of(levels, course="typical", years=10), meetings=False)
    hires, promoted = (average(runs.figures[name])[1:] for name in ("hires", "promotions"))
    pool = average(runs.figures["share"])[:-1, 0, FIRST]
    assert hires[:, 0, FIRST] / hires[:, 0].sum(axis=1) == pytest.approx(0.3, abs=0.005)
    assert promoted[:, 1, FIRST] / promoted[:, 1].sum(axis=1) == pytest.approx(0.75 * pool, abs=0.01)


@pytest.mark.parametrize(
    ("course", "levels", "lever", "why"),
    [
        ("typical", PYRAMID, {"type": "promotion_correction", "removed": 0}, "set to 0%"),
        ("typical", PYRAMID, {"type": "retention", "cut": 0}, "0%"),
        ("even", PYRAMID, {"type": "promotion_correction"}, "already even"),
        ("typical", [(300, 700), (30, 70)], {"type": "promotion_correction", "against_only": True}, "at least evenly"),
    ],
)
def test_a_lever_with_nothing_to_do_changes_no_run_and_says_why(sim, course, levels, lever, why):
    study = study_of(levels, [[lever]], course=course, years=5)
    assert same(*sim.run_all(study, meetings=False))
    assert why in " ".join(caveats(study, study.scenarios[0]))


def test_levers_act_on_top_of_the_course_from_their_first_year(sim):
    levers = [{"type": "equality_policy", "route": "hiring", "start_year": 3}]
    baseline, hiring = sim.run_all(study_of(PYRAMID, [levers], course="typical", years=6), meetings=False)
    assert same(baseline, hiring, slice(3))
    hires = average(hiring.figures["hires"])[-1, 0]
    assert hires[FIRST] / hires.sum() == pytest.approx(0.5, abs=0.005)


@pytest.mark.parametrize("course", COURSES)
def test_editing_only_the_course_of_a_saved_study_solves_its_rates_again(course):
    for other in COURSES:
        saved = json.loads(write_study(fit(ONE_YEAR, course=other)))
        saved["baseline"]["course"] = course
        assert read_study(saved) == fit(ONE_YEAR, course=course)
    preset = read_study({"version": 4, "baseline": {"preset": "us_law_firm", "course": course}}).baseline
    assert (preset.course, preset_of(preset)) == (course, "us_law_firm")
    assert refit(preset) == preset
    assert with_course(preset, "typical") == PRESETS["us_law_firm"].institution


def test_a_solved_rate_that_is_typed_over_in_a_saved_study_stands():
    saved = json.loads(write_study(fit(ONE_YEAR)))
    saved["baseline"]["levels"][1]["promotion_bias"] = 0.3
    edited = read_study(saved).baseline
    path = expected_path(edited.ladder, edited.course_rules, 10)
    assert {year.promotion_bias[1, 0] for year in path} == {0.3}
    assert with_course(edited, "even").levels[1].promotion_bias == 0.3


def test_a_saved_study_does_not_move_with_the_constants(monkeypatch):
    study = fit(ONE_YEAR)
    monkeypatch.setattr("parity_lab.baselines.courses.CONSTANTS", CONSTANTS.replace(catch_up=0.1, doubt=0.1))
    assert read_study(write_study(study)) == study != fit(ONE_YEAR)


def test_an_older_study_keeps_its_fit_when_saved_or_swept_until_a_course_is_asked_for():
    old = read_study({"version": 2, "baseline": {"preset": "us_law_firm"}, "assumptions": TINY})
    new = read_study({"version": 3, "baseline": {"preset": "us_law_firm"}, "assumptions": TINY})
    assert (old.baseline.course, new.baseline.course) == ("steady", "typical")
    assert read_study(write_study(old)) == old
    assert (
        sweep(old, {"baseline.levels.1.promotion_bias": [None]})
        .drop("baseline.levels.1.promotion_bias")
        .equals(run_study(old))
    )
    assert sweep(old, {"baseline.course": ["typical"]}).drop("baseline.course").equals(run_study(new))


def test_renaming_the_groups_drops_what_is_only_known_of_women():
    fitted = fit(ONE_YEAR).baseline
    assert path_of(with_group_names(fitted, ["Disabled", "Others"]))[:, 0] == pytest.approx(0.4, abs=1e-4)


def test_a_course_that_cannot_act_is_reported(caplog):
    assert read_study({"version": 3, "baseline": {"preset": "tech_company", "course": "even"}}).baseline.course is None
    assert "The course is not used" in caplog.text


@pytest.mark.parametrize("name", ["stedy", "Steady", " steady"])
def test_an_unknown_course_is_refused_with_those_that_are_allowed(name):
    with pytest.raises(StudyError, match="Allowed: typical, steady, even"):
        fit(ONE_YEAR, course=name)
    with pytest.raises(StudyError, match=r"baseline.course .*typical.*steady.*even"):
        read_study({"version": 3, "baseline": {"preset": "us_law_firm", "course": name}})
