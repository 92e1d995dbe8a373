"""A `Reading` says everything about how a file is read. Its fields are the options of `import` and `fit`."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from parity_lab.study import Record, StudyError, distinct

ValuesByName = dict[str, list[str]]
Options = Record
"""Some of a reading's fields, by name."""
Answers = dict[str, Options]
"""A question's likely answers by their labels, likeliest first."""


def _texts(given: Any) -> list[str]:
    return [str(text) for text in given] if isinstance(given, list | tuple | set | dict) else [str(given)]


def _names(given: Any) -> list[str]:
    return list(filter(None, _texts(given)))


def _lists(given: Any) -> ValuesByName:
    """Return the values for each name, from a dict or from texts such as NAME=A. A name alone stands for itself."""
    if isinstance(given, Mapping):
        return {str(name): _texts(values) for name, values in given.items()}
    lists: ValuesByName = {}
    for text in _texts(given):
        name, equals, value = text.partition("=")
        lists.setdefault(name.strip(), []).append(value if equals else name)
    return lists


def _pairs(given: Any) -> Any:
    return given if isinstance(given, Mapping) else dict(text.rpartition("=")[::2] for text in _texts(given))


# A field's title is its form on the command line.
OneColumn = Annotated[str, Field(title="COL", coerce_numbers_to_str=True)]
Columns = Annotated[list[str], BeforeValidator(_names), Field(title="COL")]
Values = Annotated[list[str], BeforeValidator(_texts), Field(title="VALUE")]
ValuesByColumn = Annotated[ValuesByName, BeforeValidator(_lists), Field(title="COL=VALUE")]
NamedLists = Annotated[ValuesByName, BeforeValidator(_lists), Field(title="NAME=A,B")]
PeopleByName = Annotated[dict[str, NonNegativeInt], BeforeValidator(_pairs), Field(title="NAME=N")]
Period = Literal["year", "month", "fortnight", "week", "day", "hour"]

FIGURES = ("count", "women", "men", "other", "total", "percent", "hires", "leavers", "promotions", "pay")
"""The fields that name the columns of figures in a table of counts."""
OF_PEOPLE = ("id", "status", "hire_date", "rehire_date", "exit_date", "fte", "hourly_pay", "pay_basis")
"""The fields that name a column only in a list of people."""
COLUMN_FIELDS = ("level", "gender", "year", *OF_PEOPLE, *FIGURES)
_OF_ONE_EXPORT = {"as_of", "cell", "level_total", "last_row", "merge_to"}


class Reading(BaseModel, frozen=True, extra="forbid", use_attribute_docstrings=True):
    """How to read a file. `model_fields_set` tells what somebody said from what is left to `suggest`."""

    version: Literal[1] = 1
    """The format of a saved reading"""

    # Where the table is
    sheet: Annotated[Columns, Field(title="S")] = []
    """The workbook's sheets to read"""
    header_row: NonNegativeInt = 1
    """The header's row, from 1 (0: no header)"""
    header_rows: PositiveInt = 1
    """How many rows the header has, up to that one"""
    last_row: PositiveInt | None = None
    """The table's last row"""
    same: NamedLists = {}
    """A column, and its other headings in other files"""
    fill: Columns = []
    """Columns whose blanks continue the cell above"""

    # What each column holds
    level: OneColumn = ""
    """Level"""
    gender: OneColumn = ""
    """Gender, or the groups to compare"""
    year: OneColumn = ""
    """Year or date of the headcount"""
    id: OneColumn = ""
    """Each person's identifier"""
    status: OneColumn = ""
    """Whether a person has left"""
    hire_date: OneColumn = ""
    """Date of joining"""
    rehire_date: OneColumn = ""
    """Date of joining again"""
    exit_date: OneColumn = ""
    """Date of leaving"""
    pay: Columns = []
    """Pay"""
    hourly_pay: OneColumn = ""
    """Hourly pay, where the other is blank"""
    pay_basis: OneColumn = ""
    """The period that each person's pay is for"""
    fte: OneColumn = ""
    """Working time: a fraction, a percentage or hours"""
    count: Columns = []
    """Number of people"""
    women: Columns = []
    """Number of women"""
    men: Columns = []
    """Number of men"""
    other: Columns = []
    """Number of people in neither group"""
    total: Columns = []
    """Total of all groups"""
    percent: Columns = []
    """Percentage of women"""
    hires: Columns = []
    """Number hired"""
    leavers: Columns = []
    """Number who left"""
    promotions: Columns = []
    """Number promoted into the level"""
    ignore: Columns = []
    """Columns that are not used"""

    # Which rows count
    where: ValuesByColumn = {}
    """Keep only these rows"""
    sum: Columns = []
    """Columns whose values are different people, to be added up"""
    subtotal: ValuesByColumn = {}
    """Values that are totals, and take the place of their parts"""
    flows: Literal["use", "leave-out"] = "use"
    """Whether to use the hires, leavers and promotions"""
    repeats: Literal["once", "each"] | None = None
    """How rows for the same person, or the same figure, count"""

    # What each value means
    women_value: Values = []
    """Values that mean women"""
    men_value: Values = []
    """Values that mean men"""
    group: NamedLists = {}
    """In place of genders, a group and its values. The first is followed"""
    other_value: Values = []
    """Values that mean neither group"""
    left_value: Values = []
    """Statuses of people who have left"""
    waiting_value: Values = []
    """Statuses of people yet to start"""
    staff_value: Values = []
    """Statuses of staff"""
    trust: Literal["status", "dates"] | None = None
    """What decides, where staff have a past date of leaving"""
    dates: Literal["day-first", "month-first"] = "day-first"
    """How to read 03/04/2024"""
    bad_dates: Literal["skip", "blank"] | None = None
    """Skip the rows whose dates cannot be read, or read those dates as blank"""
    no_date: Values = []
    """Words that stand for no date"""
    as_of: Annotated[date | None, Field(title="YYYY-MM-DD")] = None
    """The day of the export, if not the file's latest past date"""
    dash: Literal["zero", "unknown"] = "unknown"
    """What a dash in place of a count means"""
    blank: Literal["zero", "unknown"] = "unknown"
    """What a blank count or a missing row means"""
    cell: PeopleByName = {}
    """The count in a cell that hides it"""
    unit: PositiveInt = 1
    """How many people a count of 1 stands for"""
    level_total: PeopleByName = {}
    """A level's headcount, for a table of percentages"""

    # Pay
    pay_per: Period = "year"
    """The period that the amounts of pay are for"""
    basis_per: Annotated[dict[str, Period], BeforeValidator(_pairs), Field(title="VALUE=PERIOD")] = {}
    """The period that each pay basis means"""
    pay_unit: PositiveInt = 1
    """How much money an amount of 1 stands for"""
    pay_for: Literal["hours-worked", "full-time"] = "hours-worked"
    """What a part-timer's amount is for"""
    full_time: PositiveFloat = 1
    """The working time that is full time, such as 1, 100 or 37.5"""

    # Levels
    levels: Annotated[Values, Field(title="A,B,C")] = []
    """The levels to keep, entry level first, by their names after merging"""
    merge: NamedLists = {}
    """Make one level of several"""
    merge_to: PositiveInt | None = None
    """Merge the smallest neighbours down to this many levels"""
    left_out: Values = []
    """Values that are no level"""

    accept: Values = []
    """Doubts that you have checked, by the names that their questions give"""

    def with_options(self, **options: Any) -> "Reading":
        """Return the reading with more said. Dicts grow, as do `sum`, `ignore` and `accept`."""
        if unknown := set(options) - set(Reading.model_fields):
            raise TypeError(f"There is no option {quoted(sorted(unknown))}.")
        given = parsed({name: value for name, value in options.items() if value is not None})
        changes = {name: getattr(given, name) for name in given.model_fields_set}
        for name, value in changes.items():
            if isinstance(value, dict):
                changes[name] = getattr(self, name) | value
            elif name in ("sum", "ignore", "accept"):
                changes[name] = distinct(getattr(self, name) + value)
        return self.model_copy(update=changes)

    def without(self, *fields: str) -> "Reading":
        """Return the reading with these fields unsaid."""
        return parsed(self.model_dump(exclude_unset=True, exclude=set(fields)))

    @property
    def is_counts(self) -> bool:
        """Whether the file is a table of counts, and not a list of people."""
        return bool(self.count or self.women or self.men or self.percent)

    @property
    def groups(self) -> ValuesByName:
        """Each group's name and the values that mean it, the followed group first."""
        return self.group or {"women": self.women_value, "men": self.men_value}

    @property
    def ladder(self) -> ValuesByName:
        """Each level's name and the values that mean it, entry level first."""
        return {name: self.merge.get(name, [name]) for name in self.levels}

    @property
    def level_values(self) -> dict[str, int]:
        """The rank of each value that is on the ladder, from 0 at entry."""
        return {value: rank for rank, values in enumerate(self.ladder.values()) for value in values}

    def columns_of(self, *fields: str) -> list[str]:
        """Return the columns that these fields name."""
        return distinct(name for own in fields for name in _names(getattr(self, own)))

    def saved(self) -> str:
        """Return the reading as JSON, without what holds for one export only."""
        return self.model_dump_json(indent=2, exclude=_OF_ONE_EXPORT) + "\n"


def parsed(options: Options | bytes) -> Reading:
    """Return the reading that these options, or a saved reading's bytes, give. Raises StudyError."""
    try:
        if isinstance(options, bytes):
            return Reading.model_validate_json(options.removeprefix(b"\xef\xbb\xbf"))
        return Reading.model_validate(options)
    except ValidationError as error:
        fault = error.errors()[0]
        where = flag(str(fault["loc"][0])) if fault["loc"] else "The saved reading"
        raise StudyError(f"{where}: {fault['msg']}.") from None


def told_by(reading: str | PathLike[str] | None = None, **options: Any) -> Reading:
    """Return what a saved reading's file says, if there is one, and then what these options do."""
    told = Reading() if reading is None else parsed(Path(reading).read_bytes())
    return told.with_options(**options)


def choices_of(name: str) -> tuple[str, ...]:
    """Return the words that a field may be, or none if it is not that kind of field."""
    declared = Reading.model_fields[name].annotation
    kinds = [declared] if get_origin(declared) in (Literal, dict) else get_args(declared)
    return next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), ())


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def flags(options: Options) -> str:
    """Return the options as they are typed on the command line."""
    words = []
    for name, value in options.items():
        if isinstance(value, dict):
            value = [f"{item}={text}" for item, own in value.items() for text in _texts(own)]
        for text in _texts(",".join(value) if name == "levels" else value) or [""]:
            words += [flag(name), text]
    return shlex.join(words)


def quoted(values: Iterable[object], most: int = 8) -> str:
    """Return the first `most` values in quotes for a message, and say how many more there are."""
    shown = [f'"{str(value)[:90] or "(blank)"}"' for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


@dataclass
class Question(StudyError):
    """A doubt that only the file's owner can settle. It is raised where nothing more can be read without an answer."""

    text: str
    answers: Answers = field(default_factory=dict)
    other: str = ""
    """The field that takes any other answer."""
    blanks: list[str] = field(default_factory=list)
    """If that field takes a number for each of some names, those names."""
    only_pay: bool = False
    """Whether the headcounts and flows are the same whatever the answer."""

    def __str__(self) -> str:
        lines = [f"  {flags(options)}    ({label})" for label, options in self.answers.items()]
        if self.blanks:
            lines.append("  " + flags({self.other: dict.fromkeys(self.blanks[:8], "N")}))
        elif self.other:
            lines.append(f"  {flag(self.other)} {Reading.model_fields[self.other].title or 'N'}")
        return "\n".join([f"Question: {self.text}" if lines else self.text, *lines])


@dataclass
class Findings:
    """What reading a file gives beside its figures."""

    questions: list[Question] = field(default_factory=list)
    guesses: list[tuple[str, Options]] = field(default_factory=list)
    """Suggestions that nothing in the file rivals, and nothing proves, with the options that confirm them."""
    notes: list[str] = field(default_factory=list)

    def ask(self, *question: Any) -> None:
        self.questions.append(Question(*question))
