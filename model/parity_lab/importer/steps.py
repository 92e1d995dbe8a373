"""The importer's steps in order: suggest what the reading leaves unsaid, apply it, and check the result.

A file that has been read in full can then be split into parts by one more column.
"""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl
from polars import col

from parity_lab.importer.counts import one_row_a_figure, tally_counts
from parity_lab.importer.files import Sheet
from parity_lab.importer.people import tally_people
from parity_lab.importer.reading import COLUMN_FIELDS, FIGURES, Findings, Question, Reading, flags, quoted
from parity_lab.importer.service import is_from_the_service
from parity_lab.importer.suggest import columns, figures, levels, pay, staff, words
from parity_lab.importer.suggest.draft import Draft
from parity_lab.importer.table import BLOCK, SHEET, Column, Table
from parity_lab.importer.tally import (
    CELL,
    IS_LATEST,
    IS_TRANSFER,
    OTHER,
    Tally,
    Totals,
    account,
    added_up,
    check,
    pay_gap,
    ranked,
    totals_of,
)
from parity_lab.study import PayGap, StudyError, listing, non_empty, plural

_OF_ROWS = ("where", "sum", "subtotal")


class Import(Draft):
    """A file as far as it and what was `told` let it be read. What lies beyond a question that stopped it is None."""

    table: Table | None = None
    """As the file has it."""
    all_lines: Table | None = None
    """The same, with a row for each figure if it has counts."""
    lines: Table
    """Those that the filters keep."""
    tally: Tally
    totals: Totals | None = None
    account: dict[str, int]
    pay_gap: PayGap | None = None

    def __init__(self, sheets: Sequence[Sheet], told: Reading, every_year: bool = True) -> None:
        """Read the sheets. Without `every_year`, only the latest year's headcounts are checked."""
        super().__init__(told)
        try:
            if is_from_the_service(sheets):
                raise StudyError("This is the gender pay gap service's download. Give it to fit, with --employer NAME.")
            self.table = columns.suggest_table(sheets, self)
            self._suggest(self.table)
            totals = totals_of(self.tally, self.reading)
            check(self.tally, totals, self.reading, self, every_year)
            self.totals, self.account = totals, account(self.table, self.tally)
            self.pay_gap = pay_gap(self.tally, self.reading)
        except StudyError as error:  # a copy, since a traceback would keep the rows alive
            self.questions.append(Question(**vars(error)) if isinstance(error, Question) else Question(str(error)))

    def _suggest(self, table: Table) -> None:
        self.spell_columns(table, FIGURES)
        figures.suggest_figures(table, self)
        self._keep_lines(table)
        columns.suggest_gender(self.lines, self)
        columns.suggest_year(self.lines, self)
        columns.suggest_level(self.lines, self)
        is_meant = columns.is_own_format(table)
        if self.reading.is_counts:
            figures.suggest_totals(self.lines, self)
        if self.reading.gender:
            columns.suggest_groups(self.lines[self.reading.gender], is_meant, self)
        if not self.reading.is_counts:
            staff.suggest_staff(self.lines, self)
        elif figures.suggest_scale(self.lines, self):
            self._keep_lines(table)
        pay.suggest_pay(self.lines, self)
        self._account_for_columns(table)
        values = self.lines[self.reading.level].values
        if self.reading.is_counts:  # which figures repeat depends on the levels, so they are tallied again after
            levels.suggest_levels(tally_counts(self.lines, self.reading, Findings()), values, is_meant, self)
            self.tally = tally_counts(self.lines, self.reading, self)
        else:
            tally = tally_people(self.lines, self.reading, self)
            levels.suggest_levels(tally, values, is_meant, self)
            self.tally = tally._replace(rows=ranked(tally.rows, self.reading))

    def _keep_lines(self, table: Table) -> None:
        self.all_lines = one_row_a_figure(table, self.reading) if self.reading.is_counts else table
        self.spell_columns(self.all_lines, {*COLUMN_FIELDS, *_OF_ROWS} - {*FIGURES})
        self.lines = self.all_lines.filtered(self.reading.where)

    def _account_for_columns(self, table: Table) -> None:
        """Mark the columns with no role as ignored. Ask about any that a saved reading lacks, or that a sheet does."""
        reading = self.reading
        unused = [
            name for name in table.columns if name not in [*reading.columns_of(*COLUMN_FIELDS, *_OF_ROWS), SHEET, BLOCK]
        ]
        if not self.is_open("version") and (new := [name for name in unused if name not in reading.ignore]):
            self.ask(f"The reading does not know the columns {quoted(new)}.", {"Ignore them": {"ignore": new}})
        self.put(ignore=unused)
        for name in reading.columns_of("level", "gender", "id") if SHEET in table.columns else ():
            sheets = self.lines[SHEET].cells
            if lacking := set(sheets) - set(sheets.filter(self.lines[name].cells.is_not_null())):
                same = {f'It is "{other}" there': {"same": {name: [other]}} for other in unused[:12]}
                self.doubt(
                    "missing-column", f'{quoted(sorted(lacking))} has no column "{name}".', "Go on without", same
                )

    def settled(self, strict: bool = False, needs_pay: bool = True) -> Totals:
        """Return the totals, or raise StudyError with every open question and, if `strict`, every guess."""
        lines = [str(own) for own in self.questions if needs_pay or strict or not own.only_pay]
        lines += self._guessed() * strict
        if lines or self.totals is None:
            raise StudyError("\n".join(lines))
        return self.totals

    def _guessed(self) -> list[str]:
        return [f"Guessed: {sentence} Confirm with {flags(options)}" for sentence, options in self.guesses]

    def remarks(self) -> list[str]:
        """Return what the command says of a file that it has read, with the guesses last."""
        named = {name: self.reading.columns_of(name) for name in (*COLUMN_FIELDS, "ignore")}
        used = "; ".join(f"{name.replace('_', ' ')} {quoted(own, 5)}" for name, own in named.items() if own)
        fates = listing([f"{rows:,} {fate}" for fate, rows in self.account.items()])
        return [f"Columns: {used}.", f"Rows below the header: {fates}.", *self.notes, *self._guessed()]


MOST_PARTS = 120
NO_ANSWER, REMAINDER = "No answer", "Not itemised"
"""The parts of those whose cell is blank, and of those whom a table's totals count beyond its parts."""
_FEWEST_ROWS_A_PART = 3  # on average. A column with fewer tells people apart, as names do.
_PERSONAL = words.BIRTH | words.EMAIL | words.PAY | words.BONUS | words.Words(
    "phone address postcode zip comment* note notes manager supervisor reports boss vorgesetzte* date*"
)  # fmt: skip
_IS_KNOWN = ~col.headcount.filter(col.group != OTHER).has_nulls().over("part", "year")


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
    headcount = (col.headcount - col.of_parts.fill_null(0)).clip(0).fill_null(0)
    rest = rest.select(*CELL[1:], headcount, part=pl.lit(REMAINDER), payroll=0.0, paid=0.0)
    allowed = figures.rounding(known["headcount"]) * (known["part"].n_unique() + 1) / 2
    return rest.filter(col.headcount.filter(col.group != OTHER).max().over("year") > allowed)


def adding_up(whole: Totals, parts: Totals) -> Totals:
    """Return the parts that are known, with the remainder as one more, so that they add up to the whole."""
    return replace(parts, cells=pl.concat([parts.cells.filter(_IS_KNOWN), remainder(whole, parts)], how="diagonal"))


def split_notes(whole: Totals, parts: Totals, by: str) -> list[str]:
    """Return what the parts hold more or less than the whole."""
    notes = [transfers_note(parts, by)]
    if (rest := remainder(whole, parts).filter(IS_LATEST, col.group != OTHER)).height:
        pairs = rest["headcount"].to_numpy().reshape(-1, 2)
        counts = listing([f"{level} {a:,.0f} / {b:,.0f}" for level, (a, b) in zip(whole.levels, pairs, strict=True)])
        notes.append(f"The file's totals hold more than its parts do. As {' / '.join(whole.groups)}: {counts}.")
    return non_empty(*notes)


def transfers_note(parts: Totals, by: str) -> str | None:
    """Return a sentence on how moves between parts are counted, or None if nobody moved."""
    if parts.moves is None or not (moves := parts.moves.filter(IS_TRANSFER)["people"].sum()):
        return None
    return (
        f'A person\'s "{by}" changed from one year to the next {plural(int(moves), "time")}. Each counts as a leaver '
        "of the old part and a hire of the new one, so the parts' flows add up to more than the whole's."
    )
