"""From a file's bytes to its sheets, within the limits. The kind of file is told from its content."""

import csv
import io
import pickle
import re
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import chardet
import polars as pl

from parity_lab.importer import workbook_worker
from parity_lab.importer.workbook_worker import BETWEEN_CELLS
from parity_lab.study import StudyError

MAX_BYTES = 100 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 20_000_000
MAX_UNPACKED = 800 * 2**20
_HEAD_ROOM = 100  # rows allowed above the limit, for titles and footers
_WORKER_MEMORY, _WORKER_SECONDS = 1536 * 2**20, 60

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPACES = " \t\n\r\xa0\u202f\u200b\ufeff\x1a"
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "cp850", "koi8-r"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5", "euc-jp", "iso-8859-2"),
)
"""What spreadsheets and HR systems write. Among all that chardet knows, a lone € passes for Hebrew."""


class Sheet(NamedTuple):
    file: str
    name: str
    cells: pl.DataFrame
    """Text, with null for a blank. A workbook's fractions end in `workbook_worker.EXACT`."""
    hidden: bool = False


def read_files(files: Mapping[str, bytes]) -> list[Sheet]:
    """Return the sheets of files given by name. Raises StudyError."""
    if sum(map(len, files.values())) > MAX_BYTES:
        raise _too_large(f"{MAX_BYTES >> 20} MB")
    sheets = []
    for file, data in files.items():
        try:
            found = _workbook(data) if data.startswith(_WORKBOOKS) else [("", _text(data), False)]
            own = [Sheet(file, name, cells, hidden) for name, rows, hidden in found if (cells := _cells(rows)).height]
            if not own:
                raise StudyError("The file is empty.")
        except StudyError as error:
            raise StudyError(f"{file}: {error}" if len(files) > 1 else str(error)) from None
        sheets += own
    return sheets


def _too_large(limit: str) -> StudyError:
    return StudyError(
        f"The file has more than {limit}. Remove the columns that are not needed, or count people by level and gender."
    )


def _text(data: bytes) -> pl.Series:
    """Return each row of delimited text, with its cells joined by `BETWEEN_CELLS`."""
    encoding = chardet.detect(data, max_bytes=MAX_BYTES, prefer_superset=True, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise StudyError("This is not a table of text. Save it as CSV, TSV, XLSX, XLS or ODS.")
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, "replace")
    separator = _separator(lines.read(20_000))
    if max(map(data.count, b"\n\r")) > 2 * MAX_ROWS:  # a spreadsheet saves its formatted empty rows too
        raise _too_large(f"{MAX_ROWS:,} rows")
    lines.seek(0)
    if b'"' not in data:  # there is nothing to parse
        return pl.Series((line.replace(separator, BETWEEN_CELLS) for line in lines), dtype=pl.String)
    rows = pl.Series(dtype=pl.String)
    with suppress(csv.Error):
        rows = pl.Series(map(BETWEEN_CELLS.join, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    # A mark that is never closed takes in the rows after it, separators and all, until the cell is too long.
    if rows.is_empty() or (data.count(b'"') % 2 and rows.str.contains(rf"\n[^\x1f]*[{separator}][^\x1f]*\n").any()):
        raise StudyError('A quotation mark (") opens a cell and is never closed.')
    return rows


def _separator(start: str) -> str:
    """Return the separator of the middle lines, which are neither titles nor notes."""
    lines, sniffer = re.findall(r".*[\t;|,].*", start)[:60], csv.Sniffer()
    sniffer.preferred = list("\t;|,")  # commas also occur in numbers and in prose
    try:
        return sniffer.sniff("\n".join(lines[len(lines) // 3 :][: len(lines) // 3 + 1]), "\t;|,").delimiter
    except csv.Error:
        return ","


def _workbook(data: bytes) -> list[tuple[str, pl.Series, bool]]:
    """Return each sheet's name, its rows in the form that `_text` gives, and whether it is hidden."""
    limits = (_WORKER_MEMORY, MAX_UNPACKED, MAX_CELLS, MAX_ROWS + _HEAD_ROOM)
    try:
        command = [sys.executable, "-P", workbook_worker.__file__, *map(str, limits)]
        done = subprocess.run(command, input=data, capture_output=True, check=True, timeout=_WORKER_SECONDS)
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        raise StudyError(
            f"The workbook is damaged, has a password, spans more than {MAX_CELLS:,} cells, or is not XLSX, XLS or "
            "ODS. Copy the table alone into a new workbook, or save it as CSV."
        ) from None
    sheets = pickle.loads(done.stdout)
    if isinstance(sheets, str):
        raise _too_large(f"{MAX_ROWS:,} rows" if sheets == "rows" else f"{MAX_UNPACKED >> 20} MB once unpacked")
    return [(name, pl.Series(rows, dtype=pl.String), hidden) for name, rows, hidden in sheets]


def _cells(rows: pl.Series) -> pl.DataFrame:
    """Return rows as a grid of text without surrounding spaces, and with null for a blank."""
    rows = rows.str.strip_chars_end(_SPACES + BETWEEN_CELLS)
    filled = (rows != "").arg_true()
    if len(filled) > MAX_ROWS + _HEAD_ROOM:
        raise _too_large(f"{MAX_ROWS:,} rows")
    if filled.is_empty():
        return pl.DataFrame()
    rows = rows.head(filled[-1] + 1)
    width = rows.str.count_matches(BETWEEN_CELLS, literal=True).to_numpy().max() + 1
    if width > MAX_COLUMNS or width * len(rows) > MAX_CELLS:
        raise _too_large(f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells")
    cells = rows.to_frame().lazy().select(pl.first().str.split_exact(BETWEEN_CELLS, width - 1).struct.unnest())
    return cells.select(pl.all().str.strip_chars(_SPACES).replace("", None)).collect(engine="streaming")
