"""An institution: two groups of people on a ladder of named levels, and what is known of its past."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from itertools import groupby, pairwise
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, StrictFloat, field_validator, model_validator

from parity_lab.study.ladder import (
    ASSUMED,
    BIAS_RANGE,
    UNKNOWN,
    Course,
    CourseConstants,
    CourseRules,
    How,
    Ladder,
    LevelNumbers,
    Origin,
    Origins,
)
from parity_lab.study.params import WHOLE, Array, CalendarYear, Declared, Name, Param, declare, plain_name, repeated
from parity_lab.study.returns import INDUSTRIES, QUARTERS, STAFF_IN_BAND, USUAL_STAFF, Return, start_of
from parity_lab.study.words import BOTH, FIRST, GENDERS, Groups, Pair, listing

MAX_LEVELS = 30
MAX_HISTORY = 60
MOST_PEOPLE = 10**7
SMALL_COUNT = 5
"""Fewer people than this could be picked out."""
SENIOR, ALL = "Senior", "All"
AT_SENIOR, AT_ALL = -2, -1
"""A scope is what a figure covers: one level, by its index, or one of these two that follow the levels."""
_FACTORS = (0.5, 1.5)  # each level has its own values, so their plausible ranges are multiples


Count = Annotated[int, Field(ge=0, le=MOST_PEOPLE, strict=True), WHOLE]
Counts = tuple[tuple[Count, Count], ...]
"""A pair for each level, entry level first."""


class Terms(NamedTuple):
    """The words that differ between a ladder of grades and the pay quarters of a return."""

    figures: str
    counted: str
    promotion: str
    promotions: str
    promote: str


_FOR_GRADES = Terms("headcounts", "Counted", "promotion", "promotions", "Promote")
_FOR_QUARTERS = Terms("returns", "Filed", "moving up", "moves up", "Move up")


class Level(Declared):
    name: Name
    # fmt: off
    people: tuple[Count, Count] = declare(Param(
        "whole", "People", "{First} and {second} at this level today.", ..., 0, MOST_PEOPLE, 1, "people", pair=True,
    ))
    exit_rate: tuple[StrictFloat, StrictFloat] = declare(Param(
        "share", "Exit rate",
        "The share of this level who leave the institution each year. Left out, each run draws its own around the "
        "default.",
        0.12, unit="a year", plausible=_FACTORS, pair=True, evidence="assumed",
    ))
    promotion_bias: float | None = declare(Param(
        "share", "Promotion gap",
        "Promotion bias: the share of the promotions into this level that are due to {first} and go to {second}. "
        "Negative values favour {first}.",
        None, *BIAS_RANGE, unset="fitted", plausible=_FACTORS,
        source="The Mathematics of Gender Bias (2017)", evidence="assumed",
    ))
    outside_hires: float = declare(Param(
        "share", "Outside hires",
        "The share of this level's vacancies filled from outside. At entry level, all are. Left out, each run draws "
        "its own around the default.",
        0.33, unit="of vacancies", plausible=_FACTORS, evidence="assumed",
        source="Our judgement. The Australian Public Service fills 21% to 32%",
    ))
    hire_share: float | None = declare(Param(
        "share", "{First} among hires",
        "The share of {first} among this level's outside hires. At entry level it is fitted when "
        "the promotion gap is.",
        None, unset="today's share", evidence="assumed",
    ))
    growth: float = declare(Param(
        "share", "Growth", "The yearly change in this level's seats. It shrinks only by not filling vacancies.",
        0.0, -0.5, 0.5, unit="a year",
    ))
    pay: tuple[StrictFloat, StrictFloat] | None = declare(Param(
        "number", "Pay", "Mean yearly pay at full time, in today's money.",
        None, 1, 10**12, 1000, unset="not known", pair=True,
    ))
    # fmt: on
    origins: Origins = Origins()
    pay_estimated: bool = False
    """Whether the pay of either group was pooled or borrowed, so that the gap within this level is not known."""

    @model_validator(mode="before")
    @classmethod
    def _left_out_is_unknown(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(origins := data.get("origins", {}), dict):
            return data | {"origins": origins | {rate: UNKNOWN[rate] for rate in UNKNOWN if rate not in data}}
        return data

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not sum(self.people):
            raise ValueError("both groups are 0, and a level needs at least one person")
        return self

    @property
    def share(self) -> float:
        return self.people[FIRST] / sum(self.people)

    @property
    def numbers(self) -> LevelNumbers:
        """The level's numbers for the engine. Unfitted rates count as no bias, and as hiring at today's share."""
        hire_share = self.share if self.hire_share is None else self.hire_share
        rates = self.exit_rate, self.promotion_bias or 0.0, self.outside_hires, hire_share
        return LevelNumbers(self.people, *rates, self.growth, self.pay, self.origins)

    def rated(self, origin: Origin, **rates: Any) -> Self:
        """Return a copy with these rates, and with `origin` recorded as how each was obtained."""
        return self.replace(**rates, origins=self.origins.replace(**dict.fromkeys(rates, origin)))

    def without(self, *rates: str) -> Self:
        """Return a copy in which these rates are as if they had been left out."""
        origins = {rate: UNKNOWN.get(rate, ASSUMED) for rate in rates}
        defaults = {rate: self.params()[rate].default for rate in rates}
        return self.replace(**defaults, origins=self.origins.replace(**origins))


class PastYear(Declared):
    """Headcounts at the end of a calendar year and, where they are known, that year's flows."""

    year: CalendarYear | None
    """None only for a history of one undated year."""
    people: Counts
    hires: Counts | None = None
    leavers: Counts | None = None
    promotions: Counts | None = None


class PayToday(Declared):
    """Today's pay gap, from each person's full-time pay. A gap is 1 − the first group's pay ÷ the second's."""

    mean_gap: float = Field(le=1)
    median_gap: float = Field(le=1)
    quartiles: Counts | None = Field(default=None, min_length=4, max_length=4)
    """Each group's people in each quarter of the staff, lowest paid first."""
    people: Pair | None = None
    """Each group's headcount when these were measured. While the headcounts differ, they are not shown."""


class Institution(Declared):
    """An organisation's levels, groups and history.

    Rates may be missing, since validation fits nothing. `baselines.courses.on_its_course` fills them in.
    """

    name: Name = "Our institution"
    # fmt: off
    year: int | None = declare(Param(
        "whole", "Year", "The calendar year of the headcounts.", None, 1800, 2200, 1, unset="not known",
    ))
    groups: Groups = GENDERS
    benchmark: float = declare(Param(
        "share", "Parity",
        "The share of {first} that would count as fair, such as their share of the workforce or of graduates.", 0.5,
    ))
    staff: int | None = declare(Param(
        "whole", "Staff", "With returns, the number of staff. Without it, no count of people is shown.",
        None, 4, MOST_PEOPLE, 1, "people", unset="not known",
    ))
    size: str | None = declare(Param(
        "choice", "Size", "With returns, the published band of staff, from which a number is assumed.",
        None, choices={band: band for band in STAFF_IN_BAND}, unset="not known",
    ))
    industry: str | None = declare(Param(
        "choice", "Industry", "With returns, the industry whose employers are its peers.",
        None, choices={name: name for name in INDUSTRIES}, unset="all employers",
    ))
    # fmt: on
    returns: tuple[Return, ...] = Field(default=(), max_length=MAX_HISTORY)
    """Its pay gap returns, oldest first. The levels are then the pay quarters, and their people and pay are derived."""
    employer: Count | None = None
    """Its number at the gender pay gap service, or 0 for an industry's median."""
    senior_from: Name | None = None
    """The lowest level that counts as senior. By default the upper half does."""
    course: Course | None = None
    """How the shares move with no lever. None where no rate is solved from headcounts."""
    course_constants: CourseConstants | None = None
    """Without them, all runs share the rates that were solved."""
    levels: tuple[Level, ...] = Field(min_length=1, max_length=MAX_LEVELS)
    history: tuple[PastYear, ...] = Field(default=(), max_length=MAX_HISTORY)
    """Oldest first, up to and including `year`."""
    pay_today: PayToday | None = None
    altered: tuple[Literal["pay"], ...] = Field(default=(), max_length=1)
    """The figures that were pooled or left out so that nobody can be picked out."""
    caveat: str = Field(default="", max_length=600, strict=True)
    """What a reader must know about the figures. It is shown wherever they are."""

    @field_validator("groups", mode="before")
    @classmethod
    def _two_names(cls, names: Any) -> Any:
        if not isinstance(names, list | tuple) or len(names) != 2 or not all(isinstance(n, str) for n in names):
            raise ValueError('must be a list of two names, such as ["women", "men"]')
        groups = Groups(*map(plain_name, names))
        if groups.first.casefold() == groups.second.casefold():
            raise ValueError("the two groups need different names")
        return groups

    @field_validator("returns")
    @classmethod
    def _one_a_year(cls, returns: tuple[Return, ...]) -> tuple[Return, ...]:
        if twice := repeated([str(one.year) for one in returns]):
            raise ValueError(f"there are two for {twice}")
        return tuple(sorted(returns, key=lambda one: one.year))

    @model_validator(mode="after")
    def _returns_stand_alone(self) -> Self:
        if self.returns and (tuple(self.level_names) != QUARTERS or self.history or self.groups != GENDERS):
            raise ValueError("with returns, leave out the levels, the history and the groups")
        if not self.returns and (self.staff or (self.course_constants and self.course_constants.returns)):
            raise ValueError("staff and the constants for returns need returns")
        return self

    @model_validator(mode="after")
    def _levels_agree(self) -> Self:
        if twice := repeated(self.level_names):
            raise ValueError(f'two levels are named "{twice}", and each needs its own name')
        if self.senior_from not in (None, *self.level_names):
            raise ValueError(f'senior_from is "{self.senior_from}", and there is no such level')
        unpaid = [level.name for level in self.levels if level.pay is None]
        if 0 < len(unpaid) < len(self.levels):
            raise ValueError(f'"{unpaid[0]}" has no pay, and the pay gap needs it for every level or for none')
        return self

    @model_validator(mode="after")
    def _history_agrees(self) -> Self:
        for past in self.history:
            for name, counts in past:
                if isinstance(counts, tuple) and len(counts) != len(self.levels):
                    raise ValueError(f"the history's {name} for {past.year} need a pair for each of the levels")
        years = [past.year for past in self.history if past.year is not None]
        if len(years) < len(self.history) > 1:
            raise ValueError("a history of several years needs each one's year")
        if any(a >= b for a, b in pairwise(years)) or (years and (self.year is None or years[-1] > self.year)):
            raise ValueError("the history's years must rise, and end no later than the institution's year")
        return self

    @property
    def ladder(self) -> Ladder:
        if any(None in (level.promotion_bias, level.hire_share) for level in self.levels):
            raise RuntimeError("The institution has rates left to fit.")
        return tuple(level.numbers for level in self.levels)

    @property
    def course_rules(self) -> CourseRules | None:
        """What the simulation needs to follow the course, or None if the rates hold as they are."""
        if self.course is None or self.course_constants is None:
            return None
        start = start_of(self.returns, own) if (own := self.course_constants.returns) else None
        return CourseRules(self.course, self.course_constants, self.groups.women, start)

    @property
    def assumed_staff(self) -> int | None:
        """The staff that is simulated where returns come without their number. No count of people is then shown."""
        return STAFF_IN_BAND.get(self.size or "", USUAL_STAFF) if self.returns and not self.staff else None

    @property
    def shares(self) -> Sequence[float]:
        """The first group's share of each level, as it was last counted or filed."""
        return self.returns[-1].women if self.returns else [level.share for level in self.levels]

    @property
    def terms(self) -> Terms:
        return _FOR_QUARTERS if self.returns else _FOR_GRADES

    @property
    def followed(self) -> str:
        """The first group's name, as a plural for mid-sentence."""
        return self.groups.people(FIRST)

    @property
    def headcounts(self) -> Counts:
        return tuple(level.people for level in self.levels)

    def by_level(self, field: str) -> Array:
        """Return one of the levels' fields as an array by level, and by group if it is a pair."""
        return np.array([getattr(level, field) for level in self.levels])

    @property
    def has_several_levels(self) -> bool:
        return len(self.levels) > 1

    @property
    def has_several_years(self) -> bool:
        return len(self.history) > 1

    def with_headcounts(self, headcounts: Counts, **changes: Any) -> Self:
        levels = [level.replace(people=people) for level, people in zip(self.levels, headcounts, strict=True)]
        return self.replace(levels=levels, **changes)

    def history_through(self, year: int) -> list[PastYear]:
        return [past for past in self.history if (past.year or 0) <= year]

    def with_each_level(self, change: Callable[[Level], Level]) -> Self:
        return self.replace(levels=[change(level) for level in self.levels])

    @property
    def level_names(self) -> list[str]:
        return [level.name for level in self.levels]

    @property
    def fitted_to_history(self) -> bool:
        """Whether the rates rest on more than one year's headcounts. A shared copy may have lost the history."""
        return bool(self.history) or self.has_origin("measured", "trend")

    @property
    def origins(self) -> list[Origin]:
        """Those of every rate at every level."""
        return [origin for level in self.levels for _, origin in level.origins]

    def has_origin(self, *hows: How) -> bool:
        return any(origin.how in hows for origin in self.origins)

    @property
    def has_counted_rates(self) -> bool:
        """Whether any rate rests on counted events, from which each run draws its own."""
        return any(origin.share is not None for origin in self.origins)

    @property
    def people(self) -> Pair:
        """Each group's headcount over all levels."""
        return self.people_in(self.levels_in(AT_ALL))

    @property
    def share(self) -> float:
        """The first group's share of everyone."""
        return self.people[FIRST] / sum(self.people)

    def people_in(self, levels: Sequence[int]) -> Pair:
        """Return each group's headcount over these levels."""
        first, second = (sum(self.levels[level].people[group] for level in levels) for group in BOTH)
        return first, second

    @property
    def measured_pay(self) -> PayToday | None:
        """The gaps from each person's pay, if they were measured on the people who are here."""
        return self.pay_today if self.pay_today and self.pay_today.people in (None, self.people) else None

    @property
    def has_pay(self) -> bool:
        return self.levels[0].pay is not None

    @property
    def first_senior(self) -> int:
        return len(self.levels) // 2 if self.senior_from is None else self.level_names.index(self.senior_from)

    @property
    def scopes(self) -> list[str]:
        """The names of the scopes in the results table: each level, then Senior, then All."""
        names = self.level_names
        for i, name in enumerate(names):
            if name in (SENIOR, ALL):
                while name in names:
                    name += " (level)"
                names[i] = name
        return [*names, SENIOR, ALL]

    def scope_named(self, name: str) -> int:
        """Return the scope that has this name in the results table."""
        index = self.scopes.index(name)
        return index if index < len(self.levels) else index - len(self.scopes)

    def name_levels(self, levels: Iterable[int]) -> str:
        """Return these levels' names as a phrase for a sentence.

        Four or more in a row are shortened to "first to last". Names that are bare numbers get "level" before them.
        """
        names, parts = self.level_names, []
        for _, neighbours in groupby(enumerate(sorted(levels)), lambda item: item[1] - item[0]):
            row = [names[level] for _, level in neighbours]
            parts += [f"{row[0]} to {row[-1]}"] if len(row) > 3 else row
        if self.returns:
            which = listing(parts).lower()
            return "every pay quarter" if " to " in which else f"the {which} quarter{'s' * (len(parts) > 1)}"
        if not all(name.isdecimal() for name in names):
            return listing(parts)
        return f"level {parts[0]}" if listing(parts) in names else f"levels {listing(parts)}"

    def levels_in(self, scope: int) -> range:
        """Return the indices of the levels that a scope covers."""
        if scope >= 0:
            return range(scope, scope + 1)
        return range(self.first_senior if scope == AT_SENIOR else 0, len(self.levels))

    @property
    def now(self) -> str:
        """The words for year 0: "today", or such as "in 2022" if the headcounts are from an earlier year."""
        return f"in {self.year}" if self.years_until(this_year()) > 0 else "today"

    def years_until(self, calendar_year: int) -> int:
        """Return a calendar year counted from the headcounts' year. Undated headcounts are taken to be of that year."""
        return 0 if self.year is None else calendar_year - self.year

    def when(self, year: int) -> str:
        """Return a simulated year's name: "2036" if the calendar year is known, and otherwise "year 10"."""
        return f"year {year}" if self.year is None else str(self.year + year)

    @property
    def usual_scope(self) -> int:
        """The scope that is shown by default."""
        return AT_SENIOR if self.has_several_levels else AT_ALL

    @property
    def scope_labels(self) -> dict[int, str]:
        """The label of each scope that a reader can choose, the default first."""
        if not self.has_several_levels:
            return {AT_ALL: "Whole institution"}
        pooled = {AT_SENIOR: f"Senior: {self.senior_levels}", AT_ALL: "Whole institution"}
        levels = enumerate(self.level_names)
        return pooled | {i: f"{name} (level)" if name in pooled.values() else name for i, name in levels}

    @property
    def senior_levels(self) -> str:
        lowest, *above = self.level_names[self.first_senior :]
        if self.returns:
            return self.posts(AT_SENIOR)
        return f"{lowest} and above" if above else lowest

    def where(self, scope: int) -> str:
        """Return a scope as a phrase, such as "overall", "in senior levels" or "at Director level"."""
        if scope == AT_ALL:
            return "overall"
        if self.returns:
            return f"in {self.posts(scope)}"
        if scope == AT_SENIOR:
            return "in senior levels"
        name = self.levels[scope].name
        return f"at {name}" if "level" in name.lower() else f"at {name} level"

    def posts(self, scope: int) -> str:
        """Return a scope's posts as a phrase, such as "senior posts" or "Director posts"."""
        if scope == AT_ALL:
            return "all posts"
        if self.returns:
            lowest, *above = self.levels_in(scope)
            return f"the top {len(above) + 1} quarters" if above else f"the {QUARTERS[lowest].lower()} quarter"
        return "senior posts" if scope == AT_SENIOR else f"{self.levels[scope].name} posts"


def any_small(counts: Iterable[float]) -> bool:
    """Return whether any count is from 1 to 4. A count of 0 points to nobody."""
    return any(0 < count < SMALL_COUNT for count in counts)


def to_withhold(cells: Mapping[str, Sequence[int]]) -> set[str]:
    """Return the cells that hold a small count, with enough others that their sum, which a total gives, holds none."""
    hidden = {name for name, counts in cells.items() if any_small(counts)}
    # Empty cells come last: they add nothing to the sum, but leave open where its people are.
    for name in sorted(cells.keys() - hidden, key=lambda name: (not sum(cells[name]), sum(cells[name]), name)):
        if not any_small(map(sum, zip(*(cells[other] for other in hidden), strict=True))):
            break
        hidden.add(name)
    return hidden


BLANK_QUARTERS = tuple(Level(name=name, people=(1, 1)) for name in QUARTERS)
"""The levels of an institution with returns, until it is fitted."""


def this_year() -> int:
    """Return the calendar year by the clock. No result depends on it, since a study holds its own."""
    return date.today().year
