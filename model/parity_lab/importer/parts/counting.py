"""Sum what the importer has already classified, by part as well as by year, level and group.

The importer's own sums keep levels apart. They are reused here by treating each part's level as a level of its own,
under a label that joins the two names.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from parity_lab.importer import grid
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.counts import breakdowns, scale, summing
from parity_lab.importer.counts.lines import CountLines
from parity_lab.importer.decisions import Fate, Record
from parity_lab.importer.groups import TOTAL
from parity_lab.importer.levels import ChosenLevels
from parity_lab.importer.parts.columns import part_names
from parity_lab.importer.roster import identity
from parity_lab.importer.roster.people import summed
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import FLOWS, TableFigures, Tally

_JOINT = "\x1f"


class PartCounts(NamedTuple):
    cells: pl.DataFrame
    """The `part`, `year`, `level` and `group` that the file has figures for, with those figures."""
    moves: pl.DataFrame | None = None
    """As `Tally.moves`, with the `from_part` and the `to_part`."""
    totals: tuple[str, ...] = ()
    """The values that were found to be totals, and so are no parts."""


def count_by_part(table: Table, tally: Tally, column: str, ladder: ChosenLevels, record: Record) -> PartCounts:
    """Return the counts on the whole's ladder. `record` is only read for its choices, and should be a spare one."""
    if tally.figures:
        return _from_figures(table, tally.figures, column, ladder, record)
    return _from_people(table, tally, column, ladder, record)


def _from_people(table: Table, tally: Tally, column: str, ladder: ChosenLevels, record: Record) -> PartCounts:
    rows = tally.rows.filter(pl.col("group") != TOTAL)
    rows = rows.with_columns(part=part_names(table.cells[column].gather(rows["line"])))
    rows = rows.with_columns(_joined(name) for name in ("level", "from") if name in rows.columns)
    cells = _on_ladder(summed(rows), distinct(rows["part"]), ladder)
    if tally.moves is None:
        return PartCounts(cells)

    staff = rows.filter(pl.col("fate") == int(Fate.STAFF))
    is_followed = tally.flows_from_moves == FLOWS
    moves = identity.moves_between_years(staff, record) if is_followed else identity.moves_within_year(staff)
    if moves is None:
        return PartCounts(cells)
    names = {level: name for name, levels in ladder.items() for level in levels}
    for end in ("from", "to"):
        part, level = _taken_apart(end)
        level = level.replace_strict(names, default=None, return_dtype=pl.String).cast(pl.Enum(list(ladder)))
        moves = moves.with_columns(part.alias(f"{end}_part"), level.alias(end))
    return PartCounts(cells, moves)


def _from_figures(table: Table, read: TableFigures, column: str, ladder: ChosenLevels, record: Record) -> PartCounts:
    key = next(key for key, name in read.breakdowns.items() if name == column)
    others = {other: name for other, name in read.breakdowns.items() if other != key}
    is_total = breakdowns.total_lines(read.frame, key, others, column == read.heading)
    totals = distinct(read.frame.filter(is_total, measure="headcount")[key])

    lines = read.frame.filter(~is_total)
    lines = lines.with_columns(part=part_names(lines[key].alias(column))).with_columns(_joined("level"))
    if lines.height:
        settled = CountLines(lines, others, read.heading, columns={}, filtered=list(others.values()))
        lines = breakdowns.without_overlap(lines, settled, record)
    # The whole has settled what the figures are, so that a part's are not doubted again.
    record.choices = replace(record.choices, unit=record.choices.unit or scale.stated_unit(table) or 1)
    lines = scale.as_people(summing.against_totals(lines, record), table, False, False, record)
    counts = summing.summed_lines(lines.filter(pl.col("group") != TOTAL), history=False)
    return PartCounts(_on_ladder(counts, distinct(lines["part"]), ladder), totals=tuple(filter(None, totals)))


def _joined(level: str) -> pl.Expr:
    return pl.concat_str(pl.col("part").str.replace_all(_JOINT, " "), level, separator=_JOINT).alias(level)


def _taken_apart(label: str) -> tuple[pl.Expr, pl.Expr]:
    """Return the part and the level in a column of joined labels."""
    pieces = pl.col(label).cast(pl.String).str.splitn(_JOINT, 2).struct
    return pieces[0], pieces[1]


def _on_ladder(counts: pl.DataFrame, parts: Iterable[str], ladder: ChosenLevels) -> pl.DataFrame:
    """Return the counts with their levels chosen and merged as the whole's are, and with `part` as a column."""
    joined_ladder = {
        f"{part}{_JOINT}{name}": [f"{part}{_JOINT}{level}" for level in levels]
        for part in parts
        for name, levels in ladder.items()
    }
    part, level = _taken_apart("level")
    cells = grid.on_ladder(counts, joined_ladder).drop("dashes", "fault", "source")
    return cells.with_columns(part=part, level=level.cast(pl.Enum(list(ladder))))
