"""Are we on track? The institution's figures since a plan was adopted, against what the plan stored."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from parity_lab.baselines.courses import usual_drift
from parity_lab.baselines.flows import KINDS, recent_flows
from parity_lab.compare.target_check import TargetCheck
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import ratio
from parity_lab.planning.figures import PlannedTarget, planned_targets
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.institution import SENIOR, Counts, Institution
from parity_lab.study.plan import Plan, PlanBasis, counted_years
from parity_lab.study.study import Study
from parity_lab.study.target import SingleTarget
from parity_lab.study.words import lower_first

Standing = Literal["missed", "behind", "overdue", "untold", "on track", "ahead", "met"]
"""How a target stands, worst first.

"overdue" means that its year has passed with no figures for that year, and "untold" that headcounts cannot show it.
"""
STANDINGS: tuple[Standing, ...] = get_args(Standing)
_SHARE_ROUNDING = 0.005  # a plan stores its shares in whole percent


class TrackedFlow(NamedTuple):
    """One flow where the target lies, over the years for which it is known."""

    kind: str
    first: int
    everyone: int
    expected: int
    """The first group's people, had they been the plan's share of `everyone`."""
    planned: int
    """The number that the plan counted on. For leavers it is the same as `expected`."""

    @property
    def short(self) -> int:
        """How many people of the first group this flow lost against the plan, or 0 if rounding could explain it."""
        gap = self.first - self.expected if self.kind == "leavers" else self.expected - self.first
        return gap if gap > _SHARE_ROUNDING * self.everyone else 0


class TargetProgress(NamedTuple):
    planned: PlannedTarget
    standing: Standing
    year: int
    """The latest one with figures up to the target's, counted from the plan's start. It is 0 if there is none."""
    actual: dict[int, float]
    """The target's measure by year. It is empty where headcounts cannot show it."""
    people: Counts
    """The headcounts in that latest year."""
    counted_at: SingleTarget
    """The target whose levels the flows are counted at. For a pay gap those are the senior ones."""
    flows: list[TrackedFlow]


def progress(plan: Plan, baseline: Institution) -> list[TargetProgress]:
    """Return each target's progress. The list is empty until there are figures for a year after the plan's start."""
    if plan.year is None:
        return []
    years = counted_years(baseline)
    since = {year - plan.year: past.people for year, past in years.items() if year and year > plan.year}
    return [_progress(plan, baseline, planned, since) for planned in planned_targets(plan, baseline)] if since else []


def worst(targets: Sequence[TargetProgress]) -> TargetProgress:
    return min(targets, key=lambda target: STANDINGS.index(target.standing))


def _progress(plan: Plan, baseline: Institution, planned: PlannedTarget, since: dict[int, Counts]) -> TargetProgress:
    check, target = planned.check, planned.check.target
    within = {year: people for year, people in since.items() if year <= target.year}
    measured = {year: _measure(check, np.array(people, float)) for year, people in within.items()}
    actual = {year: value for year, value in measured.items() if math.isfinite(value)}
    year = max(within, default=0)
    overdue = year < target.year < max(since) and _can_be_counted(check)
    standing = "overdue" if overdue else _standing(planned, year, actual.get(year))
    counted_at = target.replace(level=SENIOR) if target.measure == "pay_gap" else target
    flows = list(_flows(plan, baseline, list(within), counted_at.levels(check.institution)))
    return TargetProgress(planned, standing, year, actual, within.get(year, ()), counted_at, flows)


def _standing(planned: PlannedTarget, year: int, actual: float | None) -> Standing:
    """Return how the actual figure stands against the plan in this year.

    In the target's own year it is "met" or "missed". In other years it is compared with the plan's band, with all
    figures rounded as they are shown. It is "untold" if a figure is missing.
    """
    check, low, high = planned.check, planned.expected.low[year], planned.expected.high[year]
    if actual is not None and year == check.target.year:
        return "met" if check.margins(np.array(actual)) >= 0 else "missed"
    if actual is None or low is None or high is None:
        return "untold"
    shown = check.measure.unit.rounded
    if shown(low) <= shown(actual) <= shown(high):
        return "on track"
    return "ahead" if (actual - low) * check.metric.better > 0 else "behind"


def _can_be_counted(check: TargetCheck) -> bool:
    """Return whether headcounts show the target's measure. They say nothing of the meetings, or of pay without it."""
    return check.institution.has_pay if check.target.measure == "pay_gap" else not check.metric.needs_meetings


def _measure(check: TargetCheck, people: Array) -> float:
    if not _can_be_counted(check):
        return np.nan
    if check.target.measure == "pay_gap":
        pay = ratio((people * [level.pay for level in check.institution.levels]).sum(axis=0), people.sum(axis=0))
        return float(1 - pay[FIRST] / pay[SECOND])
    counted = people[check.levels]
    return float(ratio(counted[:, FIRST].sum(), counted.sum()))


def _flows(plan: Plan, baseline: Institution, years: Sequence[int], levels: range) -> Iterator[TrackedFlow]:
    totals: dict[str, Array] = {}
    for year in years:
        calendar = (plan.year or 0) + year
        flows = recent_flows([past for past in baseline.history if (past.year or 0) <= calendar], years=1)
        for kind in KINDS if flows and flows.years[-1] == calendar else ():
            # Promotions within the target's levels change nothing there.
            at = levels[:1] if kind == "promotions" else levels
            if (counts := getattr(flows, kind)) is not None:
                first, everyone = counts[at, FIRST], counts[at].sum(axis=1)
                shares = np.array(getattr(plan.shares, kind))[at, year - 1] / 100
                expected = np.where((shares > 0) | (kind == "leavers"), shares * everyone, first)
                planned = expected if kind == "leavers" else np.array(getattr(plan.course, kind))[at, year - 1]
                totals[kind] = totals.get(kind, 0) + np.sum([first, everyone, expected, planned], axis=1)
    return (TrackedFlow(kind, *map(round, total.tolist())) for kind, total in totals.items() if total.any())


def basis_changes(plan: Plan, study: Study) -> list[str]:
    """Return what has changed since the plan was adopted. A later year's figures are progress, and no such change."""
    if not (then := plan.basis):
        return []
    baseline = study.baseline
    now = PlanBasis.of(baseline, study.assumptions, plan.year)
    moved_on = plan.year is not None and (baseline.year or 0) > plan.year
    start_is_known = not moved_on or plan.year in counted_years(baseline)
    for_senior_levels = any(single.level == SENIOR for single in plan.target.each)
    other_senior_levels = plan.frame(baseline).first_senior != baseline.first_senior
    other_course = now.course != then.course and None not in (now.course, then.course)
    rates_were_refitted = moved_on or other_course
    figures = {
        "the headcounts that it starts from": start_is_known and now.headcounts != then.headcounts,
        "the rates": now.given_rates != then.given_rates if rates_were_refitted else now.rates != then.rates,
        "the course that the baseline takes": other_course,
        "the pay": now.pay != then.pay,
        "the levels that count as senior": for_senior_levels and other_senior_levels,
    }
    changed = [name for name, differs in figures.items() if differs]
    # The horizon is only how far Compare looks, and the drift follows from having a history.
    follows_history = moved_on and now.assumptions.drift == usual_drift(baseline)
    idle = ("years", "drift") if follows_history else ("years",)
    for name in now.assumptions.departures(then.assumptions):
        if name not in idle:
            param = Assumptions.params(baseline.groups)[name]
            old, new = (param.show(getattr(basis.assumptions, name)) for basis in (then, now))
            changed.append(f"{lower_first(param.label)} (from {old} to {new})")
    return changed


def at_adoption(plan: Plan, baseline: Institution) -> Institution:
    """Return the institution's counts as they stood in the plan's first year, or today's if that year is not held."""
    start = counted_years(baseline).get(plan.year)
    if not start or not plan.year or plan.year == baseline.year or not all(map(any, start.people)):
        return baseline
    levels = [level.replace(people=people) for level, people in zip(baseline.levels, start.people, strict=True)]
    history = [past for past in baseline.history if (past.year or 0) <= plan.year]
    return baseline.replace(year=plan.year, levels=levels, history=history)
