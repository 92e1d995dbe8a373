import numpy as np
import polars as pl
import pytest

from parity_lab.engine.results import LEAVERS_BY_CAUSE, average, leaving_rate
from parity_lab.engine.years import batches, run_history
from parity_lab.running.table import results_table
from parity_lab.study.institution import AT_ALL
from parity_lab.study.levers.careers import EqualityPolicy
from parity_lab.study.levers.objection import ExtraObjection
from parity_lab.study.words import FIRST, SECOND
from tests.helpers import study_of

ORDINARY, WORN_DOWN = LEAVERS_BY_CAUSE
BY_CAUSE = {ORDINARY.name, WORN_DOWN.name}


def test_a_threshold_that_nobody_reaches_changes_nothing(sim):
    off, unreached = (sim.run(study_of("tech_company", replicates=10, exit_threshold=t)) for t in (None, 10_000))
    assert all(np.array_equal(v, unreached.figures[name], equal_nan=True) for name, v in off.figures.items())
    assert np.nansum(unreached.figures["leavers_threshold"]) == 0


def test_leavers_are_in_the_table_only_while_it_is_on(sim):
    for threshold, expected in ((None, set()), (5, BY_CAUSE)):
        study = study_of(replicates=2, years=1, exit_threshold=threshold)
        assert set(results_table(study, sim.run_all(study))["metric"]) & BY_CAUSE == expected


def test_the_outnumbered_leave_more_and_objection_then_affects_careers(sim):
    study = study_of("tech_company", [[ExtraObjection(targets=0, allies=0.3)]], replicates=30, exit_threshold=30)
    baseline, objecting = sim.run_all(study)
    women, men = leaving_rate(baseline, WORN_DOWN, AT_ALL)
    assert women > 5 * men
    assert leaving_rate(baseline, ORDINARY, AT_ALL) == pytest.approx(0.12, abs=0.001)
    shares = [average(runs.figures["share"][-1, AT_ALL, FIRST]) for runs in (baseline, objecting)]
    assert shares[0] < min(0.29, shares[1] - 0.01)
    assert (baseline.figures["headcount"][:, 0].sum(axis=1) == 100_000).all()


def test_year_1_brings_no_exodus(sim):
    runs = sim.run(study_of("tech_company", exit_threshold=15, years=5))
    rates = average(runs.figures["leavers_threshold"][1:, 0, FIRST] / runs.figures["headcount"][:-1, 0, FIRST])
    assert rates[0] == pytest.approx(rates[1:].mean(), rel=0.25)


def test_whoever_is_past_the_threshold_leaves_and_does_not_stay_in_the_team(sim):
    """With every man always commenting, every woman passes a threshold of 1 each year."""
    rules = {"bias_tenths": [1] * 10, "step_target": 0, "step_ally": 0, "meetings_per_year": 1000}
    study = study_of(exit_threshold=1, years=3, history_years=3, replicates=5, **rules)
    figures = sim.run(study).figures
    assert np.array_equal(figures["leavers_threshold"][1:, 0, FIRST], figures["headcount"][:-1, 0, FIRST])
    teams = run_history(batches(study)[0], lambda _: None).teams
    borne = teams.total(teams.people[-1]) / teams.seats
    assert borne[:, FIRST] == pytest.approx(figures["cost_per_person"][0, 0, FIRST], rel=1e-4)
    assert (borne[:, SECOND] > 0).all()


def test_leaving_rates_hold_in_the_year_of_an_at_once_policy_and_follow_from_the_table(sim):
    study = study_of([(200, 800)], [[EqualityPolicy(route="at_once")]], years=1, history_years=0, exit_threshold=10_000)
    results = sim.run_all(study)
    rates = leaving_rate(results[1], ORDINARY, AT_ALL)
    assert rates == pytest.approx(0.12, abs=0.005)
    rows = results_table(study, results).filter(pl.col("year") > 0, scenario="S1", level="All")
    left, opening = (rows.filter(metric=name)["mean"].to_numpy() for name in (ORDINARY.name, "opening_headcount"))
    assert left / opening == pytest.approx(rates)
