import pytest

from parity_lab.baselines.courses import levels_with
from parity_lab.baselines.descriptions import baseline_notes
from parity_lab.baselines.presets import PRESETS, paper_team, preset_of
from parity_lab.engine.results import average
from parity_lab.study.ladder import bias_from_chance, drifting, promotion_chance
from parity_lab.study.words import FIRST
from tests.helpers import study_of

MOSTLY_WOMEN_DIAMOND = [(900, 100), (4000, 1000, {"outside_hires": 0.8}), (600, 400)]


@pytest.mark.parametrize(
    "baseline", ["corporate_us", "eu_university", "us_law_firm", "uk_civil_service", MOSTLY_WOMEN_DIAMOND]
)
def test_a_fitted_baseline_stays_as_it_is(sim, baseline):
    study = study_of(baseline, replicates=400)
    shares = average(sim.run(study, meetings=False).figures["share"][:, :, FIRST])
    assert levels_with(study.baseline, "steady") == list(range(1, len(study.baseline.levels)))
    assert drifting(study.baseline.ladder) == []
    assert shares[-1] == pytest.approx(shares[0], abs=0.01)


def test_two_levels_fit_in_closed_form():
    assert study_of([(500, 500), (30, 70)]).baseline.levels[1].promotion_bias == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("levels", "bias"),
    [([(500, 500), (0, 50)], 0.95), ([(100, 900), (50, 50)], -1), ([(0, 500), (10, 40)], 0)],
)
def test_where_no_bias_fits_the_bound_or_zero_is_used_and_the_level_drifts(levels, bias):
    baseline = study_of(levels).baseline
    assert baseline.levels[1].promotion_bias == bias
    assert 1 in drifting(baseline.ladder)


def test_without_promotions_there_is_nothing_to_fit():
    assert study_of([(50, 50), (1, 9, {"outside_hires": 1.0})]).baseline.levels[1].promotion_bias == 0


def test_the_chance_of_promotion_against_the_other_groups():
    assert promotion_chance(0.1, 0.5) == pytest.approx(45 / 55)
    assert bias_from_chance(promotion_chance(0.2, 0.3), 0.3) == pytest.approx(0.2)
    assert promotion_chance(0.2, 0) is None


def test_presets_are_recognised_when_spelled_out():
    assert [preset_of(preset.institution) for preset in PRESETS.values()] == list(PRESETS)
    assert preset_of(paper_team(0)) == "paper"
    assert preset_of(study_of([(1, 2)]).baseline) is None


@pytest.mark.parametrize(
    ("levels", "adrift"),
    [
        ([(500, 500), (0, 50, {"hire_share": 0.3})], "holds L2 steady"),
        ([(500, 500), (40, 60, {"promotion_bias": 0.1}), (0, 10)], "holds L3 steady"),
    ],
)
def test_a_level_that_cannot_be_held_steady_is_named(levels, adrift):
    first, second = baseline_notes(study_of(levels).baseline)
    assert "no evidence of bias" in first
    assert adrift in second


def test_a_steady_fit_holds_with_growth_and_exit_rates_by_group(sim):
    rates = {"exit_rate": [0.15, 0.1], "growth": 0.03, "outside_hires": 0.2}
    study = study_of([(4000, 5000, rates), (600, 1400, rates)], replicates=200)
    shares = average(sim.run(study, meetings=False).figures["share"][:, :, FIRST])
    assert shares[-1] == pytest.approx(shares[0], abs=0.005)
