"""A table as CSV, for standard output or for a file that a spreadsheet will open."""

import polars as pl

_FORMULA_START = r"^([=+\-@])"


def to_csv(table: pl.DataFrame) -> str:
    """Return the table as CSV. Text that a spreadsheet would take for a formula is led by an apostrophe."""
    safe = table.with_columns(pl.col(pl.String).str.replace(_FORMULA_START, "'$1"))
    return safe.write_csv(float_scientific=False)


def csv_file(text: str) -> bytes:
    """Return CSV text as a file's bytes: UTF-8 with a byte order mark, without which Excel garbles accents."""
    return text.encode("utf-8-sig")
