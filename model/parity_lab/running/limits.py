"""How much work a study is, and how much of it is accepted where."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from parity_lab.study.errors import StudyError
from parity_lab.study.study import Study


class Limits(NamedTuple):
    work: int
    cells: int
    way_out: str


_SMALLER = "Use fewer runs, years or meetings a year"
APP = Limits(100_000_000, 200_000, f"{_SMALLER}, or run it on the command line: parity-lab run STUDY.json")
COMMAND_LINE = Limits(100_000_000_000, 20_000_000, f"{_SMALLER}.")
REPORTS = Limits(COMMAND_LINE.work, APP.cells, "Use fewer runs or years, or ask for the table alone.")
_PER_RUN_CELLS = 2_000_000  # over all cases: some 50 million rows, or 5 GB

_TURNOVER = 25  # a team's yearly turnover takes about as long as this many meetings
_CAREERS = 8  # and a level's year of careers, with no team, as long as this many
_FEWEST_RUNS = 10
_FEWEST_LANES = 100  # fewer teams than this take no less time


def meetings(study: Study, futures: int, histories: int = 1) -> int:
    """How many meetings so many scenarios and histories of this study hold."""
    given = study.assumptions
    years = futures * given.years + histories * given.history_years
    return given.replicates * len(study.baseline.levels) * given.meetings_per_year * years


def holds_meetings(study: Study, needs_meetings: bool) -> bool:
    """With the exit threshold on, meetings decide who leaves, so careers cannot do without them."""
    return needs_meetings or study.assumptions.exit_threshold is not None


def work(study: Study, futures: int, histories: int = 1, needs_meetings: bool = True) -> int:
    """Like `meetings`, but in proportion to the time taken, where the count would misstate it."""
    given = study.assumptions
    lanes = max(_FEWEST_LANES, given.replicates * len(study.baseline.levels))
    if not holds_meetings(study, needs_meetings):
        return lanes * _CAREERS * futures * given.years
    years = futures * given.years + histories * given.history_years
    size = 2 if given.meeting_max > 8 else 1
    return lanes * max(_TURNOVER, given.meetings_per_year * size) * years


def cells(study: Study) -> int:
    """Runs × years × places, which decides how much room one scenario's results take."""
    return study.assumptions.replicates * (study.assumptions.years + 1) * len(study.baseline.scopes)


def check(study: Study, limits: Limits) -> None:
    if not isinstance(study, Study):
        raise TypeError(
            f"This needs a study, and was given a {type(study).__name__}. Pass it through read_study first."
        )
    if (needed := work(study, len(study.cases))) > limits.work:
        amount, limit = _told_apart(needed, limits.work)
        raise StudyError(
            f"This study is too large: it amounts to {amount} simulated meetings, and the limit here is {limit}. "
            f"{limits.way_out}"
        )
    if (needed := cells(study)) > limits.cells:
        raise StudyError(
            f"This study is too large: runs × (years + 1) × (levels + 2) is {needed:,}, and the limit here "
            f"is {limits.cells:,}. {limits.way_out}"
        )


def check_for_table(study: Study, per_run: bool) -> None:
    check(study, COMMAND_LINE)
    if per_run:
        way_out = "Use fewer runs, years or scenarios, or leave out per_run."
        check(study, Limits(COMMAND_LINE.work, _PER_RUN_CELLS // len(study.cases), way_out))


def affordable(study: Study, futures: int, histories: int, needs_meetings: bool = True) -> Study:
    """The study with as many of its runs as let an analysis of so many versions of it fit the app's limit."""
    return sized_to_fit(study, lambda sized: work(sized, futures, histories, needs_meetings))


def sized_to_fit(study: Study, price: Callable[[Study], int]) -> Study:
    """The same for a question of several steps. `price` adds up the `work` of them all, at their worst."""
    while price(study) > APP.work:
        if (runs := study.assumptions.replicates) <= _FEWEST_RUNS:
            raise _too_large_a_question()
        study = study.assuming(replicates=max(_FEWEST_RUNS, runs * 3 // 4))
    return study


@dataclass
class Budget:
    """The work that one question has left. It counts cached runs too, so that the answer is the same either way."""

    left: int = APP.work

    def affords(self, study: Study, futures: int = 1, histories: int = 0, needs_meetings: bool = True) -> bool:
        return work(study, futures, histories, needs_meetings) <= self.left

    def spend(self, study: Study, futures: int = 1, histories: int = 0, needs_meetings: bool = True) -> None:
        if not self.affords(study, futures, histories, needs_meetings):
            raise _too_large_a_question()
        self.left -= work(study, futures, histories, needs_meetings)


def _too_large_a_question() -> StudyError:
    return StudyError(
        f"This question would take more than the {_millions(APP.work)} simulated meetings that are allowed here. "
        "Use fewer years or meetings a year."
    )


def _millions(amount: int) -> str:
    return f"{amount / 1e6:,.0f} million"


def _told_apart(amount: int, limit: int) -> tuple[str, str]:
    """Both in millions, or in full where that would make them look the same."""
    if _millions(amount) == _millions(limit):
        return f"{amount:,}", f"{limit:,}"
    return _millions(amount), _millions(limit)
