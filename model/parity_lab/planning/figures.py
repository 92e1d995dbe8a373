"""A stored plan's targets, costs and people, arranged for the page and the documents."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.flows import recent_flows
from parity_lab.compare.target_check import TargetCheck, checks_of
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import Lever
from parity_lab.study.plan import Milestones, Plan, Projection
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


_FLOW_OF_RATE = {
    "hire_share": "hires",
    "outside_hires": "hires",
    "promotion_bias": "promotions",
    "exit_rate": "leavers",
}


class WholePeople(NamedTuple):
    first: int
    """Of the first group."""
    everyone: int | None
    """None for a plan of format version 2, which kept only the first group's figures."""


class SpanFlow(NamedTuple):
    """One flow at some levels, over all the plan's years."""

    kind: str
    levels: Sequence[int]
    plan: WholePeople
    no_change: WholePeople


class YearFlow(NamedTuple):
    """The first group's people in one flow, at one level, in one year."""

    plan: float
    no_change: float
    last_year: int | None


class PeopleRow(NamedTuple):
    year: int
    """Counted from the plan's start."""
    level: str
    flows: tuple[YearFlow, ...]
    """Hired, promoted and kept."""
    people: float
    """At the end of the year, under the plan."""


def span_flow(plan: Plan, kind: str, levels: Sequence[int]) -> SpanFlow | None:
    """Return the hires, promotions or leavers at these levels, or None where the plan has none."""
    if kind == "leavers" and not plan.course.totals:
        return None
    moving = [level for level in levels if any(_whole_people(plan.course, kind, [level]))]
    if not moving:
        return None
    return SpanFlow(kind, moving, *(_whole_people(each, kind, moving) for each in (plan.course, plan.no_change)))


def moves(plan: Plan, levels: range) -> list[SpanFlow]:
    """Return the flows that bring people into these levels and, if a lever acts on them, those who leave.

    A promotion within the levels changes nothing there. The flows that a lever acts on come first.
    """
    moved = {flow_moved_by(lever) for lever in plan.interventions}
    flows = [span_flow(plan, "promotions", levels[:1]), span_flow(plan, "hires", levels)]
    flows += [span_flow(plan, "leavers", levels)] if "leavers" in moved else []
    return sorted(filter(None, flows), key=lambda flow: flow.kind not in moved)


def leavers_at_usual_rate(plan: Plan, flow: SpanFlow) -> int:
    """Return how many of the first group would leave under the plan, if they left at the baseline's rate.

    A plan puts more of them in post, so more can leave than with no change even where fewer in every hundred do.
    """

    def person_years(projection: Projection, level: int) -> float:
        return sum(projection.kept[level][plan.years.start - 1 :]) + _leavers(projection, level)

    usual = plan.no_change
    rates = {level: _leavers(usual, level) / (person_years(usual, level) or 1) for level in flow.levels}
    return round(sum(rate * person_years(plan.course, level) for level, rate in rates.items()))


def flow_moved_by(lever: Lever) -> str | None:
    """Return the kind of flow that a lever acts on, or None for a lever on the meetings."""
    shifts = lever.effect(lever.start_year, (0,)).shifts
    return _FLOW_OF_RATE.get(shifts[0].rate) if shifts else None


def lever_flow(plan: Plan, lever: Lever, baseline: Institution) -> SpanFlow | None:
    """Return the flow by which to judge a lever: where the targets lie or, failing that, wherever it acts."""
    if not (kind := flow_moved_by(lever)):
        return None
    frame = plan.frame(baseline)
    covered = {level for single in plan.target.each if single.measure != "pay_gap" for level in single.levels(frame)}
    acting = lever.at(frame)
    return span_flow(plan, kind, [level for level in acting if level in covered]) or span_flow(plan, kind, acting)


def people_rows(plan: Plan, baseline: Institution) -> Iterator[PeopleRow]:
    """Yield the plan's people by year, and within a year from the top level down."""
    past = last_year(plan, baseline)
    grids = [(each.hires, each.promotions, each.kept) for each in (plan.course, plan.no_change)]
    for year in range(plan.years.start - 1, plan.target.last_year):
        for level in reversed(range(len(plan.levels))):
            flows = tuple(
                YearFlow(planned[level][year], usual[level][year], actual[level] if actual else None)
                for planned, usual, actual in zip(*grids, past, strict=True)
            )
            yield PeopleRow(year + 1, plan.levels[level], flows, plan.people[level][year])


def last_year(plan: Plan, baseline: Institution) -> tuple[list[int] | None, ...]:
    """Return each level's actual hires, promotions and people kept in the year that the plan counts from, if known."""
    past = [year for year in baseline.history if year.year is None or year.year <= (plan.year or 0)]
    flows = recent_flows(past, years=1)
    if not flows or flows.years[-1] not in (plan.year, None):
        return None, None, None
    # With leavers alone, who was there when the year began cannot be told from who joined.
    kept = None if flows.leavers is None or flows.hires is None else np.maximum(flows.opening - flows.leavers, 0)
    known = (flows.hires, flows.promotions, kept)
    return tuple(None if counts is None else [round(n) for n in counts[:, FIRST].tolist()] for counts in known)


def _leavers(projection: Projection, level: int) -> float:
    return projection.totals.leavers[level][FIRST] if projection.totals else 0


def _whole_people(projection: Projection, kind: str, levels: Sequence[int]) -> WholePeople:
    """Return one flow at these levels in whole people: the first group's, and everyone's if the plan stored it.

    Each level is rounded on its own, so that a sum over levels is the sum of the figures shown for them.
    """
    if not projection.totals:
        return WholePeople(sum(round(sum(getattr(projection, kind)[level])) for level in levels), None)
    pairs = [getattr(projection.totals, kind)[level] for level in levels]
    return WholePeople(sum(round(pair[FIRST]) for pair in pairs), sum(round(sum(pair)) for pair in pairs))
