"""A table of text with named columns, which remembers where its rows came from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from parity_lab.importer.cells import words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.decisions import Fate, Record
from parity_lab.importer.problems import ImportProblem, quoted

SAMPLE = 2000


@dataclass(frozen=True)
class Table:
    cells: pl.DataFrame
    origins: pl.DataFrame
    """For each row, its `row` in the file, from 1, and its `sheet` if there are several."""
    header_row: int = 0
    headings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The header cells above each column, top first. A column with none has an empty tuple."""
    title: str = ""
    """The text above and below the table."""
    notes: tuple[str, ...] = ()
    rows_of_text: int = 0
    """How many rows below the header were titles, repeated headers or a footer, and so are not in `cells`."""

    @cached_property
    def sample(self) -> pl.DataFrame:
        """A fixed random sample of the rows, large enough to tell what the columns hold."""
        return self.cells.sample(SAMPLE, seed=0) if self.cells.height > SAMPLE else self.cells

    def find(self, name: str) -> list[str]:
        """Return the columns that someone means by `name`, whatever its case and spacing, or by a heading above."""
        if not name or name in self.cells.columns:
            return [name] if name else []
        for form in (words.key, words.tokens):
            if form(name) and (found := [column for column in self.cells.columns if form(column) == form(name)]):
                return found
        return [column for column, parts in self.headings.items() if words.key(name) in map(words.key, parts)]

    def column(self, name: str) -> str:
        if len(found := self.find(name)) != 1:
            raise ImportProblem(f'There is no column "{name}". The columns are {quoted(self.cells.columns, 40)}.')
        return found[0]

    def numbered(self) -> "Table":
        """Return the table with each row's `line` among its origins, by which the record accounts for the row."""
        return replace(self, origins=self.origins.with_row_index("line"))

    def source(self, at: int) -> str:
        return str(self.origins[at].select(SOURCE).item())

    def keep(self, rows: pl.Series) -> "Table":
        return self if rows.all() else replace(self, cells=self.cells.filter(rows), origins=self.origins.filter(rows))

    def set_aside(self, rows: pl.Series, fate: Fate, record: Record) -> "Table":
        """Return the table without these rows, and record what became of them."""
        record.mark(self.origins["line"].filter(rows), fate)
        return self.keep(~rows)

    def adding(self, columns: Iterable[pl.Series]) -> "Table":
        """Return the table with these columns added, each renamed if its name is taken."""
        cells = self.cells
        for column in columns:
            cells = cells.with_columns(column.alias(unused_name(column.name, cells.columns)))
        return replace(self, cells=cells)

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=(*self.notes, *notes))

    def matching(self, where: Mapping[str, Sequence[str]]) -> pl.Series:
        """Return which rows have one of the wanted values in each of those columns that this table has."""
        kept = pl.repeat(True, self.cells.height, eager=True)
        for name in filter(self.find, where):
            cells = self.cells[self.column(name)].fill_null("")
            keys = {value: words.key(value) for value in distinct(cells)}
            if missing := [value for value in where[name] if words.key(value) not in keys.values()]:
                held = quoted(filter(None, keys), 20)
                raise ImportProblem(f'No row has "{missing[0]}" in column "{cells.name}". It holds {held}.')
            wanted = set(map(words.key, where[name]))
            kept &= cells.is_in([value for value, key in keys.items() if key in wanted])
        if where and not kept.any():
            raise ImportProblem("No row passes all the filters.")
        return kept


SOURCE = pl.concat_str(pl.lit("Row "), "row", (pl.lit(' of "') + pl.col("sheet") + '"').fill_null(""))


def unused_name(name: str, taken: Iterable[str]) -> str:
    taken, number, new = set(taken), 1, name
    while new in taken:
        number += 1
        new = f"{name} ({number})"
    return new
