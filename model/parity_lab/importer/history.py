"""A history: headcounts and flows by year, level and group, as the fit takes it."""

from typing import NamedTuple

import polars as pl

from parity_lab.importer import numbers, words
from parity_lab.importer.files import read_sheets
from parity_lab.importer.problems import ImportProblem
from parity_lab.importer.table import find_table


class PayGap(NamedTuple):
    """Today's pay at full time, from each person's own. A gap is 1 − the first group's pay / the second's."""

    mean: float
    median: float
    quartiles: tuple[tuple[int, int], ...]
    """The people of each group in each quarter of the staff, lowest paid first."""


class Imported(NamedTuple):
    table: pl.DataFrame
    notes: list[str]
    pay_gap: PayGap | None = None


def read_history(data: bytes) -> Imported:
    table = find_table(next(iter(read_sheets(data).values())))
    cells = table.cells.rename(words.key)
    columns = [cells[table.column(name).lower()] for name in ("year", "level", "gender", "headcount")]
    columns += [cells[name] for name in ("hires", "leavers", "promotions", "pay") if name in cells.columns]
    for i, column in enumerate(columns):
        if column.name not in ("level", "gender"):
            values = numbers.parse(column).values.alias(column.name)
            bad = values.is_null() & (column.is_not_null() | (column.name == "headcount"))
            if (bad := bad | ((values % 1 != 0) & (column.name != "pay"))).any():
                at = bad.arg_true()[0]
                raise ImportProblem(f'Row {table.row_numbers[at]} holds "{column[at]}" as {column.name}.')
            columns[i] = values if column.name == "pay" else values.cast(pl.Int64)
    found = pl.DataFrame(columns)
    groups = found["gender"].unique(maintain_order=True).to_list()
    if set((meanings := words.value_genders(groups)).values()) == {"women", "men"}:
        found, groups = found.with_columns(pl.col("gender").replace(meanings)), ["women", "men"]
    levels = found["level"].unique(maintain_order=True)
    full = found["year"].n_unique() * len(levels) * 2
    if len(groups) != 2 or found.height != full or found.select("year", "level", "gender").is_duplicated().any():
        raise ImportProblem("A history needs one row for each year, level and each of two groups.")
    return Imported(found.sort("year", pl.col("level").cast(pl.Enum(levels)), pl.col("gender") != groups[0]), [])
