import numpy as np
import pytest

from parity_lab.fitting.history import fitted_to
from parity_lab.fitting.pooled_pay import gap_from_levels, pooled_pay
from parity_lab.fitting.table import fit_table
from parity_lab.loading.history_file import bare_study
from parity_lab.privacy.sharing import shareable
from parity_lab.reports.sentences.baseline import altered_notice, baseline_notes
from parity_lab.study.history_table import PayGap
from parity_lab.study.institution import PastYear, PayToday
from parity_lab.study.plan import Plan
from parity_lab.study.target import Target
from tests.fitting.organisations import organisation, table_of
from tests.helpers import study_of

LADDER = [(100, 100), (30, 40), (8, 14), (2, 2)]


def people(study):
    return {level.name: level.people for level in study.baseline.levels}


def test_a_study_with_nothing_small_is_shared_as_it_is():
    for study in (bare_study(organisation(scale=100)), study_of("tech_company"), study_of([(9, 9), (0, 6)])):
        assert shareable(study) == study


def test_a_small_level_is_merged_and_the_study_says_so():
    shared = shareable(study_of(LADDER))
    assert people(shared) == {"L1": (100, 100), "L2": (30, 40), "L3 and L4": (10, 16)}
    assert shared.baseline.senior_from == "L3 and L4"
    assert "small levels are merged" in altered_notice(shared.baseline)
    assert baseline_notes(shared.baseline)[0] == altered_notice(shared.baseline)
    assert shareable(shared) == shared
    assert shareable(study_of(LADDER), exact_counts=True) == study_of(LADDER)


@pytest.mark.parametrize("given", [{}, {"promotion_bias": 0.2}])
def test_no_trace_of_a_small_count_is_left(given):
    one, other = (study_of([(101, 99), (20, 20), (9 - n, 14, given), (n, 1, given)]) for n in (1, 3))
    assert shareable(one) == shareable(other)
    one, other = (study_of([(101, 99), (n, 14, given)]) for n in (1, 4))
    assert shareable(one) == shareable(other)
    assert people(shareable(one))["L2"] == (2, 14)
    assert "2 stands for any from 1 to 4" in altered_notice(shareable(one).baseline)
    assert shareable(shareable(one)) == shareable(one)


@pytest.mark.parametrize("years", [[2024], [2023, 2024]])
@pytest.mark.parametrize("history_kept", [True, False])
def test_small_flows_show_neither_in_the_history_nor_in_the_rates(years, history_kept):
    def shared(n):
        flows = {"hires": [(30, 30), (n, 10)], "leavers": [(20, 20), (10 + n, 20)]}
        fitted = fitted_to([PastYear(year=year, people=[(200, 200), (60, 90)], **flows) for year in years], ["A", "B"])
        return shareable(bare_study(fitted if history_kept else fitted.replace(history=()))).baseline

    one, other = shared(1), shared(2)
    assert one.altered == ("withheld",)
    assert all(past.hires is None for past in one.history)
    if history_kept:
        assert one == other
        assert one.levels[1].exit_rate == pytest.approx((11 / 60, 20 / 90), abs=0.025)
    else:
        assert one.levels[1].origins.hire_share == other.levels[1].origins.hire_share


def test_small_quartiles_are_withheld():
    today = PayToday(mean_gap=0.1, median_gap=0.1, quartiles=[(20, 5), (15, 10), (13, 12), (2, 23)])
    study = study_of([(50, 50)])
    shared = shareable(study.replace(baseline=study.baseline.replace(pay_today=today))).baseline
    assert (shared.pay_today, shared.altered) == (today.replace(quartiles=None), ("withheld",))


def test_levers_and_the_target_follow_merged_levels():
    cuts = [{"type": "retention", "cut": cut, "levels": levels} for cut, levels in ((0.1, ["L4"]), (0.2, ["L2", "L3"]))]
    shared = shareable(study_of(LADDER, [cuts]).replace(target=Target(level="L4", value=0.5, year=2)))
    assert [lever.levels for lever in shared.scenarios[0].interventions] == [("L3 and L4",), ("L2",)]
    assert shared.target.level == "L3 and L4"


def planned(level):
    grid, path = [(n, n) for n in (40, 20, 6, 1)], (0.3, 0.4, 0.5)
    course = {"chance": 0.8, "leavers": 50} | dict.fromkeys(["mean", "low", "high"], path)
    course |= dict.fromkeys(["hires", "promotions", "kept"], grid)
    study, target = study_of(LADDER), Target(level=level, value=0.5, year=2)
    plan = Plan(
        name="Plan", target=target, interventions=[{"type": "retention", "levels": ["L4"]}], year=2024,
        levels=study.baseline.level_names, senior_from="L3", course=course, no_change=course, people=grid,
        shares=dict.fromkeys(["hires", "promotions", "leavers"], [(50, 50)] * 4),
    )  # fmt: skip
    return study.replace(target=target, plan=plan)


def test_a_plan_follows_unless_its_milestones_would_be_for_other_people():
    plan = shareable(planned("Senior")).plan
    assert (plan.people[-1], plan.course.promotions[-1], plan.shares.hires[-1]) == ((7, 7), (6, 6), (50, 50))
    assert plan.interventions[0].levels == ("L3 and L4",)
    without = shareable(planned("L4"))
    assert without.plan is None
    assert "plan is left out" in altered_notice(without.baseline)


@pytest.mark.parametrize("exact_counts", [False, True])
def test_one_persons_pay_is_never_shared(exact_counts):
    """The one woman at the top earns more, and her six colleagues below that much less between them."""

    def study(more):
        pay = [(40000, 41000), (70000 - more / 6, 72000), (150000 + more, 160000)]
        return study_of([(*pair, {"pay": pay[i]}) for i, pair in enumerate([(90, 90), (6, 20), (1, 8)])])

    one, other = (shareable(study(more), exact_counts=exact_counts) for more in (0, 60000))
    assert one == other
    assert "pay" in one.baseline.altered
    assert gap_from_levels(one.baseline) == pytest.approx(gap_from_levels(study(0).baseline))
    assert shareable(one, exact_counts=exact_counts) == one


def test_no_combination_of_shared_pay_isolates_fewer_than_five_people():
    rng = np.random.default_rng(0)
    for _ in range(150):
        counts = rng.choice([0, 1, 2, 4, 5, 30], (4, 2))
        pay = rng.uniform(50, 100, counts.shape)
        if (safe := pooled_pay(pay, counts)) is None:
            assert counts.sum(axis=0).max() < 5
            continue
        assert pooled_pay(safe, counts) == pytest.approx(safe)
        nudges = np.eye(pay.size).reshape(-1, *pay.shape) * 1e-4
        told = np.array([(pooled_pay(pay + nudge, counts) - safe).ravel() for nudge in nudges]).T / 1e-4
        # A small cell stays secret if its pay can move while everything shared stays the same.
        _, sizes, directions = np.linalg.svd(told)
        unseen = np.abs(directions[sizes < 1e-4]).sum(axis=0)
        assert (unseen[counts.ravel() < 5] > 1e-3).all()


def test_pay_is_protected_as_it_is_fitted():
    table = table_of([PastYear(year=2024, people=[(3, 60), (0, 1)])], ["A", "B"], pay=[(30, 40), (None, 162)])
    fitted = fit_table(table, PayGap(0.286, 0.25, ((3, 13), (0, 16), (0, 16), (0, 16)))).institution
    assert ([level.pay for level in fitted.levels], fitted.pay_today) == ([(42, 42), (42, 42)], None)
