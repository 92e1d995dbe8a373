"""Who was employed on the day of the export, and who joined or left in the twelve months before it."""

from datetime import date, timedelta

import polars as pl

from parity_lab.importer.cells import dates, words
from parity_lab.importer.cells.labels import flagged
from parity_lab.importer.cells.words import Words
from parity_lab.importer.choices import Choices, which_column
from parity_lab.importer.problems import ImportProblem, Question, counted
from parity_lab.importer.roster import status
from parity_lab.importer.roster.columns import other_dates, rehire_date
from parity_lab.importer.tables.table import Table

_EVENTS = {"hire-date": "joined", "exit-date": "exited"}
_PLANNED = Words("contra* vertrag* expiry befrist*")
_RECENT = timedelta(90)
_NEVER = timedelta(30 * 365)


def employment(
    table: Table, columns: dict[str, str], ends: pl.Series, choices: Choices, notes: list[str]
) -> pl.DataFrame:
    """For each row: `as_of`, `employed`, and `hires` and `leavers` if known. Adds the status to `columns`."""
    events = _latest_spell(_dates(table, columns, choices), notes)
    marked = _marked_as_left(table, columns, events, choices, notes)
    if marked is None and "exit-date" not in columns and "exit-date" not in choices.columns:
        _ask_about_other_dates(table, columns)
    as_of = (
        ends.clip(upper_bound=date.today()) if ends.count() else _export_date(events, marked, columns, choices, notes)
    )
    if choices.as_of and ends.n_unique() == 1:
        as_of = choices.as_of
    rows = events.with_columns(as_of=pl.lit(as_of).cast(pl.Date))

    def in_last_year(event: str) -> pl.Expr:
        return pl.col(event).is_between(pl.col("as_of").dt.offset_by("-1y"), pl.col("as_of"), "right").fill_null(False)

    day = pl.col("as_of").fill_null(date.today())
    ends_later = (pl.col("exited") > day).fill_null(False)
    if marked is None:
        gone = pl.col("exited").is_not_null() & ~ends_later
    else:  # a status is as of the export, so only an earlier date that the user gives can overrule it
        gone = pl.lit(marked) & ~ends_later if choices.as_of else pl.lit(marked)
    rows = rows.with_columns(gone=gone, to_come=(pl.col("joined") > day).fill_null(False))
    if choices.where and rows["gone"].all():
        notes.append("Everyone that the filter kept has left. They were counted, as they were asked for.")
        rows = rows.with_columns(gone=False)
    dated_exits = rows.filter("gone")["exited"].count() > 0
    flows = {"hires": in_last_year("joined")} if "hire-date" in columns else {}
    if rows["gone"].any():
        flows["leavers"] = pl.col("gone") & in_last_year("exited") if dated_exits else pl.col("gone")
    rows = rows.with_columns(employed=~pl.col("gone") & ~pl.col("to_come"), **flows)
    _describe(rows, dated_exits, notes)
    return rows.select("as_of", "employed", *flows)


def _dates(table: Table, columns: dict[str, str], choices: Choices) -> pl.DataFrame:
    """The dates of joining and leaving. One cell such as 25/03/2024 shows how all are written."""
    given = {event: table.cells[columns[role]] for role, event in _EVENTS.items() if role in columns}
    if again := rehire_date(table, columns):
        given["rejoined"] = table.cells[again]
    read = {event: dates.read_dates(cells) for event, cells in given.items()}
    blank = pl.repeat(None, table.cells.height, dtype=pl.Date, eager=True)
    day_first, month_first = (
        pl.DataFrame(
            {event: read[event][way] if event in read else blank for event in ("joined", "exited", "rejoined")}
        )
        for way in (0, 1)
    )
    unread = [sum(frame.null_count().row(0)) for frame in (day_first, month_first)]
    if choices.day_first is not None:
        events = day_first if choices.day_first else month_first
    else:
        events = month_first if unread[1] < unread[0] else day_first
        if unread[0] == unread[1] and not day_first.equals(month_first):
            _ask_which_comes_first(given, read, choices)
    for event, cells in given.items():
        unreadable = flagged(cells.set(events[event].is_not_null(), None), lambda text: not dates.means_no_date(text))
        if unreadable.any() and (event != "joined" or choices.history):
            at = unreadable.arg_true()[0]
            raise ImportProblem(
                f'{table.place(at)} holds "{cells[at][:40]}" in column "{cells.name}", which is not a date, or is '
                "not written like the others."
            )
    return events.select(pl.when(pl.all() > date(1901, 1, 1)).then(pl.all()))


def _latest_spell(events: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """Someone who came back may keep the date on which they once left."""
    events = events.select("exited", joined=pl.max_horizontal("joined", "rejoined"))
    returned = (events["exited"] < events["joined"]).fill_null(False)
    if returned.any():
        notes.append(f"A date of leaving before the date of joining was read as an earlier spell: {returned.sum():,}.")
    return events.with_columns(events["exited"].set(returned, None))


def _ask_which_comes_first(given: dict[str, pl.Series], read: dict[str, dates.Readings], choices: Choices) -> None:
    day = choices.as_of or date.today()
    for event, (one, other) in read.items():
        matters = one != other if choices.history else (one <= day) != (other <= day)
        if event != "exited" and "exited" in read:
            matters |= (one > read["exited"].day_first) != (other > read["exited"].month_first)
        if len(examples := given[event].filter(matters)):
            message = f'In dates such as {examples[0]}, in column "{examples.name}", is the day or the month first?'
            raise Question("day_first", message, "--dates day-first or --dates month-first")


def _marked_as_left(
    table: Table, columns: dict[str, str], events: pl.DataFrame, choices: Choices, notes: list[str]
) -> pl.Series | None:
    name = status.find_status(table, columns, choices)
    if name is None:
        return None
    try:
        marked = status.have_left(table.cells[name], choices, notes)
    except Question:
        if (events["exited"] <= date.today()).any() and "status" not in choices.columns:
            return None  # the dates say it
        raise
    if (
        not marked.any()
        and choices.left is None
        and not any(map(words.ACTIVE.occur_in, table.cells[name].drop_nulls().unique()))
    ):
        return None
    columns["status"] = name
    return marked


def _ask_about_other_dates(table: Table, columns: dict[str, str]) -> None:
    for name in other_dates(table, columns):
        if any((reading <= date.today()).any() for reading in dates.read_dates(table.sample[name])):
            raise which_column("exit-date", [name], f'Some people have a past date in "{name}", and may have left.')


def _export_date(
    events: pl.DataFrame, marked: pl.Series | None, columns: dict[str, str], choices: Choices, notes: list[str]
) -> date | None:
    """The latest thing that the file knows to have happened. An end that was only planned is no such thing."""
    if choices.as_of:
        return choices.as_of
    today = date.today()
    joins, exits = events["joined"], events["exited"] if marked is None else events["exited"].filter(marked)
    last_join, last_exit = (max(days.filter(days <= today).unique(), default=date.min) for days in (joins, exits))
    planned = exits.is_between(today, today + _NEVER, "right").any() or _PLANNED.occur_in(columns.get("exit-date", ""))
    if marked is None and planned and last_exit - last_join > _RECENT:
        raise Question(
            "as_of",
            f'Column "{columns["exit-date"]}" holds planned ends, so who has left depends on the day of the export. '
            "On what date was the file made?",
            "--as-of YYYY-MM-DD",
        )
    if (latest := max(last_join, last_exit)) == date.min:
        return None
    notes.append(f"The file was taken to be as of {latest}, the latest past date in it.")
    return latest


def _describe(rows: pl.DataFrame, dated_exits: bool, notes: list[str]) -> None:
    if gone := rows["gone"].sum():
        recent = f"The {rows['leavers'].sum():,} who left in the last twelve months are the year's leavers."
        undated = "The file does not say when, so they are taken as one year's leavers."
        notes.append(f"Not counted as staff, as they have left: {gone:,}. {recent if dated_exits else undated}")
    if to_come := int(rows["to_come"].sum()):
        notes.append(f"Not counted, as they had not started yet: {counted(to_come, 'person', 'people')}.")
