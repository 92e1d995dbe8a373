import pytest

from parity_lab.engine.runs import WOMEN, average
from parity_lab.study.ladder import bias_from_ratio, drifting, promoted_per_100_men
from parity_lab.study.presets import PRESETS, paper_team, preset_of
from tests.helpers import study_of

MOSTLY_WOMEN_DIAMOND = [(900, 100), (4000, 1000, {"outside_hires": 0.8}), (600, 400)]


@pytest.mark.parametrize(
    "baseline", ["corporate_us", "eu_university", "us_law_firm", "uk_civil_service", MOSTLY_WOMEN_DIAMOND]
)
def test_a_fitted_baseline_stays_as_it_is(sim, baseline):
    study = study_of(baseline, replicates=400)
    shares = average(sim.run(study, meetings=False).figures["share"][:, :, WOMEN])
    assert study.baseline.is_fitted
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


def test_women_promoted_per_100_men():
    assert promoted_per_100_men(0.1, 0.5) == pytest.approx(100 * 45 / 55)
    assert bias_from_ratio(promoted_per_100_men(0.2, 0.3), 0.3) == pytest.approx(0.2)
    assert promoted_per_100_men(0.2, 0) is None


def test_presets_are_recognised_when_spelled_out():
    assert [preset_of(preset.institution) for preset in PRESETS.values()] == list(PRESETS)
    assert preset_of(paper_team(0)) == "paper"
    assert preset_of(study_of([(1, 2)]).baseline) is None
