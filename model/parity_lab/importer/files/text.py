"""Delimited text, with whatever separator it was saved."""

import codecs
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

_PIECE = 2**22  # bytes measured at a time
_SEPARATORS = "\t;|,"  # in order of preference, since commas also occur in numbers and prose
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "cp850", "koi8-r"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5", "euc-jp", "iso-8859-2"),
)
"""What spreadsheets and HR systems write. Among all that chardet knows, a lone € passes for Hebrew."""


def read_text(data: bytes) -> pl.DataFrame:
    """Return every cell as text, a row for each line."""
    encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise ImportProblem("This is not a table of text. Save it as CSV, TSV, XLSX, XLS or ODS.")
    # Back to bytes at once: one character beyond Latin-1 would double the size of every copy of a str.
    text = data.decode(encoding, "replace").encode(errors="replace").removeprefix(codecs.BOM_UTF8)
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if declared := re.match(rb'"?sep=([^\n"\w\x80-\xff])"?\n', text):
        text = text[declared.end() - 1 :]
    separator = declared[1].decode() if declared else _separator(text[:100_000].decode(errors="ignore"))
    text = text.rstrip(f"\x1a\n {separator}".encode())  # a spreadsheet saves its formatted empty rows too
    if (width := _width(text, separator)) is None:
        return _read_leniently(re.sub(rf'" +(?=[{re.escape(separator)}\n]|$)', '"', text.decode()), separator)
    # Polars takes the number of columns from the first line, so it is given a header as wide as the widest.
    text = b"\n".join([separator.join(map(str, range(width))).encode(), text, b""])
    return pl.read_csv(text, separator=separator, infer_schema=False)


def _width(text: bytes, separator: str) -> int | None:
    """Return the most cells in a row, or None if the quotation marks are not as Polars needs them."""
    s = f"\\x{ord(separator):02x}"
    regular = rf'\A(?:(?:"(?:[^"]|"")*"|[^"{s}\n]*)(?:[{s}\n]|\z))*\z'
    has_quotes = b'"' in text
    width = rows = filled = start = 0
    while start <= len(text):
        end = _end_of_line(text, start + _PIECE)
        if text.count(b'"', start, end) % 2:  # a cell with a line break in it straddles the end
            end = len(text)
        piece, start = pl.Series([text[start:end].decode()]), end + 1
        if has_quotes:
            if not piece.str.contains(regular).item():
                return None
            piece = piece.str.replace_all('"[^"]+"', "x")
        lines = piece.str.split("\n").item()
        rows, filled = rows + len(lines), filled + lines.str.contains(f'[^ "{s}]').sum()
        if filled > MAX_ROWS + HEAD_ROOM:
            raise too_many_rows()
        width = _checked_width(max(width, lines.str.count_matches(separator, literal=True).max() + 1), rows)
    return width


def _end_of_line(text: bytes, at: int) -> int:
    end = text.find(b"\n", at)
    return len(text) if end < 0 else end


def _checked_width(width: int, rows: int) -> int:
    if width > MAX_COLUMNS or width * rows > MAX_CELLS:
        raise ImportProblem(f"The file has more than {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. {SMALLER}")
    return width


def _separator(text: str) -> str:
    """Return the separator that splits the most lines into one same number of cells."""
    lines = re.sub(r'"[^"\n]*"', "", text).split("\n")[:300]

    def evenness(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    most = max(map(evenness, _SEPARATORS))
    return next(separator for separator in _SEPARATORS if evenness(separator) >= 0.75 * most)


def _read_leniently(text: str, separator: str) -> pl.DataFrame:
    """Read text with quotes in the middle of a cell or after a space, on which Polars would run lines together."""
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
