"""A stored plan's targets and costs, arranged for the page and the documents."""

from typing import NamedTuple

from parity_lab.analysis.plan.target_check import TargetCheck, checks_of
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Milestones, Plan
from parity_lab.study.target import Target


class MilestoneRow(NamedTuple):
    year: int
    """Counted from the plan's start."""
    plan: float | None
    low: float | None
    high: float | None
    no_change: float | None


class PlannedTarget(NamedTuple):
    """One of a plan's targets, with what was expected under the plan and without it."""

    check: TargetCheck
    expected: Milestones
    no_change: Milestones

    @property
    def rows(self) -> list[MilestoneRow]:
        """The target's expected figure, its range and the figure with no change, for each year from 0."""
        figures = zip(self.expected.mean, self.expected.low, self.expected.high, self.no_change.mean, strict=True)
        return [MilestoneRow(year, *row) for year, row in enumerate(figures)]


class Costs(NamedTuple):
    """A plan's costs and savings over its years. They come only from prices that the user entered."""

    years: int
    levers: dict[str, int]
    unpriced: list[str]
    """The titles of the levers that have no cost."""
    fewer_leavers: float
    saved: float | None
    """The money saved on replacing leavers. It is negative where more people leave."""

    @property
    def net(self) -> float:
        return sum(self.levers.values()) - (self.saved or 0)


def planned_targets(plan: Plan, baseline: Institution) -> list[PlannedTarget]:
    """Return the plan's targets, in the calendar and with the senior levels that it was made for."""
    checks = checks_of(plan.target, plan.frame(baseline))
    return [PlannedTarget(*each) for each in zip(checks, plan.course.each, plan.no_change.each, strict=True)]


def costs(plan: Plan, prices: Target | None) -> Costs | None:
    """Return the costs at the prices that the plan was adopted with or, if it has none, at `prices`."""
    return _costs_at(plan, plan.target) or _costs_at(plan, prices or plan.target)


def _costs_at(plan: Plan, prices: Target) -> Costs | None:
    years = len(plan.years)
    yearly = {lever.title: prices.allowance(lever.type).cost for lever in plan.interventions}
    priced = {title: cost * years for title, cost in yearly.items() if cost is not None}
    if not priced and prices.leaver_cost is None:
        return None
    fewer = plan.no_change.leavers - plan.course.leavers
    saved = None if prices.leaver_cost is None else round(fewer * prices.leaver_cost)
    return Costs(years, priced, [title for title in yearly if title not in priced], fewer, saved)
