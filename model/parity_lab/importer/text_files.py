"""Delimited text, in whatever encoding and with whatever separator it was saved."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice

import charset_normalizer
import polars as pl

from parity_lab.importer.problems import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, SMALLER, ImportProblem, too_many_rows

HEAD_ROOM = 100  # rows allowed above the limit, for titles and footers
_SEPARATORS = "\t;|,"  # in order of preference, since commas also occur in numbers and prose
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WESTERN = set("äöüßÄÖÜéèêëàâçîïôùûœÉñáíóúÑÁÍÓÚãõåøæ©€£–’\xa0")


def read_text(data: bytes) -> pl.DataFrame:
    """Every cell as text, a row for each line."""
    text = _decode(data).lstrip("\ufeff").rstrip("\x1a\r\n").replace("\r\n", "\n").replace("\r", "\n") + "\n"
    if "\0" in text:
        raise ImportProblem("This is not a table of text. Save it as CSV, TSV, XLSX or ODS.")
    if (lines := text.count("\n")) > MAX_ROWS + HEAD_ROOM:
        raise too_many_rows()
    if declared := re.match(r'"?sep=([^\n"\w])"?\n', text, re.ASCII):
        text = text[declared.end() - 1 :]
    separator = declared[1] if declared and declared[1].isascii() else _separator(text)

    whole, s = pl.Series([text]), f"\\x{ord(separator):02x}"
    regular = '"' not in text or whole.str.contains(rf'\A(?:(?:"(?:[^"]|"")*"|[^"{s}\n]*)[{s}\n])*\z').item()
    if not regular:
        return _read_leniently(whole.str.replace_all(rf'" +([{s}\n])', '"$1').item(), separator)
    bare = whole.str.replace_all('"[^"]*"', "").str.split("\n").item()
    width = _checked_width(bare.str.count_matches(separator, literal=True).max() + 1, lines)
    # Polars takes the number of columns from the first line, so it is given a header as wide as the widest.
    header = separator.join(map(str, range(width)))
    return pl.read_csv(f"{header}\n{text}".encode(), separator=separator, infer_schema=False)


def _checked_width(width: int, rows: int) -> int:
    if width > MAX_COLUMNS or width * rows > MAX_CELLS:
        raise ImportProblem(f"The file has more than {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. {SMALLER}")
    return width


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and data[:400].count(0) > len(data[:400]) / 3:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise ImportProblem("The file's text is damaged or cut short. Save it again as CSV (UTF-8).") from None

    # Detectors confuse the Western code pages when a file has only a few accents, so try those first.
    accents = data.translate(None, bytes(range(128)))[:5000]

    def likeness(name: str) -> float:
        return sum(letter in _WESTERN for letter in accents.decode(name, "replace")) / len(accents)

    encoding = max(("cp1252", "mac_roman", "cp850"), key=likeness)
    if likeness(encoding) < 0.7 and len(accents) > 20 and (best := charset_normalizer.from_bytes(data[:50_000]).best()):
        encoding = best.encoding
    return data.decode(encoding, "replace")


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
    rows: list[list[str]] = []
    try:
        rows.extend(islice(reader, MAX_ROWS + HEAD_ROOM))
    except csv.Error:
        raise ImportProblem(f'Row {len(rows) + 1} has a quotation mark (") that is not closed properly.') from None
    width = _checked_width(max(map(len, rows)), len(rows))
    cells = pl.Series(rows, dtype=pl.List(pl.String))
    return pl.DataFrame({str(i): cells.list.get(i, null_on_oob=True) for i in range(width)})
