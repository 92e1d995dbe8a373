"""From a history file to a fitted study: the importer reads it, and the fit takes the table that results."""

import logging
from os import PathLike
from typing import Any

import polars as pl

from parity_lab.fitting.courses import UNUSED_COURSE, with_course
from parity_lab.fitting.table import Fitted, fit_table
from parity_lab.importer.choices import Choices
from parity_lab.importer.files.sheets import read_sheets
from parity_lab.importer.problems import MAX_BYTES, ImportProblem
from parity_lab.importer.steps import Imported, import_sheets
from parity_lab.loading.defaults import bare_study
from parity_lab.study.course import course_named
from parity_lab.study.errors import StudyError
from parity_lab.study.study import Study
from parity_lab.study.words import upper_first

HistorySource = str | PathLike[str] | bytes | pl.DataFrame


def fit(
    history: HistorySource,
    *,
    through: int | None = None,
    course: str | None = None,
    benchmark: float | None = None,
    strict: bool = False,
    **answers: Any,
) -> Study:
    """Fit a baseline to a history of headcounts, and of hires, leavers and promotions where they are known.

    Notes on what was read, left out, guessed or assumed go to the "parity_lab" logger.

    Args:
        history: A file's path, its bytes, or a DataFrame, with the columns year, level, gender and headcount.
        through: The last year to use. By default the latest.
        course: How shares move where only headcounts are known: "typical" (the default), "steady" or "even".
        benchmark: The followed group's share at parity. By default 0.5 for women, and for any other group its share
            of the whole staff.
        strict: Whether to raise in place of any guess about the file.
        answers: How to read the file: the options of `parity-lab import`, with _ for -. One that repeats takes a
            list, and one of the form NAME=VALUE takes a dict, as in `levels=["Staff", "Manager"]` and
            `where={"Site": "North"}`.

    Returns:
        A study with no scenarios.

    Raises:
        StudyError: The history cannot be read or fitted, or the course is unknown. The message says why.
        OSError: The file cannot be read.

    Example:
        >>> study = fit(b"year,level,gender,headcount\\n2025,Staff,women,40\\n2025,Staff,men,60")
    """
    institution, notes = fit_history_file(history, through, course, benchmark, strict, answers)
    for note in notes:
        logging.getLogger("parity_lab").warning(note)
    return bare_study(institution)


def fit_history_file(
    history: HistorySource,
    through: int | None,
    course: str | None,
    benchmark: float | None,
    strict: bool,
    answers: dict[str, Any],
) -> Fitted:
    """Return the institution that `fit` gives, with its notes."""
    try:
        chosen = None if course is None else course_named(course)
    except ValueError as error:
        raise StudyError(f"{upper_first(str(error))}.") from None
    imported = _imported(history, strict, answers)
    institution, notes = fit_table(imported.table, imported.pay_gap, through=through, benchmark=benchmark)
    if chosen:
        institution = with_course(institution, chosen)
    unused = [UNUSED_COURSE] if chosen and not institution.course else []
    return Fitted(institution, [*imported.record.lines, *notes, *unused])


def _imported(history: HistorySource, strict: bool, answers: dict[str, Any]) -> Imported:
    """Read a history from a path, bytes or a DataFrame. All three pass the importer's checks."""
    if isinstance(history, str | PathLike):
        with open(history, "rb") as file:
            history = file.read(MAX_BYTES + 1)
    elif not isinstance(history, bytes):
        table = pl.DataFrame(history)
        history = table.select(column for column in table if not column.is_null().all()).write_csv().encode()
    try:
        choices = Choices(history=True, for_fit=True).with_options(**answers)
        return import_sheets(read_sheets(history), choices, strict)
    except ImportProblem as problem:
        raise StudyError(problem.with_flags) from None
