"""Estimates of a study's time and memory, and the limits on them in the app, in reports and on the command line."""

from collections.abc import Callable
from typing import NamedTuple

from parity_lab.study import Assumptions, Study, StudyError


class Limits(NamedTuple):
    """The most `work` and `cells` that are accepted, and the advice that a refusal ends with."""

    work: int
    cells: int
    way_out: str


_SMALLER = "Use fewer runs, years or meetings a year"
APP = Limits(100_000_000, 200_000, f"{_SMALLER}, or run it on the command line: parity-lab run STUDY.json")
COMMAND_LINE = Limits(100_000_000_000, 20_000_000, f"{_SMALLER}.")
REPORTS = Limits(COMMAND_LINE.work, APP.cells, "Use fewer runs or years, or ask for the table alone.")
TOO_LARGE_A_QUESTION = (
    f"This question would take more than the {APP.work:,} simulated meetings that are allowed here. "
    "Use fewer years or meetings a year."
)
_PER_RUN_CELLS = 2_000_000  # over all cases: some 50 million rows, or 5 GB

_TURNOVER = 25  # a team's yearly turnover takes about as long as this many meetings
_CAREERS = 8  # and a level's year of careers, with no team, as long as this many
_FEWEST_RUNS = 10
_FEWEST_TEAMS = 100  # fewer teams than this take no less time


def meetings(study: Study) -> int:
    """Return the number of meetings in the study's history and in each of its cases."""
    given = study.assumptions
    years = len(study.cases) * given.years + given.history_years
    return given.replicates * len(study.baseline.levels) * given.meetings_per_year * years


def holds_meetings(study: Study, needs_meetings: bool) -> bool:
    """Return whether meetings must be simulated. With an exit threshold they must, as they decide who leaves."""
    return needs_meetings or study.assumptions.exit_threshold is not None


def work(study: Study, futures: int, histories: int = 1, needs_meetings: bool = True) -> int:
    """Return the estimated running time of so many futures and histories, in units of one simulated meeting."""
    given = study.assumptions
    teams = given.replicates * len(study.baseline.levels)
    if not holds_meetings(study, needs_meetings):
        return max(_FEWEST_TEAMS, teams) * _CAREERS * futures * given.years
    return yearly_work(given, teams) * (futures * given.years + histories * given.history_years)


def yearly_work(given: Assumptions, teams: int) -> int:
    """Return the `work` of a year with meetings. There is a team for each level in each run."""
    size = 2 if given.meeting_max > 8 else 1
    return max(_FEWEST_TEAMS, teams) * max(_TURNOVER, given.meetings_per_year * size)


def cells(study: Study) -> int:
    """Return runs × years × scopes, which decides how much memory one case's results take."""
    return study.assumptions.replicates * (study.assumptions.years + 1) * len(study.baseline.scopes)


def check(study: Study, limits: Limits = COMMAND_LINE) -> None:
    """Raise StudyError if the study is over the limits, and TypeError if it is not a study."""
    if not isinstance(study, Study):
        raise TypeError(
            f"This needs a study, and was given a {type(study).__name__}. Pass it through read_study first."
        )
    if over := excess(study, limits):
        raise StudyError(f"This study is too large: {over}. {limits.way_out}")


def excess(study: Study, limits: Limits) -> str | None:
    """Return how the study is over the limits, or None if it is within them."""
    if (needed := work(study, len(study.cases))) > limits.work:
        return f"it amounts to {needed:,} simulated meetings, and the limit here is {limits.work:,}"
    if (needed := cells(study)) > limits.cells:
        return f"runs × (years + 1) × (levels + 2) is {needed:,}, and the limit here is {limits.cells:,}"
    return None


def check_for_table(study: Study, per_run: bool) -> None:
    """Raise StudyError if the study is too large for a results table, whose limit is lower with `per_run`."""
    check(study)
    if per_run:
        way_out = "Use fewer runs, years or scenarios, or leave out per_run."
        check(study, Limits(COMMAND_LINE.work, _PER_RUN_CELLS // len(study.cases), way_out))


def sized_to_fit(study: Study, price: Callable[[Study], int]) -> Study:
    """Return the study with few enough runs for an analysis to fit the app's limit, or raise StudyError.

    `price` returns the most `work` that the analysis can take for a study.
    """
    while price(study) > APP.work:
        if (runs := study.assumptions.replicates) <= _FEWEST_RUNS:
            raise StudyError(TOO_LARGE_A_QUESTION)
        study = study.assuming(replicates=max(_FEWEST_RUNS, runs * 3 // 4))
    return study
