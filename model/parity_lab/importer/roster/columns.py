"""Find which column of a roster holds what."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta

import polars as pl

from parity_lab.importer.cells import dates, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.cells.words import Words
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.groups import group_columns
from parity_lab.importer.level_column import level_column
from parity_lab.importer.pay.columns import pay_column
from parity_lab.importer.pay.working_time import working_time_column
from parity_lab.importer.questions import which_column
from parity_lab.importer.roster import identity, status
from parity_lab.importer.tables import periods
from parity_lab.importer.tables.table import Table

ROLES = ("level", "gender", "year", "id", "status", "hire-date", "exit-date", "pay", "fte")
NOTICE = timedelta(366)
"""An exit further ahead than this is only planned."""
_DATE = words.DATE | Words("day year")
_ABOUT_DATE = (
    _DATE
    | words.STAFF
    | Words("service company job assignment work* original actual effective contra* arbeitstag valid gultig")
)
_JOINING = words.HIRE | Words("entry begin*")
_FROM = Words("*beginn debut inicio from von desde")


def find_columns(table: Table, record: Record) -> dict[str, str]:
    """Return the column for each role that has one. Roles are settled in turn, each among the columns left."""
    choices, sample = record.choices, table.sample
    found = {role: table.column(name) for role, name in choices.columns.items() if name and role in ROLES}

    def settle(role: str, propose: Callable[[list[pl.Series]], str | None]) -> None:
        if role not in found and choices.columns.get(role) != "":
            spare = [cells for cells in sample if cells.name not in found.values()]
            if name := propose(spare):
                found[role] = name

    settle("gender", lambda spare: _gender_column(spare, record))
    settle("level", lambda spare: level_column(spare, record))
    if missing := {"level", "gender"} - set(found):
        raise which_column(min(missing), sample.columns)
    settle("pay", lambda spare: pay_column(spare, record))
    settle("fte", working_time_column)
    settle("hire-date", lambda spare: _hire_date(spare, record))
    filtered = {name for wanted in choices.where for name in table.find(wanted)}
    settle("status", lambda spare: status.status_column([c for c in spare if c.name not in filtered], choices))
    settle("exit-date", lambda spare: _exit_date(spare, sample[found["status"]] if "status" in found else None, record))
    settle("id", lambda spare: identity.named_identifier(table.cells, spare, found["gender"]))
    settle("year", lambda spare: _snapshot_date(table, spare, found.get("id"), record))
    settle("id", lambda spare: identity.unnamed_identifier(table.cells, spare, found))
    return found


def _gender_column(spare: list[pl.Series], record: Record) -> str:
    names = group_columns(pl.DataFrame(spare), record.choices.groups)
    if len(names) != 1:
        raise which_column("gender", names or [cells.name for cells in spare])
    return names[0]


def _dates_named(spare: Sequence[pl.Series], event: Words, filler: Words = words.END) -> list[str]:
    """Return the columns of dates that are named for an event, plainest first: "Hire date", "Original hire date"."""

    def holds_dates(cells: pl.Series) -> bool:
        texts = distinct(cells, 20)
        if words.DATE.occur_in(cells.name) and any(dates.read_date(t, True, False) or "#VAL" in t for t in texts):
            return True  # even if most of its cells are spoilt
        return dates.holds_dates(cells, _DATE.occur_in(cells.name) or bool(cells.str.contains(r"^[0-9]{5,8}$").any()))

    named = [cells for cells in spare if event.make_up(cells.name, _ABOUT_DATE | filler)]
    return sorted((cells.name for cells in named if holds_dates(cells)), key=lambda name: len(words.tokens(name)))


def _hire_date(spare: list[pl.Series], record: Record) -> str | None:
    """Return the dates of joining. A heading such as "Valid from" may only date a post, so that is a guess."""
    if plain := _dates_named(spare, _JOINING):
        return plain[0]
    name = next(iter(_dates_named(spare, _FROM)), None)
    if name and record.choices.history:
        answers = answer("The date of joining", hire_date=name), answer("Another date", hire_date="")
        record.guessed("columns", f'"{name}" was read as the date of joining.', 0, *answers)
    return name


def rehire_date(table: Table, columns: dict[str, str]) -> str | None:
    spare = [cells for cells in table.sample if cells.name not in columns.values()]
    return next(iter(_dates_named(spare, Words("rehire* re reemploy* wiedereintritt*"), words.HIRE)), None)


def _exit_date(spare: list[pl.Series], statuses: pl.Series | None, record: Record) -> str | None:
    """Return the dates of leaving: those that the leavers have and the staff lack, or else those so named.

    Of several so named, actual dates come before planned ones such as a date of retirement.
    """
    named = [
        *_dates_named(spare, words.LEAVE_ALONE),
        *_dates_named(spare, Words("leave"), _DATE),  # a "Leave end date" is the end of an absence
        *_dates_named(spare, words.END | Words("to hasta")),
    ]
    by_name = {cells.name: cells for cells in spare}
    unnamed = [] if statuses is None else [cells.name for cells in spare if is_unexplained_date(cells)]
    candidates = list(dict.fromkeys([*named, *unnamed]))
    if len(candidates) == 1 and named:
        return named[0]
    days = {name: dates.either_way(by_name[name]) for name in candidates}
    is_actual = {name: (own <= date.today() + NOTICE).fill_null(False) for name, own in days.items()}
    if statuses is not None and (has_left := status.likely_leavers(statuses, record.choices)).any():
        agreement = {n: int((own & has_left).sum()) / int((own | has_left).sum()) for n, own in is_actual.items()}
        best = max(candidates, key=lambda name: agreement[name], default=None)
        if best and agreement[best] > (0 if best in named else 0.6):
            return best
    return min(named, key=lambda name: days[name].count() > 2 * is_actual[name].sum(), default=None)


def is_unexplained_date(cells: pl.Series) -> bool:
    """Return whether only some people have a date here, under a heading that does not rule out a date of leaving."""
    name = cells.name
    is_aside = (words.ASIDE | Words("leave")).occur_in(name) and not (words.PART | words.LEAVE).occur_in(name)
    if is_aside or (words.BIRTH | words.PROMOTE | words.HIRE).occur_in(name):
        return False
    return dates.holds_dates(cells, bare=False) and (
        cells.has_nulls() or any("9999" in text or dates.means_no_date(text) for text in cells.unique().head(200))
    )


def _snapshot_date(table: Table, spare: Sequence[pl.Series], identifier: str | None, record: Record) -> str | None:
    """Return the column that dates the roster: it is the same for everyone, or tells a person's rows apart."""
    cells, named = table.cells, periods.period_columns(pl.DataFrame(spare))
    found = [
        c.name for c in spare if c.name in named or (len(c) > 5 and not c.has_nulls() and periods.holds_periods(c))
    ]

    def is_snapshot(name: str) -> bool:
        if (words.BIRTH | words.LEAVE).occur_in(name):
            return False
        if (values := cells[name].n_unique()) == 1:
            return name in named or words.PERIOD.occur_in(name)
        if name not in table.headings:  # it came from the names of sheets, or the titles of blocks
            return True
        if identifier:
            people = identity.identifiers(cells[identifier])
            if pl.DataFrame([people, cells[name]]).n_unique() > 1.25 * people.n_unique():
                return True
            is_doubtful = name in named and values < 10
        elif name in named:
            return values <= max(2, cells.height / 5)
        else:
            sizes = cells[name].unique_counts()
            is_doubtful = values < cells.height / 10 and min(sizes) > 0.7 * max(sizes)
        if is_doubtful and not words.END.occur_in(name):
            sentence = f'All {cells.height:,} rows were read as one date\'s staff, though "{name}" has {values} dates.'
            answers = answer("One date", year=""), answer("Several periods", year=name)
            record.guessed("rows", sentence, cells.height, *answers)
        return False

    return max(filter(is_snapshot, found), key=lambda name: periods.holds_periods(cells[name].head(500)), default=None)
