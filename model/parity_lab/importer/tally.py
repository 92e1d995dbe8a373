"""What a list of people and a table of counts both become: rows that can be added up."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from parity_lab.importer.cells import key, period_ends
from parity_lab.importer.reading import Findings, Options, Question, Reading, quoted
from parity_lab.importer.table import Column, Table
from parity_lab.study.history_table import FLOWS
from parity_lab.study.words import plural

OTHER, ALL_GROUPS = 2, 3
"""The positions on the group axis of people who are in neither group, and of a total of everyone."""
SUMS = ("headcount", *FLOWS, "payroll", "paid")
"""`payroll` is the yearly pay at full time of the `paid` people whose pay is known."""
PER_YEAR = {"year": 1, "month": 12, "fortnight": 26, "week": 52, "day": 260, "hour": 2080}

STAFF, LEFT, WAITING, OUTSIDE = "of staff", "of leavers", "of people yet to start", "outside the model"
REPEAT, TOTAL, EARLIER = "counted in another row", "of totals or flows", "of other periods"
UNREADABLE, FILTERED, TEXT = "skipped for a bad date", "filtered out", "of titles or notes"
FATES = pl.Enum([STAFF, LEFT, WAITING, OUTSIDE, REPEAT, TOTAL, EARLIER, UNREADABLE, FILTERED, TEXT])
"""What can become of a row. One with several figures takes the first fate that any of them has."""

IS_LATEST = pl.col("year").eq_missing(pl.col("year").max())


class Tally(NamedTuple):
    rows: pl.DataFrame
    """Each person or figure: the table's facts, its position `at` in the table, `year`, `level` as the file has it,
    that level's `rank`, `group`, `fate` and the `SUMS`. A sum is null where it is not known."""
    moves: pl.DataFrame | None = None
    """For people: in a `year`, one of a `group` went `from` the row at one position `to` another. Null is outside."""
    is_followed: bool = False
    """Whether the moves come from following people between years."""


def fate(name: str) -> pl.Expr:
    return pl.lit(name, FATES)


def coded(column: Column, codes: Mapping[int, Sequence[str]], default: int) -> pl.Series:
    """Return, for each cell, the code whose values hold it."""
    code_of = {key(value): code for code, values in codes.items() for value in values}
    found = {label: code_of.get(key(label), default) for label in column.values}
    return column.labels.replace_strict(found, default=default, return_dtype=pl.Int16)


def ranked(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """Return the rows with the `rank` of their level, from 0 at entry, or -1 if it is not on the ladder."""
    return rows.with_columns(rank=pl.col("level").replace_strict(reading.level_values, default=-1).cast(pl.Int16))


def placed(table: Table, reading: Reading, findings: Findings) -> pl.DataFrame:
    """Return the table's facts with each row's position `at`, `level`, `rank`, `group`, `period`, `year` and `fate`.

    Of several periods in a year, one is read: that in the latest period's month, or else the year's last.
    """
    column = table[reading.year]
    ends = period_ends(column.values, True)
    latest = max(ends.values(), default=None)
    chosen = {
        end.year: end for end in sorted(ends.values(), key=lambda end: (latest and end.month == latest.month, end))
    }
    groups = coded(table[reading.gender], dict(enumerate(reading.groups.values())), OTHER)
    rows = table.facts.with_row_index("at").with_columns(
        level=table[reading.level].labels,
        group=pl.coalesce("group", groups) if "group" in table.facts else groups,
        period=column.labels.replace_strict(ends, default=None, return_dtype=pl.Date)
        if ends
        else pl.lit(None, pl.Date),
    )
    if reading.year and not ends:
        raise Question(f'Column "{column.name}" holds no years or dates.', {"It is not the year": {"year": ""}}, "year")
    if reading.level == reading.gender:  # as in a pivot table, each level's total is followed by its groups
        is_level = pl.col("group") == OTHER
        level = pl.when(is_level).then("level").forward_fill().fill_null("")
        rows = rows.with_columns(level=level, group=pl.col("group").replace(OTHER, ALL_GROUPS))
    rows = ranked(rows, reading)
    is_read = pl.col("period").is_in(list(chosen.values())).fill_null(False) if ends else pl.lit(True)
    rows = rows.with_columns(
        year=pl.when(is_read).then(pl.col("period").dt.year().cast(pl.Int64)),
        fate=pl.when(is_read).then(fate(STAFF)).otherwise(fate(EARLIER)),
    )

    undated = (
        rows.filter(pl.col("period").is_null(), pl.col("level") != "", pl.col("group") != OTHER)["row"].unique().sort()
    )
    if ends and len(undated) and "undated" not in reading.accept:
        text = f'"{column.name}" holds no year in {plural(len(undated), "row")}, from row {undated[0]} on.'
        findings.ask(text, {"Leave those rows out": {"accept": "undated"}}, "year")
    alike = [label for label, end in ends.items() if end == latest]
    if len(alike) > 1 and column.name not in [*reading.sum, *reading.where, *reading.subtotal, reading.status]:
        ask_which_count(column, alike, findings)
    return rows


def ask_which_count(column: Column, values: list[str], findings: Findings, more: Mapping[str, Options] = {}) -> None:
    """Ask about a column that gives a level and group several rows."""
    name = column.name
    answers: dict[str, Options] = {"Add them up: they are different people": {"sum": name}}
    if len({end.year for end in period_ends(values).values()}) > 1:
        answers = {"It is the year": {"year": name}, **answers}
    answers |= {f"Only {value or '(blank)'}": {"where": {name: [value]}} for value in values[:6]}
    findings.ask(
        f'Column "{name}" gives each level several rows: {quoted(values, 6)}. Which count?', {**answers, **more}
    )
