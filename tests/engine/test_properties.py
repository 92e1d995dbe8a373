"""What must hold for every study."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parity_lab.baselines.presets import paper_team
from parity_lab.engine.results import COMMENTS, COST, COST_PARTS, RECEIVED
from parity_lab.loading.defaults import opening_study
from parity_lab.running.simulator import Simulator
from parity_lab.running.table import results_table
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import AT_ALL, AT_SENIOR, Level
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.careers import EqualityPolicy, OpenRecruitment, PromotionCorrection, Retention
from parity_lab.study.levers.objection import ExtraObjection, NoObjection
from parity_lab.study.words import FIRST, SECOND
from tests.helpers import same, study_of

SMALL = {"years": 4, "history_years": 2, "meetings_per_year": 12, "replicates": 5}


def values(param):
    """Any value that the declaration allows, with its extremes often."""
    ends = st.sampled_from([param.low, param.high])
    any_value = {
        "whole": lambda: ends | st.integers(param.low, param.high),
        "switch": st.booleans,
        "choice": lambda: st.sampled_from(list(param.choices)),
        "tenths": lambda: st.lists(ends | st.floats(0, 1), min_size=10, max_size=10),
        "levels": lambda: st.just("all"),
    }.get(param.kind, lambda: ends | st.floats(param.low, param.high))()
    return st.none() | any_value if param.unset else any_value


def fields(record, *skip):
    return {name: values(param) for name, param in record.params().items() if name not in skip}


counts = st.sampled_from([0, 1, 10**7]) | st.integers(0, 500)
level = st.tuples(counts, counts, st.fixed_dictionaries(fields(Level, "people", "pay"))).filter(
    lambda row: row[0] + row[1]
)
assumptions = st.fixed_dictionaries({}, optional=fields(Assumptions, *SMALL)).filter(
    lambda a: a.get("meeting_min", 2) <= a.get("meeting_max", 8)
)
interventions = st.lists(
    st.one_of(
        st.builds(kind, start_year=st.integers(1, 5), **fields(kind, "start_year", "end_year"))
        for kind in LEVERS.values()
    ),
    unique_by=type,
    max_size=6,
)
studies = st.builds(
    lambda levels, given, items: study_of(levels, [items], **SMALL, **given),
    st.lists(level, min_size=1, max_size=4),
    assumptions,
    interventions,
)


@settings(max_examples=80)
@given(studies)
def test_all_extremes_run_and_people_are_conserved(study):
    results = Simulator().run_all(study)
    figures = results[1].figures
    people, opening, hires, leavers, promoted = (
        figures[name][1:, :-2] for name in ("headcount", "opening_headcount", "hires", "leavers", "promotions")
    )
    promoted_out = np.roll(promoted, -1, axis=1)
    assert (people == opening + hires + promoted - promoted_out - leavers).all()
    assert (opening.sum(axis=2) == figures["headcount"][:-1, :-2].sum(axis=2)).all()
    seats = np.array([[level.seats_in(year) for level in study.baseline.ladder] for year in range(1, 5)])[..., None]
    stayed = (opening - leavers - promoted_out).sum(axis=2)
    filled, is_frozen = people.sum(axis=2), any(lever.is_passing for lever in study.scenarios[0].interventions)
    assert ((filled == np.maximum(seats, stayed)) | (is_frozen & (filled > 0) & (filled < seats))).all()
    assert not any((v < 0).any() or np.isinf(v).any() for v in figures.values())
    assert not (figures["bias"] > 1 + 1e-6).any()
    assert np.allclose(sum(results[1][part] for part in COST_PARTS), results[1][COST], rtol=1e-4, equal_nan=True)
    assert np.isnan(figures[RECEIVED.name][figures["headcount"] == 0]).all()
    assert results_table(study, results)["mean"].is_nan().sum() == 0


@settings(max_examples=40)
@given(studies)
def test_a_null_intervention_changes_nothing(study):
    null = [ExtraObjection(targets=0, allies=0), PromotionCorrection(removed=0), NoObjection(start_year=9)]
    null += [Retention(cut=0, ramp_years=3), OpenRecruitment(outside=0)]
    assert same(Simulator().run(study), Simulator().run(study, null))


@settings(max_examples=40)
@given(studies)
def test_a_scenario_is_the_baseline_until_it_starts_in_any_order(study):
    items = study.scenarios[0].interventions
    baseline, scenario = Simulator().run_all(study)
    assert same(baseline, scenario, slice(min((item.start_year for item in items), default=None)))
    assert same(scenario, Simulator().run(study, items[::-1]))


@settings(max_examples=12)
@given(st.integers(5, 95), st.sampled_from(["described", "published", "revised"]))
def test_the_genders_are_symmetric_in_meetings(women, rules):
    size = {"rules": rules, "years": 1, "history_years": 0, "meetings_per_year": 200, "replicates": 400}
    one = Simulator().run(study_of(paper_team(women), **size)).figures
    mirror = Simulator().run(study_of(paper_team(100 - women), seed=2, **size)).figures
    for name in (COMMENTS.name, RECEIVED.name, COST.name, "bias"):
        difference = one[name][1, 0] - mirror[name][1, 0, ::-1]
        assert (abs(difference.mean(axis=1)) <= 4.5 * difference.std(axis=1) / 20).all(), name


@pytest.mark.parametrize("name", ["years", "history_years", "meetings_per_year", "replicates"])
@pytest.mark.parametrize("end", ["low", "high"])
def test_the_sizes_run_at_both_ends(name, end):
    value = getattr(Assumptions.params()[name], end)
    study = study_of(**{"years": 1, "history_years": 0, "meetings_per_year": 1, "replicates": 1, name: value})
    assert (Simulator().run(study).figures["share"][:, 0, FIRST] == 0.2).all()


def test_a_policy_at_todays_share_changes_nothing(sim):
    study = study_of(**SMALL)
    assert same(sim.run(study), sim.run(study, [EqualityPolicy(route="at_once", share=0.2)]))


def test_an_intervention_stops_after_its_last_year(sim):
    figures = sim.run(study_of(**SMALL), [NoObjection(start_year=2, end_year=3), ExtraObjection()]).figures
    assert (figures["cost_objecting"][:, 0].sum(axis=(1, 2)) == 0).tolist() == [
        False,
        False,
        True,
        True,
        False,
    ]


def test_at_once_counts_the_people_it_replaces(sim):
    assert sim.run(study_of(**SMALL), [EqualityPolicy(route="at_once")]).replaced.tolist() == [30] * 5


@pytest.mark.parametrize("rules", ["published", "revised"])
def test_under_the_authors_code_more_targets_change_only_costs(sim, rules):
    baseline, more = sim.run_all(study_of("tech_company", [[ExtraObjection(allies=0)]], rules=rules, **SMALL))
    for name in (COMMENTS.name, "bias", "cost_confronted"):
        assert np.array_equal(baseline.figures[name], more.figures[name], equal_nan=True)
    assert np.nansum(more[COST]) > np.nansum(baseline[COST])


def test_senior_and_all_weight_levels_by_the_people_concerned(sim):
    figures = sim.run(study_of("tech_company", **SMALL)).figures
    people, bias = figures["headcount"][-1, :5, SECOND], figures["bias"][-1, :, SECOND]
    assert bias[AT_ALL] == pytest.approx(np.average(bias[:5], weights=people, axis=0), rel=1e-5)
    assert bias[AT_SENIOR] == pytest.approx(np.average(bias[2:5], weights=people[2:], axis=0), rel=1e-5)


def test_the_ladder_alone_gives_the_same_headcounts(sim):
    study = opening_study().assuming(**SMALL)
    items = study.scenarios[2].interventions
    alone, full = sim.run(study, items, meetings=False), sim.run(study, items)
    assert np.array_equal(alone.figures["headcount"], full.figures["headcount"])
