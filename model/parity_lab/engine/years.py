"""The yearly loop: levers take effect, people leave, vacancies are filled, teams meet."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from parity_lab.engine.careers import Moves, Rates, advance, along_course, own_rates, reset, today
from parity_lab.engine.chance import Stream
from parity_lab.engine.meetings.kernel import MeetingCounts, hold_meetings
from parity_lab.engine.meetings.teams import Teams, new_teams, resize, team_seats, turn_over
from parity_lab.engine.results import CareerYear, Figures, MeetingYear, Runs, collect, measure
from parity_lab.engine.returns import Filing, filings
from parity_lab.study import (
    FIRST,
    NO_FLOW,
    Array,
    Assumptions,
    Conditions,
    CourseRules,
    Ladder,
    Schedule,
    Study,
    expected_flows,
    on_every_path,
)

_LANES = 1000  # levels × runs simulated together


class Batch(NamedTuple):
    """Some of a study's runs. Batches depend on the study alone, so results do not depend on who runs them."""

    ladder: Ladder
    assumptions: Assumptions
    number: int
    runs: int
    first_senior: int
    course: CourseRules | None = None

    @property
    def yearly_meetings(self) -> int:
        return len(self.ladder) * self.runs * self.assumptions.meetings_per_year

    @property
    def past(self) -> "Batch":
        """This batch with the settings that affect only the future cleared, so that more studies share one history."""
        return self._replace(assumptions=self.assumptions.model_copy(update={"years": 1}), first_senior=0, course=None)

    def stream(self, name: str, year: int = 0) -> Stream:
        return Stream(self.assumptions.seed, name, self.number, int(year < 0), abs(year))

    def meet(self, teams: Teams, conditions: Conditions, year: int, worked: Callable[[int], object]) -> MeetingCounts:
        return hold_meetings(
            teams, self.assumptions, conditions, self.stream("meetings", year), worked, len(self.ladder)
        )


class MeetingHistory(NamedTuple):
    """The teams and their figures at year 0, after the past years' meetings. Every scenario starts from it."""

    teams: Teams
    offset: Array
    """Each run's offset for rounding shares to team seats."""
    figures: Figures


def batches(study: Study) -> list[Batch]:
    """Divide the study's runs into batches. The more levels there are, the fewer runs a batch holds."""
    ladder, assumptions = study.baseline.ladder, study.assumptions
    size, total = _LANES // len(ladder), assumptions.replicates
    first_senior, course = study.baseline.first_senior, study.baseline.course_rules
    return [
        Batch(ladder, assumptions, number, min(size, total - first), first_senior, course)
        for number, first in enumerate(range(0, total, size))
    ]


def run_history(batch: Batch, worked: Callable[[int], object]) -> MeetingHistory:
    """Simulate the meetings up to year 0, with headcounts fixed and teams turning over at the expected rates."""
    assumptions = batch.assumptions
    people = today(batch.ladder, batch.runs)
    offset = batch.stream("seat rounding").uniform((batch.runs,))
    teams = new_teams(team_seats(people, offset), assumptions, batch.stream("first teams"))

    usually_stay, from_below = np.empty((2, *people.shape))
    flows = expected_flows(tuple(numbers._replace(growth=0.0) for numbers in batch.ladder))
    for level, (numbers, flow, above) in enumerate(zip(batch.ladder, flows, [*flows[1:], NO_FLOW], strict=True)):
        usually_stay[level] = [
            max(0, 1 - (rate * numbers.seats + above.promoted) / numbers.seats) for rate in numbers.exit_rate
        ]
        from_below[level] = flow.promoted / flow.vacancies if flow.vacancies else 0

    tally = MeetingCounts(*np.full((len(MeetingCounts._fields), *teams.seats.shape), np.nan))
    for year in range(1 - assumptions.history_years, 1):
        stayed = usually_stay
        if assumptions.exit_threshold is not None:
            stayed = stayed * (1 - teams.share_past(assumptions.exit_threshold)).reshape(stayed.shape)
        stream = batch.stream("teams", year)
        teams = turn_over(teams, teams.seats, stayed, (1 - stayed) * from_below, assumptions, stream)
        tally = batch.meet(teams, Conditions(), year, worked)
    return MeetingHistory(teams, offset, measure(MeetingYear(assumptions, teams, tally)))


def run_future(
    batch: Batch, schedule: Schedule, history: MeetingHistory | None, worked: Callable[[int], object]
) -> Runs:
    """Simulate from year 0 to the horizon. Without a `history` there are no teams, and only careers are simulated."""
    ladder, assumptions = batch.ladder, batch.assumptions
    people, threshold = today(ladder, batch.runs), assumptions.exit_threshold
    replaced, drift = np.zeros(batch.runs), np.zeros(batch.runs) if assumptions.drift else None
    teams, offset = (history.teams.copy(), history.offset) if history else (None, np.zeros(0))
    no_moves = Moves(*np.full((len(Moves._fields), *people.shape), np.nan))
    rates, filed = _by_year(batch, len(schedule))
    pay = on_every_path(ladder, "pay") if ladder[0].pay else None

    def careers(year: int, people: Array, moves: Moves) -> Figures:
        if not filed:
            return measure(CareerYear(assumptions, pay, people, moves))
        return measure(CareerYear(assumptions, filed[year].pay, filed[year].people(people), moves))

    years = [careers(0, people, no_moves) | (history.figures if history else {})]

    for year, conditions in enumerate(schedule, 1):
        if conditions.resets:
            before, people = people, reset(people, conditions.resets, batch.stream("reset", year))
            replaced += np.abs(people - before)[..., FIRST].sum(axis=0)
            if teams:
                teams = resize(teams, team_seats(people, offset), assumptions, batch.stream("resize", year))
        if drift is not None:
            drift += assumptions.drift * ndtri(batch.stream("drift", year).uniform(drift.shape))

        seats = np.array([numbers.seats_in(year) for numbers in ladder])
        past = teams.share_past(threshold) if teams and threshold is not None else None

        moves = advance(people, seats, rates[year - 1], drift, conditions.shifts, batch.stream("ladder", year), past)
        people = moves.people
        figures = careers(year, people, moves)
        if teams:
            present = np.maximum(people, 1)
            stayed, promoted = moves.stayed / present, moves.promoted_in / present
            stream = batch.stream("teams", year)
            teams = turn_over(teams, team_seats(people, offset), stayed, promoted, assumptions, stream)
            figures |= measure(MeetingYear(assumptions, teams, batch.meet(teams, conditions, year, worked)))
        else:
            worked(batch.yearly_meetings)  # so that progress reads the same
        years.append(figures)
    return collect(years, batch.first_senior, replaced)


@lru_cache(maxsize=8)  # every scenario of a batch asks for the same
def _by_year(batch: Batch, years: int) -> tuple[list[Rates], list[Filing]]:
    """Return each run's rates for years 1 onwards, before any drift or lever, and any filings for years 0 onwards."""
    ladder, course, rates = batch.ladder, batch.course, own_rates(batch.ladder, batch.runs, batch.stream("own rates"))
    yearly = along_course(ladder, course, years, rates, batch.stream("course")) if course else [rates] * years
    return yearly, filings(ladder, course, years, batch.runs, batch.stream("returns"))
