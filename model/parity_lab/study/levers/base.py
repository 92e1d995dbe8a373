"""The base classes of all levers."""

import inspect
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Protocol, Self

from pydantic import Field, model_validator

from parity_lab.study.assumptions import Assumptions
from parity_lab.study.conditions import Conditions, Levels, Rate, Schedule, Shift
from parity_lab.study.institution import MAX_LEVELS, Institution
from parity_lab.study.ladder import LevelNumbers, expected_path, year_zero
from parity_lab.study.params import Declared, Name, Param, Record, declare
from parity_lab.study.words import Groups, lower_first

LAST_YEAR = 200


class Reach(NamedTuple):
    """The range of sizes that the plan search tries for a lever."""

    low: float
    """At or below this, the lever gains nothing."""
    moderate: float
    """The ceiling that a plan opens with."""
    high: float


class LeverContext(Protocol):
    """What a lever may ask of the study that holds it. `Study` has all of this."""

    @property
    def baseline(self) -> Institution: ...

    @property
    def assumptions(self) -> Assumptions: ...

    @property
    def varies_by_run(self) -> bool: ...

    def schedule(self, levers: Sequence["Lever"], meetings: bool = True) -> Schedule: ...

    def shifts(self, levers: Sequence["Lever"], rate: Rate) -> list[Shift]: ...


LEVERS: dict[str, type["Lever"]] = {}
"""Every class of lever by its `type` in a study file, in the order in which pages list them."""


class Lever(Declared):
    """What a scenario changes. Defining a subclass with a default `type` makes that type valid in studies."""

    title: ClassVar[str]
    summary: ClassVar[str]
    """One sentence. It may name the groups, as `Groups.fill` reads them."""
    gist: ClassVar[str] = ""
    """What it does at any size, for a scenario's name. It may name the groups too."""
    actions: ClassVar[tuple[str, ...]] = ()
    """What organisations usually do to this end. The model does not know how well any of them works."""
    sized_by: ClassVar[tuple[str, ...]] = ()
    """The fields that make up the lever's size. Its slider and the plan search set them all to one value."""
    size_label: ClassVar[str] = ""
    """The size's name, if the first field's label will not do."""
    size_meaning: ClassVar[str] = ""
    """What the slider sets, in a few words for somebody who is new to the lever. It may name the groups."""
    preposition: ClassVar[str] = "at"
    """What stands before the names of its levels."""
    is_passing: ClassVar[bool] = False
    """Whether it is a spell with an end of its own, which stopping its scenario does not set."""
    needs_meetings: ClassVar[bool] = True
    rank: ClassVar[int] = 100
    caution: ClassVar[str] = ""

    type: str
    # fmt: off
    start_year: int = declare(Param(
        "whole", "First year",
        "The first year in which it acts, counted from the headcounts' year. Left out, it is the year in which the "
        "study was made, and at least 1. Below 1, it began before the headcounts.",
        1, -LAST_YEAR, LAST_YEAR, 1, "year",
    ))
    end_year: int | None = declare(Param(
        "whole", "Last year", "The last year in which it acts.", None, -LAST_YEAR, LAST_YEAR, 1, "year", unset="no end",
    ))
    ramp_years: int = declare(Param(
        "whole", "Years to full strength", "It goes from the usual value to its own in this many equal steps.",
        1, 1, LAST_YEAR, 1, "years",
    ))
    # fmt: on

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        name = cls.model_fields["type"].default
        if "type" not in inspect.get_annotations(cls):
            return
        if name in LEVERS and LEVERS[name].__module__.startswith("parity_lab."):
            raise TypeError(f'There is a lever of type "{name}" already. Give this one another type.')
        known = sorted((LEVERS | {name: cls}).items(), key=lambda item: item[1].rank)
        LEVERS.clear()
        LEVERS.update(known)

    @abstractmethod
    def effect(self, year: int, levels: Levels) -> Conditions:
        """Return what the lever changes at these levels, in a year in which it is active."""

    @abstractmethod
    def wording(self, groups: Groups) -> str:
        """Return what the lever does, as a short instruction such as "Hire 50% women"."""

    def short_wording(self, groups: Groups) -> str:
        """Return what the lever does in as few words as a scenario's name needs, such as "hire evenly"."""
        return lower_first(self.wording(groups))

    @classmethod
    def reach(cls, study: LeverContext) -> Reach | None:
        """Return the sizes that a plan may try, or None if no plan should use this lever here."""
        return None

    @classmethod
    def usual(cls, baseline: Institution) -> Self:
        """Return the lever with the settings that the app starts it with."""
        return cls.model_validate({})

    @classmethod
    def forms(cls, baseline: Institution) -> list[Self]:
        """Return the variants of this lever that a plan may choose between, the default first."""
        return [cls.usual(baseline)]

    @property
    def requires(self) -> Record:
        """The assumptions that the lever needs in order to act as described, with the value that each must have."""
        return {}

    def unmet(self, assumptions: Assumptions) -> Record:
        """Return the part of `requires` that these assumptions lack."""
        return {name: value for name, value in self.requires.items() if getattr(assumptions, name) != value}

    @classmethod
    def planned_unasked(cls, baseline: Institution) -> bool:
        """Whether a plan may use this lever when its target does not mention it."""
        return True

    def for_plan(self, beyond_moderate: float) -> Self:
        """Return the lever as a plan uses it, given how far the user has raised its ceiling."""
        return self

    def sets_back(self, level: LevelNumbers) -> bool:
        """Whether the lever asks for less than this level already achieves. A plan leaves such a level alone."""
        return False

    def caveats(self, study: LeverContext, others: Sequence["Lever"]) -> Iterator[str]:
        """Yield a sentence for each reason why the lever does nothing here, or less than a reader would expect."""
        return iter(())

    def hint(self, baseline: Institution) -> str:
        """Return a sentence that helps to choose the lever's size for this institution, or ""."""
        return ""

    @model_validator(mode="after")
    def _ends_after_start(self) -> Self:
        if self.end_year is not None and self.end_year < self.start_year:
            raise ValueError("end_year must not be before start_year")
        return self

    def active(self, year: int) -> bool:
        return self.start_year <= year and (self.end_year is None or year <= self.end_year)

    def strength(self, year: int) -> float:
        return min(1.0, (year - self.start_year + 1) / self.ramp_years)

    def delayed(self, years: int) -> Self:
        """Return the lever with its first and last year so many years later."""
        end_year = None if self.end_year is None else self.end_year + years
        return self.replace(start_year=self.start_year + years, end_year=end_year)

    @property
    def size(self) -> float | None:
        """What its slider is set to, or None for a lever that is only on or off."""
        return getattr(self, self.sized_by[0]) if self.sized_by else None

    @classmethod
    def size_param(cls) -> Param | None:
        """Return the range of its slider, or None if it has none."""
        return cls.params()[cls.sized_by[0]] if cls.sized_by else None

    def sized(self, size: float) -> Self:
        return self.replace(**dict.fromkeys(self.sized_by, size))

    @property
    def is_drastic(self) -> bool:
        """Whether it replaces people."""
        return bool(self.effect(max(self.start_year, 1), ()).resets)

    @property
    def named_levels(self) -> tuple[str, ...]:
        """The names of the levels that the lever is limited to. Empty if it acts at all levels."""
        return ()

    def at(self, baseline: Institution) -> Levels:
        """Return the indices of the levels at which the lever acts."""
        return tuple(i for i, name in enumerate(baseline.level_names) if name in (self.named_levels or [name]))

    def limits(self, baseline: Institution) -> list[str]:
        """Return phrases for where and when the lever acts. Empty if that is everywhere and always."""
        parts = [f"{self.preposition} {baseline.name_levels(self.at(baseline))}"] if self.named_levels else []
        first = baseline.when(self.start_year)
        if self.end_year is not None:
            last = baseline.when(self.end_year)
            parts.append(f"in {first}" if first == last else f"from {first} to {last}")
        elif self.start_year > 1:
            parts.append(f"from {first}")
        return [*parts, f"phased in over {self.ramp_years} years"] if self.ramp_years > 1 else parts

    def describe(self, baseline: Institution) -> str:
        return ", ".join([self.wording(baseline.groups), *self.limits(baseline)])


class LeverWithLevels(Lever):
    """A lever that can be limited to some levels."""

    levels: Literal["all"] | Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_LEVELS)] = declare(
        Param(
            "levels", "Levels", "The levels at which it acts. A promotion counts at the level that it leads to.", "all"
        )
    )

    @property
    def named_levels(self) -> tuple[str, ...]:
        return () if self.levels == "all" else self.levels


class CareerLever(LeverWithLevels):
    """A lever on who joins, leaves or moves up."""

    needs_meetings = False

    def own_levels(self, baseline: Institution, first: int = 0) -> list[LevelNumbers]:
        """Return the levels at which the lever acts, from index `first` up."""
        return [baseline.levels[i].numbers for i in self.at(baseline) if i >= first]

    def expected(self, study: LeverContext, rate: str, levels: Sequence[int]) -> list[float]:
        """Return the values of the baseline's rate at these levels while the lever acts. Only a course changes them."""
        ladder, rules = study.baseline.ladder, study.baseline.course_rules
        path = expected_path(ladder, rules, study.assumptions.years) if rules else ()
        years = [expected for year, expected in enumerate(path, 1) if self.active(year)] or [year_zero(ladder)]
        return [float(getattr(year, rate)[i, 0]) for year in years for i in levels]
