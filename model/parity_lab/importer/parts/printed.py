"""A file split into parts as `parity-lab import --by` prints it, with notes on what the split found."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from parity_lab.importer import levels, steps
from parity_lab.importer.choices import Choices
from parity_lab.importer.decisions import Decision, Record
from parity_lab.importer.files.sheets import Sheet
from parity_lab.importer.groups import OTHER
from parity_lab.importer.parts.columns import column_named
from parity_lab.importer.parts.flows import IS_TRANSFER
from parity_lab.importer.parts.totals import IS_KNOWN, PartTotals, split
from parity_lab.importer.problems import people, quoted
from parity_lab.importer.tables.stack import one_table
from parity_lab.importer.tally import FLOWS
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.words import listing, plural


class ImportedParts(NamedTuple):
    whole: steps.Imported
    totals: PartTotals


def import_parts(sheets: Sequence[Sheet], choices: Choices, by: str, strict: bool = False) -> ImportedParts:
    """Import the whole once, and split it by a column. Raises ImportProblem."""
    record = Record(choices)
    table = one_table(sheets, record)
    tally = steps.sum_up(table, record)
    column = column_named(by, table, tally)
    proposal = levels.propose(tally, record)
    whole = steps.finish(tally, proposal, record)
    totals = split(table, tally, proposal, column, record)
    record.decisions = [decision for decision in record.decisions if not _settled_by(totals, decision)]
    record.remarks += _notes(totals, choices.history)
    if strict:
        steps.refuse_guesses(record)
    return ImportedParts(whole, totals)


def _settled_by(totals: PartTotals, decision: Decision) -> bool:
    """Return whether this is the guess that the column's values are different people, which splitting by it says."""
    return not totals.totals and any(totals.by in answer.options.get("where", ()) for answer in decision.answers)


def headcounts_by_part(totals: PartTotals) -> pl.DataFrame:
    """Return the latest year's part, level, women, men and other."""
    columns = {"women": FIRST, "men": SECOND, "other": OTHER}
    counts = {name: pl.col("headcount").filter(pl.col("group") == group).first() for name, group in columns.items()}
    table = totals.today.group_by("part", "level", maintain_order=True).agg(**counts)
    return table.cast({"level": pl.String}).cast({pl.Float64: pl.Int64})


def history_by_part(totals: PartTotals) -> pl.DataFrame:
    """Return each part's history table, one below the other, with a first column `part`."""
    cells = totals.cells.filter(pl.col("group") != OTHER)
    return cells.select(
        "part",
        "year",
        pl.col("level").cast(pl.String),
        pl.col("group").replace_strict(dict(enumerate(totals.groups)), return_dtype=pl.String).alias("gender"),
        pl.col("headcount", *(flow for flow in FLOWS if cells[flow].count())).cast(pl.Int64),
        *([pl.col("pay").round(2), pl.col("paid").cast(pl.Int64)] if cells["pay"].count() else []),
    )


def _notes(totals: PartTotals, history: bool) -> Iterator[str]:
    shown = totals.cells if history else totals.today
    parts = shown["part"].unique(maintain_order=True)
    yield f'Split by "{totals.by}" into {plural(len(parts), "part")}.'
    if totals.totals:
        yield f"No part, as it is a total of others: {quoted(totals.totals)}."
    if closed := sorted(set(totals.cells["part"]) - set(totals.today["part"])):
        yield f"{'Ending early' if history else 'Left out'}, with no figures for {totals.year}: {quoted(closed)}."
    if totals.filled:
        yield f"A level or group for which a part has no row was read as nobody, in {quoted(totals.filled)}."
    if hidden := shown.filter(~IS_KNOWN)["part"].unique(maintain_order=True).to_list():
        yield f"A count that the file hides is left blank, and is not 0, in {quoted(hidden)}."
    yield from filter(None, [remainder_note(totals), transfers_note(totals) if history else None])


def remainder_note(totals: PartTotals) -> str | None:
    """Return a sentence on the people whom the latest totals count beyond the parts, or None if there are none."""
    rest = totals.remainder.filter(pl.col("year").eq_missing(totals.year))
    if rest.is_empty():
        return None
    by_level = rest.group_by("level", maintain_order=True).agg(pl.col("headcount")).rows()
    counts = [f"{level} {' / '.join(f'{count:,.0f}' for count in pair)}" for level, pair in by_level]
    return (
        f"The file's totals hold {people(float(rest['headcount'].sum()))} more than its parts do. "
        f"As {' / '.join(totals.groups)}: {listing(counts)}."
    )


def transfers_note(totals: PartTotals) -> str | None:
    """Return a sentence on how moves between parts are counted, or None if nobody moved."""
    if totals.moves is None or not (moves := int(totals.moves.filter(IS_TRANSFER)["people"].sum())):
        return None
    return (
        f'A person\'s "{totals.by}" changed from one year to the next {plural(moves, "time")}. Each counts as a leaver '
        "of the old part and a hire of the new one, so the parts' flows add up to more than the whole's."
    )
