"""Which columns of a roster hold what."""

from collections.abc import Callable, Sequence
from datetime import date

import polars as pl

from parity_lab.importer import pay
from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.words import Words
from parity_lab.importer.choices import Choices, which_column
from parity_lab.importer.groups import group_columns
from parity_lab.importer.level_column import level_column
from parity_lab.importer.tables import periods
from parity_lab.importer.tables.table import Table

ROLES = ("level", "gender", "year", "id", "status", "hire-date", "exit-date", "pay", "fte")
_DATE = Words("date* *datum fecha day year dt")
_ABOUT_DATE = _DATE | words.STAFF | Words("service company job work* original actual effective contra* arbeitstag")
_BIRTH = Words("birth* born dob geburt* naissance nacimiento")
_NAME = Words("name full nom nombre email e mail")


def names_an_identifier(header: str) -> bool:
    """ "Staff number" does, and "Number of staff" does not."""
    found = words.tokens(header)
    return words.IDENTIFIER.make_up(header, words.STAFF) and not {"of", "de", "d"} & set(found[1:-1])


def find_columns(table: Table, choices: Choices) -> dict[str, str]:
    """The column for each role that has one, but for the status, which is judged with the dates."""
    sample = table.sample
    found = {role: table.column(name) for role, name in choices.columns.items() if name and role in ROLES}

    def settle(role: str, propose: Callable[[list[pl.Series]], str | None]) -> None:
        if role not in found and choices.columns.get(role) != "":
            spare = [cells for cells in sample if cells.name not in found.values()]
            if name := propose(spare):
                found[role] = name

    settle("gender", lambda spare: _one("gender", group_columns(pl.DataFrame(spare), choices.groups), spare))
    settle("level", level_column)
    if missing := {"level", "gender"} - set(found):
        raise which_column(min(missing), sample.columns)
    settle("pay", lambda spare: pay.best_named(cells.name for cells in spare if numbers.mostly_numbers(cells)))
    settle("fte", lambda spare: next((c.name for c in spare if _holds_fte(c)), None))
    settle("hire-date", lambda spare: _date_named(spare, words.HIRE | Words("entry begin*")))
    settle("exit-date", _exit_date)
    settle("id", lambda spare: _named_identifier(table.cells, [cells.name for cells in spare], found["gender"]))
    settle("year", lambda spare: _period(table, spare, found.get("id")))
    settle("id", lambda spare: _unnamed_identifier(table.cells, spare, found))
    return found


def identifiers(cells: pl.Series) -> pl.Series:
    """A spreadsheet drops the zeros in front of a number, and may do so in one year's file only."""
    return cells.str.to_lowercase().str.replace(r"^0+(.)", "$1").replace(["n/a", "-"], None)


def rehire_date(table: Table, columns: dict[str, str]) -> str | None:
    spare = [cells for cells in table.sample if cells.name not in columns.values()]
    return _date_named(spare, Words("rehire* re reemploy* wiedereintritt*"), words.HIRE)


def other_dates(table: Table, columns: dict[str, str]) -> list[str]:
    """Columns of dates that only some people have, and whose names do not rule out that they are dates of leaving."""
    return [
        cells.name
        for cells in table.sample
        if cells.name not in columns.values()
        and not (_BIRTH | words.PROMOTE | words.HIRE).occur_in(cells.name)
        and not _is_aside(cells.name)
        and dates.holds_dates(cells, bare=False)
        and (
            cells.has_nulls()
            or any(map(dates.means_no_date, cells.unique().head(200)))
            or cells.str.contains("9999").any()
        )
    ]


def _is_aside(header: str) -> bool:
    return (words.ASIDE | Words("leave")).occur_in(header) and not (words.PART | words.LEAVE).occur_in(header)


def _one(role: str, names: Sequence[str], spare: Sequence[pl.Series]) -> str:
    if len(names) != 1:
        raise which_column(role, names or [cells.name for cells in spare])
    return names[0]


def _holds_fte(cells: pl.Series) -> bool:
    return words.FTE.occur_in(cells.name) and not words.PAY.occur_in(cells.name) and numbers.mostly_numbers(cells)


def _date_named(spare: Sequence[pl.Series], event: Words, filler: Words = words.END) -> str | None:
    """The most plainly named: "Hire date" before "Original hire date"."""
    for cells in sorted(spare, key=lambda cells: len(words.tokens(cells.name))):
        if event.make_up(cells.name, _ABOUT_DATE | filler):
            bare = _DATE.occur_in(cells.name) or bool(cells.str.contains(r"^[0-9]{5,8}$").any())
            if dates.holds_dates(cells, bare):
                return cells.name
    return None


def _exit_date(spare: list[pl.Series]) -> str | None:
    """A "Leave date" is one, but a "Leave end date" is the end of an absence."""
    return _date_named(spare, words.LEAVE) or _date_named(spare, Words("leave"), _DATE) or _date_named(spare, words.END)


def _named_identifier(cells: pl.DataFrame, spare: Sequence[str], group: str) -> str | None:
    """Of a person's number and a row's number, the person's has fewer values."""
    named = {name: cells[name].n_unique() for name in spare if names_an_identifier(name)}
    fitting = [name for name, values in named.items() if values > 2 and _keeps_its_group(cells, name, group, 0.9)]
    return min(fitting, key=lambda name: named[name], default=None)


def _keeps_its_group(cells: pl.DataFrame, name: str, group: str, share: float) -> bool:
    """Whether the rows that share a value also share a gender, as one person's do."""
    given = cells.select(value=name, group=pl.col(group).str.head(1).str.to_lowercase()).drop_nulls()
    repeated = given.filter(pl.col("value").is_duplicated())
    values = repeated["value"].n_unique()
    return repeated.n_unique() - values <= (1 - share) * values


def _period(table: Table, spare: Sequence[pl.Series], identifier: str | None) -> str | None:
    """The date of a snapshot is the same for everyone, or tells a person's rows apart."""
    cells, named = table.cells, periods.period_columns(pl.DataFrame(spare))
    found = [
        c.name for c in spare if c.name in named or (len(c) > 5 and not c.has_nulls() and periods.holds_periods(c))
    ]

    def is_snapshot(name: str) -> bool:
        if (values := cells[name].n_unique()) == 1:
            return name in named or words.PERIOD.occur_in(name)
        if name not in table.headings:  # it came from the names of sheets, or the titles of blocks
            return True
        if identifier:
            people = identifiers(cells[identifier])
            if pl.DataFrame([people, cells[name]]).n_unique() > 1.25 * people.n_unique():
                return True
            if name in named and values < 10:
                raise which_column(
                    "year", [name], f'"{name}" has several periods, but few people are in more than one.'
                )
            return False
        if name in named:
            return values <= max(2, cells.height / 5)
        sizes, ends = cells[name].unique_counts(), dates.read_periods(cells[name].unique())
        alike = values < cells.height / 10 and min(sizes) > 0.7 * max(sizes) and not _BIRTH.occur_in(name)
        if alike and (ends.dt.year() <= date.today().year).all():
            raise which_column("year", [name], f'"{name}" may hold several periods, which must not be added up.')
        return False

    return max(filter(is_snapshot, found), key=lambda name: periods.holds_periods(cells[name].head(500)), default=None)


def _unnamed_identifier(cells: pl.DataFrame, spare: Sequence[pl.Series], found: dict[str, str]) -> str | None:
    """A column in which most values occur once a period, and the rest keep to one gender."""
    period = [found["year"]] if "year" in found else []
    for column in spare:
        name = column.name
        called_id = "id" in words.tokens(name) and not (words.JOB | Words("assignment manager")).occur_in(name)
        describes = (words.NOT_A_COUNT | words.PAY).occur_in(name) and not called_id
        if column.has_nulls() or describes or dates.holds_dates(column, False):
            continue
        if column.n_unique() < 0.2 * len(column) or cells.height < 8:
            continue
        once_each = cells.select(name, *period).n_unique()
        if once_each < 0.6 * cells.height or not _keeps_its_group(cells, name, found["gender"], 1):
            continue
        coded = name in cells.columns[: 1 + len(period)] and column.str.contains(r"^\S*\d\S*$").all()
        if coded or called_id or (once_each == cells.height and not numbers.mostly_numbers(column)):
            return name
        likely = (_NAME | words.IDENTIFIER).occur_in(name) or cells.height - once_each > 2 or _is_numbering(cells[name])
        if once_each < cells.height and likely:
            why = f'Some rows have the same "{name}", and may be the same person.'
            raise which_column("id", [name], why)
    return None


def _is_numbering(cells: pl.Series) -> bool:
    """Whole numbers that follow each other with hardly a gap."""
    steps = cells.cast(pl.Int64, strict=False).unique().sort().diff()
    return (steps == 1).sum() > 0.8 * len(cells)
