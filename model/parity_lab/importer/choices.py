"""What the user has said about a file. Whatever is not said is worked out from the file, or asked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from parity_lab.importer.problems import Question, quoted

ROLES = {
    "level": "the level",
    "gender": "gender, or the groups to compare",
    "year": "the year or date of the headcount",
    "count": "the number of people",
    "women": "the number of women",
    "men": "the number of men",
    "total": "the total headcount",
    "percent": "the percentage of women",
    "hires": "the number hired",
    "leavers": "the number who left",
    "promotions": "the number promoted into the level",
    "id": "each person's identifier",
    "status": "whether a person has left",
    "hire-date": "the date of joining",
    "exit-date": "the date of leaving",
    "pay": "pay",
    "fte": "the full-time equivalent",
}


@dataclass(frozen=True)
class Choices:
    sheet: str | None = None
    header_row: int | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column for a role, or "" for none."""
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Each group's name and the values that mean it, the followed group first."""
    left: Sequence[str] | None = None
    """The statuses of people who have left."""
    day_first: bool | None = None
    as_of: date | None = None
    unit: int | None = None
    """How many people a count of 1 stands for."""
    totals: Mapping[str, int] = field(default_factory=dict)
    """Each level's headcount, for a table of percentages."""
    counts: Mapping[tuple[str, int], int] = field(default_factory=dict)
    """By level and side, the latest headcounts that the file suppresses."""
    merge: Mapping[str, Sequence[str]] = field(default_factory=dict)
    merge_to: int | None = None
    levels: Sequence[str] | None = None
    """By their names after merging, entry level first."""
    left_out: Sequence[str] = ()
    """By their names in the file, so that one may share a name with a merged level."""
    history: bool = False
    """Whether flows and earlier years are wanted. Some questions matter only then."""


def which_column(role: str, options: Iterable[str], why: str = "") -> Question:
    flags = {
        "count": '--count COL (or --count "" for a row per person)',
        "gender": "--gender COL, or --women COL --men COL",
        "women": "--women COL --men COL, or --gender COL",
        "men": "--women COL --men COL, or --gender COL",
        "level": "--level COL",
    }.get(role, f'--{role} COL (or --{role} "" for none)')
    options = list(options)
    could = f"It could be {quoted(options, 20)}." if options else ""
    return Question("column", f"Which column holds {ROLES[role]}? {why or could}".strip(), flags, options, role)


def which_rows(column: str, values: Iterable[str], why: str) -> Question:
    values = list(values)
    message = f'Column "{column}" {why}: {quoted(values)}. Which should be counted?'
    return Question("filter", message, f'--where "{column}=VALUE", once for each value to add up', values, column)
