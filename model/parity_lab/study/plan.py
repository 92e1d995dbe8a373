"""A plan: levers, and what the simulation expected of them. Once it is adopted, none of it is computed again."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from parity_lab.study.institution import MAX_LEVELS, Institution
from parity_lab.study.levers import MAX_LEVERS, AnyLever
from parity_lab.study.params import Declared, Name
from parity_lab.study.target import Target

Amount = Annotated[int | float, Field(ge=0, le=10**12)]
Grid = tuple[tuple[Amount, ...], ...]
"""For each level, entry level first, a figure for each year from year 1."""
Path = tuple[Annotated[float, Field(ge=-(10**12), le=10**12)] | None, ...]
"""The target's measure in each year from year 0, or null where there is no figure."""


class Projection(Declared):
    """One scenario up to the target's year. Its people are the first group's, on average, rounded as shown."""

    chance: float = Field(ge=0, le=1)
    """Of reaching the target."""
    mean: Path
    low: Path
    high: Path
    hires: Grid
    promotions: Grid
    kept: Grid
    """Of those at the level when the year begins, how many are still in the institution when it ends."""
    leavers: Amount
    """Of both groups, at all levels, over all the years."""


class Shares(Declared):
    """The first group's percentage of each flow. It tells a flow that fell short from one that was only small."""

    hires: Grid
    promotions: Grid
    leavers: Grid


class Plan(Declared):
    name: Name
    target: Target
    interventions: tuple[AnyLever, ...] = Field(max_length=MAX_LEVERS)
    year: int | None = Field(default=None, strict=True, ge=1800, le=2200)
    """The calendar year that it counts from."""
    levels: tuple[Name, ...] = Field(min_length=1, max_length=MAX_LEVELS)
    senior_from: Name
    course: Projection
    no_change: Projection
    people: Grid
    """The first group's headcount at the end of each year."""
    shares: Shares

    @model_validator(mode="after")
    def _whole(self) -> Self:
        years, courses = self.target.year, (self.course, self.no_change)
        grids = [self.people, *dict(self.shares).values()]
        grids += [grid for course in courses for grid in (course.hires, course.promotions, course.kept)]
        if any([len(row) for row in grid] != [years] * len(self.levels) for grid in grids):
            raise ValueError(f"each of its tables needs {years} years for each of its levels")
        if any(len(path) != years + 1 for course in courses for path in (course.mean, course.low, course.high)):
            raise ValueError(f"its milestones need a figure for each year from 0 to {years}")
        if self.senior_from not in self.levels:
            raise ValueError(f'senior_from is "{self.senior_from}", and there is no such level')
        return self

    def misfit(self, institution: Institution) -> str | None:
        """Why this cannot be a plan for the institution, if it cannot."""
        if list(self.levels) != institution.level_names:
            return "it was made for other levels"
        return self.target.misfit(institution)

    def frame(self, institution: Institution) -> Institution:
        """The institution with the calendar and the senior levels that the plan was made for, to word it by."""
        return institution.model_copy(update={"year": self.year, "senior_from": self.senior_from})
