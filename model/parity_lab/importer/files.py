"""From a file's bytes to sheets of text cells, within the limits."""

import io
import os
import pickle
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import polars as pl

from parity_lab.importer.problems import (
    MAX_BYTES,
    MAX_CELLS,
    MAX_ROWS,
    MAX_UNPACKED,
    SMALLER,
    ImportProblem,
    too_many_rows,
)
from parity_lab.importer.text_files import HEAD_ROOM, read_text

_READER_MEMORY = 1536 * 2**20
_READER_SECONDS = 60
_DAMAGED = "The workbook is damaged, or is not XLSX or ODS. Open it and save it again, or save it as CSV."


def read_sheets(data: bytes) -> dict[str, pl.DataFrame]:
    """Each sheet by name. The kind of file is told from its content, and a text file is one unnamed sheet."""
    if len(data) > MAX_BYTES:
        raise ImportProblem(f"The file is larger than {MAX_BYTES >> 20} MB. {SMALLER}")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ImportProblem("This is an old XLS file, or has a password. Save it as XLSX or CSV, with no password.")
    if data.startswith(b"PK\x03\x04"):
        _check_archive(data)
        sheets = _read_workbook(data)
    else:
        sheets = {"": read_text(data)} if data.strip() else {}
    if any(sheet.height > MAX_ROWS + HEAD_ROOM for sheet in sheets.values()):
        raise too_many_rows()
    if not sheets:
        raise ImportProblem("The file is empty.")
    return {name: _tidy(sheet) for name, sheet in sheets.items()}


def _tidy(sheet: pl.DataFrame) -> pl.DataFrame:
    return sheet.select(pl.all().cast(pl.String).str.strip_chars(" \t\n\r\xa0\u202f\u200b\ufeff").replace("", None))


def _check_archive(data: bytes) -> None:
    """Refuse what is plainly too large before any of it is parsed."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise ImportProblem(f"The workbook would unpack to more than {MAX_UNPACKED >> 20} MB. {SMALLER}")
            for member in archive.infolist():
                if member.filename.startswith("xl/worksheets/"):
                    with archive.open(member) as sheet:
                        rows = 0
                        while chunk := sheet.read(1 << 20):
                            if (rows := rows + chunk.count(b"</row>")) > MAX_ROWS + HEAD_ROOM:
                                raise too_many_rows()
    except ImportProblem:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise ImportProblem(_DAMAGED) from None


def _read_workbook(data: bytes) -> dict[str, pl.DataFrame]:
    worker = Path(__file__).with_name("workbook_worker.py")
    command = [sys.executable, "-P", str(worker), str(_READER_MEMORY), str(MAX_CELLS)]
    settings = {**os.environ, "POLARS_MAX_THREADS": "1"}
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, check=True, timeout=_READER_SECONDS, env=settings
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        raise ImportProblem(
            f"The workbook could not be read: it is damaged, or spans more than {MAX_CELLS:,} cells. "
            "Copy the table alone into a new workbook, or save it as CSV."
        ) from None
    if (sheets := pickle.loads(done.stdout)) is None:
        raise ImportProblem(_DAMAGED)
    return {name: pl.read_ipc(cells) for name, cells in sheets.items()}
