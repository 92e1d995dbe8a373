"""The importer's steps in order: suggest what the reading leaves unsaid, apply it, and check the result."""

from collections.abc import Sequence

from parity_lab.importer import history
from parity_lab.importer.counts import one_row_a_figure, tally_counts
from parity_lab.importer.files import Sheet
from parity_lab.importer.people import tally_people
from parity_lab.importer.reading import COLUMN_FIELDS, FIGURES, Findings, Question, Reading, flags, quoted
from parity_lab.importer.suggest import columns, figures, levels, pay, place, staff
from parity_lab.importer.suggest.draft import Draft
from parity_lab.importer.table import BLOCK, SHEET, Table
from parity_lab.importer.tally import Tally, ranked
from parity_lab.study.errors import StudyError
from parity_lab.study.history_table import PayGap
from parity_lab.study.words import listing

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
    totals: history.Totals | None = None
    account: dict[str, int]
    pay_gap: PayGap | None = None

    def __init__(self, sheets: Sequence[Sheet], told: Reading, every_year: bool = True) -> None:
        """Read the sheets. Without `every_year`, only the latest year's headcounts are checked."""
        super().__init__(told)
        try:
            self.table = place.suggest_table(sheets, self)
            self._suggest(self.table)
            totals = history.totals_of(self.tally, self.reading)
            history.check(self.tally, totals, self.reading, self, every_year)
            self.totals, self.account = totals, history.account(self.table, self.tally)
            self.pay_gap = history.pay_gap(self.tally, self.reading)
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
        # Which figures repeat depends on the levels, so a table of counts is tallied again once they are known.
        is_counts = self.reading.is_counts
        tally = (
            tally_counts(self.lines, self.reading, Findings())
            if is_counts
            else tally_people(self.lines, self.reading, self)
        )
        levels.suggest_levels(tally, self.lines[self.reading.level].values, is_meant, self)
        self.tally = (
            tally_counts(self.lines, self.reading, self)
            if is_counts
            else tally._replace(rows=ranked(tally.rows, self.reading))
        )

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

    def settled(self, strict: bool = False, needs_pay: bool = True) -> history.Totals:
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
