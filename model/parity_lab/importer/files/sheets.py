"""A file's sheets, within the limits. The kind of file is told from its content."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from parity_lab.importer.files.text import read_text
from parity_lab.importer.files.workbook import read_workbook
from parity_lab.importer.problems import MAX_BYTES, SMALLER, ImportProblem

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPACES = " \t\n\r\xa0\u202f\u200b\ufeff"


class Sheet(NamedTuple):
    name: str
    cells: pl.DataFrame
    """Text, with null for a blank."""
    file: str = ""
    hidden: bool = False
    hidden_rows: int = 0

    @property
    def title(self) -> str:
        return ": ".join(part for part in (self.file, self.name) if part)


def read_sheets(data: bytes, file: str = "") -> list[Sheet]:
    if len(data) > MAX_BYTES:
        raise ImportProblem(f"The file is larger than {MAX_BYTES >> 20} MB. {SMALLER}")
    if data.startswith(_WORKBOOKS):
        sheets = [Sheet(name, tidy(cells), file, hidden, rows) for name, cells, hidden, rows in read_workbook(data)]
    else:
        sheets = [Sheet("", tidy(read_text(data)), file)] if data and not data.isspace() else []
    if not sheets:
        raise ImportProblem("The file is empty.")
    return sheets


def read_files(files: Mapping[str, bytes]) -> list[Sheet]:
    if sum(map(len, files.values())) > MAX_BYTES and len(files) > 1:
        raise ImportProblem(f"Together the files are larger than {MAX_BYTES >> 20} MB. {SMALLER}")
    sheets = []
    for name, data in files.items():
        try:
            sheets += read_sheets(data, name)
        except ImportProblem as error:
            raise ImportProblem(f"{name}: {error}" if len(files) > 1 else str(error)) from None
    return sheets


def tidy(cells: pl.DataFrame) -> pl.DataFrame:
    """Return the cells as text without surrounding spaces, and with null for a blank."""
    return cells.select(pl.all().cast(pl.String).str.strip_chars(_SPACES).replace("", None))
