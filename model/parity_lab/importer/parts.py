"""A file's totals by one more column: which columns can split it, and what a table's totals hold beyond its parts."""

from dataclasses import replace

import polars as pl

from parity_lab.importer.counts import tally_counts
from parity_lab.importer.history import CELL, IS_TRANSFER, Totals, added_up, totals_of
from parity_lab.importer.reading import COLUMN_FIELDS, Findings
from parity_lab.importer.steps import Import
from parity_lab.importer.suggest import words
from parity_lab.importer.suggest.figures import rounding
from parity_lab.importer.table import Column
from parity_lab.importer.tally import IS_LATEST, OTHER, SUMS
from parity_lab.study.errors import StudyError
from parity_lab.study.words import listing, plural

MOST_PARTS = 120
NO_ANSWER, REMAINDER = "No answer", "Not itemised"
"""The parts of those whose cell is blank, and of those whom a table's totals count beyond its parts."""
_FEWEST_ROWS_A_PART = 3  # on average. A column with fewer tells people apart, as names do.
_PERSONAL = words.BIRTH | words.EMAIL | words.PAY | words.BONUS | words.Words(
    "phone address postcode zip comment* note notes manager supervisor reports boss vorgesetzte* date*"
)  # fmt: skip
_IS_KNOWN = ~pl.col("headcount").filter(pl.col("group") != OTHER).has_nulls().over("part", "year")


def splitting_columns(found: Import) -> list[str]:
    """Return the columns worth offering, workplaces first. Names, identifiers, dates and pay are never among them."""
    roles = found.reading.columns_of(*COLUMN_FIELDS)
    names = [
        own.name for own in found.lines if own.name not in roles and _holds_categories(own, found.reading.is_counts)
    ]
    return sorted(names, key=lambda name: not words.WORKPLACE.occur_in(name))


def _holds_categories(column: Column, is_counts: bool) -> bool:
    is_name = (words.NAME | words.IDENTIFIER).make_up(column.name, words.OF_A_PERSON)
    if is_name or _PERSONAL.occur_in(column.name) or len(column.sample) > MOST_PARTS or column.is_dates:
        return False
    most = MOST_PARTS if is_counts else len(column.cells) / _FEWEST_ROWS_A_PART
    return 2 <= len(column.values) <= most and (not column.is_numeric or words.WORKPLACE.occur_in(column.name))


def split(found: Import, by: str) -> Totals:
    """Return the totals by a column of a file that has been read in full. Raises StudyError."""
    lines, reading, tally = found.lines, found.reading, found.tally
    by = lines.named(by)[0]
    for role in ("level", "gender", "year", "pay"):
        if by in reading.columns_of(role):
            raise StudyError(f'Column "{by}" holds the {role}, so it cannot also split the file into parts.')
    if by in reading.subtotal:  # the parts, in place of their totals
        lines = lines.take((~lines[by].holds(reading.subtotal[by])).arg_true())
        tally = tally_counts(lines, reading, Findings())
    parts = lines[by].labels.replace("", NO_ANSWER)
    if (count := parts.n_unique()) > MOST_PARTS:
        raise StudyError(
            f'Column "{by}" has {count:,} different values, and a file can be split into {MOST_PARTS} parts at most. '
            "Choose a broader column, or keep some of its values with a filter."
        )
    return totals_of(tally, reading, parts)


def remainder(whole: Totals, parts: Totals) -> pl.DataFrame:
    """Return the cells of the whole less the parts that are known, unless rounding explains them."""
    known = parts.cells.filter(_IS_KNOWN)
    of_parts = added_up(known.with_columns(part=pl.lit(""))).select(*CELL, of_parts="headcount")
    rest = whole.cells.join(of_parts, CELL, "left", nulls_equal=True, maintain_order="left")
    headcount = (pl.col("headcount") - pl.col("of_parts").fill_null(0)).clip(0).fill_null(0)
    unknown = {name: pl.lit(0.0 if name in ("payroll", "paid") else None, pl.Float64) for name in SUMS[1:]}
    rest = rest.select(*CELL, headcount, **unknown).with_columns(part=pl.lit(REMAINDER))
    allowed = rounding(known["headcount"]) * (known["part"].n_unique() + 1) / 2
    return rest.filter(pl.col("headcount").filter(pl.col("group") != OTHER).max().over("year") > allowed)


def adding_up(whole: Totals, parts: Totals) -> Totals:
    """Return the parts that are known, with the remainder as one more, so that they add up to the whole."""
    return replace(parts, cells=pl.concat([parts.cells.filter(_IS_KNOWN), remainder(whole, parts)]))


def split_notes(whole: Totals, parts: Totals, by: str) -> list[str]:
    """Return what the parts hold more or less than the whole."""
    notes = [transfers_note(parts, by)]
    if (rest := remainder(whole, parts).filter(IS_LATEST, pl.col("group") != OTHER)).height:
        pairs = rest["headcount"].to_numpy().reshape(-1, 2)
        counts = listing([f"{level} {a:,.0f} / {b:,.0f}" for level, (a, b) in zip(whole.levels, pairs, strict=True)])
        notes.append(f"The file's totals hold more than its parts do. As {' / '.join(whole.groups)}: {counts}.")
    return list(filter(None, notes))


def transfers_note(parts: Totals, by: str) -> str | None:
    """Return a sentence on how moves between parts are counted, or None if nobody moved."""
    if parts.moves is None or not (moves := parts.moves.filter(IS_TRANSFER)["people"].sum()):
        return None
    return (
        f'A person\'s "{by}" changed from one year to the next {plural(int(moves), "time")}. Each counts as a leaver '
        "of the old part and a hire of the new one, so the parts' flows add up to more than the whole's."
    )
