"""A file's totals by one more column: every part on the whole's ladder, and nothing about any one row."""

from dataclasses import dataclass, replace

import polars as pl

from parity_lab.importer import grid, levels, sums
from parity_lab.importer.decisions import Record
from parity_lab.importer.groups import OTHER
from parity_lab.importer.parts.counting import count_by_part
from parity_lab.importer.parts.flows import PART_CELL, with_flows
from parity_lab.importer.problems import ImportProblem
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import CELL, FLOWS, IS_LATEST, Tally
from parity_lab.study.groups import BOTH, Groups

IS_KNOWN = ~pl.col("headcount").filter(pl.col("group") != OTHER).has_nulls().over("part", "year")
"""Whether the file gives all the headcounts of a row's part in that year."""


@dataclass(frozen=True)
class PartTotals:
    by: str
    groups: Groups
    cells: pl.DataFrame
    """A row for each `part`, each `year` that it has figures for, and every `level` and `group`, in that order, with
    `headcount`, the flows, `pay` and `paid`. A figure that the file hides or lacks is null."""
    remainder: pl.DataFrame
    """In the same form without `part`, the people whom a table's totals count beyond its parts. Often empty."""
    moves: pl.DataFrame | None
    """How many `people` of a `group` went `from` a level in `from_part` `to` one in `to_part` in a `year`."""
    flows_from_moves: tuple[str, ...]
    totals: tuple[str, ...]
    """The column's values that are totals."""
    filled: tuple[str, ...]
    """The parts for which a table of counts has no row at some level, which was read as nobody."""
    year: int | None
    """The file's latest."""

    @property
    def today(self) -> pl.DataFrame:
        return self.cells.filter(pl.col("year").eq_missing(self.year))


def split(table: Table, tally: Tally, proposal: levels.Proposal, column: str, record: Record) -> PartTotals:
    """Return the totals by a column of a file that has been imported. Raises ImportProblem."""
    spare = Record(record.choices, fates=record.fates.copy())  # what splitting notes again is in `record` already
    ladder = grid.without_empty_levels(levels.choose(proposal, spare), tally, spare)
    counted = count_by_part(table, tally, column, ladder, spare)
    if counted.cells.is_empty():
        raise ImportProblem(f'Column "{column}" holds only totals, so it does not split the file.')
    cells = _full_grid(counted.cells, counted.moves)
    is_filled = pl.col("is_listed").is_null() & (pl.col("group") != OTHER)
    filled = cells.filter(is_filled, IS_LATEST | record.choices.history)["part"].unique(maintain_order=True)
    cells = cells.drop("is_listed")
    if counted.moves is not None:
        cells = with_flows(cells, counted.moves, tally.flows_from_moves)
    cells = _with_whole_years_of_flows(cells)
    whole = grid.on_ladder(tally.counts, ladder)
    return PartTotals(
        by=column,
        groups=tally.groups,
        cells=cells,
        remainder=_remainder(whole, cells),
        moves=counted.moves,
        flows_from_moves=tally.flows_from_moves,
        totals=counted.totals,
        filled=tuple(filled) if tally.listed else (),
        year=whole["year"][-1],
    )


def _full_grid(counted: pl.DataFrame, moves: pl.DataFrame | None) -> pl.DataFrame:
    """Return the counts with nobody at the levels and groups that a part lacks in one of its years."""
    figures = pl.col("headcount").ne_missing(0) | (pl.col("leavers") > 0)
    years = counted.filter(figures).select("part", "year")
    if moves is not None:  # the year in which a part's last people left it
        years = pl.concat([years, moves.drop_nulls("from").select(part="from_part", year="year")])
    ladder = counted["level"].dtype
    assert isinstance(ladder, pl.Enum)
    every_level = ladder.categories.cast(ladder).to_frame("level")
    every_group = pl.Series("group", [*BOTH, OTHER], pl.Int8).to_frame()
    cells = years.unique().join(every_level, how="cross").join(every_group, how="cross")
    cells = cells.join(counted.with_columns(is_listed=True), on=PART_CELL, how="left", nulls_equal=True)

    nobody = pl.col("is_listed").is_null()
    is_given = {flow: pl.col(flow).count().over("part", "year") > 0 for flow in FLOWS}
    return cells.with_columns(
        pl.when(nobody).then(0).otherwise("headcount").alias("headcount"),
        *(pl.when(nobody & is_given[flow]).then(0).otherwise(flow).alias(flow) for flow in FLOWS),
        pl.col("paid").fill_null(0),
    ).sort(PART_CELL)


def _with_whole_years_of_flows(cells: pl.DataFrame) -> pl.DataFrame:
    """Blank a flow that a part has only for some of a year's cells. Nobody is promoted into the entry level."""
    is_entry, is_modelled = pl.col("level").to_physical() == 0, pl.col("group") != OTHER
    has_promotions = pl.col("promotions").filter(~is_entry).count().over("part", "year") > 0
    cells = cells.with_columns(promotions=pl.when(~is_entry).then("promotions").when(has_promotions).then(0))
    return cells.with_columns(
        pl.when(~pl.col(flow).filter(is_modelled).has_nulls().over("part", "year")).then(flow) for flow in FLOWS
    )


def _remainder(whole: pl.DataFrame, cells: pl.DataFrame) -> pl.DataFrame:
    """Return the whole's headcounts less those of the parts that are known, unless rounding explains the rest."""
    known = cells.filter(IS_KNOWN)
    of_parts = known.group_by(CELL).agg(of_parts=pl.sum("headcount"))
    rest = whole.filter(pl.col("group") != OTHER).join(of_parts, on=CELL, how="left", nulls_equal=True)
    rest = rest.select(*CELL, headcount=(pl.col("headcount") - pl.col("of_parts").fill_null(0)).clip(0)).sort(CELL)
    allowed = sums.rounding(known["headcount"].drop_nulls().head(5000)) * (known["part"].n_unique() + 1) / 2
    return rest.filter(pl.col("headcount").max().over("year") > allowed)


def with_remainder(totals: PartTotals, name: str) -> PartTotals:
    """Return the totals with only the parts that are known, and the remainder as one more part, so that they add up."""
    known = totals.cells.filter(IS_KNOWN)
    rest = totals.remainder.with_columns(part=pl.lit(name), paid=0.0)
    return replace(totals, cells=pl.concat([known, rest], how="diagonal"), remainder=totals.remainder.clear())
