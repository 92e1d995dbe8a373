"""A stored plan's figures, arranged for the page and the documents."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.fitting.flows import recent_flows
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Plan
from parity_lab.study.target import Target
from parity_lab.study.words import MISSING, number

FLOWS = ("Hire", "Promote", "Keep")


class FlowFigures(NamedTuple):
    """The first group's people in one flow, at one level, in one year."""

    plan: float
    no_change: float
    last_year: int | None


class PeopleRow(NamedTuple):
    year: int
    """Counted from the plan's start: `check_of(…).institution.when` names it."""
    level: str
    flows: tuple[FlowFigures, ...]
    """In the order of FLOWS."""
    people: float
    """At the end of the year, under the plan."""


class Milestone(NamedTuple):
    year: int
    plan: float | None
    low: float | None
    high: float | None
    no_change: float | None


class LeverStep(NamedTuple):
    title: str
    instruction: str
    actions: tuple[str, ...]
    caution: str


class Costs(NamedTuple):
    """Only what the user entered, over the plan's years."""

    levers: dict[str, int]
    unpriced: list[str]
    """The titles of the levers that have no cost."""
    fewer_leavers: float
    saved: float | None
    """On replacing leavers. It is negative where more people leave."""

    @property
    def net(self) -> float:
        return sum(self.levers.values()) - (self.saved or 0)


def check_of(plan: Plan, baseline: Institution) -> TargetCheck:
    """The plan's own target, in the calendar and with the senior levels that it was made for."""
    return TargetCheck(plan.target, plan.frame(baseline))


def people_rows(plan: Plan, baseline: Institution) -> Iterator[PeopleRow]:
    """By year, and within a year from the top level down."""
    past = last_year(plan, baseline)
    grids = [(course.hires, course.promotions, course.kept) for course in (plan.course, plan.no_change)]
    for year in range(plan.target.year):
        for level in reversed(range(len(plan.levels))):
            flows = tuple(
                FlowFigures(planned[level][year], usual[level][year], actual[level] if actual else None)
                for planned, usual, actual in zip(*grids, past, strict=True)
            )
            yield PeopleRow(year + 1, plan.levels[level], flows, plan.people[level][year])


def last_year(plan: Plan, baseline: Institution) -> tuple[list[int] | None, ...]:
    """For each of FLOWS, each level's actual figure in the year that the plan counts from, where it is known."""
    past = [year for year in baseline.history if year.year is None or year.year <= (plan.year or 0)]
    flows = recent_flows(past, years=1)
    if not flows or flows.years[-1] not in (plan.year, None):
        return None, None, None
    # With leavers alone, who was there when the year began cannot be told from who joined.
    kept = None if flows.leavers is None or flows.hires is None else np.maximum(flows.opening - flows.leavers, 0)
    known = (flows.hires, flows.promotions, kept)
    return tuple(None if counts is None else [round(n) for n in counts[:, FIRST].tolist()] for counts in known)


def show_people(count: float | None) -> str:
    """An average below 10 keeps its decimal."""
    return MISSING if count is None else number(count, 1 if isinstance(count, float) and count < 10 else 0)


def milestones(plan: Plan) -> list[Milestone]:
    """From year 0. `check_of(…).show` words each figure."""
    course = plan.course
    figures = zip(course.mean, course.low, course.high, plan.no_change.mean, strict=True)
    return [Milestone(year, *row) for year, row in enumerate(figures)]


def steps(plan: Plan, baseline: Institution) -> list[LeverStep]:
    frame = plan.frame(baseline)
    return [LeverStep(lever.title, lever.describe(frame), lever.actions, lever.caution) for lever in plan.interventions]


def costs(plan: Plan, prices: Target | None) -> Costs | None:
    """At the study's `prices` or, without those, the ones that the plan was adopted with. None if none applies."""
    prices = prices or plan.target
    yearly = {lever.title: prices.allowance(lever.type).cost for lever in plan.interventions}
    priced = {title: cost * plan.target.year for title, cost in yearly.items() if cost is not None}
    if not priced and prices.leaver_cost is None:
        return None
    fewer = plan.no_change.leavers - plan.course.leavers
    saved = None if prices.leaver_cost is None else round(fewer * prices.leaver_cost)
    return Costs(priced, [title for title in yearly if title not in priced], fewer, saved)
