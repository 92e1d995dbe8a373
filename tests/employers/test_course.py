"""A baseline from pay gap returns: its start, its course, its band and its pay gap."""

import json

import numpy as np
import pytest

from benchmarks.accuracy import employers as accuracy
from parity_lab import StudyError, diagnose, read_study, run_study, sweep, write_study
from parity_lab.baselines.courses import RETURN_CONSTANTS, with_course
from parity_lab.baselines.descriptions import mistakes_note
from parity_lab.baselines.employers import published_returns
from parity_lab.compare.caveats import warnings
from parity_lab.editing.edits import with_baseline, with_turnover
from parity_lab.engine.results import HEADCOUNT, PAY_GAP, SHARE, spread
from parity_lab.engine.returns import bands
from parity_lab.loading import links
from parity_lab.study.institution import AT_ALL, AT_SENIOR
from parity_lab.study.levers import LEVERS
from parity_lab.study.returns import Return, mistaken, start_of, without_noise
from tests.employers.cases import FIRM, RETURNS, firm
from tests.helpers import same

USUAL = [0.6, 0.5, 0.4, 0.2]


def returns_of(*women):
    return tuple(Return(year=year, women=shares) for year, shares in enumerate(women, 2020))


def test_year_zero_is_the_latest_return_exactly_however_small_the_staff(sim):
    latest = {"year": 2025, "women": [0.433, 0.301, 0.247, 0.183], "mean_gap": 0.171}
    runs = sim.run(firm(baseline={"staff": 200, "returns": [RETURNS[0], latest]}), meetings=False)
    assert np.allclose(runs[SHARE][0, :4, 0].T, latest["women"])
    assert np.allclose(runs[SHARE][0, AT_SENIOR, 0], 0.183)
    assert np.allclose(runs[PAY_GAP][0, AT_ALL, 0], 0.171)
    assert (runs[HEADCOUNT][1:, :4].sum(axis=2) == 50).all()
    assert (runs[HEADCOUNT][1:] % 1 == 0).all()


@pytest.mark.parametrize("staff", [350, 1400, 35_000])
def test_the_runs_keep_to_the_course_and_have_its_band(sim, staff):
    study = firm(baseline={"staff": staff, "returns": RETURNS[-1:]}).assuming(replicates=1000, years=5)
    runs, filed = sim.run(study, meetings=False), np.array([[*RETURNS[-1]["women"], 0.17]])
    expected = accuracy._misses(RETURN_CONSTANTS, accuracy.Pairs(5, filed, 0 * filed, np.array([staff])))[0]
    mean, low, high = spread(np.vstack([runs[SHARE][-1, :4, 0], runs[PAY_GAP][-1, AT_ALL, 0]]))
    start = np.array(study.baseline.course_rules.start.women)
    assert mean == pytest.approx(expected, abs=0.005)
    assert (high - low) / 2 == pytest.approx(np.hstack(bands(start, np.array(staff), 5, RETURN_CONSTANTS)), rel=0.12)


def test_the_shipped_constants_beat_a_flat_line_on_the_published_returns():
    pairs = accuracy._arrays(published_returns(), 5)
    misses, flat = np.abs(accuracy._misses(RETURN_CONSTANTS, pairs)), np.abs(pairs.before - pairs.after)
    assert misses[:, :4].mean() <= 0.94 * flat[:, :4].mean()
    assert np.nanmean(misses[:, 4]) < np.nanmean(flat[:, 4])


def test_the_noise_is_the_same_with_levers_and_at_any_horizon(sim):
    study = firm([[{"type": "retention", "cut": 0}], [{"type": "retention", "start_year": 5}]])
    baseline, idle, late = sim.run_all(study, meetings=False)
    assert same(baseline, idle)
    assert same(baseline, late, slice(5))
    assert same(baseline, sim.run(study.assuming(years=20), meetings=False), slice(8))


@pytest.mark.parametrize("lever", ["equality_policy", "promotion_correction", "retention"])
def test_levers_raise_the_top_quarter(sim, lever):
    baseline, with_lever = sim.run_all(firm([[{"type": lever}]]), meetings=False)
    assert (with_lever[SHARE] - baseline[SHARE])[-1, 3, 0].mean() > 0.005


@pytest.mark.parametrize("women", [[0, 0, 0, 0], [1, 1, 1, 1], [1, 0, 1, 0], [0.02, 0, 0, 0.99]])
def test_every_lever_and_course_runs_on_extreme_returns(sim, women):
    study = firm(baseline={"staff": 4, "returns": [{"year": 2025, "women": women, "mean_gap": -3}]})
    levers = [study.new_lever(kind) for kind in LEVERS.values()]
    for course in ("typical", "steady", "even"):
        on_course = with_baseline(study, with_course(study.baseline, course)).study
        shares = sim.run(on_course.assuming(replicates=10), levers)[SHARE]
        assert ((shares >= 0) & (shares <= 1)).all()


def test_hiring_women_into_the_lowest_quarter_is_said_to_widen_the_gap(sim):
    study = firm([[{"type": "equality_policy", "share": 0.7, "levels": [level]}] for level in ("Lower", "Top")])
    baseline, *results = sim.run_all(study, meetings=False)
    said = [" ".join(warnings(study, *each, baseline)) for each in zip(study.scenarios, results, strict=True)]
    assert ["widens the pay gap" in words for words in said] == [True, False]
    assert [(runs[PAY_GAP] - baseline[PAY_GAP])[3, AT_ALL, 0].mean() > 0 for runs in results] == [True, False]


@pytest.mark.parametrize(
    ("odd", "why"),
    [(USUAL[::-1], "reversed"), ([0.4, 0.5, 0.6, 0.75], "swapped"), ([0.6, 0.5, 0.4, 0.7], "over 20 points")],
)
@pytest.mark.parametrize("position", [0, 1, 3])
def test_a_mistaken_return_is_pointed_out_and_does_not_set_the_course(odd, why, position):
    returns = returns_of(*(odd if i == position else USUAL for i in range(4)))
    assert list(mistaken(returns)) == [2020 + position]
    assert why in mistaken(returns)[2020 + position]
    expected = start_of(returns_of(USUAL), RETURN_CONSTANTS).women
    assert start_of(returns, RETURN_CONSTANTS).women == pytest.approx(expected)


def test_a_mistaken_returns_gap_does_not_set_the_course_and_two_that_disagree_both_do():
    returns = [Return(year=2020 + i, women=USUAL, mean_gap=0.08) for i in range(2)]
    returns.append(Return(year=2022, women=USUAL[::-1], mean_gap=-0.08))
    assert without_noise(returns).mean_gap == pytest.approx(0.08)
    notes = [mistakes_note(firm(baseline={"returns": returns[first:]}).baseline) for first in (0, 1)]
    assert [("does not set" in note, "starts between" in note) for note in notes] == [(True, False), (False, True)]


def test_old_returns_neither_set_the_course_nor_make_the_latest_look_mistaken():
    old = [Return(year=year, women=(0.3, 0.2, 0.1, 0.08)) for year in (2010, 2011)]
    latest = Return(year=2025, women=(0.5, 0.5, 0.4, 0.3))
    assert mistaken([*old, latest]) == mistaken([old[0], latest]) == {}
    assert without_noise([*old, latest]).women == pytest.approx(latest.women)


def test_quarters_stay_equal_in_a_hiring_freeze(sim):
    _, frozen = sim.run_all(firm([[{"type": "hiring_freeze"}]]), meetings=False)
    people = frozen[HEADCOUNT][:, :4].sum(axis=2)
    assert people.min() < 300
    assert np.ptp(people, axis=1).max() <= 1


def test_a_small_staff_is_not_biased_by_rounding(sim):
    study = firm(baseline={"staff": 32, "returns": RETURNS[-1:]}).assuming(replicates=1000)
    assert sim.run(study, meetings=False)[SHARE][1, 3, 0].mean() == pytest.approx(0.19, abs=0.02)


def test_the_results_have_no_pay_gap_but_the_whole_staffs():
    table = run_study(firm().assuming(replicates=3))
    assert {(metric, level) for metric, level in table["metric", "level"].rows() if "pay" in metric} == {
        ("pay_gap", "All")
    }


def test_steady_returns_and_a_lasting_step_are_not_called_mistaken():
    assert mistaken(firm().baseline.returns) == mistaken(returns_of(USUAL, USUAL, [0.9] * 4, [0.9] * 4)) == {}
    assert list(mistaken(returns_of(USUAL, USUAL[::-1]))) == [2020, 2021]


def test_no_count_of_people_is_given_until_the_staff_is():
    known, unknown = (
        run_study(firm(baseline=FIRM | {"staff": staff}).assuming(replicates=3)) for staff in (1400, None)
    )
    assert {"headcount", "hires", "leavers"} <= set(known["metric"]) - set(unknown["metric"])
    assert {"share", "pay_gap"} <= set(unknown["metric"])
    assert diagnose(firm()).select("followed", "share").rows() == [(None, share) for share in RETURNS[-1]["women"]]


def test_a_study_holds_its_returns_and_follows_an_edit_to_them():
    study = with_turnover(firm(), 0.2).study
    assert read_study(write_study(study)) == links.decode(links.encode(study)) == study
    edited = json.loads(write_study(firm()))
    edited["baseline"]["returns"][-1]["women"][-1] = 0.3
    expected = firm(baseline=FIRM | {"returns": [*RETURNS[:2], RETURNS[2] | {"women": [0.43, 0.3, 0.24, 0.3]}]})
    assert read_study(edited) == expected
    table = sweep(firm().assuming(replicates=2, years=1), {"baseline.staff": [400, 800]})
    people = table.filter(metric="headcount", level="All", year=1)["mean"]
    assert (people[:2].sum(), people[2:].sum()) == (400, 800)


@pytest.mark.parametrize(
    ("baseline", "named"),
    [
        ({"returns": []}, "at least one return"),
        ({"returns": [{"year": 2025, "women": [43, 30, 24, 18]}]}, r"returns\[0\].women\[0\] is 43"),
        ({"returns": [{"year": 2025, "women": [0.4, 0.3]}]}, "women"),
        ({"returns": [RETURNS[0]] * 2}, "two for 2019"),
        (FIRM | {"industry": "Widgets"}, "Manufacturing"),
        (FIRM | {"levels": [{"name": "A", "people": [1, 1]}]}, "leave out the levels"),
        ({"staff": 100, "levels": [{"name": "A", "people": [1, 1]}]}, "need returns"),
    ],
)
def test_bad_returns_are_refused_by_name(baseline, named):
    with pytest.raises(StudyError, match=named):
        firm(baseline=baseline)
