"""Read a roster's dates of joining and leaving, and find the day of the export."""

from bisect import bisect
from datetime import date, timedelta

import polars as pl

from parity_lab.importer.cells import dates
from parity_lab.importer.cells.labels import distinct, flagged
from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.problems import Question, people, quoted
from parity_lab.importer.roster.columns import NOTICE, rehire_date
from parity_lab.importer.tables.table import SOURCE, Table
from parity_lab.study.words import listing, plural

_PLANNED = Words("contra* vertrag* expiry befrist* retire* planned expected")
_RECENT = timedelta(90)
_NEVER = timedelta(30 * 365)
_YEAR = timedelta(365)
_SHORTEST_PAUSE = timedelta(21)
_LONGEST_WAIT = timedelta(550)
"""Nobody is on the books for longer than this before they start."""


def read_events(table: Table, columns: dict[str, str], record: Record) -> pl.DataFrame:
    """Return each row's `joined` and `exited`, and whether it is `skipped` for a date that cannot be read."""
    names = {"joined": columns.get("hire-date"), "exited": columns.get("exit-date")}
    names["rejoined"] = rehire_date(table, columns)
    given = {event: table.cells[name] for event, name in names.items() if name}
    blank = pl.repeat(None, table.cells.height, dtype=pl.Date, eager=True)
    events = pl.DataFrame(dict.fromkeys(names, blank) | _in_one_format(given, record))

    unreadable = pl.repeat(None, events.height, dtype=pl.String, eager=True)
    for event, cells in given.items():
        if event != "joined" or record.choices.history:
            unread = cells.set(events[event].is_not_null(), None)
            unreadable = unreadable.fill_null(unread.set(flagged(unread, dates.means_no_date), None))
    if unreadable.count():
        _settle_bad_dates(table, unreadable, record)

    events = events.select(pl.when(pl.all() > date(1901, 1, 1)).then(pl.all()))
    events = events.select("exited", joined=pl.max_horizontal("joined", "rejoined"))
    if (returned := (events["exited"] < events["joined"]).fill_null(False)).any():
        record.proved(
            "staff", f"An exit before the date of joining is an earlier spell: {people(int(returned.sum()))}."
        )
    skipped = unreadable.is_not_null() & (record.choices.bad_dates == "skip")
    return events.with_columns(events["exited"].set(returned, None), skipped=skipped)


def _in_one_format(given: dict[str, pl.Series], record: Record) -> dict[str, pl.Series]:
    """Return the columns as dates. One cell such as 25/03/2024 shows how all are written."""
    choices = record.choices
    read = {event: dates.read_dates(cells) for event, cells in given.items()}
    unread = [sum(both[way].null_count() for both in read.values()) for way in (0, 1)]
    if choices.dates is None and unread[0] == unread[1]:
        day = choices.as_of or date.today()
        for event, (one, other) in read.items():
            matters = one != other if choices.history else (one <= day) != (other <= day)
            if event != "exited" and "exited" in read:
                matters |= (one > read["exited"].day_first) != (other > read["exited"].month_first)
            if len(examples := given[event].filter(matters)):
                message = f'In dates such as {examples[0]}, in column "{examples.name}", is the day or the month first?'
                raise Question("dates", message, "--dates day-first or --dates month-first")
    month_first = choices.dates == "month-first" if choices.dates else unread[1] < unread[0]
    return {event: both.month_first if month_first else both.day_first for event, both in read.items()}


def _settle_bad_dates(table: Table, unreadable: pl.Series, record: Record) -> None:
    sources = table.origins.filter(unreadable.is_not_null()).head(20).select(SOURCE).to_series().to_list()
    more = [f"{unreadable.count() - len(sources):,} more"] if unreadable.count() > len(sources) else []
    rows = listing([*(source.lower() if '"' not in source else source for source in sources), *more])
    found = f"{plural(unreadable.count(), 'row')} with {quoted(distinct(unreadable), 4)} in place of a date ({rows})"
    if record.choices.bad_dates is None:
        flags = "--bad-dates skip to go on without these rows, or --bad-dates blank to read them as having no date"
        raise Question("bad_dates", f"The file has {found}. Go on without them?", flags)
    record.told("staff", f"{'Skipped' if record.choices.bad_dates == 'skip' else 'Read as having no date'}: {found}.")


def are_planned(exits: pl.Series, heading: str) -> bool:
    """Return whether a column of exits includes ends that are only planned, such as those of contracts."""
    return _PLANNED.occur_in(heading) or exits.is_between(date.today() + NOTICE, date.today() + _NEVER).any()


def export_day(joins: pl.Series, exits: pl.Series, planned_in: str | None, record: Record) -> date | None:
    """Return the day of the latest thing that the file knows to have happened.

    `planned_in` names the column of `exits`, if those are not all known to have happened.
    """
    if record.choices.as_of:
        record.told("as_of", f"The file is as of {record.choices.as_of}.")
        return record.choices.as_of
    joins, exits = (days.filter(days <= date.today()) for days in (joins, exits))
    last_join, last_exit = (max(days.unique(), default=date.min) for days in (joins, exits))
    if planned_in and last_exit - last_join > _RECENT:
        message = f'Column "{planned_in}" holds planned ends, so who has left depends on the day of the export.'
        raise Question("as_of", f"{message} On what date was the file made?", "--as-of YYYY-MM-DD")
    days: list[date] = pl.concat([joins, exits]).unique().sort().to_list()
    if not days:
        return None

    latest, few = days[-1], max(2, len(joins) // 100)
    is_alone_in_year = len(days) > 1 and last_exit.year < latest.year and (joins.dt.year() == latest.year).sum() == 1
    last_starts = sorted(joins.top_k(few + 1))
    for day in days[-few - 1 : -1]:
        starters = len(last_starts) - bisect(last_starts, day)
        # Less of a pause will do where one start would move the year of every figure, above all past the last exit.
        moves_the_year = is_alone_in_year and starters == 1
        usual_gaps = (2 if len(exits) else 4) if moves_the_year else 8
        if day >= last_exit and starters <= few and _is_followed_by_a_pause(day, days, usual_gaps):
            sentence = f"The file was taken to be as of {day}, and {people(starters)} with a far later start left out."
            answers = answer(str(day), as_of=day), answer(f"{latest}: they have started", as_of=latest)
            record.guessed("as_of", sentence, starters, *answers)
            return day
    sentence = f"The file was taken to be as of {latest}"
    if is_alone_in_year and record.choices.history:
        earlier = answer(f"{days[-2]}: that start was still to come", as_of=days[-2])
        record.guessed("as_of", f"{sentence}, by one person's start.", 1, answer(str(latest), as_of=latest), earlier)
    else:
        record.proved("as_of", f"{sentence}, the latest past date in it.")
    return latest


def _is_followed_by_a_pause(day: date, days: list[date], usual_gaps: int) -> bool:
    """Return whether people came and went all through the year up to this day, and then not for so many usual gaps."""
    at = bisect(days, day)
    year_before = days[bisect(days, day - _YEAR) : at]
    shortest = max(usual_gaps * _YEAR / len(year_before), _SHORTEST_PAUSE)
    return len({earlier.month for earlier in year_before}) >= 3 and shortest < days[at] - day <= _LONGEST_WAIT
