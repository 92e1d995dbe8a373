"""A plan: levers, what the simulation expected of them, and actions. Once adopted, none of it is computed again."""

import json
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import date
from hashlib import sha256
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, StrictBool, model_validator

from parity_lab.saving import packaged
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import MAX_LEVELS, Count, Institution, Level, PastYear
from parity_lab.study.ladder import Course
from parity_lab.study.levers import Levers, LeverType
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import NAME_LENGTH, CalendarYear, Declared, Name, repeated
from parity_lab.study.returns import Return
from parity_lab.study.target import Target
from parity_lab.study.words import distinct

MAX_WAYS = 3
MAX_ACTIONS = 20
LONGEST_ACTION, LONGEST_REMARK, LONGEST_STATEMENT = 1200, 400, 4000  # characters
EARLIEST_DATE, LATEST_DATE = date(1900, 1, 1), date(2300, 12, 31)

_ACTIONS = tomllib.loads(packaged("study/actions.toml"))


class Evidence(NamedTuple):
    action: str
    levers: Sequence[str]
    """The types of the levers that it serves. With none, it serves the plan as a whole."""
    found: str
    kind: str
    source: str
    yardstick: str = ""
    """A trial's result, where it is in the lever's own terms."""
    helps: bool = True


EVIDENCE = {key: Evidence(**item) for key, item in _ACTIONS["evidence"].items()}


WHOLE_PLAN, MENOPAUSE = "The plan as a whole", "The menopause"


class Listed(NamedTuple):
    purpose: str
    levers: Sequence[str]
    evidence: str | None = None


FOR_EITHER = "Advertise flexible working arrangements in job adverts"
LISTED = {name: Listed(**item) for name, item in _ACTIONS["listed"].items()}
"""The actions of a statutory plan, as the UK's gender pay gap service names them."""


def _printable(text: str) -> str:
    """Return the text with spaces for its control characters, which pasted text can hold and Office files cannot."""
    lines = ("".join(" " if unicodedata.category(c) == "Cc" else c for c in line) for line in text.splitlines())
    return "\n".join(lines).strip()


Text = Annotated[str, Field(strict=True), AfterValidator(_printable)]


class Action(Declared):
    lever: LeverType | None = None
    """The type of the lever that it serves, or None for the plan as a whole."""
    what: Text = Field(default="", max_length=LONGEST_ACTION)
    owner: Text = Field(default="", max_length=NAME_LENGTH)
    due: date | None = Field(default=None, ge=EARLIEST_DATE, le=LATEST_DATE)
    success: Text = Field(default="", max_length=LONGEST_REMARK)
    """The user's own measure of success. Left empty, it is taken from the plan's figures."""
    finding: Text = Field(default="", max_length=LONGEST_REMARK)
    """The user's own words for the finding that it answers. Left empty, it is taken from the diagnosis."""
    evidence: str | None = Field(default=None, strict=True, pattern=f"^({'|'.join(EVIDENCE)})$")
    """The key of the research that it was picked from."""


class ListedAction(Declared):
    name: str = Field(strict=True, pattern=f"^({'|'.join(LISTED)})$")
    embedded: StrictBool = False
    """Whether it is part of working practice already, and so does not count towards the two that a plan needs."""
    for_menopause: StrictBool = False
    """What the one action that can count for either counts for."""
    text: Text = Field(default="", max_length=LONGEST_STATEMENT)
    """Left empty, it is drafted from the figures."""

    @property
    def is_for_menopause(self) -> bool:
        return self.for_menopause if self.name == FOR_EITHER else LISTED[self.name].purpose == MENOPAUSE


class Statement(Declared):
    """The draft of a statutory action plan. Every employer needs one, whether or not it adopts a `Plan`."""

    narrative: Text = Field(default="", max_length=LONGEST_STATEMENT)
    """Left empty, it is drafted from the figures."""
    actions: tuple[ListedAction, ...] = Field(default=(), max_length=len(LISTED))

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        if twice := repeated([action.name for action in self.actions]):
            raise ValueError(f'"{twice}" is listed twice')
        return self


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
    staff: Count | None = None
    """With returns, the number of staff. Without it, the plan's people are those of an assumed staff."""
    assumptions: Assumptions

    @classmethod
    def of(cls, institution: Institution, assumptions: Assumptions, year: int | None) -> Self:
        """Return the basis of a plan that counts from the calendar year `year`."""
        levels, years = institution.levels, counted_years(institution)
        return cls(
            headcounts=_digest(years.get(year, years[institution.year]).people),
            rates=_digest([_rates(level, only_given=False) for level in levels]),
            given_rates=_digest([_rates(level, only_given=True) for level in levels]),
            pay=_digest([level.pay and [float(pay) for pay in level.pay] for level in levels]),
            course=institution.course,
            staff=institution.staff,
            assumptions=assumptions,
        )


def counted_years(institution: Institution) -> dict[int | None, PastYear]:
    """Return the figures of every year that has any, oldest first. The last has today's headcounts."""
    years = {past.year: past for past in institution.history}
    today = dict(years.get(institution.year, {"year": institution.year}), people=institution.headcounts)
    return years | {institution.year: PastYear.model_validate(today)}


def yearly_figures(institution: Institution) -> Mapping[int | None, PastYear | Return]:
    """Return what a plan is tracked by, by calendar year: an employer's returns, or else the headcounts."""
    filed: dict[int | None, Return] = {one.year: one for one in institution.returns}
    return filed or counted_years(institution)


def _rates(level: Level, only_given: bool) -> dict[str, object]:
    names = [name for name, origin in level.origins if origin.how == "given" or not only_given]
    return {name: getattr(level, name) for name in (*names, "growth")}


def _digest(figures: Sequence[object]) -> str:
    return sha256(json.dumps(figures, sort_keys=True).encode()).hexdigest()[:8]


Amount = Annotated[int | float, Field(ge=0, le=10**12)]
Grid = tuple[tuple[Amount, ...], ...]
"""For each level, entry level first, a figure for each year from year 1."""
Pairs = tuple[tuple[Amount, Amount | None], ...]
"""For each level, entry level first, a figure for each group. The second group's is null where it is not known."""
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

    pay_gap: Value = None
    """The mean in the last target's year."""
    others_promoted: Value = None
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
    totals: FlowTotals
    effects: Effects = Effects()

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
    interventions: Levers
    results: tuple[TargetResult, ...]
    """One for each target."""
    effects: Effects = Effects()


class Plan(Declared):
    name: Name
    target: Target
    interventions: Levers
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
    basis: PlanBasis
    actions: tuple[Action, ...] = Field(default=(), max_length=MAX_ACTIONS)

    @model_validator(mode="after")
    def _figures_are_whole(self) -> Self:
        """Refuse figures that do not span the plan's levels, years and targets."""
        years, lengths = self.target.last_year, [single.year + 1 for single in self.target.each]
        grids = [self.people, *dict(self.shares).values()]
        for case in self.course, self.no_change:
            grids += [case.hires, case.promotions, case.kept]
            if any(len(pairs) != len(self.levels) for _, pairs in case.totals):
                raise ValueError("its totals need a pair for each of its levels")
            if [{len(path.mean), len(path.low), len(path.high)} for path in case.each] != [{n} for n in lengths]:
                raise ValueError("each of its targets needs milestones for each year from 0 to its own year")
        if any(len(way.results) != len(lengths) for way in self.other_ways):
            raise ValueError("its other ways need figures for each of its targets, and for no others")
        if any(list(map(len, grid)) != [years] * len(self.levels) for grid in grids):
            raise ValueError(f"each of its tables needs {years} years for each of its levels")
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
        return distinct(lever.type for lever in self.interventions)

    @property
    def way(self) -> Way:
        """This plan summarised as a `Way`: its name, levers and results."""
        results = tuple(milestones.result for milestones in self.course.each)
        return Way(name=self.name, interventions=self.interventions, results=results, effects=self.course.effects)

    @property
    def years(self) -> range:
        """The years in which it acts, up to its last target's."""
        start = min((lever.start_year for lever in self.interventions), default=1)
        return range(max(start, 1), self.target.last_year + 1)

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
        """Return the institution with the plan's own calendar, senior levels, course and staff, to word the plan by."""
        then = self.basis.model_dump(include={"course", "staff"})
        return institution.model_copy(update={"year": self.year, "senior_from": self.senior_from, **then})
