"""Decide who was employed on the day of the export, and who joined or left in the twelve months before it."""

from datetime import date

import polars as pl

from parity_lab.importer.cells import dates, words
from parity_lab.importer.cells.labels import distinct, labels
from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Fate, Record, answer
from parity_lab.importer.problems import people, quoted
from parity_lab.importer.roster import status
from parity_lab.importer.roster.columns import NOTICE, is_unexplained_date
from parity_lab.importer.roster.events import are_planned, export_day, read_events
from parity_lab.importer.roster.status import Meaning
from parity_lab.importer.tables.table import Table

_TRAITS = (
    words.ASIDE | words.LEVEL | words.JOB | words.GENDER | words.PROMOTE | words.FTE | words.PAY | words.NOT_A_COUNT
    | Words("type function manager supervisor state")
)  # fmt: skip


def employment(table: Table, columns: dict[str, str], ends: pl.Series, record: Record) -> pl.DataFrame:
    """Return each row's `as_of` and `fate`, and whether it is one of the year's `hires` and `leavers`, if known.

    `ends` is the date of each row's snapshot, if the file gives one. A status outranks the dates, since contracts are
    renewed and people return, but the dates decide wherever the status is unclear.
    """
    choices, exit_column = record.choices, columns.get("exit-date", "")
    rows = read_events(table, columns, record)
    rows = rows.with_columns(**_statuses(table, columns, rows["exited"], record))
    planned = are_planned(rows["exited"], exit_column)
    if ends.count() and not (choices.as_of and ends.n_unique() == 1):
        as_of: pl.Series | date | None = ends.clip(upper_bound=date.today())
    else:
        actual = rows.filter(~pl.col("says_staff"), ~pl.col("skipped"))["exited"]
        undecided = planned and "status" not in columns
        as_of = export_day(rows["joined"], actual, exit_column if undecided else None, record)
    rows = rows.with_columns(as_of=pl.lit(as_of).cast(pl.Date))

    day, exited = pl.col("as_of").fill_null(date.today()), pl.col("exited")
    last_day_of_notice = day + NOTICE if not planned else pl.lit(date.today()) if choices.as_of else day
    rows = rows.with_columns(
        has_ended=(exited <= day).fill_null(False),
        on_notice=pl.col("says_left") & (exited > day) & (exited <= pl.max_horizontal(last_day_of_notice, day)),
    ).with_columns(pl.col("on_notice").fill_null(False))
    is_gone = (pl.col("says_left") & ~pl.col("on_notice")) | (pl.col("has_ended") & ~pl.col("says_staff"))
    rows = rows.with_columns(gone=is_gone & ~pl.col("skipped"))
    if choices.where and rows["gone"].all():
        record.told("staff", "Everyone that the filter kept has left. They were counted, as they were asked for.")
        rows = rows.with_columns(gone=False)
    else:
        _record_leavers(rows, columns, planned, record)
    if not rows["gone"].any() and not rows["says_staff"].any():
        _record_that_all_are_staff(table, columns, record)

    def in_last_year(event: str) -> pl.Expr:
        within = pl.col(event).is_between(pl.col("as_of").dt.offset_by("-1y"), pl.col("as_of"), "right")
        return within.fill_null(False) & ~pl.col("skipped")

    flows = {"hires": in_last_year("joined")} if "hire-date" in columns else {}
    if rows["gone"].any():
        is_dated = (rows["gone"] & rows["has_ended"]).any()
        flows["leavers"] = pl.col("gone") & in_last_year("exited") if is_dated else pl.col("gone")
    fate = (
        pl.when("skipped").then(int(Fate.UNREADABLE))
        .when("gone").then(int(Fate.LEFT))
        .when(pl.col("joined") > day).then(int(Fate.NOT_STARTED))
        .otherwise(int(Fate.STAFF))
    )  # fmt: skip
    return rows.select("as_of", fate=fate.cast(pl.Int8), **flows)


def _statuses(
    table: Table, columns: dict[str, str], exits: pl.Series, record: Record
) -> dict[str, pl.Series | pl.Expr]:
    """Return each row's `status`, and whether that `says_left`, `says_staff` or `is_unclear`.

    A status that decides nothing is taken out of `columns`.
    """
    nothing: dict[str, pl.Series | pl.Expr] = {
        name: pl.lit(False) for name in ("says_left", "says_staff", "is_unclear")
    }
    if "status" not in columns:
        return nothing | {"status": pl.lit("")}
    cells = labels(table.cells[columns["status"]])
    status.check_answer(cells, record.choices)
    meanings = status.meanings_of(cells, record.choices)
    found = set(meanings.values())
    unclear = status.meaning_is(cells, meanings, Meaning.UNCLEAR)
    has_dates = (exits <= date.today()).any()
    is_about_terms = any(meaning == Meaning.SILENT and not words.is_not_given(v) for v, meaning in meanings.items())
    if unclear.any() and not (Meaning.LEFT in found or has_dates or is_about_terms) and cells.n_unique() > 1:
        raise status.which_have_left(cells)
    if not found & {Meaning.LEFT, Meaning.EMPLOYED} and (has_dates or not unclear.any()):
        del columns["status"]
        return nothing | {"status": pl.lit("")}
    return {
        "status": cells.fill_null(""),
        "says_left": status.meaning_is(cells, meanings, Meaning.LEFT),
        "says_staff": status.meaning_is(cells, meanings, Meaning.EMPLOYED, Meaning.SILENT),
        "is_unclear": unclear,
    }


def _record_leavers(rows: pl.DataFrame, columns: dict[str, str], planned: bool, record: Record) -> None:
    """Record why people were taken to have left, and name every disagreement between a status and the dates."""
    name, exit_column = columns.get("status", ""), columns.get("exit-date", "")
    gone = rows.filter("gone")
    dated = int(gone["has_ended"].sum())
    left_values = distinct(gone["status"])
    as_read = answer("As read", status=name, left_value=left_values) if left_values else answer("As read", status=name)
    no_status = answer("Ignore the status", status="")

    if name and gone.height:
        sentence = f'In "{name}", {quoted(left_values)} was read as having left: {people(gone.height)}.'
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
        record.proved("staff", f'Rows that have ended, by their date in "{exit_column}": {gone.height:,}.')

    if dated and (undated := gone.height - dated):
        sentence = (
            f'Status and dates disagree for {people(undated)}, who left by "{name}" but have no past date in '
            f'"{exit_column}". They are not staff, and are not in the year\'s exit rate.'
        )
        everyone = answer("All are this year's leavers", exit_date="")
        record.guessed("staff", sentence, undated, answer("As read", exit_date=exit_column), everyone)
    if (conflicts := rows.filter("says_staff", "has_ended")).height:
        sentence = (
            f'Status and dates disagree for {people(conflicts.height)}, who have a past date in "{exit_column}" but '
            f'were counted as staff by "{name}": {_with_counts(conflicts["status"])}.'
        )
        record.guessed("staff", sentence, conflicts.height, as_read, answer("Go by the dates", status=""))
    if (unknown := rows.filter("is_unclear", ~pl.col("gone"))).height and not dated:
        sentence = f'In "{name}", these were not understood, and counted as staff: {_with_counts(unknown["status"])}.'
        others = [
            answer(f'"{value}" have left', status=name, left_value=[*left_values, value])
            for value in distinct(unknown["status"])
        ]
        record.guessed("staff", sentence, unknown.height, as_read, *others)
    if on_notice := int(rows["on_notice"].sum()):
        record.proved("staff", f"Counted as staff, as their date of leaving is still to come: {people(on_notice)}.")


def _with_counts(values: pl.Series) -> str:
    counts = values.value_counts().sort("count", values.name, descending=[True, False])
    return ", ".join(f"{quoted([value])} ({count:,})" for value, count in counts.head(8).rows())


def _record_that_all_are_staff(table: Table, columns: dict[str, str], record: Record) -> None:
    """Record that nobody has left. That is a guess if some column in unknown words is shaped as if it could say so."""
    filtered = {name for wanted in record.choices.where for name in table.find(wanted)}
    spare = [cells for cells in table.sample if cells.name not in (*columns.values(), *filtered)]
    sentence = f"Nobody in the {table.cells.height:,} rows has left by any status or date that was recognised."
    for name in (cells.name for cells in spare if is_unexplained_date(cells)):
        if past := int((dates.read_dates(table.cells[name]).day_first <= date.today()).sum()):
            sentence += f' But "{name}" has a past date for {people(past)}.'
            as_read = answer("All are staff", exit_date=columns.get("exit-date", ""))
            record.guessed("staff", sentence, past, as_read, answer("Those have left", exit_date=name))
            return
    if not {"status", "exit-date"} & set(columns):
        if suspects := [cells.name for cells in spare if _is_shaped_like_a_status(cells)]:
            others = [answer(f'"{name}" is a status', status=name) for name in suspects]
            record.guessed("staff", sentence, table.cells.height, answer("All are staff", status=""), *others)
        else:
            record.proved("staff", sentence)


def _is_shaped_like_a_status(cells: pl.Series) -> bool:
    """Return whether a column in unknown words has two values, or a few of which one is by far the commonest."""
    if not 1 < cells.n_unique() <= 6 or _TRAITS.occur_in(cells.name):
        return False
    values = distinct(cells)
    if all(map(_TRAITS.occur_in, values)) or (any(v[0].isdigit() for v in values) and not set(values) <= {"0", "1"}):
        return False
    return cells.n_unique() == 2 or max(cells.unique_counts()) >= 0.6 * len(cells)
