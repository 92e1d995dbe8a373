"""A plan as a record: made from a mix that was tried, and read back as its targets' figures and its costs."""

import math
from typing import NamedTuple

import numpy as np

from parity_lab.compare.target_check import TargetCheck, checks_of
from parity_lab.engine.results import HEADCOUNT, HIRES, LEAVERS, OPENING, PROMOTIONS, Spread
from parity_lab.planning.trials import Mix, Trials
from parity_lab.study import (
    FIRST,
    NAME_LENGTH,
    SECOND,
    Array,
    Effects,
    FlowTotals,
    Grid,
    Institution,
    Milestones,
    Plan,
    PlanBasis,
    Projection,
    Shares,
    Target,
    ratio,
)

_FLOWS = (HIRES, PROMOTIONS, LEAVERS)


def plan_of(trials: Trials, mix: Mix, name: str) -> Plan:
    """Return the plan for a mix that has been tried."""
    baseline, people = trials.study.baseline, trials.tried[mix].people
    return Plan(
        name=name[:NAME_LENGTH],
        target=trials.target,
        interventions=trials.levers(mix),
        year=baseline.year,
        levels=tuple(baseline.level_names),
        senior_from=baseline.level_names[baseline.first_senior],
        course=projection_of(trials, mix),
        no_change=projection_of(trials, trials.nothing),
        people=_yearly_people(people[HEADCOUNT]),
        shares=Shares(**{flow.name: _yearly_shares(people[flow]) for flow in _FLOWS}),
        basis=PlanBasis.of(baseline, trials.study.assumptions, baseline.year),
    )


def projection_of(trials: Trials, mix: Mix) -> Projection:
    """Return the milestones and flows of a mix that has been run, in the form in which a plan stores them."""
    values, paths, people, _ = trials.tried[mix]
    acting = slice(trials.start, None)
    first, *others = (_milestones(*each) for each in zip(trials.checks, values, paths, strict=True))
    return Projection(
        **dict(first),
        also=tuple(others),
        hires=_yearly_people(people[HIRES]),
        promotions=_yearly_people(people[PROMOTIONS]),
        kept=_yearly_people(people[OPENING] - people[LEAVERS]),
        leavers=round(float(people[LEAVERS][acting].sum())),
        effects=_effects(trials, mix),
        totals=FlowTotals.model_validate(
            {flow.name: people[flow][acting].sum(axis=0).round(2).tolist() for flow in _FLOWS}
        ),
    )


def _effects(trials: Trials, mix: Mix) -> Effects:
    trial, levels = trials.tried[mix], np.array(trials.target.promoted_into(trials.study.baseline), int)
    promoted, below = (
        trial.people[flow][trials.start :, at, SECOND].sum()
        for flow, at in ((PROMOTIONS, levels), (OPENING, levels - 1))
    )
    figures = (math.nan if trial.pay_gap is None else trial.pay_gap[-1], ratio(promoted, below))
    pay_gap, others_promoted = (None if math.isnan(figure) else round(float(figure), 6) for figure in figures)
    return Effects(pay_gap=pay_gap, others_promoted=others_promoted)


def _milestones(check: TargetCheck, values: Array, path: Spread) -> Milestones:
    unit, year = check.measure.unit, check.target.year

    def as_shown(figures: Array) -> tuple[float | None, ...]:
        return tuple(None if math.isnan(one) else unit.as_shown(one) for one in figures[: year + 1].tolist())

    mean, low, high = map(as_shown, path)
    return Milestones(chance=check.chance_in(values), mean=mean, low=low, high=high)


def _yearly_people(averages: Array) -> Grid:
    """Return whole people, but to a tenth below 10, where 0 would hide one appointment in three years."""
    rows = averages[1:, :, FIRST].T.tolist()
    return tuple(tuple(round(n, 1) if 0.05 <= n < 9.95 else round(n) for n in row) for row in rows)


def _yearly_shares(averages: Array) -> Grid:
    shares = np.nan_to_num(ratio(averages[1:, :, FIRST], averages[1:].sum(axis=-1)))
    return tuple(map(tuple, np.rint(100 * shares.T).astype(int).tolist()))


class PlannedTarget(NamedTuple):
    """One of a plan's targets, with what was expected under the plan and without it."""

    check: TargetCheck
    expected: Milestones
    no_change: Milestones


def planned_targets(plan: Plan, baseline: Institution) -> list[PlannedTarget]:
    """Return the plan's targets, in the calendar and with the senior levels that it was made for."""
    checks = checks_of(plan.target, plan.frame(baseline))
    return [PlannedTarget(*each) for each in zip(checks, plan.course.each, plan.no_change.each, strict=True)]


class Costs(NamedTuple):
    """A plan's costs and savings over its years. They come only from prices that the user entered."""

    levers: dict[str, int]
    """By title, for the levers that have a price."""
    saved: int | None
    """The money saved on replacing leavers. It is negative where more people leave."""

    @property
    def net(self) -> int:
        return sum(self.levers.values()) - (self.saved or 0)


def costs(plan: Plan, prices: Target | None) -> Costs | None:
    """Return the costs at the prices that the plan was adopted with or, if it has none, at `prices`."""
    for terms in filter(None, (plan.target, prices)):
        yearly = {lever.title: terms.allowance(lever.type).cost for lever in plan.interventions}
        levers = {title: cost * len(plan.years) for title, cost in yearly.items() if cost is not None}
        if terms.leaver_cost is not None:
            return Costs(levers, round((plan.no_change.leavers - plan.course.leavers) * terms.leaver_cost))
        if levers:
            return Costs(levers, None)
    return None
