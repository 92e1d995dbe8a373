"""XLSX, XLS and ODS workbooks, read in a child process."""

import io
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import polars as pl

from parity_lab.importer.problems import (
    HEAD_ROOM,
    MAX_CELLS,
    MAX_ROWS,
    MAX_UNPACKED,
    SMALLER,
    ImportProblem,
    too_many_rows,
)

_READER_MEMORY = 1536 * 2**20
_READER_SECONDS = 60
_DAMAGED = (
    "The workbook is damaged, has a password, or is not XLSX, XLS or ODS. "
    "Open it and save it again with no password, or save it as CSV."
)
_TOO_LARGE = (
    f"The workbook could not be read: it is damaged, or spans more than {MAX_CELLS:,} cells. "
    "Copy the table alone into a new workbook, or save it as CSV."
)


def read_workbook(data: bytes) -> list[tuple[str, pl.DataFrame, bool, int]]:
    """Return, for each sheet that holds anything, its name, its cells, whether it is hidden, and its hidden rows."""
    if data.startswith(b"PK"):
        _check_unpacked_size(data)
    worker = Path(__file__).with_name("workbook_worker.py")
    command = [sys.executable, "-P", str(worker), *map(str, (_READER_MEMORY, MAX_CELLS, MAX_ROWS + HEAD_ROOM))]
    try:
        done = subprocess.run(command, input=data, capture_output=True, check=True, timeout=_READER_SECONDS)
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        raise ImportProblem(_TOO_LARGE) from None
    sheets = pickle.loads(done.stdout)
    if isinstance(sheets, str):
        raise too_many_rows() if sheets == "rows" else ImportProblem(_TOO_LARGE if sheets == "cells" else _DAMAGED)
    # The workbook holds every number with a decimal point.
    whole = pl.all().str.replace(r"^(-?[0-9]+)\.0$", "$1")
    return [
        (name, pl.read_csv(text, infer_schema=False).select(whole), hidden, hidden_rows)
        for name, text, hidden, hidden_rows in sheets
    ]


def _check_unpacked_size(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, OSError, RuntimeError, ValueError):
        raise ImportProblem(_DAMAGED) from None
    if size > MAX_UNPACKED:
        raise ImportProblem(f"The workbook would unpack to more than {MAX_UNPACKED >> 20} MB. {SMALLER}")
