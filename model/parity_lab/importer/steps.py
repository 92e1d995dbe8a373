"""The importer's steps, in order.

    files.sheets.read_files   bytes → sheets of text
    tables.stack.one_table    sheets → one table with named columns
    sum_up                    the table → a tally by year, level and group, through `roster` or `counts`
    levels.propose            the tally → its levels in order, without totals
    finish                    → the latest headcounts, or a history

Each step reads the user's `Choices` from the `Record`, writes its own decisions there, and raises a `Question` where
no answer is likely enough to guess.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from parity_lab.importer import grid, levels
from parity_lab.importer.choices import Choices
from parity_lab.importer.counts.merged_cells import with_merged_cells_filled
from parity_lab.importer.counts.summing import tally_counts
from parity_lab.importer.decisions import Fate, Record
from parity_lab.importer.files.sheets import Sheet
from parity_lab.importer.groups import OTHER
from parity_lab.importer.kind import counts_people
from parity_lab.importer.pay.gap import pay_gap
from parity_lab.importer.problems import ImportProblem, quoted
from parity_lab.importer.roster.people import tally_people
from parity_lab.importer.tables.stack import one_table
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import FLOWS, IS_LATEST, Tally, filled_in, latest
from parity_lab.study.groups import BOTH, GENDERS
from parity_lab.study.history_table import PayGap


class Imported(NamedTuple):
    table: pl.DataFrame
    """The latest year's level, women, men and other or, with `Choices.history`, a history table."""
    record: Record
    pay_gap: PayGap | None = None
    today: pl.DataFrame | None = None
    """With a pay gap, the latest year as a history table."""


def import_sheets(sheets: Sequence[Sheet], choices: Choices, strict: bool = False) -> Imported:
    """Run every step. Raises ImportProblem, and with `strict` does so if anything had to be guessed."""
    record = Record(choices)
    tally = sum_up(one_table(sheets, record), record)
    imported = finish(tally, levels.propose(tally, record), record)
    if strict:
        refuse_guesses(record)
    return imported


def refuse_guesses(record: Record) -> None:
    """Raise ImportProblem, listing the guesses, if the import made any. A strict import calls this."""
    if record.guesses:
        refusal = "A strict reading allows no guess. Settle each of these:"
        raise ImportProblem("\n".join([refusal, *(guess.line for guess in record.guesses)]))


def sum_up(table: Table, record: Record) -> Tally:
    """Decide whether the table counts people or lists them, and sum it by year, level and group."""
    table = table.numbered()
    record.start_account(table.cells.height, table.rows_of_text)
    filled = with_merged_cells_filled(table)
    if counts_people(filled.keep(filled.matching(record.choices.where)), record):
        if filled is not table:
            record.proved("rows", "Blank labels were read as continuing the one above, as merged cells do.")
        tally = filled_in(tally_counts(_filtered(filled, record), record), record.choices.counts)
    else:
        for name in record.choices.where:
            table.column(name)
        tally = tally_people(_filtered(table, record), record)
    _record_columns(tally, record)
    return tally


def _record_columns(tally: Tally, record: Record) -> None:
    """Record the columns that were told, and those whose headings and values leave no doubt."""
    guessed = {option.replace("_", "-") for guess in record.guesses for option in guess.answers[0].options}
    named = {role: f'{role.replace("-", " ")} "{name}"' for role, name in tally.columns.items()}
    if told := [text for role, text in named.items() if role in record.choices.columns]:
        record.told("columns", f"Columns named: {', '.join(told)}.")
    if plain := [text for role, text in named.items() if role not in {*record.choices.columns, *guessed}]:
        record.proved("columns", f"Columns read: {', '.join(plain)}.")


def _filtered(table: Table, record: Record) -> Table:
    kept = table.matching(record.choices.where)
    if not kept.all():
        record.told("rows", f"The filter kept {kept.sum():,} of {len(kept):,} rows.")
    return table.set_aside(~kept, Fate.FILTERED, record)


def finish(tally: Tally, proposal: levels.Proposal, record: Record) -> Imported:
    """Put the tally on the chosen levels, check it, and return its headcounts or history with the record."""
    ladder = grid.without_empty_levels(levels.choose(proposal, record), tally, record)
    today = grid.on_ladder(latest(tally.counts), ladder)
    grid.check_known(grid.on_ladder(tally.counts, ladder) if record.choices.history else today, record)
    table = _headcounts(today, ladder, tally.groups, record)
    if record.choices.history:
        table = _history(grid.full_grid(tally, ladder, record), tally.groups)
    else:
        if tally.counts["year"].n_unique() > 1:
            record.remark(f"These are the headcounts of {today['year'][0]}, the latest. --history prints all years.")
        if tally.groups != GENDERS:
            record.remark(f'Column women counts "{tally.groups[0]}", and column men counts "{tally.groups[1]}".')
    _close_account(tally, proposal, ladder, record)
    gap = None if tally.listed else pay_gap(tally, ladder, record)
    cells = gap and grid.full_grid(replace(tally, counts=latest(tally.counts)), ladder, Record(record.choices))
    return Imported(table, record, gap, None if cells is None else _history(cells, tally.groups))


def _headcounts(
    today: pl.DataFrame, ladder: levels.ChosenLevels, groups: Sequence[str], record: Record
) -> pl.DataFrame:
    found = {(level, group): people for level, group, people in today.select("level", "group", "headcount").rows()}
    rows = [(level, *(found.get((level, group), 0) for group in (*BOTH, OTHER))) for level in ladder]
    if one_group := [level for level, first, second, _ in rows if (first == 0) != (second == 0)]:
        record.remark(f"Only one group was found at {quoted(one_group)}. Check for a misspelt level or a missing row.")
    others = [found.get((level, OTHER), 0) for level in ladder]
    if any(other != 0 for other in others):
        people = f"{sum(other or 0 for other in others):,.0f}{' or more' if None in others else ''}"
        why = "of other or undeclared genders" if groups == GENDERS else "in neither group"
        record.remark(f"Outside the model, as {why}: {people}.")
    schema = {"level": pl.String} | dict.fromkeys(("women", "men", "other"), pl.Float64)
    return pl.DataFrame(rows, schema, orient="row").cast({pl.Float64: pl.Int64})


def _history(cells: pl.DataFrame, groups: Sequence[str]) -> pl.DataFrame:
    return cells.select(
        "year",
        pl.col("level").cast(pl.String),
        pl.col("group").replace_strict(dict(enumerate(groups)), return_dtype=pl.String).alias("gender"),
        *(pl.col(name).cast(pl.Int64) for name in ("headcount", *FLOWS) if cells[name].count()),
        *([pl.col("pay").round(2), pl.col("paid").fill_null(0).cast(pl.Int64)] if cells["pay"].count() else []),
    )


def _close_account(tally: Tally, proposal: levels.Proposal, ladder: levels.ChosenLevels, record: Record) -> None:
    """Give the rows that reached the tally their fates, now that the levels are chosen."""
    level, fate = pl.col("level"), pl.col("fate")
    is_chosen = level.is_in([part for parts in ladder.values() for part in parts])
    final_fate = (
        pl.when(~IS_LATEST)
        .then(int(Fate.OTHER_PERIOD))
        .when(fate != int(Fate.STAFF))
        .then(fate)
        .when(~is_chosen)
        .then(level.replace_strict(proposal.set_aside, default=int(Fate.OUTSIDE), return_dtype=pl.Int8))
        .when(pl.col("group") == OTHER)
        .then(int(Fate.OUTSIDE))
        .otherwise(fate)
    )
    fates = tally.rows.select("line", fate=final_fate)
    if tally.listed:
        fates = fates.group_by("line").min()
    record.mark(fates["line"], fates["fate"])
