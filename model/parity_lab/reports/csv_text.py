"""A table as CSV."""

import polars as pl

_FORMULA_START = r"^([=+\-@])"


def to_csv(table: pl.DataFrame) -> str:
    """CSV in which text that a spreadsheet would take for a formula is led by an apostrophe."""
    safe = table.with_columns(pl.col(pl.String).str.replace(_FORMULA_START, "'$1"))
    return safe.write_csv(float_scientific=False)
