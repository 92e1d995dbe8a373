"""From a tally to the history table, of the whole or by part, with its check and the account of every row."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from parity_lab.importer.cells import DASH
from parity_lab.importer.reading import Findings, Question, Reading, quoted
from parity_lab.importer.table import Table
from parity_lab.importer.tally import (
    EARLIER,
    FILTERED,
    IS_LATEST,
    OTHER,
    OUTSIDE,
    STAFF,
    SUMS,
    TEXT,
    TOTAL,
    Tally,
    fate,
)
from parity_lab.study.groups import BOTH, FIRST, SECOND, Groups
from parity_lab.study.history_table import FLOWS, PayGap, impossible_flow
from parity_lab.study.small_counts import SMALL_COUNT

CELL = ("part", "year", "rank", "group")
IS_TRANSFER = (pl.col("from_part") != pl.col("to_part")).fill_null(False)
_RANK, _IS_MODELLED = pl.col("rank"), pl.col("group") < OTHER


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
        counts = {
            name: pl.col("headcount").filter(group=group).first().cast(pl.Int64) for name, group in columns.items()
        }
        return self._named(self.cells.filter(IS_LATEST)).group_by("part", "level", maintain_order=True).agg(**counts)

    def history(self) -> pl.DataFrame:
        """Return each part's history table, one below the other, with a first column `part`."""
        cells = self._named(self.cells.filter(_IS_MODELLED))
        pay = (pl.col("payroll") / pl.col("paid")).fill_nan(None).round(2).alias("pay")
        return cells.select(
            *("part", "year", "level"),
            pl.lit(pl.Series(self.groups)).gather(pl.col("group")).alias("gender"),
            pl.col("headcount", *(flow for flow in FLOWS if cells[flow].count())).cast(pl.Int64),
            *([pay, pl.col("paid").cast(pl.Int64)] if cells["paid"].sum() else []),
        )


def added_up(cells: pl.DataFrame) -> pl.DataFrame:
    """Return the sums for each cell. One is null if any part of it is."""
    return cells.group_by(CELL).agg(pl.when(~pl.col(name).has_nulls()).then(pl.sum(name)) for name in SUMS)


def totals_of(tally: Tally, reading: Reading, parts: pl.Series | None = None) -> Totals:
    """Return the totals of a tally. `parts` has the part of each of the table's rows."""
    rows = tally.rows.with_columns(part=pl.lit("") if parts is None else parts.gather(tally.rows["at"]))
    counted = added_up(rows.filter(_RANK >= 0, pl.col("group") <= OTHER, pl.col("fate") <= TOTAL))
    moves = None
    if tally.moves is not None:
        ends = {end: rows.select("rank", "part")[tally.moves[end]] for end in ("from", "to")}
        moves = tally.moves.with_columns(
            **{end: own["rank"] for end, own in ends.items()},
            **{f"{end}_part": own["part"] for end, own in ends.items()},
        )
        moves = moves.group_by(pl.all()).agg(people=pl.len())

    years = counted.filter(pl.col("headcount").ne_missing(0)).select("part", "year")
    if moves is not None:  # the year in which a part's last people left it
        years = pl.concat([years, moves.filter(pl.col("from") >= 0).select(part="from_part", year="year")])
    grid = years.unique()
    for name, size in (("rank", len(reading.levels)), ("group", OTHER + 1)):
        grid = grid.join(pl.DataFrame({name: range(size)}, {name: pl.Int16}), how="cross")
    cells = grid.join(counted, CELL, "left", nulls_equal=True).sort(CELL)

    is_absent, is_entry = pl.col("paid").is_null(), _RANK == 0
    is_given = {flow: pl.col(flow).count().over("year") > 0 for flow in FLOWS}
    cells = cells.with_columns(
        pl.when(is_absent, is_given.get(name, True)).then(0).otherwise(name).alias(name) for name in SUMS
    ).with_columns(promotions=pl.when(is_entry, is_given["promotions"]).then(0).otherwise("promotions"))
    is_whole = {flow: ~pl.col(flow).filter(_IS_MODELLED).has_nulls().over("part", "year") for flow in FLOWS}
    cells = cells.with_columns(pl.when(is_whole[flow], reading.flows == "use").then(flow) for flow in FLOWS)
    return Totals(with_flows(cells, moves), reading.levels, Groups(*reading.groups), moves)


def with_flows(cells: pl.DataFrame, moves: pl.DataFrame | None) -> pl.DataFrame:
    """Return the cells with the flows that are not null counted from the moves.

    Somebody who changes part leaves the old one and is hired by the new one, so each part's history adds up.
    """
    if moves is None:
        return cells
    start, end = pl.col("from"), pl.col("to")
    kinds = {
        "hires": ("to", start.is_null() | IS_TRANSFER),
        "leavers": ("from", end.is_null() | IS_TRANSFER),
        "promotions": ("to", (end > start) & (start >= 0) & ~IS_TRANSFER),
    }
    for flow, (side, happened) in kinds.items():
        people = moves.filter(happened).group_by("year", "group", part=f"{side}_part", rank=side).agg(pl.sum("people"))
        cells = cells.join(people, CELL, "left", nulls_equal=True, maintain_order="left")
        cells = cells.with_columns(pl.col(flow) * 0 + pl.col("people").fill_null(0)).drop("people")
    return cells


def check(tally: Tally, totals: Totals, reading: Reading, findings: Findings, every_year: bool) -> None:
    """Ask about headcounts that are not known and flows that cannot have happened."""
    if totals.cells.is_empty():
        raise Question("Nobody is at any of the levels.")
    wanted = IS_LATEST | every_year
    if reading.is_counts:
        figures = tally.rows.filter(_RANK >= 0, _IS_MODELLED, fate=STAFF).filter(wanted)
        if (unknown := figures.filter(pl.col("headcount").is_null()).unique("cell", maintain_order=True)).height:
            findings.questions.append(_unknown_counts(unknown))
        missing = totals.cells.filter(wanted, _IS_MODELLED).join(figures, CELL[1:], "anti", nulls_equal=True)
        if missing.height and reading.blank != "zero":
            year, rank, group = missing.select(CELL[1:]).row(0)
            text = f'There is no headcount of {totals.groups.people(group)} at "{totals.levels[rank]}"'
            text += f" in {year}" if year else ""
            findings.ask(f"{text}. Is a level misspelt?", {"There are none": {"blank": "zero"}})

    history = totals.history()
    if every_year and not findings.questions and not tally.is_followed and (fault := impossible_flow(history)):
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
    own = pl.col("fate")
    is_outside = (own == STAFF) & ((_RANK < 0) | ~_IS_MODELLED)
    fates = tally.rows.select(
        "line", fate=pl.when(~IS_LATEST).then(fate(EARLIER)).when(is_outside).then(fate(OUTSIDE)).otherwise(own)
    )
    fates = fates.group_by("line").agg(own.min())
    counts = dict(fates.group_by("fate").len().sort("fate").rows()) | {
        FILTERED: len(table) - len(fates),
        TEXT: table.rows_of_text,
    }
    return {name: rows for name, rows in counts.items() if rows}


def pay_gap(tally: Tally, reading: Reading) -> PayGap | None:
    """Return today's gaps from each person's pay, among the staff at the chosen levels and those with no level."""
    if reading.is_counts:
        return None
    paid = tally.rows.filter(IS_LATEST, _IS_MODELLED, (_RANK >= 0) | (pl.col("level") == ""), paid=1)
    first, second = (paid.filter(group=group)["pay"].to_numpy() for group in BOTH)
    if not len(first) or not len(second):
        return None
    cells = paid.group_by("rank", "group").agg(pl.mean("pay"), pl.len()).rows()
    means = {(rank, group): mean for rank, group, mean, size in cells if size >= SMALL_COUNT}
    within = {
        name: 1 - means[rank, FIRST] / means[rank, SECOND]
        for rank, name in enumerate(reading.levels)
        if (rank, FIRST) in means and (rank, SECOND) in means
    }
    without_level = tuple(paid.filter(_RANK < 0, group=group).height for group in BOTH)
    mean, median = (float(1 - average(first) / average(second)) for average in (np.mean, np.median))
    return PayGap(mean, median, _quartiles(paid), within, without_level)


def _quartiles(paid: pl.DataFrame) -> tuple[tuple[int, int], ...]:
    """Return each group's headcount in each pay quartile, lowest paid first.

    Where people on the same pay straddle a boundary, each group is divided in proportion.
    """
    steps = paid.group_by("pay").agg(everyone=pl.len(), first=(pl.col("group") == FIRST).sum()).sort("pay")
    bounds = np.round(np.linspace(0, paid.height, 5))
    everyone, of_first = (np.append(0, steps[name].cum_sum()) for name in ("everyone", "first"))
    firsts = np.diff(np.floor(np.interp(bounds, everyone, of_first) + 0.5))
    return tuple((int(own), int(size - own)) for own, size in zip(firsts, np.diff(bounds), strict=True))
