"""A plan: levers, what the simulation expected of them, and actions. Once adopted, none of it is computed again."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Annotated, Self

from pydantic import Field, model_validator

from parity_lab.study.actions import MAX_ACTIONS, Action
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.course import Course
from parity_lab.study.institution import MAX_LEVELS, Institution, Level, PastYear
from parity_lab.study.levers import MAX_LEVERS, AnyLever
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import CalendarYear, Declared, Name
from parity_lab.study.target import Target

Digest = Annotated[str, Field(strict=True, pattern="^[0-9a-f]{8}$")]


class PlanBasis(Declared):
    """The inputs that a plan was worked out from.

    The institution's figures are kept as digests, so that a plan holds no count that its study has left out.
    """

    headcounts: Digest
    """The digest of the headcounts in the year that the plan counts from."""
    rates: Digest
    given_rates: Digest
    """The digest of the rates that somebody set. A new year's figures change the other rates, and leave these."""
    pay: Digest
    course: Course | None
    assumptions: Assumptions

    @classmethod
    def of(cls, institution: Institution, assumptions: Assumptions, year: int | None) -> Self:
        """Return the basis of a plan that counts from the calendar year `year`."""
        levels = institution.levels
        today = counted_years(institution)[institution.year]
        return cls(
            headcounts=_digest(counted_years(institution).get(year, today).people),
            rates=_digest([_rates(level, only_given=False) for level in levels]),
            given_rates=_digest([_rates(level, only_given=True) for level in levels]),
            pay=_digest([level.pay and [float(pay) for pay in level.pay] for level in levels]),
            course=institution.course,
            assumptions=assumptions,
        )


def counted_years(institution: Institution) -> dict[int | None, PastYear]:
    """Return the figures of every year that has any, oldest first. The last has today's headcounts."""
    years = {past.year: past for past in institution.history}
    people = tuple(level.people for level in institution.levels)
    today = years.get(institution.year, PastYear(year=institution.year, people=people))
    return years | {institution.year: today.replace(people=people)}


def _rates(level: Level, only_given: bool) -> dict[str, object]:
    names = [name for name, origin in level.origins if origin.how == "given" or not only_given]
    return {name: getattr(level, name) for name in (*names, "growth")}


def _digest(figures: Sequence[object]) -> str:
    return sha256(json.dumps(figures, sort_keys=True).encode()).hexdigest()[:8]


MAX_WAYS = 3

Amount = Annotated[int | float, Field(ge=0, le=10**12)]
Grid = tuple[tuple[Amount, ...], ...]
"""For each level, entry level first, a figure for each year from year 1."""
Pairs = tuple[tuple[Amount, Amount], ...]
"""For each level, entry level first, a figure for each group."""
Value = Annotated[float, Field(ge=-(10**12), le=10**12)] | None
"""A figure of a target's measure, or null where there is none."""


class TargetResult(Declared):
    """How one scenario does against one target, in the target's year."""

    chance: float = Field(ge=0, le=1)
    mean: Value


class Milestones(Declared):
    """One target's measure in each year from 0 to the target's: its mean, and the middle 80% of runs."""

    chance: float = Field(ge=0, le=1)
    """The chance of reaching the target."""
    mean: tuple[Value, ...]
    low: tuple[Value, ...]
    high: tuple[Value, ...]

    @property
    def result(self) -> TargetResult:
        return TargetResult(chance=self.chance, mean=self.mean[-1])


class FlowTotals(Declared):
    """The mean number of people in each flow, over all the plan's years."""

    hires: Pairs
    promotions: Pairs
    leavers: Pairs


class Effects(Declared):
    """What else a scenario does, besides reaching its targets."""

    pay_gap: Value
    """The mean in the last target's year."""
    others_promoted: Value
    """The second group's yearly chance of promotion into the first target's levels, over the plan's years."""


class Projection(Milestones):
    """One scenario's milestones and flows, up to the last target's year.

    The yearly flows are the first group's mean numbers of people, rounded as they are shown.
    """

    hires: Grid
    promotions: Grid
    kept: Grid
    """Of those at the level when the year begins, how many are still in the institution when it ends."""
    leavers: Amount
    """The number of leavers of both groups, at all levels, over all the years."""
    totals: FlowTotals | None = None
    """None in a plan of format version 2."""
    effects: Effects | None = None
    """None in a plan of format version 2 or 3."""
    also: tuple[Milestones, ...] = ()
    """The milestones of the targets after the first."""

    @property
    def each(self) -> tuple[Milestones, ...]:
        """The milestones of each target, in the targets' order."""
        return self, *self.also


class Shares(Declared):
    """The first group's percentage of each flow.

    Tracking uses it to tell a flow in which the group fell short from one that was merely small for both groups.
    """

    hires: Grid
    promotions: Grid
    leavers: Grid


class Way(Declared):
    """A summary of one mix of levers that the search found: its name, its levers and its result for each target."""

    name: Name
    interventions: tuple[AnyLever, ...] = Field(max_length=MAX_LEVERS)
    results: tuple[TargetResult, ...]
    """One for each target."""
    effects: Effects | None = None


class Plan(Declared):
    name: Name
    target: Target
    interventions: tuple[AnyLever, ...] = Field(max_length=MAX_LEVERS)
    year: CalendarYear | None = None
    """The calendar year that it counts from."""
    levels: tuple[Name, ...] = Field(min_length=1, max_length=MAX_LEVELS)
    senior_from: Name
    course: Projection
    """What is expected under the plan."""
    no_change: Projection
    people: Grid
    """The first group's headcount at the end of each year."""
    shares: Shares
    other_ways: tuple[Way, ...] = Field(default=(), max_length=MAX_WAYS - 1)
    """What else the search offered."""
    basis: PlanBasis | None = None
    actions: tuple[Action, ...] = Field(default=(), max_length=MAX_ACTIONS)

    @model_validator(mode="after")
    def _tables_are_whole(self) -> Self:
        years, projections = self.target.last_year, (self.course, self.no_change)
        grids = [self.people, *dict(self.shares).values()]
        grids += [grid for each in projections for grid in (each.hires, each.promotions, each.kept)]
        if any([len(row) for row in grid] != [years] * len(self.levels) for grid in grids):
            raise ValueError(f"each of its tables needs {years} years for each of its levels")
        if any(len(pairs) != len(self.levels) for each in projections for _, pairs in each.totals or ()):
            raise ValueError("its totals need a pair for each of its levels")
        return self

    @model_validator(mode="after")
    def _each_target_has_figures(self) -> Self:
        targets = self.target.each
        figures = [self.course.each, self.no_change.each, *(way.results for way in self.other_ways)]
        if any(len(each) != len(targets) for each in figures):
            raise ValueError("it needs figures for each of its targets, and for no others")
        for projection in (self.course, self.no_change):
            for target, milestones in zip(targets, projection.each, strict=True):
                if any(len(path) != target.year + 1 for path in (milestones.mean, milestones.low, milestones.high)):
                    raise ValueError(f"its milestones need a figure for each year from 0 to {target.year}")
        return self

    @model_validator(mode="after")
    def _names_resolve(self) -> Self:
        named = [name for way in self.ways for lever in way.interventions for name in lever.named_levels]
        if unknown := [name for name in (self.senior_from, *named) if name not in self.levels]:
            raise ValueError(f'it names the level "{unknown[0]}", and there is no such level')
        if idle := [action.lever for action in self.actions if action.lever not in (None, *self.lever_types)]:
            raise ValueError(f"an action is for {idle[0]}, which is not one of its levers")
        return self

    @property
    def lever_types(self) -> list[str]:
        return list(dict.fromkeys(lever.type for lever in self.interventions))

    @property
    def way(self) -> Way:
        """This plan summarised as a `Way`: its name, levers and results."""
        results = tuple(milestones.result for milestones in self.course.each)
        return Way(name=self.name, interventions=self.interventions, results=results, effects=self.course.effects)

    @property
    def years(self) -> range:
        """The years in which it acts, up to its last target's."""
        return range(
            min((max(lever.start_year, 1) for lever in self.interventions), default=1), self.target.last_year + 1
        )

    def levers_for(self, institution: Institution) -> tuple[Lever, ...]:
        """Return its levers in their calendar years, counted from this institution's figures, which may be later."""
        passed = self.frame(institution).years_until(institution.year) if institution.year else 0
        return tuple(lever.delayed(-passed) for lever in self.interventions)

    @property
    def ways(self) -> tuple[Way, ...]:
        return self.way, *self.other_ways

    def misfit(self, institution: Institution) -> str | None:
        """Return why this cannot be a plan for the institution, or None if it can. It outlasts the loss of pay."""
        if list(self.levels) != institution.level_names:
            return "it was made for other levels"
        unknown = [single.level for single in self.target.each if single.level not in institution.scopes]
        return f'there is no level "{unknown[0]}"' if unknown else None

    def frame(self, institution: Institution) -> Institution:
        """Return the institution with the plan's own calendar, senior levels and course, to word the plan by."""
        course = self.basis.course if self.basis else institution.course
        return institution.model_copy(update={"year": self.year, "senior_from": self.senior_from, "course": course})
