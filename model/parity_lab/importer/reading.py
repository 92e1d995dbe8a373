"""The importer's steps, in order.

    files.sheets.read_files   bytes → sheets of text
    tables.stack.one_table    sheets → one table with named columns
    sum_up                    the table → a tally by year, level and group, through `roster` or `counts`
    levels.propose            the tally → its levels in order, without totals
    finish                    → the latest headcounts, or a history

Each step works from the file and the user's `Choices`, and raises a `Question` where they leave something open.
"""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from parity_lab.importer import grid, levels
from parity_lab.importer.choices import Choices
from parity_lab.importer.counts.summing import tally_counts
from parity_lab.importer.counts.unpivot import with_merged_cells_filled
from parity_lab.importer.groups import FIRST, GENDERS, OTHER, SECOND
from parity_lab.importer.kind import counts_people
from parity_lab.importer.pay import pay_gap
from parity_lab.importer.roster.people import tally_people
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import FLOWS, Tally, filled_in, latest
from parity_lab.study.history_table import PayGap


class Imported(NamedTuple):
    table: pl.DataFrame
    notes: list[str]
    pay_gap: PayGap | None = None


def sum_up(table: Table, choices: Choices) -> Tally:
    filled = with_merged_cells_filled(table)
    if counts_people(_filtered(filled, choices), choices):
        return filled_in(tally_counts(_filtered(filled, choices), choices), choices.counts)
    for name in choices.where:
        table.column(name)
    return tally_people(_filtered(table, choices), choices)


def _filtered(table: Table, choices: Choices) -> Table:
    """A filter on what headings say waits until the table has been unpivoted."""
    if not (where := {name: values for name, values in choices.where.items() if table.find(name)}):
        return table
    kept = table.matching(where)
    return table.keep(kept).noting(f"The filter kept {kept.sum():,} of {len(kept):,} rows.")


def finish(tally: Tally, proposal: levels.Proposal, choices: Choices) -> Imported:
    """With `choices.history` the table is a history, and otherwise the latest year's level, women, men and other."""
    named = ", ".join(f'{role.replace("-", " ")} "{name}"' for role, name in tally.columns.items())
    notes = [*([f"Columns read: {named}."] if named else []), *tally.notes, *proposal.notes]
    ladder = levels.choose(proposal, choices, notes)
    today = grid.on_ladder(latest(tally.counts), ladder)
    grid.check_known(today)
    headcounts = _headcounts(today, ladder, tally.groups, notes)
    if choices.history:
        table = _history(grid.full_grid(tally, ladder, notes), tally.groups)
    else:
        table = headcounts
        if tally.counts["year"].n_unique() > 1:
            notes.append(
                f"These are the headcounts of {today['year'][0]}, the latest year. --history prints all years."
            )
        if tally.groups != GENDERS:
            notes.append(f'Column women counts "{tally.groups[0]}", and column men counts "{tally.groups[1]}".')
    parts = [part for parts in ladder.values() for part in parts]
    gap = None if tally.salaries is None else pay_gap(tally.salaries.filter(pl.col("level").is_in(parts)))
    return Imported(table, list(dict.fromkeys(notes)), gap)


def _headcounts(
    today: pl.DataFrame, ladder: levels.ChosenLevels, groups: Sequence[str], notes: list[str]
) -> pl.DataFrame:
    found = {(level, side): people for level, side, people in today.select("level", "side", "headcount").rows()}
    rows = [(level, *(found.get((level, side), 0) for side in (FIRST, SECOND, OTHER))) for level in ladder]
    if one_sided := [f'"{level}"' for level, first, second, _ in rows if (first == 0) != (second == 0)]:
        notes.append(
            f"Only one group was found at {', '.join(one_sided)}. Check for a misspelt level or a missing row."
        )
    others = [found.get((level, OTHER), 0) for level in ladder]
    if any(other != 0 for other in others):
        people = f"{sum(other or 0 for other in others):,.0f}{' or more' if None in others else ''}"
        why = "of other or undeclared genders" if tuple(groups) == GENDERS else "in neither group"
        notes.append(f"Outside the model, as {why}: {people}.")
    schema = {"level": pl.String} | dict.fromkeys(("women", "men", "other"), pl.Float64)
    return pl.DataFrame(rows, schema, orient="row").cast({pl.Float64: pl.Int64})


def _history(cells: pl.DataFrame, groups: Sequence[str]) -> pl.DataFrame:
    return cells.select(
        "year",
        pl.col("level").cast(pl.String),
        pl.col("side").replace_strict(dict(enumerate(groups)), return_dtype=pl.String).alias("gender"),
        *(pl.col(name).cast(pl.Int64) for name in ("headcount", *FLOWS) if cells[name].count()),
        *([pl.col("pay").round(2)] if cells["pay"].count() else []),
    )
