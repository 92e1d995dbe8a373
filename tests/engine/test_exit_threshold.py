import numpy as np
import pytest

from parity_lab.engine.runs import AT_ALL, LEAVERS, MEN, WOMEN, average, leaving_rate
from parity_lab.running.table import results_table
from parity_lab.study.levers import ExtraObjection
from tests.helpers import study_of


def test_a_threshold_that_nobody_reaches_changes_nothing(sim):
    off, unreached = (sim.run(study_of("tech_company", replicates=10, exit_threshold=t)) for t in (None, 10_000))
    assert all(np.array_equal(v, unreached.figures[name], equal_nan=True) for name, v in off.figures.items())
    assert np.nansum(unreached.figures["leavers_threshold"]) == 0


def test_leavers_are_in_the_table_only_while_it_is_on(sim):
    for threshold, expected in ((None, set()), (5, set(LEAVERS))):
        study = study_of(replicates=2, years=1, exit_threshold=threshold)
        assert set(results_table(study, sim.run_all(study))["metric"]) & set(LEAVERS) == expected


def test_the_outnumbered_leave_more_and_objection_then_affects_careers(sim):
    study = study_of("tech_company", [[ExtraObjection(targets=0, allies=0.3)]], replicates=30, exit_threshold=30)
    baseline, objecting = sim.run_all(study)
    women, men = average(leaving_rate(baseline, "leavers_threshold", AT_ALL))
    assert women > 5 * men
    assert average(leaving_rate(baseline, "leavers_ordinary", AT_ALL)) == pytest.approx(0.12, abs=0.001)
    shares = [average(runs.figures["share"][-1, AT_ALL, WOMEN]) for runs in (baseline, objecting)]
    assert shares[0] < min(0.29, shares[1] - 0.01)
    assert (baseline.figures["headcount"][:, 0].sum(axis=1) == 100_000).all()


def test_year_1_brings_no_exodus(sim):
    runs = sim.run(study_of("tech_company", exit_threshold=15, years=5))
    rates = average(runs.figures["leavers_threshold"][1:, 0, WOMEN] / runs.figures["headcount"][:-1, 0, WOMEN])
    assert rates[0] == pytest.approx(rates[1:].mean(), rel=0.25)


def test_whoever_is_past_the_threshold_leaves_and_does_not_stay_in_the_team(sim):
    """With every man always commenting, every woman passes a threshold of 1 each year."""
    rules = {"bias_tenths": [1] * 10, "step_target": 0, "step_ally": 0, "meetings_per_year": 1000}
    runs = sim.run(study_of(exit_threshold=1, years=3, history_years=1, replicates=5, **rules), keep_people=True)
    figures = runs.figures
    assert np.array_equal(figures["leavers_threshold"][1:, 0, WOMEN], figures["headcount"][:-1, 0, WOMEN])
    (teams,) = runs.teams
    borne = teams.total(teams.people[-1]) / teams.seats
    assert borne[:, WOMEN] == pytest.approx(figures["cost_per_person"][-1, 0, WOMEN], rel=1e-4)
    assert (borne[:, MEN] > 0).all()
