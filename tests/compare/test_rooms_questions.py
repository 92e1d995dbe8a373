"""What a workshop asks: a freeze, a stop, the other group's chances, and the year of parity."""

import numpy as np
import pytest

from parity_lab.compare.charts import CHARTS
from parity_lab.compare.edits import lever_for, resized, resting_size, stopped
from parity_lab.compare.findings import Comparison, parity_words, parity_year
from parity_lab.engine.results import HEADCOUNT, HIRES, OPENING, PROMOTION_RATE, PROMOTIONS, SHARE, average
from parity_lab.loading.defaults import opening_study
from parity_lab.study.institution import AT_ALL, AT_SENIOR
from parity_lab.study.levers.careers import EqualityPolicy, HiringFreeze, PromotionCorrection, Retention
from parity_lab.study.study import default_name, with_names_following
from tests.helpers import study_of

SMALL = {"replicates": 20, "years": 8, "history_years": 0, "meetings_per_year": 2}


def test_a_freeze_hires_nobody_for_its_years_and_then_fills_the_empty_posts(sim):
    study = study_of("tech_company", [[{"type": "hiring_freeze", "start_year": 2}]], **SMALL)
    usual, frozen = sim.run_all(study)
    hires, staff = (frozen[metric][:, AT_ALL].sum(axis=1).mean(axis=-1) for metric in (HIRES, HEADCOUNT))
    assert np.array_equal(frozen[HEADCOUNT][:2], usual[HEADCOUNT][:2])
    assert (hires[1:] == 0).tolist() == [False, True, True, True, False, False, False, False]
    assert staff[4] == pytest.approx(staff[0] * 0.88**3, rel=0.01)
    assert staff[5] == staff[0]


def test_a_freeze_at_one_level_leaves_the_others_hiring_and_never_empties_it(sim):
    levels = [(3, 3, {"exit_rate": 1}), (20, 20, {"exit_rate": 0.5, "outside_hires": 1})]
    _, frozen = sim.run_all(study_of(levels, [[HiringFreeze(levels=["L1"])]], **SMALL))
    assert set(frozen[HEADCOUNT][1:4, 0].sum(axis=1).ravel()) == {1}
    assert set(frozen[HEADCOUNT][1:4, 1].sum(axis=1).ravel()) == {40}


def test_a_stop_ends_every_lasting_lever_is_named_and_can_be_lifted():
    levers = [EqualityPolicy(start_year=3), PromotionCorrection(start_year=4, levels=["VP"]), HiringFreeze(end_year=9)]
    study = study_of("tech_company", [[*levers, Retention(start_year=20)]], **SMALL)
    short = stopped(study.scenarios[0], 5)
    assert [lever.end_year for lever in short.interventions] == [7, 7, 9]
    name = default_name(short.interventions, study.baseline.groups)
    assert name == "Hire evenly, promote evenly into VP, 9-year hiring freeze, stop after 5 years"
    assert lever_for(study, short, Retention).end_year == 7
    assert stopped(short, None).interventions == tuple(levers)


def test_a_slider_that_passes_its_resting_place_keeps_the_stop():
    study = study_of("tech_company", [[EqualityPolicy(end_year=5)]])
    (scenario,) = study.scenarios
    at_rest = resized(study, scenario, EqualityPolicy, scenario.interventions[0], resting_size(study, EqualityPolicy))
    assert at_rest.interventions == (EqualityPolicy(share=0.3, end_year=5),)


def test_the_chart_by_level_is_headed_by_the_figure_at_its_lines_end(sim):
    study = opening_study().assuming(replicates=20)
    chart = CHARTS["levels"].build(Comparison(sim, study, sim.run_all(study, meetings=False), AT_SENIOR, front=3))
    assert f"{chart.series[-1].values[-1]:.1%} of Executive posts" in chart.title


def test_a_name_from_an_earlier_study_still_follows_its_levers():
    before = study_of("tech_company", [[PromotionCorrection(levels=["VP"])]])
    before = before.replace(scenarios=[before.scenarios[0].replace(name="Promote evenly")])
    after = before.replace(scenarios=[stopped(before.scenarios[0], 2)])
    assert with_names_following(before, after).scenarios[0].name == "Promote evenly into VP, stop after 2 years"


def test_a_groups_chance_of_promotion_is_its_promotions_over_those_just_below(sim):
    study = study_of("tech_company", [[PromotionCorrection()]], **SMALL)
    results = sim.run_all(study, meetings=False)
    for group, name in enumerate(("promotion", "promotion_others")):
        lines = CHARTS[name].build(Comparison(sim, study, results, AT_SENIOR)).series
        for line, runs in zip(lines, results, strict=True):
            counted = runs[PROMOTIONS][1, 2:5, group].sum(axis=0) / runs[OPENING][1, 1:4, group].sum(axis=0)
            assert line.values[1] == pytest.approx(counted.mean())
    usual, even = (runs[PROMOTION_RATE][1, 1].mean(axis=-1) for runs in results)
    assert usual[0] < even[0] == pytest.approx(even[1], rel=0.03)
    assert even[1] < usual[1]


def test_the_year_of_parity_is_the_same_whatever_the_horizon(sim):
    study = opening_study().assuming(replicates=20)

    def said(years, case):
        sized = study.assuming(years=years)
        return parity_words(
            sized, parity_year(Comparison(sim, sized, sim.run_all(sized, meetings=False), AT_SENIOR), case)
        )

    shares = average(sim.run_all(study.assuming(years=60), meetings=False)[3][SHARE][:, AT_SENIOR, 0])
    first = next(year for year, share in enumerate(shares) if round(share, 3) >= 0.45)
    assert said(5, 3) == said(60, 3) == f"Near parity in year {first}"
    assert said(5, 0) == "Not near parity in 60 years"
