"""What the user has said about a file, and the options through which they say it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from parity_lab.importer.cells import words
from parity_lab.importer.problems import ImportProblem, quoted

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
    "fte": "working time: a full-time equivalent, a percentage or weekly hours",
}
"""What a column can hold. Each role is also the name of the option that names its column."""

ONE_OF = {
    "dates": ("day-first", "month-first"),
    "bad_dates": ("skip", "blank"),
    "dash": ("zero", "unknown"),
    "pay_per": ("year", "month", "fortnight", "week", "day", "hour"),
}
"""The options that take one of a few words."""

OPTIONS = {
    **{role.replace("-", "_"): "columns" for role in ROLES},
    **{
        name: name for name in (*ONE_OF, "sheet", "header_row", "where", "as_of", "unit", "merge", "merge_to", "levels")
    },
    **dict.fromkeys(("group", "women_value", "men_value"), "groups"),
    "left_value": "left",
    "level_total": "totals",
    "counts": "counts",  # only the page asks for these
}
"""Every option of the commands and of Python's `fit`, and the field of `Choices` that it sets."""


@dataclass(frozen=True)
class Choices:
    """The user's answers. Wherever a list of names is expected, an item may hold several, with commas between."""

    sheet: str | None = None
    header_row: int | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column for a role, or "" for none."""
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Each group's name and the values that mean it, the followed group first."""
    left: Sequence[str] | None = None
    """The statuses of people who have left."""
    dates: str | None = None
    bad_dates: str | None = None
    as_of: date | None = None
    unit: int | None = None
    """How many people a count of 1 stands for."""
    dash: str | None = None
    pay_per: str | None = None
    totals: Mapping[str, int] = field(default_factory=dict)
    """Each level's headcount, for a table of percentages."""
    counts: Mapping[tuple[str, int], int] = field(default_factory=dict)
    """By level and group, the latest headcounts that the file suppresses."""
    merge: Mapping[str, Sequence[str]] = field(default_factory=dict)
    merge_to: int | None = None
    levels: Sequence[str] | None = None
    """By their names after merging, entry level first."""
    left_out: Sequence[str] = ()
    """By their names in the file, so that one may share a name with a merged level."""
    history: bool = False
    """Whether flows and earlier years are wanted. Some doubts matter only then."""
    for_fit: bool = False
    """Whether the file was given as a history, which lists the entry level and the followed group first."""

    def with_options(self, **options: Any) -> "Choices":
        """Return these choices with more answers, named as the command's options are: `exit_date="Left on"`.

        An option that repeats takes a list, and one of the form NAME=VALUE takes such texts or a dict.
        """
        if unknown := set(options) - set(OPTIONS):
            raise TypeError(f"There is no option {quoted(sorted(unknown))}.")
        choices = self
        for option, value in options.items():
            if value is not None:
                name, parsed = OPTIONS[option], _parsed(option, value)
                merged: Any = {**getattr(choices, name), **parsed} if isinstance(parsed, dict) else parsed
                choices = replace(choices, **{name: merged})
        return choices

    def has(self, option: str, value: Any) -> bool:
        """Return whether the user has given this option at all. A filter counts only for its own column."""
        if option == "where":
            return bool(set(map(words.key, value)) & set(map(words.key, self.where)))
        if OPTIONS[option] == "columns":
            return option.replace("_", "-") in self.columns
        return getattr(self, OPTIONS[option]) not in (None, {})


def _parsed(option: str, value: Any) -> Any:
    """Return an option's value in the form of its field. Raises ImportProblem if it is not allowed."""
    if OPTIONS[option] == "columns":
        return {option.replace("_", "-"): str(value)}
    if option in ("women_value", "men_value"):
        return {option.removesuffix("_value"): _texts(value)}
    if option in ("left_value", "levels"):
        return _texts(value)
    if option in ("where", "group", "merge"):
        return _named_lists(option, value)
    if option == "level_total":
        totals = _named_lists(option, value)
        if not all(texts[-1].strip().isdecimal() for texts in totals.values()):
            raise ImportProblem("A level's total needs its name and a whole number.", "--level-total LEVEL=N")
        return {name: int(texts[-1]) for name, texts in totals.items()}
    if option in ONE_OF and value not in ONE_OF[option]:
        raise ImportProblem(f"{option} must be one of {quoted(ONE_OF[option])}.")
    try:
        return date.fromisoformat(str(value)[:10]) if option == "as_of" else value
    except ValueError:
        raise ImportProblem(f'"{value}" is not a date.', "--as-of YYYY-MM-DD") from None


def _texts(values: Any) -> list[str]:
    return [str(value) for value in values] if isinstance(values, list | tuple | set) else [str(values)]


def _named_lists(option: str, given: Any) -> dict[str, list[str]]:
    """Return the values for each name, from a dict or from texts such as NAME=A,B. A name alone stands for itself."""
    if isinstance(given, Mapping):
        return {name: _texts(values) for name, values in given.items()}
    lists: dict[str, list[str]] = {}
    for text in _texts(given):
        name, equals, value = text.rpartition("=") if option == "level_total" else text.partition("=")
        if option == "where" and not equals:
            raise ImportProblem(f'"{text}" is not a filter.', "--where COL=VALUE")
        if not name.strip():
            raise ImportProblem(f'"{text}" needs a name before the =.')
        lists.setdefault(name.strip(), []).append(value if option == "where" else value or name)
    return lists


def split_names(texts: Iterable[str], known: Iterable[str]) -> list[str]:
    """Split each text at its commas, except those inside a known name such as "Professor, emeritus"."""
    with_commas = {words.key(name) for name in known if "," in name}
    names = []
    for text in texts:
        pieces = text.split(",")
        while pieces:
            lengths = range(len(pieces), 1, -1)
            length = next((n for n in lengths if words.key(",".join(pieces[:n])) in with_commas), 1)
            names.append(",".join(pieces[:length]).strip())
            pieces = pieces[length:]
    return names
