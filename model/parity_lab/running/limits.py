"""How much work a study is, and how much of it the app and the command line accept."""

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

_TURNOVER = 25  # a team's yearly turnover takes about as long as this many meetings
_FEWEST_RUNS = 10
_FEWEST_LANES = 100  # fewer teams than this take no less time


def meetings(study: Study, futures: int, histories: int = 1) -> int:
    """How many meetings so many scenarios and histories of this study hold."""
    given = study.assumptions
    years = futures * given.years + histories * given.history_years
    return given.replicates * len(study.baseline.levels) * given.meetings_per_year * years


def work(study: Study, futures: int, histories: int = 1) -> int:
    """Like `meetings`, but in proportion to the time taken, where the count would understate it."""
    given = study.assumptions
    years = futures * given.years + histories * given.history_years
    lanes = max(_FEWEST_LANES, given.replicates * len(study.baseline.levels))
    size = 2 if given.meeting_max > 8 else 1
    return lanes * max(_TURNOVER, given.meetings_per_year * size) * years


def cells(study: Study) -> int:
    """Runs × years × places, which decides how much room one scenario's results take."""
    return study.assumptions.replicates * (study.assumptions.years + 1) * len(study.baseline.scopes)


def check(study: Study, limits: Limits) -> None:
    if (needed := work(study, len(study.cases))) > limits.work:
        raise StudyError(
            f"This study is too large: it amounts to {needed / 1e6:,.0f} million simulated meetings, and the "
            f"limit here is {limits.work / 1e6:,.0f} million. {limits.way_out}"
        )
    if (needed := cells(study)) > limits.cells:
        raise StudyError(
            f"This study is too large: runs × (years + 1) × (levels + 2) is {needed:,}, and the limit here "
            f"is {limits.cells:,}. {limits.way_out}"
        )


def affordable(study: Study, futures: int, histories: int, needs_meetings: bool = True) -> Study:
    """The study with as many of its runs as let an analysis of so many versions of it fit the app's limit."""
    priced = study
    if not needs_meetings and study.assumptions.exit_threshold is None:
        priced = study.assuming(meetings_per_year=1, history_years=0)
    runs = study.assumptions.replicates
    while work(priced.assuming(replicates=runs), futures, histories) > APP.work:
        if runs <= _FEWEST_RUNS:
            raise StudyError(
                f"This question would take more than {APP.work / 1e6:,.0f} million simulated meetings, which is the "
                "limit here. Use fewer years or meetings a year."
            )
        runs = max(_FEWEST_RUNS, runs * 3 // 4)
    return study.assuming(replicates=runs)
