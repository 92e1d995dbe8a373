"""Delimited text, with whatever separator it was saved."""

import csv
import io
import re
from collections import Counter

import chardet
import polars as pl

from parity_lab.importer.problems import (
    HEAD_ROOM,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    SMALLER,
    ImportProblem,
    too_many_rows,
)

_SEPARATORS = "\t;|,"  # in order of preference, since commas also occur in numbers and prose


def read_text(data: bytes) -> pl.DataFrame:
    """Every cell as text, a row for each line."""
    encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    if encoding is None:
        raise ImportProblem("This is not a table of text. Save it as CSV, TSV, XLSX, XLS or ODS.")
    text = data.decode(encoding, "replace").lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if declared := re.match(r'"?sep=([^\n"\w])"?\n', text, re.ASCII):
        text = text[declared.end() - 1 :]
    separator = declared[1] if declared and declared[1].isascii() else _separator(text)
    text = text.rstrip(f"\x1a\n {separator}") + "\n"  # a spreadsheet saves its formatted empty rows too
    if text.count("\n") > MAX_CELLS / 4:
        raise too_many_rows()

    whole, s = pl.Series([text]), f"\\x{ord(separator):02x}"
    if '"' in text:
        if not whole.str.contains(rf'\A(?:(?:"(?:[^"]|"")*"|[^"{s}\n]*)[{s}\n])*\z').item():
            return _read_leniently(whole.str.replace_all(rf'" +([{s}\n])', '"$1').item(), separator)
        whole = whole.str.replace_all('"[^"]+"', "x")
    lines = whole.str.split("\n").item()
    if lines.str.contains(f'[^ "{s}]').sum() > MAX_ROWS + HEAD_ROOM:
        raise too_many_rows()
    width = _checked_width(lines.str.count_matches(separator, literal=True).max() + 1, len(lines))
    del whole, lines
    # Polars takes the number of columns from the first line, so it is given a header as wide as the widest.
    header = separator.join(map(str, range(width)))
    return pl.read_csv(f"{header}\n".encode() + text.encode(errors="replace"), separator=separator, infer_schema=False)


def _checked_width(width: int, rows: int) -> int:
    if width > MAX_COLUMNS or width * rows > MAX_CELLS:
        raise ImportProblem(f"The file has more than {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. {SMALLER}")
    return width


def _separator(text: str) -> str:
    """The separator that splits the most lines into one same number of cells."""
    lines = re.sub(r'"[^"\n]*"', "", text[:100_000]).split("\n")[:300]

    def evenness(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    most = max(map(evenness, _SEPARATORS))
    return next(separator for separator in _SEPARATORS if evenness(separator) >= 0.75 * most)


def _read_leniently(text: str, separator: str) -> pl.DataFrame:
    """For quotes in the middle of a cell or after a space, on which Polars would run lines together."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ", strict=True)
    regular, width, rows = io.StringIO(), 1, 0
    writer = csv.writer(regular, lineterminator="\n")
    try:
        for row in reader:
            width, rows = max(width, len(row)), rows + 1
            writer.writerow(row)
    except csv.Error:
        raise ImportProblem(f'Row {rows + 1} has a quotation mark (") that is not closed properly.') from None
    header = ",".join(map(str, range(_checked_width(width, rows))))
    return pl.read_csv(f"{header}\n{regular.getvalue()}".encode(errors="replace"), infer_schema=False)
