"""What a list of people and a table of counts both become: rows that can be added up, and their totals.

The totals give the history table, of the whole or by part. The rows also give its check, and the account of every row.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl
from polars import col

from parity_lab.importer.cells import DASH, period_ends
from parity_lab.importer.reading import Answers, Findings, Options, Question, Reading, quoted
from parity_lab.importer.table import Column, Table
from parity_lab.study import BOTH, FIRST, FLOWS, SECOND, SMALL_COUNT, Groups, Pair, PayGap, impossible_flow, plural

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

IS_LATEST = col.year.eq_missing(col.year.max())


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


def ranked(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """Return the rows with the `rank` of their level, from 0 at entry, or -1 if it is not on the ladder."""
    return rows.with_columns(rank=col.level.replace_strict(reading.level_values, default=-1).cast(pl.Int16))


def placed(table: Table, reading: Reading, findings: Findings) -> pl.DataFrame:
    """Return the table's facts with each row's position `at`, `level`, `rank`, `group`, `period`, `year` and `fate`.

    Of several periods in a year, one is read: that in the latest period's month, or else the year's last.
    """
    column = table[reading.year]
    ends = period_ends(column.values, True)
    if reading.year and not ends:
        raise Question(f'Column "{column.name}" holds no years or dates.', {"It is not the year": {"year": ""}}, "year")
    latest = max(ends.values(), default=date.min)
    chosen = {end.year: end for end in sorted(ends.values(), key=lambda end: (end.month == latest.month, end))}
    groups = pl.lit(OTHER, pl.Int16)
    for group, values in enumerate(reading.groups.values()):
        groups = pl.when(table[reading.gender].holds(values)).then(group).otherwise(groups)
    rows = table.facts.with_row_index("at").with_columns(
        level=table[reading.level].labels,
        group=pl.coalesce("group", groups) if "group" in table.facts else groups,
        period=column.labels.replace_strict(ends, default=None, return_dtype=pl.Date),
    )
    if reading.level == reading.gender:  # as in a pivot table, each level's total is followed by its groups
        is_level = col.group == OTHER
        level = pl.when(is_level).then("level").forward_fill().fill_null("")
        rows = rows.with_columns(level=level, group=col.group.replace(OTHER, ALL_GROUPS))
    is_read = col.period.is_in(list(chosen.values())) if ends else pl.lit(True)
    rows = ranked(rows, reading).with_columns(
        year=pl.when(is_read).then(col.period.dt.year().cast(pl.Int64)),
        fate=pl.when(is_read).then(fate(STAFF)).otherwise(fate(EARLIER)),
    )

    undated = rows.filter(col.period.is_null(), col.level != "", col.group != OTHER)["row"].unique().sort()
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
    answers: Answers = {"Add them up: they are different people": {"sum": name}}
    if len({end.year for end in period_ends(values).values()}) > 1:
        answers = {"It is the year": {"year": name}, **answers}
    answers |= {f"Only {value or '(blank)'}": {"where": {name: [value]}} for value in values[:6]}
    findings.ask(
        f'Column "{name}" gives each level several rows: {quoted(values, 6)}. Which count?', {**answers, **more}
    )


CELL = ("part", "year", "rank", "group")
IS_TRANSFER = (col.from_part != col.to_part).fill_null(False)
_RANK, _IS_MODELLED = col.rank, col.group < OTHER


@dataclass(frozen=True)
class Totals:
    """A file's figures by part, with nothing about any one row. A file that is not split has one part, ""."""

    cells: pl.DataFrame
    """A row for each `part`, each `year` that it has figures for, and every level's `rank` and `group`, in that order,
    with the `SUMS`. A figure that the file hides or lacks is null."""
    levels: list[str]
    groups: Groups
    moves: pl.DataFrame | None = None
    """How many `people` of a `group` went `from` a rank in `from_part` `to` one in `to_part` in a `year`."""

    def _named(self, cells: pl.DataFrame) -> pl.DataFrame:
        return cells.with_columns(level=pl.lit(pl.Series(self.levels)).gather(_RANK))

    def headcounts(self) -> pl.DataFrame:
        """Return the latest year's part, level, women, men and other."""
        columns = {"women": FIRST, "men": SECOND, "other": OTHER}
        counts = {name: col.headcount.filter(group=group).first().cast(pl.Int64) for name, group in columns.items()}
        return self._named(self.cells.filter(IS_LATEST)).group_by("part", "level", maintain_order=True).agg(**counts)

    def history(self) -> pl.DataFrame:
        """Return each part's history table, one below the other, with a first column `part`."""
        cells = self._named(self.cells.filter(_IS_MODELLED))
        pay = (col.payroll / col.paid).fill_nan(None).round(2).alias("pay")
        return cells.select(
            *("part", "year", "level"),
            pl.lit(pl.Series(self.groups)).gather(col.group).alias("gender"),
            col("headcount", *(flow for flow in FLOWS if cells[flow].count())).cast(pl.Int64),
            *([pay, col.paid.cast(pl.Int64)] if cells["paid"].sum() else []),
        )


def added_up(cells: pl.DataFrame) -> pl.DataFrame:
    """Return the sums for each cell. One is null if any part of it is."""
    return cells.group_by(CELL).agg(pl.when(~col(SUMS).has_nulls()).then(col(SUMS).sum()))


def totals_of(tally: Tally, reading: Reading, parts: pl.Series | None = None) -> Totals:
    """Return the totals of a tally. `parts` has the part of each of the table's rows."""
    rows = tally.rows.with_columns(part=pl.lit("") if parts is None else parts.gather(tally.rows["at"]))
    counted = added_up(rows.filter(_RANK >= 0, col.group <= OTHER, col.fate <= TOTAL))
    years, moves = counted.filter(col.headcount.ne_missing(0)).select("part", "year"), tally.moves
    if moves is not None:
        for end in "from", "to":
            moves = moves.drop(end).hstack(rows.select(_RANK.alias(end), col.part.alias(f"{end}_part"))[moves[end]])
        moves = moves.group_by(pl.all()).agg(people=pl.len())
        # A part also has the year in which its last people left it.
        years = pl.concat([years, moves.filter(col("from") >= 0).select(part="from_part", year="year")])
    grid = years.unique()
    for name, size in (("rank", len(reading.levels)), ("group", OTHER + 1)):
        grid = grid.join(pl.DataFrame({name: range(size)}, {name: pl.Int16}), how="cross")
    cells = grid.join(counted, CELL, "left", nulls_equal=True).sort(CELL)

    is_absent, is_entry = col.paid.is_null(), _RANK == 0
    is_given = {flow: col(flow).count().over("year") > 0 for flow in FLOWS}
    cells = cells.with_columns(
        pl.when(is_absent, is_given.get(name, True)).then(0).otherwise(name).alias(name) for name in SUMS
    ).with_columns(promotions=pl.when(is_entry, is_given["promotions"]).then(0).otherwise("promotions"))
    is_whole = ~col(FLOWS).filter(_IS_MODELLED).has_nulls().over("part", "year")
    cells = cells.with_columns(pl.when(is_whole & (reading.flows == "use")).then(col(FLOWS)))
    return Totals(with_flows(cells, moves), reading.levels, Groups(*reading.groups), moves)


def with_flows(cells: pl.DataFrame, moves: pl.DataFrame | None) -> pl.DataFrame:
    """Return the cells with the flows that are not null counted from the moves.

    Somebody who changes part leaves the old one and is hired by the new one, so each part's history adds up.
    """
    if moves is None:
        return cells
    start, end = col("from"), col.to
    kinds = {
        "hires": ("to", start.is_null() | IS_TRANSFER),
        "leavers": ("from", end.is_null() | IS_TRANSFER),
        "promotions": ("to", (end > start) & (start >= 0) & ~IS_TRANSFER),
    }
    for flow, (side, happened) in kinds.items():
        people = moves.filter(happened).group_by("year", "group", part=f"{side}_part", rank=side).agg(pl.sum("people"))
        cells = cells.join(people, CELL, "left", nulls_equal=True, maintain_order="left")
        cells = cells.with_columns(col(flow) * 0 + col.people.fill_null(0)).drop("people")
    return cells


def check(tally: Tally, totals: Totals, reading: Reading, findings: Findings, every_year: bool) -> None:
    """Ask about headcounts that are not known and flows that cannot have happened."""
    if totals.cells.is_empty():
        raise Question("Nobody is at any of the levels.")
    wanted = IS_LATEST | every_year
    if reading.is_counts:
        figures = tally.rows.filter(_RANK >= 0, _IS_MODELLED, fate=STAFF).filter(wanted)
        if (unknown := figures.filter(col.headcount.is_null()).unique("cell", maintain_order=True)).height:
            findings.questions.append(_unknown_counts(unknown))
        missing = totals.cells.filter(wanted, _IS_MODELLED).join(figures, CELL[1:], "anti", nulls_equal=True)
        if missing.height and reading.blank != "zero":
            year, rank, group = missing.select(CELL[1:]).row(0)
            text = f'There is no headcount of {totals.groups.people(group)} at "{totals.levels[rank]}"'
            text += f" in {year}" if year else ""
            findings.ask(f"{text}. Is a level misspelt?", {"There are none": {"blank": "zero"}})

    may_be_impossible = every_year and not findings.questions and not tally.is_followed
    if may_be_impossible and (fault := impossible_flow(totals.history().to_dicts())):
        findings.ask(fault, {"Leave out the flows": {"flows": "leave-out"}})


def _unknown_counts(unknown: pl.DataFrame) -> Question:
    shown = unknown["text"].fill_null("")
    answers = {}
    if shown.str.contains(DASH).any():
        answers["A dash is nobody"] = {"dash": "zero"}
    if (shown == "").any():
        answers["A blank is nobody"] = {"blank": "zero"}
    levels = quoted(unknown["level"].unique(maintain_order=True), 4)
    text = f"The headcount at {levels} is not known: {unknown['cell'][0]} holds {quoted(shown[:1])}"
    return Question(f"{text}. Give the number, or leave the level out.", answers, "cell", unknown["cell"].to_list())


def account(table: Table, tally: Tally) -> dict[str, int]:
    """Return how many of the rows below the header met each fate. `table` is the whole, before any filter."""
    is_outside = (col.fate == STAFF) & ((_RANK < 0) | ~_IS_MODELLED)
    own = pl.when(~IS_LATEST).then(fate(EARLIER)).when(is_outside).then(fate(OUTSIDE)).otherwise("fate")
    fates = tally.rows.with_columns(fate=own).group_by("line").agg(col.fate.min())
    counts = dict(fates.group_by("fate").len().sort("fate").rows())
    counts |= {FILTERED: len(table) - len(fates), TEXT: table.rows_of_text}
    return {name: rows for name, rows in counts.items() if rows}


def pay_gap(tally: Tally, reading: Reading) -> PayGap | None:
    """Return today's gaps from each person's pay, among the staff at the chosen levels and those with no level."""
    if reading.is_counts:
        return None
    paid = tally.rows.filter(IS_LATEST, _IS_MODELLED, (_RANK >= 0) | (col.level == ""), paid=1)
    first, second = (paid.filter(group=group)["pay"].to_numpy() for group in BOTH)
    if not len(first) or not len(second):
        return None
    pay = [col.pay.filter(group=group) for group in BOTH]
    levels = paid.filter(_RANK >= 0).group_by("rank").having(own.len() >= SMALL_COUNT for own in pay)
    gaps = levels.agg(1 - pay[FIRST].mean() / pay[SECOND].mean()).sort("rank")
    within = {reading.levels[rank]: gap for rank, gap in gaps.rows()}
    without_level = tuple(paid.filter(_RANK < 0, group=group).height for group in BOTH)
    mean, median = (float(1 - average(first) / average(second)) for average in (np.mean, np.median))
    return PayGap(mean, median, _quartiles(paid), within, without_level)


def _quartiles(paid: pl.DataFrame) -> tuple[Pair, ...]:
    """Return each group's headcount in each pay quartile, lowest paid first.

    Where people on the same pay straddle a boundary, each group is divided in proportion.
    """
    steps = paid.group_by("pay").agg(everyone=pl.len(), first=(col.group == FIRST).sum()).sort("pay")
    bounds = np.round(np.linspace(0, paid.height, 5))
    everyone, of_first = (np.append(0, steps[name].cum_sum()) for name in ("everyone", "first"))
    firsts = np.diff(np.floor(np.interp(bounds, everyone, of_first) + 0.5))
    return tuple((int(own), int(size - own)) for own, size in zip(firsts, np.diff(bounds), strict=True))
