import numpy as np
import pytest

from parity_lab.baselines.courses import with_course
from parity_lab.baselines.descriptions import baseline_notes, basis, growth_sentence, most_helpful, promotion_sentence
from parity_lab.baselines.flows import recent_flows
from parity_lab.baselines.history import fit_remarks, fitted_to, refit, with_year
from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS
from parity_lab.baselines.track_record import projection, shares, track_record
from parity_lab.study.institution import PastYear
from parity_lab.study.ladder import Origin, expected_flows
from tests.baselines.organisations import BIASES, EXITS, HIRE_SHARES, NAMES, OUTSIDE, only, organisation, simulated
from tests.helpers import study_of

APS = PRESETS[HISTORY_PRESET].institution
PUBLISHED = ("hires", "leavers")


def rates(institution, name):
    return np.array([getattr(level, name) for level in institution.levels])


def hows(level):
    return [origin.how for _, origin in level.origins]


def test_the_public_service_through_2012_matches_an_independent_implementation():
    fitted = fitted_to(APS.history[:10], APS.level_names)
    exits = [[61, 65, 65, 57, 66, 56, 73, 72], [64, 68, 66, 66, 74, 70, 82, 122]]
    assert pytest.approx(np.array(exits), abs=0.51) == rates(fitted, "exit_rate").T * 1000
    assert rates(fitted, "hire_share") * 1000 == pytest.approx([610, 557, 495, 426, 378, 338, 335, 189], abs=0.51)
    assert rates(fitted, "outside_hires")[1:] * 1000 == pytest.approx([261, 316, 310, 308, 213, 298, 308], abs=0.51)
    assert rates(fitted, "promotion_bias")[1:] * 1000 == pytest.approx([111, 21, 4, -31, -231, -164, 1], abs=0.51)
    mean, low, high = np.array(projection(fitted, 5, drift=0.08)) * 1000
    assert mean == pytest.approx([660, 593, 554, 509, 437, 442, 413, 354], abs=5)
    assert low == pytest.approx([650, 581, 542, 497, 423, 421, 379, 291], abs=8)
    assert high == pytest.approx([670, 606, 566, 521, 451, 462, 448, 418], abs=8)


def test_the_track_record_on_the_public_service():
    record = track_record(APS)
    assert [(trial.start, trial.end) for trial in record.trials] == [(year, year + 5) for year in range(2006, 2013)]
    assert record.error_of_no_change == pytest.approx(0.03, abs=5e-5)
    assert record.error == pytest.approx(0.0154, abs=0.001)
    assert record.inside.mean() >= 0.65
    assert track_record(APS.replace(history=only(APS.history))).error <= 0.024


@pytest.mark.parametrize(
    ("years", "trials"),
    [([0, 1], None), ([0, 1, 2], [(1, 2)]), ([0, 4, 9], [(4, 9)]), (range(7), [(3, 6)]), ([0, 1, 9], [(1, 9)])],
)
def test_a_track_record_needs_three_years_and_allows_for_gaps(years, trials):
    history = simulated(0, 3, 9)
    record = track_record(fitted_to([history[i] for i in years], NAMES))
    assert (record and [(trial.start - 2000, trial.end - 2000) for trial in record.trials]) == trials


@pytest.mark.parametrize(
    "kinds", [PUBLISHED, ("hires", "promotions"), ("leavers", "promotions"), (*PUBLISHED, "promotions")]
)
@pytest.mark.parametrize("years", [4, 1])
def test_known_rates_are_recovered_from_any_flows(kinds, years):
    history = only(simulated(1, 3000, 3), *kinds)[-years:]
    fitted = fitted_to(history, NAMES)
    if years > 1 or "leavers" in kinds:
        assert rates(fitted, "exit_rate") == pytest.approx(np.array(EXITS), abs=0.01)
    if years > 1 or "hires" in kinds:
        assert rates(fitted, "hire_share") == pytest.approx(HIRE_SHARES, abs=0.03)
    if years > 1 or "leavers" in kinds:
        assert rates(fitted, "outside_hires")[1:] == pytest.approx(OUTSIDE[1:], abs=0.03)
    if years > 1 or len(kinds) == 3:
        assert rates(fitted, "promotion_bias") == pytest.approx(BIASES, abs=0.05)
        assert hows(fitted.levels[1]) == ["measured"] * 4
        assert fit_remarks(fitted) == []


@pytest.mark.parametrize(
    ("kinds", "scale", "drift"), [(PUBLISHED, 1, 0.08), (PUBLISHED, 50, 0), ((), 1, 0), ((), 10, 0.08)]
)
def test_bands_hold_about_four_truths_in_five(kinds, scale, drift):
    """At scale 1 there are 140 people, 10 of them at the top."""
    inside = []
    for seed in range(40):
        history = simulated(seed, scale, 6, drift)
        band, truth = projection(fitted_to(only(history[:4], *kinds), NAMES), 3, drift), shares(history[-1])
        inside.append((band.low <= truth) & (truth <= band.high))
    assert 0.7 <= np.mean(inside) <= 0.9


def test_a_large_level_follows_its_trend_and_a_small_one_is_pulled_towards_none():
    history = [PastYear(year=2020, people=[(50000, 50000), (3000, 7000), (2, 8)])]
    history.append(PastYear(year=2023, people=[(50000, 50000), (3300, 6700), (5, 5)]))
    fitted = fitted_to(history, NAMES, course="steady")
    entry, large, small = (flow.share_change for flow in expected_flows(fitted.ladder))
    assert (entry, large) == pytest.approx((0, 0.01), abs=0.0005)
    assert 0 < small < 0.01
    assert "if part of the recent trend holds" in baseline_notes(fitted)[0]
    assert not any(heading.startswith("Measured") for heading in basis(fitted))
    assert "hires and leavers" in most_helpful(fitted)


def test_one_year_of_headcounts_is_fitted_as_in_a_study_file():
    people = [(50, 50), (12, 18), (3, 7)]
    fitted = fitted_to([PastYear(year=None, people=people)], ["L1", "L2", "L3"])
    assert fitted == study_of(people, course="typical").baseline
    assert "hires and leavers" in most_helpful(fitted)


def test_a_dated_roster_leaves_only_the_promotion_gap_open():
    fitted = fitted_to(only(simulated(0, 20, 1), *PUBLISHED)[1:], NAMES)
    assert hows(fitted.levels[1]) == ["measured", "typical", "measured", "measured"]
    assert with_course(fitted, "even").levels[1].promotion_bias == 0


def test_undated_leavers_were_among_the_staff_and_count_as_one_year():
    fitted = fitted_to(
        [PastYear(year=None, people=[(800, 900), (90, 180)], leavers=[(200, 100), (10, 20)])], ["A", "B"]
    )
    assert rates(fitted, "exit_rate") == pytest.approx(np.array([(0.2, 0.1), (0.1, 0.1)]), abs=0.003)
    assert hows(fitted.levels[1]) == ["measured", "typical", "assumed", "typical"]
    assert "taken as one year's" in fit_remarks(fitted)[0]


def test_a_missing_year_is_not_taken_for_one_years_change():
    history = only(simulated(0, 100, 5), *PUBLISHED)
    fitted = fitted_to(history[:4] + history[5:], NAMES)
    assert recent_flows(fitted.history).years == (2001, 2002, 2003)
    assert fit_remarks(fitted) == ["The flows are those of 2001 to 2003, since they cannot all be told for 2005."]
    assert hows(fitted_to(history[1::2], NAMES).levels[1]) == ["measured", "typical", "measured", "measured"]


def test_figures_that_do_not_add_up_say_by_how_many():
    *earlier, last = simulated(0, 10, 2)
    hires = np.array(last.hires) + np.array([(7, 0), (0, 0), (0, 1)])
    (remark,) = fit_remarks(fitted_to([*earlier, last.replace(hires=hires.tolist())], NAMES))
    assert "by 8 people, at Staff and Director" in remark


def test_a_level_without_leavers_or_without_a_group_does_not_freeze():
    flows = {"people": [(40, 40), (0, 6)], "hires": [(4, 4), (0, 0)], "leavers": [(4, 4), (0, 0)]}
    fitted = fitted_to([PastYear(year=year, **flows) for year in (2020, 2021)], ["A", "B"])
    assert fitted.levels[1].exit_rate == pytest.approx((0.5 / 6, 0.5 / 6), abs=1e-5)
    assert hows(fitted.levels[1]) == ["assumed"] * 4
    none = [past.replace(hires=[(0, 0)] * 2, leavers=[(0, 0)] * 2) for past in fitted.history]
    still = fitted_to(none, ["A", "B"])
    assert not rates(still, "exit_rate").any()
    assert "Nobody left" in fit_remarks(still)[0]


def test_refitting_changes_nothing_and_keeps_what_was_given():
    history = simulated(0, 10, 4)
    assert refit(APS) == APS
    assert with_year(fitted_to(history[:-1], NAMES), history[-1]).ladder == fitted_to(history, NAMES).ladder
    fitted = organisation()
    typed = fitted.replace(levels=[fitted.levels[0].rated(Origin(), exit_rate=0.3), *fitted.levels[1:]])
    assert with_year(typed, history[-1]).levels[0].exit_rate == (0.3, 0.3)
    assert refit(fitted.replace(history=())).ladder == fitted.ladder


def test_growth_is_pointed_out_and_not_assumed():
    years = {2020: [(500, 500), (100, 100), (2, 3)], 2022: [(605, 605), (100, 100), (5, 5)]}
    fitted = fitted_to([PastYear(year=year, people=people) for year, people in years.items()], NAMES)
    assert not rates(fitted, "growth").any()
    assert "grew by 8.6% a year" in growth_sentence(fitted)
    assert growth_sentence(fitted.replace(levels=[level.replace(growth=0.1) for level in fitted.levels])) is None


def test_only_a_gap_that_was_not_solved_is_put_into_words():
    sentence = promotion_sentence(study_of([(500, 500), (50, 50, {"promotion_bias": 0.1}), (0, 1)]).baseline)
    assert "is 82% of that for a man, into L2 (as given" in sentence
