"""The engine against figures from an independent implementation, at the tolerances that came with them."""

import csv
from pathlib import Path

import pytest

from parity_lab.baselines.presets import paper_team
from parity_lab.engine.results import COMMENTS, COST, RECEIVED, average
from parity_lab.loading.defaults import opening_study
from parity_lab.study.institution import AT_SENIOR
from parity_lab.study.levers.careers import EqualityPolicy, PromotionCorrection
from parity_lab.study.levers.objection import ExtraObjection, NoObjection
from parity_lab.study.words import FIRST, SECOND
from tests.helpers import study_of

ROWS = list(csv.DictReader((Path(__file__).parents[1] / "fixtures/reference.csv").read_text().splitlines()))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: "-".join(list(row.values())[:7]))
def test_meetings(sim, row):
    """A year here is 1,000 meetings."""
    share, history = float(row["share"]), row["history_share"]
    study = study_of(
        paper_team(round(100 * float(history or share))),
        rules=row["rules"],
        history_years=1 if history else 0,
        years=int(row["meetings"]) // 1000,
        meetings_per_year=1000,
        replicates=1000,
    )
    interventions = [ExtraObjection(targets=float(row["extra_targets"]), allies=float(row["extra_allies"]))]
    interventions += [EqualityPolicy(route="at_once", share=share)] if history else []
    interventions += [NoObjection()] if row["objections"] == "off" else []
    figures = {name: average(v[1:, 0]) for name, v in sim.run(study, interventions).figures.items()}
    found = {
        "comments": figures[COMMENTS.name].mean(axis=0),
        "received": figures[RECEIVED.name].mean(axis=0),
        "cost": figures[COST.name].sum(axis=0),
        "bias": figures["bias"][-1],
    }
    for name, (women, men) in found.items():
        assert women == pytest.approx(float(row[f"{name}_women"]), rel=0.03, abs=0.012), name
        assert men == pytest.approx(float(row[f"{name}_men"]), rel=0.03, abs=0.012), name


@pytest.mark.parametrize(
    ("interventions", "expected"),
    [
        ([], [30.6, 24.8, 20.1, 16.1, 12.4]),
        ([PromotionCorrection()], [30.0, 29.7, 28.3, 25.7, 21.5]),
        ([EqualityPolicy(route="at_once")], [51.0, 42.0, 36.0, 32.8, 31.4]),
        ([EqualityPolicy(route="hiring")], [49.7, 37.4, 26.8, 19.0, 13.3]),
        ([EqualityPolicy(route="at_once"), PromotionCorrection()], [50.0] * 5),
    ],
)
def test_ladder(sim, interventions, expected):
    runs = sim.run(study_of("tech_company", replicates=2000), interventions, meetings=False)
    assert 100 * average(runs.figures["share"][20, :5, FIRST]) == pytest.approx(expected, abs=1.5)


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (0, [0.197, 0.72, 0.11, 0.76, 0.04, 0.20]),
        (1, [0.260, 0.37, 0.37, 0.64, 0.07, 0.20]),
        (2, [0.261, 0.24, 0.24, 0.21, 0.04, 0.06]),
        (3, [0.378, 0.25, 0.24, 0.15, 0.09, 0.06]),
    ],
)
def test_default_study(sim, case, expected):
    study = opening_study().assuming(replicates=200)
    last = {name: average(v[20]) for name, v in sim.run(study, study.cases[case].interventions).figures.items()}
    found = [last["share"][AT_SENIOR, FIRST], *last[RECEIVED.name][0], *last[RECEIVED.name][2], last["bias"][2, SECOND]]
    assert found == pytest.approx(expected, rel=0.08, abs=0.015)
