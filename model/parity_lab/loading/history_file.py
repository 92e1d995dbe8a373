"""From a history file to a fitted study: the importer reads it, and the fit takes the table that results."""

import logging
from os import PathLike
from typing import Any

import polars as pl

from parity_lab.baselines.courses import UNUSED_COURSE, with_course
from parity_lab.baselines.history import Fitted, fit_table
from parity_lab.importer.files import MAX_BYTES, read_files
from parity_lab.importer.reading import Reading, told_by
from parity_lab.importer.steps import Import
from parity_lab.loading.defaults import bare_study
from parity_lab.saving import read_up_to
from parity_lab.study.course import COURSES
from parity_lab.study.errors import StudyError, shown
from parity_lab.study.study import Study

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
            `where={"Site": "North"}`. `reading` is the path of a saved reading.

    Returns:
        A study with no scenarios.

    Raises:
        StudyError: The history cannot be read or fitted, or the course is unknown. The message says why.
        OSError: The file cannot be read.

    Example:
        >>> study = fit(b"year,level,gender,headcount\\n2025,Staff,women,40\\n2025,Staff,men,60")
    """
    (institution, notes), _ = fit_history_file(history, through, course, benchmark, strict, answers)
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
) -> tuple[Fitted, Reading]:
    """Return the institution that `fit` gives with its notes, and how the file was read."""
    if course is not None and course not in COURSES:
        raise StudyError(f"The course {shown(course)} is unknown. Allowed: {', '.join(COURSES)}.")
    found = Import(read_files({"": _as_bytes(history)}), told_by(**answers))
    institution, notes = fit_table(found.settled(strict).history(), found.pay_gap, through=through, benchmark=benchmark)
    if course:
        institution = with_course(institution, course)
    unused = [UNUSED_COURSE] if course and not institution.course else []
    return Fitted(institution, [*found.remarks(), *notes, *unused]), found.reading


def _as_bytes(history: HistorySource) -> bytes:
    """Return a history as a file's content, so that a DataFrame passes the checks that a file does."""
    if isinstance(history, str | PathLike):
        return read_up_to(history, MAX_BYTES)
    if isinstance(history, bytes):
        return history
    return pl.DataFrame(history).write_csv().encode()
