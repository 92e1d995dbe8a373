"""Finding the table in a sheet: its header row, and its columns' names."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from parity_lab.importer import words
from parity_lab.importer.problems import MAX_ROWS, ImportProblem, quoted, too_many_rows

Row = Sequence[str | None]
_SEARCHED = 60


@dataclass(frozen=True)
class Table:
    header_row: int
    """Counted from 1, or 0 if the table has no header."""
    cells: pl.DataFrame
    row_numbers: pl.Series
    unnamed: frozenset[str]

    def column(self, name: str) -> str:
        """The column that someone means by `name`, whatever its case and spacing."""
        if name in self.cells.columns:
            return name
        for form in (words.key, words.tokens):
            if len(found := [column for column in self.cells.columns if form(column) == form(name)]) == 1:
                return found[0]
        raise ImportProblem(f'There is no column "{name}". The columns are {quoted(self.cells.columns, 40)}.')

    def keep(self, rows: pl.Series) -> "Table":
        return Table(self.header_row, self.cells.filter(rows), self.row_numbers.filter(rows), self.unnamed)


def find_table(sheet: pl.DataFrame, header_row: int | None = None) -> Table:
    filled = sheet.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    numbers = filled.arg_true() + 1
    if header_row is None:
        top = numbers.head(_SEARCHED)
        header_row = _header_row(dict(zip(top, sheet[top - 1].rows(), strict=True)))
    numbers = numbers.filter(numbers > header_row)
    if numbers.is_empty():
        raise ImportProblem("There are no rows below the header.", "--header-row N")
    if len(numbers) > MAX_ROWS:
        raise too_many_rows()
    body = sheet[numbers - 1]
    header = sheet.row(header_row - 1) if header_row else [None] * sheet.width
    columns: dict[str, pl.Series] = {}
    unnamed = set()
    for i, (title, cells) in enumerate(zip(header, body, strict=True), 1):
        if title is None and cells.null_count() == len(cells):
            continue
        # Polars would take a name such as * or ^a$ for a pattern.
        name = " ".join((title or "").lstrip("^*").split())[:200] or f"Column {i}"
        while name in columns:
            name += f" ({i})"
        columns[name] = cells
        if title is None:
            unnamed.add(name)
    return Table(header_row, pl.DataFrame(columns), numbers, frozenset(unnamed))


def _header_row(rows: dict[int, Row]) -> int:
    wide = {number: cells for number, row in rows.items() if len(cells := [cell for cell in row if cell]) > 1}
    if not wide:
        raise ImportProblem("No table was found: it needs at least a level and a gender, or counts, in each row.")

    named = []
    for number, cells in wide.items():
        text = [cell for cell in cells if not cell.isdigit()]
        if _names_genders(text):
            named.append(number)
        elif any(words.is_woman_or_man(cell) for cell in text):
            if named:
                break
            # The data has begun. The line above it is the header or, at worst, a title that names one column.
            return max((n for n in rows if n < number), default=0)
    # A title or a filter line may mention gender too, but the header is the fullest such row.
    return max(named or wide, key=lambda n: (len(wide[n]), any(words.has(c, words.LEVEL_HEADER) for c in wide[n]), -n))


def _names_genders(cells: Sequence[str]) -> bool:
    sided = {cell: gender for cell in cells if (gender := words.header_gender(cell)) in ("women", "men")}
    return (
        len(set(sided.values())) == 2
        or {"h", "m"} <= {cell.lower() for cell in sided}
        or any(words.is_percent(cell) for cell in sided)
        or any(words.has(cell, words.GENDER_HEADER) for cell in cells)
    )
