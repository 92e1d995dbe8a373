"""Find which year each row belongs to, so that several periods are never added up."""

from collections.abc import Collection, Sequence
from datetime import date
from itertools import pairwise

import polars as pl

from parity_lab.importer.cells import dates, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.decisions import Record
from parity_lab.importer.problems import ImportProblem
from parity_lab.importer.questions import which_rows
from parity_lab.importer.tables.table import Table

_MAX_PERIODS = 400


def period_columns(sample: pl.DataFrame) -> list[str]:
    return [c.name for c in sample if words.PERIOD.make_up(c.name, words.PERIOD_FILLER) and c.null_count() < len(c)]


def holds_periods(cells: pl.Series) -> bool:
    values = cells.drop_nulls().unique()
    if not 0 < len(values) <= _MAX_PERIODS or not all(dates.is_period(v) or words.is_total(v) for v in values):
        return False
    # Counts of about two thousand look like years, but do not follow each other as years do.
    years = sorted(int(value) for value in values if value.isdecimal())
    return any(map(dates.is_period, values)) and all(b - a <= 5 for a, b in pairwise(years))


def period_ends(table: Table, names: Sequence[str], filtered: Collection[str]) -> pl.Series:
    """Return the day on which each row's period ends, from the first of these columns that gives years, or else null.

    Any other such column must hold one value a year, unless the user has filtered on it and so has seen them.
    """
    ends = pl.repeat(None, table.cells.height, dtype=pl.Date, eager=True)
    main = ""
    for name in names:
        read = dates.read_periods(table.cells[name])
        if 2 * read.null_count() < len(read) and read.n_unique() > (ends.n_unique() if main else 0):
            ends, main = read, name
    for name in names:
        pairs = pl.DataFrame({"end": ends, "own": table.cells[name]}).drop_nulls("own").unique()
        if name != main and name not in filtered and pairs["end"].is_duplicated().any():
            raise which_rows(name, distinct(table.cells[name]), "holds several periods, which must not be added up")
    if main:
        cells = table.cells[main]
        for at in ends.is_null().arg_true().head(_MAX_PERIODS):
            if not any(words.is_total(cell) for cell in table.cells.row(at) if cell):
                held = f'holds "{cells[at][:40]}"' if cells[at] else "is blank"
                raise ImportProblem(f'{table.source(at)} {held} in column "{main}", where a year or a date is needed.')
    return ends.alias(main)


def one_a_year(ends: pl.Series, record: Record) -> pl.Series:
    """Return which rows to keep: of several periods in a year, the one a whole number of years before the latest."""
    found: list[date] = sorted(ends.drop_nulls().unique())
    if not found:
        return ends.is_null()
    best = {end.year: end for end in sorted(found, key=lambda end: (end.month == found[-1].month, end))}
    if len(best) < len(found):
        record.proved("rows", f'"{ends.name}" has several periods in a year. One a year was read, up to {found[-1]}.')
    return ends.is_in(list(best.values())).fill_null(False)
