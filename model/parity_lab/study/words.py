"""Numbers, lists and the two groups, in words.

Differences are taken between rounded figures, so that they add up for a reader.
"""

import itertools
import json
import math
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")
MISSING = "–"


def percent(share: float, digits: int = 0) -> str:
    return MISSING if math.isnan(share) else number(share * 100, digits) + "%"


def exact_percent(share: float) -> str:
    """Format a share that a user chose, with a decimal only where it has one."""
    return f"{round(share * 100, 1):g}%"


def number(value: float, digits: int = 0, signed: bool = False) -> str:
    """Format a number with a true minus sign, and with no sign if it rounds to zero."""
    if math.isnan(value):
        return MISSING
    size = f"{abs(value):,.{digits}f}"
    if not round(value, digits):
        return size
    return ("−" if value < 0 else "+" if signed else "") + size


def non_empty(*parts: str | None) -> list[str]:
    """Return those of the parts that say anything."""
    return [part for part in parts if part]


def distinct(items: Iterable[Item]) -> list[Item]:
    """Return the items in their order, each once."""
    return list(dict.fromkeys(items))


def those_that_apply(conditions: Mapping[str, object]) -> list[str]:
    """Return the words whose condition holds."""
    return [words for words, holds in conditions.items() if holds]


def joined(*parts: str | None, by: str = " ") -> str:
    """Return the parts as one text, without those that say nothing."""
    return by.join(non_empty(*parts))


def listing(items: Sequence[str]) -> str:
    """Return the items joined as "a, b and c"."""
    return joined(", ".join(items[:-1]), *items[-1:], by=" and ")


def from_to(low: object, high: object) -> str:
    """Return "3 to 5", or "3" where both ends read the same."""
    return str(low) if low == high else f"{low} to {high}"


def shortened(name: str, width: int) -> str:
    """Shorten a name by cutting its middle, since names that share a beginning differ at the end."""
    return name if len(name) <= width else f"{name[: width - 1 - width // 3]}…{name[-(width // 3) :]}"


def unused_name(name: str, taken: Container[str]) -> str:
    """Return the name, with the lowest number after it that tells it from those that are taken."""
    numbered = (name if number == 1 else f"{name} {number}" for number in itertools.count(1))
    return next(candidate for candidate in numbered if candidate not in taken)


def quoted(names: Sequence[str]) -> str:
    """List names in quotation marks, since a name may itself hold a comma."""
    return listing([f"“{name}”" for name in names])


def plural(count: float, one: str, many: str = "") -> str:
    """Return a count with its noun, such as "1 year" or "3 years". `many` is for an irregular plural."""
    return f"{count:,.0f} {one if round(count) == 1 else many or one + 's'}"


def shown(value: object) -> str:
    """Return a refused value as short text for an error message."""
    if isinstance(value, dict) and value:
        return "an object"
    if isinstance(value, list | tuple) and (len(value) > 3 or any(isinstance(v, dict | list | tuple) for v in value)):
        return f"a list of {len(value)}"
    text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace").decode()
    return text if len(text) <= 40 else text[:40] + "…"


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


class Unit(NamedTuple):
    digits: int
    scale: int = 1
    suffix: str = ""
    step: str = ""
    """The suffix of a difference, where that is not the figure's own: " points" for a percentage."""
    signed: bool = False
    """Whether a figure is itself a change, and so is shown with its sign."""

    @property
    def of_difference(self) -> "Unit":
        """The unit of a difference between two figures: points, where those are percentages."""
        return self._replace(suffix=self.step)

    def rounded(self, value: float) -> float:
        """Return the value scaled and rounded as it is shown."""
        return round(float(value) * self.scale, self.digits)

    def as_shown(self, value: float) -> float:
        """Return the value with no more digits than are shown."""
        return round(self.rounded(value) / self.scale, 8)

    def show(self, value: float | None) -> str:
        if value is None or math.isnan(value):
            return MISSING
        return number(self.rounded(value), self.digits, self.signed) + self.suffix

    def show_change(self, change: float) -> str:
        if math.isnan(change):
            return MISSING
        shown = number(self.rounded(change), self.digits, signed=True)
        return shown + (self.step.removesuffix("s") if shown[1:] == "1" else self.step)

    def difference(self, after: float, before: float) -> float:
        return (self.rounded(after) - self.rounded(before)) / self.scale

    def show_difference(self, after: float, before: float) -> str:
        return self.show_change(self.difference(after, before))

    def adding_up(self, parts: Sequence[float], total: float) -> list[float]:
        """Return the parts as they are shown, so that they add up to the total. The largest absorbs the rounding."""
        shown = list(map(self.as_shown, parts))
        shown[parts.index(max(parts, key=abs))] += self.as_shown(total) - sum(shown)
        return shown


PERCENT = Unit(1, 100, "%", " points")
CHANGE = Unit(0, 100, "%", "%", signed=True)
PER_HUNDRED = Unit(0, 100)
COMMENTS_HEARD = Unit(0, 100, step=" comments")
AMOUNT = Unit(2)
POINTS = Unit(1, step=" points")
PEOPLE = Unit(0)


FIRST, SECOND = BOTH = (0, 1)
"""Positions on the group axis. The first group is the one whose share is followed."""

Pair = tuple[int, int]
"""A count for each group."""
_ONE = {"women": "a woman", "men": "a man"}


class Groups(NamedTuple):
    first: str
    second: str

    @property
    def are_genders(self) -> bool:
        return {name.lower() for name in self} == set(_ONE)

    @property
    def women(self) -> int | None:
        """The index of women among the two groups, or None unless the groups are women and men."""
        return [name.lower() for name in self].index("women") if self.are_genders else None

    def people(self, group: int = FIRST) -> str:
        """Return the group's name as a plural for mid-sentence: "women", or "White British staff"."""
        name = self[group]
        if name.lower() in _ONE:
            return name.lower()
        return name if name.lower().endswith(("s", "staff", "people", "men")) else f"{name} staff"

    def one(self, group: int = FIRST) -> str:
        """Return one member of the group for mid-sentence: "a woman", or "one of the White British staff"."""
        return _ONE.get(self[group].lower(), f"one of the {self.people(group)}")

    def heading(self, group: int = FIRST) -> str:
        return upper_first(self[group])

    def fill(self, text: str, **more: str) -> str:
        """Put the groups' names for {first}, {second}, {First} and {Second}, and any `more` words for theirs."""
        first, second = self.people(FIRST), self.people(SECOND)
        return text.format(first=first, second=second, First=upper_first(first), Second=upper_first(second), **more)


GENDERS = Groups("women", "men")
