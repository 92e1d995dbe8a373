"""From a history file to a fitted study: the importer reads it, and the fit takes the table that results."""

import logging
from os import PathLike

import polars as pl

from parity_lab.fitting.table import fit_table
from parity_lab.importer.history import read_history
from parity_lab.importer.problems import MAX_BYTES, ImportProblem
from parity_lab.importer.reading import Imported
from parity_lab.loading.defaults import usual_assumptions
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution
from parity_lab.study.study import FORMAT_VERSION, Study

HistorySource = str | PathLike[str] | bytes | pl.DataFrame


def fit(history: HistorySource, *, through: int | None = None) -> Study:
    """A study with no scenarios, fitted to a history: a file's path, its bytes, or a DataFrame. Raises StudyError.

    `through` is the last year to use. Notes on what was read, left out or assumed go to the "parity_lab" logger.
    """
    imported = read_history_file(history)
    institution, notes = fit_table(imported.table, imported.pay_gap, through=through)
    for note in (*imported.notes, *notes):
        logging.getLogger("parity_lab").warning(note)
    return bare_study(institution)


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
