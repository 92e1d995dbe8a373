"""Careers in a real organisation: flows, growth, pay and the levers on them."""

import json
from pathlib import Path

import numpy as np
import pytest

from parity_lab import read_study
from parity_lab.engine.results import HIRES, LEAVERS, PAY_GAP, PAY_GAP_PARTS, PROMOTIONS, SHARE, average
from parity_lab.running.table import results_table
from parity_lab.study.institution import AT_ALL, AT_SENIOR
from parity_lab.study.ladder import bias_from_chance, promotion_chance
from parity_lab.study.levers.careers import EqualityPolicy, OpenRecruitment, PromotionCorrection, Retention
from parity_lab.study.words import FIRST, SECOND
from tests.helpers import same, study_of

FIRM = read_study(json.loads((Path(__file__).parents[1] / "fixtures/firm.json").read_text()))

# Year 10, from 20,000 runs of an independent implementation: share, hired, promoted in, left, and the pay gap.
REFERENCE = {
    "Baseline": ((0.466, 0.321, 0.172), (129.2, 5.41, 0.41), (0, 13.98, 0.93), (98.6, 15.7, 1.48), 0.120),
    "Retention": ((0.521, 0.396, 0.229), (112.3, 4.91, 0.38), (0, 14.57, 1.11), (76.8, 13.5, 1.34), 0.113),
    "Ramped": ((0.459, 0.345, 0.194), (129.3, 5.46, 0.42), (0, 16.33, 1.27), (97.2, 16.8, 1.61), 0.107),
    "Open": ((0.466, 0.318, 0.255), (128.5, 5.27, 1.72), (0, 13.50, 0.57), (98.3, 15.7, 2.14), 0.106),
}


@pytest.mark.parametrize("case", FIRM.cases, ids=lambda case: case.name)
def test_the_firm_matches_the_reference(sim, case):
    runs = sim.run(FIRM.assuming(replicates=2000), case.interventions, meetings=False)
    shares, *counts, gap = REFERENCE[case.name]
    assert average(runs[SHARE][-1, :3, FIRST]) == pytest.approx(shares, abs=0.006)
    for metric, expected in zip((HIRES, PROMOTIONS, LEAVERS), counts, strict=True):
        assert average(runs[metric][-1, :3, FIRST]) == pytest.approx(expected, rel=0.03, abs=0.1)
    assert average(runs[PAY_GAP][-1, AT_ALL, FIRST]) == pytest.approx(gap, abs=0.003)
    assert runs[PAY_GAP][0, AT_ALL, FIRST] == pytest.approx(0.117, abs=0.0005)


def test_the_pay_gap_splits_and_levers_move_the_part_between_levels(sim):
    levels = [(600, 400, {"pay": [36, 40]}), (20, 80, {"pay": [90, 100]})]
    runs = sim.run(study_of(levels, replicates=5), [EqualityPolicy(route="at_once")], meetings=False)
    whole, between, within = (runs[metric][:, AT_ALL, FIRST] for metric in (PAY_GAP, *PAY_GAP_PARTS))
    assert whole[0] == pytest.approx(1 - (600 * 36 + 20 * 90) / 620 / 50)
    assert within == pytest.approx(0.1)
    assert between + within == pytest.approx(whole)
    assert abs(between[1].mean()) < 0.02


def test_the_table_names_the_groups_and_gives_the_gap_under_the_first(sim):
    baseline = FIRM.baseline.replace(groups=["Disabled", "Not disabled"])
    study = FIRM.replace(baseline=baseline, scenarios=[]).assuming(years=1, history_years=0, replicates=2)
    table = results_table(study, sim.run_all(study))
    assert set(table["group"]) == {"Disabled", "Not disabled"}
    assert set(table.filter(table["metric"].str.contains("pay"))["group"]) == {"Disabled"}


def test_swapping_the_groups_mirrors_the_careers(sim):
    """A bias is a share of the first group's due, so its mirror is the bias with the inverse chance."""
    baseline = study_of([(4000, 6000, {"exit_rate": [0.2, 0.1]}), (300, 700, {"outside_hires": 0.3})]).baseline
    entry, top = baseline.ladder
    bias = bias_from_chance(1 / promotion_chance(top.promotion_bias, entry.pool_share), 1 - entry.pool_share)
    mirrored = [
        (6000, 4000, {"exit_rate": [0.1, 0.2], "hire_share": 1 - entry.hire_share}),
        (700, 300, {"outside_hires": 0.3, "promotion_bias": bias}),
    ]
    opened = [[OpenRecruitment(), EqualityPolicy(route="hiring", share=s, levels=["L2"])] for s in (0.4, 0.6)]
    for levers, others in (([], []), opened):
        one = sim.run(study_of(baseline, replicates=400, years=8), levers, meetings=False)
        other = sim.run(study_of(mirrored, replicates=400, years=8, seed=2), others, meetings=False)
        assert average(one[SHARE][:, :, FIRST]) == pytest.approx(average(other[SHARE][:, :, SECOND]), abs=0.005)


def test_a_ramp_goes_from_the_usual_value_in_equal_steps(sim):
    study = study_of([(2 * 10**6, 8 * 10**6)], years=6, replicates=2)
    hires = average(
        sim.run(study, [EqualityPolicy(route="hiring", share=0.6, start_year=2, ramp_years=4)], meetings=False)[HIRES][
            1:, 0
        ]
    )
    assert hires[:, FIRST] / hires.sum(axis=1) == pytest.approx([0.2, 0.3, 0.4, 0.5, 0.6, 0.6], abs=0.002)


def test_at_once_is_not_ramped_and_keeps_to_its_levels(sim):
    study = study_of([(20, 80, {"exit_rate": 0}), (2, 8, {"exit_rate": 0})], years=1, replicates=2)
    runs = sim.run(study, [EqualityPolicy(route="at_once", ramp_years=5, levels=["L2"])])
    assert average(runs[SHARE][1, :2, FIRST]).tolist() == [0.2, 0.5]


def test_two_of_a_type_at_different_levels_are_one_at_both(sim):
    apart = [Retention(levels=["Staff"]), Retention(levels=["Manager", "Director"])]
    study = FIRM.replace(scenarios=[{"name": "Both", "interventions": apart}])
    assert same(sim.run(study, apart, meetings=False), sim.run(study, [Retention()], meetings=False))


def test_against_only_leaves_a_gap_that_favours_the_first_group(sim):
    study = study_of([(500, 500), (60, 40)])
    baseline, left, removed = (
        sim.run(study, levers, meetings=False)
        for levers in ([], [PromotionCorrection(against_only=True)], [PromotionCorrection()])
    )
    assert same(baseline, left)
    assert average(removed[SHARE][-1, 1, FIRST]) < 0.55


def test_the_levelling_cut_equals_the_exit_rates():
    assert Retention(levels=["Manager"]).levelling_cut(FIRM.baseline) == pytest.approx(1 - 0.10 / 0.15)


def test_the_reader_chooses_which_levels_are_senior(sim):
    runs = sim.run(FIRM.replace(baseline=FIRM.baseline.replace(senior_from="Director")), meetings=False)
    assert np.array_equal(runs[SHARE][:, AT_SENIOR], runs[SHARE][:, 2])


def test_the_fastest_growth_and_shrinkage_run_for_the_longest_time(sim):
    levels = [(10**7, 10**7, {"growth": 0.5}), (5, 5, {"growth": -0.5, "exit_rate": 1})]
    people = sim.run(study_of(levels, years=200, replicates=2), meetings=False).figures["headcount"][-1, :2]
    assert people.sum(axis=1).tolist() == [[10**9] * 2, [1] * 2]


def test_drift_and_uncertain_rates_widen_the_band_and_levers_act_after_them(sim):
    sure = study_of([(10**5, 10**5)], years=5)
    origins = {"hire_share": {"how": "measured", "events": 90, "share": 0.5}}
    unsure = study_of([(10**5, 10**5, {"hire_share": 0.5, "origins": origins})], years=5, drift=0)

    def deviation(study, *levers):
        hires = sim.run(study, levers, meetings=False)[HIRES][-1, 0]
        return np.log(hires[FIRST] / hires[SECOND]).std()

    assert deviation(sure) < 0.02
    assert deviation(sure.assuming(drift=0.08)) == pytest.approx(0.08 * 5**0.5, rel=0.2)
    assert deviation(unsure) == pytest.approx((4 / 100) ** 0.5, rel=0.2)
    assert deviation(unsure.assuming(drift=0.08), EqualityPolicy(route="hiring")) < 0.02
