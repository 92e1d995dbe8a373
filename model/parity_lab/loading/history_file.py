"""From a history file to a fitted study: the importer reads it, and the fit takes the table that results."""

import logging
from os import PathLike

import polars as pl

from parity_lab.fitting.courses import UNUSED_COURSE, with_course
from parity_lab.fitting.table import Fitted, fit_table
from parity_lab.importer.history import read_history
from parity_lab.importer.problems import MAX_BYTES, ImportProblem
from parity_lab.importer.reading import Imported
from parity_lab.loading.defaults import usual_assumptions
from parity_lab.study.course import course_named
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution
from parity_lab.study.study import FORMAT_VERSION, Study
from parity_lab.study.words import upper_first

HistorySource = str | PathLike[str] | bytes | pl.DataFrame


def fit(history: HistorySource, *, through: int | None = None, course: str | None = None) -> Study:
    """Fit a baseline to a history of headcounts, and of hires, leavers and promotions where they are known.

    Notes on what was read, left out or assumed go to the "parity_lab" logger.

    Args:
        history: A file's path, its bytes, or a DataFrame, with the columns year, level, gender and headcount.
        through: The last year to use. By default the latest.
        course: How shares move where only headcounts are known: "typical" (the default), "steady" or "even".

    Returns:
        A study with no scenarios.

    Raises:
        StudyError: The history cannot be read or fitted, or the course is unknown. The message says why.
        OSError: The file cannot be read.

    Example:
        >>> study = fit(b"year,level,gender,headcount\\n2025,Staff,women,40\\n2025,Staff,men,60")
    """
    institution, notes = fit_history_file(history, through, course)
    for note in notes:
        logging.getLogger("parity_lab").warning(note)
    return bare_study(institution)


def fit_history_file(history: HistorySource, through: int | None, course: str | None) -> Fitted:
    """Return the institution that `fit` gives, with its notes."""
    try:
        chosen = None if course is None else course_named(course)
    except ValueError as error:
        raise StudyError(f"{upper_first(str(error))}.") from None
    imported = read_history_file(history)
    institution, notes = fit_table(imported.table, imported.pay_gap, through=through)
    if chosen:
        institution = with_course(institution, chosen)
    unused = [UNUSED_COURSE] if chosen and not institution.course else []
    return Fitted(institution, [*imported.notes, *notes, *unused])


def read_history_file(history: HistorySource) -> Imported:
    """Read a history from a path, bytes or a DataFrame. All three pass the importer's checks."""
    if isinstance(history, str | PathLike):
        with open(history, "rb") as file:
            history = file.read(MAX_BYTES + 1)
    elif not isinstance(history, bytes):
        table = pl.DataFrame(history)
        history = table.select(column for column in table if not column.is_null().all()).write_csv().encode()
    try:
        return read_history(history)
    except ImportProblem as problem:
        raise StudyError(f"{problem}\nSay so with {problem.flags}." if problem.flags else str(problem)) from None


def bare_study(institution: Institution) -> Study:
    return Study(version=FORMAT_VERSION, baseline=institution, assumptions=usual_assumptions(institution))
