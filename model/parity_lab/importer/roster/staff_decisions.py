"""Record why a roster's people were taken for staff or for leavers, with the number that each guess affects."""

from datetime import date

import polars as pl

from parity_lab.importer.cells import dates, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.problems import people, quoted
from parity_lab.importer.roster.columns import is_unexplained_date
from parity_lab.importer.roster.status import Meaning, meaning_of, says
from parity_lab.importer.tables.table import Table

_TRAITS = (
    words.ASIDE | words.LEVEL | words.JOB | words.GENDER | words.WOMEN | words.MEN | words.PROMOTE | words.FTE
    | words.PAY | words.NOT_A_COUNT | words.NAME | Words("type function manager supervisor state")
)  # fmt: skip


def record_leavers(rows: pl.DataFrame, columns: dict[str, str], planned: bool, record: Record) -> None:
    """Record why people were taken to have left, and name every disagreement between a status and the dates."""
    name, exit_column = columns.get("status", ""), columns.get("exit-date", "")
    gone = rows.filter("gone")
    dated = int(gone["has_ended"].sum())
    left = distinct(gone["status"])
    as_read = answer("As read", status=name, left_value=left) if left else answer("As read", status=name)
    no_status = answer("Ignore the status", status="")

    if name and gone.height:
        sentence = f'In "{name}", {quoted(left)} was read as having left: {people(gone.height)}.'
        if dated:
            record.proved("staff", sentence)
        else:
            sentence += " The file does not say when, so they are taken as one year's leavers."
            record.guessed("staff", sentence, gone.height, as_read, no_status)
    elif gone.height and planned:
        sentence = f'A past date in "{exit_column}" was read as having left: {people(gone.height)}.'
        answers = answer("They left", exit_date=exit_column), answer("They stayed", exit_date="")
        record.guessed("staff", sentence, gone.height, *answers)
    elif gone.height:
        record.proved("staff", f'Not staff, as they have left by their date in "{exit_column}": {people(gone.height)}.')

    if dated and (undated := gone.height - dated):
        sentence = (
            f'Status and dates disagree for {people(undated)}, who left by "{name}" but have no past date in '
            f'"{exit_column}". They are not staff, and are not in the year\'s exit rate.'
        )
        everyone = answer("All are this year's leavers", exit_date="")
        record.guessed("staff", sentence, undated, answer("As read", exit_date=exit_column), everyone)
    if (conflicts := rows.filter(says(Meaning.EMPLOYED, Meaning.SILENT), "has_ended")).height:
        sentence = (
            f'Status and dates disagree for {people(conflicts.height)}, who have a past date in "{exit_column}" but '
            f'were counted as staff by "{name}": {_with_counts(conflicts)}.'
        )
        record.guessed("staff", sentence, conflicts.height, as_read, answer("Go by the dates", status=""))
    if (unknown := rows.filter(says(Meaning.UNCLEAR), ~pl.col("gone"))).height and not dated:
        sentence = f'In "{name}", these were not understood, and counted as staff: {_with_counts(unknown)}.'
        others = [answer(f'"{v}" have left', status=name, left_value=[*left, v]) for v in distinct(unknown["status"])]
        record.guessed("staff", sentence, unknown.height, as_read, *others)
    if (to_start := rows.filter(says(Meaning.TO_START), ~pl.col("gone"))).height:
        sentence = f'In "{name}", these were read as yet to start, and not counted: {_with_counts(to_start)}.'
        record.guessed("staff", sentence, to_start.height, as_read, no_status)
    if on_notice := int(rows["on_notice"].sum()):
        record.proved("staff", f"Counted as staff, as their date of leaving is still to come: {people(on_notice)}.")


def _with_counts(rows: pl.DataFrame) -> str:
    counts = rows.group_by("status", maintain_order=True).len()
    return ", ".join(f"{quoted([value])} ({count:,})" for value, count in counts.head(12).rows())


def record_that_nobody_left(table: Table, columns: dict[str, str], record: Record) -> None:
    """Record that all are staff. That is a guess if a column in unknown words is shaped as if it said otherwise."""
    filtered = {name for wanted in record.choices.where for name in table.find(wanted)}
    spare = [cells for cells in table.sample if cells.name not in (*columns.values(), *filtered)]
    sentence = f"Nobody in the {table.cells.height:,} rows has left, by any status or date that was recognised."
    for name in (cells.name for cells in spare if is_unexplained_date(cells)):
        if past := int((dates.either_way(table.cells[name]) <= date.today()).sum()):
            sentence += f' But "{name}" has a past date for {people(past)}.'
            as_read = answer("All are staff", exit_date=columns.get("exit-date", ""))
            record.guessed("staff", sentence, past, as_read, answer("Those have left", exit_date=name))
            return
    suspects = [] if "exit-date" in columns else [cells.name for cells in spare if _is_shaped_like_a_status(cells)]
    if suspects:
        others = [answer(f'"{name}" is a status', status=name) for name in suspects]
        record.guessed("staff", sentence, table.cells.height, answer("All are staff", status=""), *others)
    else:
        record.proved("staff", sentence)


def _is_shaped_like_a_status(cells: pl.Series) -> bool:
    """Return whether a column in unknown words has a few values, of which one is by far the commonest."""
    if not 1 < cells.n_unique() <= 6 or _TRAITS.occur_in(cells.name):
        return False
    values = distinct(cells)
    are_figures = any(value[:1].isdigit() for value in values) and not set(values) <= {"0", "1"}
    if are_figures or all(_TRAITS.occur_in(value) or meaning_of(value) == Meaning.SILENT for value in values):
        return False
    return Words("stat* situa*").occur_in(cells.name) or max(cells.unique_counts()) >= 0.6 * len(cells)
