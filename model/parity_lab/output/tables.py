"""Tables for pages and documents, and tables as CSV."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from parity_lab.study import Unit

_FORMULA_START = r"^([=+\-@])"


def to_csv(table: pl.DataFrame) -> str:
    """Return the table as CSV. Text that a spreadsheet would take for a formula is led by an apostrophe."""
    safe = table.with_columns(pl.col(pl.String).str.replace(_FORMULA_START, "'$1"))
    return safe.write_csv(float_scientific=False)


CSV_ENCODING = "utf-8-sig"
"""For a CSV file. Without the byte order mark, Excel garbles accents."""


class Quantity(NamedTuple):
    """A number that reads the same as text and in a spreadsheet's cell."""

    value: float | None
    unit: Unit

    def __str__(self) -> str:
        return self.unit.show(self.value)

    @property
    def number(self) -> float | None:
        """The value for a spreadsheet's cell, or None if there is none.

        It is already rounded as it is shown, so that no program can round it another way.
        """
        if self.value is None or not math.isfinite(self.value):
            return None
        return (self.unit.as_shown if self.unit.suffix == "%" else self.unit.rounded)(self.value)


def number_format(unit: Unit) -> str:
    """Return the format in which Office shows a `Figure.number`."""
    decimals = "0" * unit.digits
    figure = f"0.{decimals}" if decimals else "0"
    if unit.suffix == "%":
        return f"+{figure}%;-{figure}%;{figure}%" if unit.signed else f"{figure}%"
    return f'#,##{figure}"{unit.suffix}"' if unit.suffix else f"#,##{figure}"


Cell = str | Quantity
Rows = list[list[Cell]]


class Table(NamedTuple):
    """Rows of text and quantities. The first column heads its rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    prose: bool = False
    """Whether it is a table of text, which is set from the left."""

    @property
    def widths(self) -> list[int]:
        """Its columns' widths against each other. They grow more slowly than their text, so none is squeezed out."""
        widths = []
        for heading, *cells in zip(self.header, *self.rows, strict=True):
            length = sum(len(str(cell)) for cell in cells) / max(len(cells), 1)
            words = [word for cell in (heading, *cells) for word in str(cell).split()]
            widths.append(round(max(2 + length**0.65, 2 + 0.8 * min(14, max(map(len, words), default=0)))))
        return widths
