"""Decide who was employed on the day of the export, and who joined or left in the twelve months before it."""

from datetime import date

import polars as pl

from parity_lab.importer.cells.labels import labels
from parity_lab.importer.decisions import Fate, Record
from parity_lab.importer.roster import status
from parity_lab.importer.roster.columns import NOTICE
from parity_lab.importer.roster.events import are_planned, export_day, read_events
from parity_lab.importer.roster.staff_decisions import record_leavers, record_that_nobody_left
from parity_lab.importer.roster.status import Meaning, says
from parity_lab.importer.tables.table import Table


def employment(
    table: Table, columns: dict[str, str], ends: pl.Series, ids: pl.Series | None, record: Record
) -> pl.DataFrame:
    """Return each row's `as_of`, `joined` and `fate`, and whether it is among the year's `hires` and `leavers`.

    `ends` is the date of each row's snapshot, if the file gives one. A status outranks the dates, since contracts are
    renewed and people return, but the dates decide wherever the status is unclear.
    """
    choices, exit_column = record.choices, columns.get("exit-date", "")
    rows = _with_statuses(read_events(table, columns, record), table, columns, record)
    planned = are_planned(rows["exited"], exit_column)
    says_staff, day, exited = says(Meaning.EMPLOYED, Meaning.SILENT), pl.col("as_of"), pl.col("exited")
    if ends.count() and not (choices.as_of and ends.n_unique() == 1):
        as_of: pl.Series | date | None = ends.clip(upper_bound=date.today())
    else:
        usable = rows.filter(~pl.col("skipped"))
        joins, exits = usable.filter(~says(Meaning.TO_START))["joined"], usable.filter(~says_staff)["exited"]
        as_of = export_day(joins, exits, exit_column if planned and "status" not in columns else None, record)
    rows = rows.with_columns(as_of=pl.lit(as_of).cast(pl.Date))

    day = day.fill_null(date.today())
    last_day_of_notice = pl.lit(date.today()) if planned else day + NOTICE
    rows = rows.with_columns(
        has_ended=(exited <= day).fill_null(False),
        on_notice=(says(Meaning.LEFT) & exited.is_between(day, last_day_of_notice, "right")).fill_null(False),
    )
    is_gone = (says(Meaning.LEFT) & ~pl.col("on_notice")) | (pl.col("has_ended") & ~says_staff)
    rows = rows.with_columns(gone=is_gone & ~pl.col("skipped"), goes_on=False)
    if ids is not None and ids.n_unique() < len(ids):  # a row that has ended may be followed by the person's next
        is_over = pl.col("gone") | pl.col("has_ended")
        goes_on = is_over & ~is_over.all().over("id", "as_of") & pl.col("id").is_not_null()
        rows = rows.with_columns(id=ids).with_columns(goes_on=goes_on, gone=pl.col("gone") | goes_on)
    if choices.where and rows["gone"].all():
        record.told("staff", "Everyone that the filter kept has left. They were counted, as they were asked for.")
        rows = rows.with_columns(gone=False)
    else:
        record_leavers(rows.filter(~pl.col("goes_on")), columns, planned, record)
    if not rows["gone"].any() and "status" not in columns:
        record_that_nobody_left(table, columns, record)

    def in_last_year(event: str) -> pl.Expr:
        within = pl.col(event).is_between(pl.col("as_of").dt.offset_by("-1y"), pl.col("as_of"), "right")
        return within.fill_null(False) & ~pl.col("skipped")

    flows = {"hires": in_last_year("joined") & ~says(Meaning.TO_START)} if "hire-date" in columns else {}
    if rows["gone"].any():
        is_dated = (rows["gone"] & rows["has_ended"]).any()
        flows["leavers"] = pl.col("gone") & in_last_year("exited") if is_dated else pl.col("gone")
    fate = (
        pl.when("skipped").then(int(Fate.UNREADABLE))
        .when("gone").then(int(Fate.LEFT))
        .when(says(Meaning.TO_START) | (pl.col("joined") > day)).then(int(Fate.NOT_STARTED))
        .otherwise(int(Fate.STAFF))
    )  # fmt: skip
    return rows.select("as_of", "joined", fate=fate.cast(pl.Int8), **flows)


def _with_statuses(rows: pl.DataFrame, table: Table, columns: dict[str, str], record: Record) -> pl.DataFrame:
    """Add each row's `status` and its `meaning`. A status that decides nothing is taken out of `columns`."""
    if "status" in columns:
        cells = labels(table.cells[columns["status"]])
        meanings = status.meanings_of(cells, record.choices)
        has_dates = bool((rows["exited"] <= date.today()).any())
        status.check_understood(cells, meanings, has_dates, record.choices)
        found = set(meanings.values())
        if found - {Meaning.SILENT, Meaning.UNCLEAR} or (Meaning.UNCLEAR in found and not has_dates):
            codes = {value: meaning.value for value, meaning in meanings.items()}
            return rows.with_columns(status=cells.fill_null(""), meaning=cells.fill_null("").replace_strict(codes))
        del columns["status"]
    return rows.with_columns(status=pl.lit(""), meaning=pl.lit(0))
