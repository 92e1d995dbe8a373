"""A study: a baseline, the assumptions, and up to five scenarios, with their default names.

A study does not record which names were typed: a name is a default one if it is what the levers would be called.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Annotated, Any, Self

from pydantic import Field, StrictBool, model_validator

from parity_lab.study.assumptions import Assumptions
from parity_lab.study.conditions import Rate, Schedule, Shift, combined
from parity_lab.study.institution import Institution
from parity_lab.study.levers import LEVERS, Levers
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import NAME_LENGTH, WHOLE, CalendarYear, Declared, Name, repeated
from parity_lab.study.plan import Plan, Statement
from parity_lab.study.target import Target
from parity_lab.study.words import Groups, distinct, listing, lower_first, plural, unused_name, upper_first
from parity_lab.version import MODEL_VERSION


class SavedView(Declared):
    """The view that the site returns to when it opens the file. No result depends on it."""

    level: Name | None = None
    """A level's name, "Senior" or "All"."""
    chart: Name | None = None
    beside: Name | None = None
    """Compare's two charts, by their names in an address."""


FORMAT_VERSION = 4
FORMAT_YEAR = 2027
"""The year in which this format was released, and so the earliest in which a study can have been made in it."""
MAX_SCENARIOS = 5
BASELINE = "Baseline"
_OLDEST = 80  # years; this leaves room for a horizon and a target


class Scenario(Declared):
    name: Name
    interventions: Levers = ()

    @model_validator(mode="after")
    def _no_overlap(self) -> Self:
        for one, other in combinations(self.interventions, 2):
            year = max(one.start_year, other.start_year)
            apart = one.named_levels and other.named_levels and set(one.named_levels).isdisjoint(other.named_levels)
            if one.type == other.type and one.active(year) and other.active(year) and not apart:
                raise ValueError(f"two {one.type} interventions overlap in year {year}: give one other years or levels")
        return self


class Study(Declared):
    version: Annotated[int, Field(strict=True, ge=FORMAT_VERSION, le=FORMAT_VERSION), WHOLE]
    made_in: CalendarYear = FORMAT_YEAR
    """The calendar year that is "today" for this study. Nothing that it is given by default starts earlier."""
    model_version: Name = MODEL_VERSION
    """The version of the model that this study was saved with."""
    baseline: Institution
    assumptions: Assumptions = Assumptions()
    scenarios: tuple[Scenario, ...] = Field(default=(), max_length=MAX_SCENARIOS)
    target: Target | None = None
    plan: Plan | None = None
    """The plan that was adopted."""
    statement: Statement | None = None
    view: SavedView | None = None
    basis_column: StrictBool = True
    """Whether the command's CSV for a real preset says which rows are assumed."""

    @model_validator(mode="after")
    def _parts_fit_together(self) -> Self:
        if twice := repeated([scenario.name for scenario in self.cases]):
            raise ValueError(f'scenarios: the name "{twice}" is taken, and each needs its own')
        if self.statement and not self.baseline.returns:
            raise ValueError("a statement needs a baseline with returns")
        known = self.baseline.level_names
        for i, scenario in enumerate(self.scenarios):
            for j, lever in enumerate(scenario.interventions):
                if unknown := [name for name in lever.named_levels if name not in known]:
                    raise ValueError(
                        f'scenarios[{i}].interventions[{j}].levels: there is no level "{unknown[0]}". '
                        f"Allowed: {', '.join(known)}"
                    )

        for name, record in (("target", self.target), ("plan", self.plan)):
            if record and (fault := record.misfit(self.baseline)):
                raise ValueError(f"the {name} does not fit the baseline: {fault}")
        return self

    @property
    def cases(self) -> tuple[Scenario, ...]:
        """The baseline, as a scenario with no levers, and then the scenarios."""
        return (Scenario(name=BASELINE), *self.scenarios)

    @property
    def levers(self) -> list[Lever]:
        """Those of every scenario."""
        return [lever for scenario in self.scenarios for lever in scenario.interventions]

    @property
    def targets(self) -> list[Target]:
        """Its own, and the adopted plan's."""
        return [target for target in (self.target, self.plan and self.plan.target) if target]

    @property
    def acts_on_meetings(self) -> bool:
        return any(lever.needs_meetings for lever in self.levers)

    @property
    def last_year(self) -> str:
        """The name of the last year that is simulated."""
        return self.baseline.when(self.assumptions.years)

    @property
    def age(self) -> int:
        """How many years old the headcounts were when the study was made."""
        return min(max(self.baseline.years_until(self.made_in), 0), _OLDEST)

    @property
    def first_year(self) -> int:
        """The first simulated year that is not in the past."""
        return max(self.age, 1)

    def plan_start(self, target: Target) -> int:
        """Return the year in which a plan for this target starts."""
        return max(target.start_year or 1, self.first_year)

    def new_lever(self, kind: type[Lever]) -> Lever:
        """Return a lever as the app adds it: at its usual size, from the first year that is not in the past."""
        return kind.usual(self.baseline).delayed(self.first_year - 1)

    @property
    def varies_by_run(self) -> bool:
        """Whether each run has rates of its own, as well as its own chance events."""
        return self.assumptions.drift > 0 or self.baseline.has_counted_rates

    def schedule(self, levers: Sequence[Lever], meetings: bool = True) -> Schedule:
        """Return the conditions that these levers set in each year. Without `meetings`, only those on careers."""
        return _schedule(tuple((lever, lever.at(self.baseline)) for lever in levers), self.assumptions.years, meetings)

    def shifts(self, levers: Sequence[Lever], rate: Rate) -> list[Shift]:
        """Return what these levers do to one rate, over all years."""
        return [shift for year in self.schedule(levers) for shift in year.shifts if shift.rate == rate]

    def assuming(self, **changes: Any) -> Self:
        return self.replace(assumptions={**dict(self.assumptions), **changes})

    def setting(self, name: str, value: Any) -> Self:
        """Return the study with one assumption set. A rule set brings its switches with it."""
        return self.under(value) if name == "rules" else self.assuming(**{name: value})

    def with_details(self, **changes: Any) -> Self:
        """Return the study with changes to its baseline that nothing else depends on, such as its name."""
        return self.replace(baseline=self.baseline.replace(**changes))

    def under(self, rules: str) -> Self:
        return self.replace(assumptions=self.assumptions.under(rules))


@lru_cache(maxsize=256)  # a page asks dozens of times, as schedules key the results
def _schedule(placed: tuple[tuple[Lever, tuple[int, ...]], ...], years: int, meetings: bool) -> Schedule:
    yearly = (
        combined(lever.effect(year, levels) for lever, levels in placed if lever.active(year))
        for year in range(1, years + 1)
    )
    return tuple(now if meetings else now.on_careers for now in yearly)


_NO_LEVERS = "New scenario"
_EVENLY = {"hire evenly", "promote evenly"}  # said as one, so that the usual three levers fit a column's heading
LONGEST_STEM = NAME_LENGTH - 2  # leaves room for a number, where the name is taken


def lasts(levers: Sequence[Lever]) -> int | None:
    """Return after how many years a scenario stops, or None unless all of its lasting levers end together."""
    lasting = [lever for lever in levers if not lever.is_passing]
    if len(ends := {lever.end_year for lever in lasting}) != 1 or (end := ends.pop()) is None:
        return None
    return end - min(lever.start_year for lever in lasting) + 1


def default_name(levers: Sequence[Lever], groups: Groups) -> str:
    """Return a name that says what these levers do, such as "Hire evenly, speak up, stop after 5 years"."""
    return next(name for name in _default_names(levers, groups) if len(name) <= LONGEST_STEM)


def _default_names(levers: Sequence[Lever], groups: Groups) -> Iterator[str]:
    """Yield what these levers could be called, the most exact first."""
    plain, placed, vaguer = [], [], []
    for type_name, kind in LEVERS.items():
        if own := [lever for lever in levers if lever.type == type_name]:
            wordings = {lever.short_wording(groups) for lever in own}
            levels = distinct(name for lever in own for name in lever.named_levels)
            vaguer.append(groups.fill(kind.gist) or lower_first(kind.title))
            plain.append(wordings.pop() if len(wordings) == 1 else vaguer[-1])
            where = listing(levels) if len(levels) <= 2 else f"{len(levels)} levels"
            is_limited = all(lever.named_levels for lever in own)
            placed.append(f"{plain[-1]} {kind.preposition} {where}" if is_limited else plain[-1])
    stop = [f"stop after {plural(years, 'year')}"] if (years := lasts(levers)) else []
    # The last two are never chosen, but earlier studies have such names.
    for phrases in ([*placed, *stop], [*vaguer, *stop], [f"{len(vaguer)} levers together", *stop], plain, vaguer):
        if _EVENLY.issubset(phrases):
            phrases = ["hire and promote evenly", *(phrase for phrase in phrases if phrase not in _EVENLY)]
        yield upper_first(", ".join(phrases)) or _NO_LEVERS


def default_scenario(levers: Sequence[Lever], groups: Groups) -> Scenario:
    """Return a scenario of these levers, under their default name."""
    return Scenario(name=default_name(levers, groups), interventions=tuple(levers))


def has_default_name(scenario: Scenario, groups: Groups) -> bool:
    """Tell whether the scenario has one of its levers' default names, with or without a number that makes it unique."""
    return any(_is_named(scenario, name) for name in _default_names(scenario.interventions, groups))


def _is_named(scenario: Scenario, name: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(name)}( \d)?", scenario.name))


def free_name(name: str, taken: Collection[str]) -> str:
    """Return `name`, with the lowest number after it that is needed to tell it from those that are taken."""
    return unused_name(name[:LONGEST_STEM].strip(), taken)


def with_names_following(before: Study, after: Study) -> Study:
    """Return `after`, an edit of `before`, with new default names wherever the edit has outdated the old ones."""
    followers = {case.name for case in before.scenarios if has_default_name(case, before.baseline.groups)}
    groups = after.baseline.groups
    outdated = [
        case
        for case in after.scenarios
        if case.name in followers and not _is_named(case, default_name(case.interventions, groups))
    ]
    taken = {BASELINE, *(case.name for case in after.scenarios if case not in outdated)}
    scenarios = list(after.scenarios)
    for case in outdated:
        name = free_name(default_name(case.interventions, groups), taken)
        scenarios[scenarios.index(case)] = case.replace(name=name)
        taken.add(name)
    return after.replace(scenarios=scenarios) if outdated else after
