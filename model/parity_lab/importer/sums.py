"""Whether a figure is the sum of others, allowing for rounding and for suppressed cells."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

Addends = Sequence[float | None]
"""One value's figure in each of several cells, such as a level's women and men. None is suppressed."""

_MOST_SUPPRESSED = 10


class Match(NamedTuple):
    exact: bool
    """As closely as the rounding allows."""
    near: bool
    """Within 3%."""


def rounding(figures: Iterable[float | None]) -> int:
    """Return the step to which all of these seem to be rounded."""
    known = [figure for figure in figures if figure]
    return next((step for step in (1000, 100, 10, 5) if len(known) > 3 and all(f % step == 0 for f in known)), 0)


def match(total: Addends, parts: Sequence[Addends], step: int) -> Match:
    """Return whether `parts` add up to `total`, allowing for rounding to `step` and for suppressed cells."""
    exact = near = any(figure for figure in total)
    for whole, *own in zip(total, *parts, strict=True):
        if whole is not None:
            over = whole - sum(figure or 0 for figure in own)
            miss = max(-over, over - _MOST_SUPPRESSED * own.count(None))
            exact &= miss <= step * (len(own) + 1) / 2 + 1e-6 * whole
            near &= miss <= 0.03 * whole
    return Match(exact, near)


def total_among(figures: Mapping[str, Addends]) -> str | None:
    """Return the value that is the sum of all the others."""
    if len(figures) < 3:
        return None
    largest = max(figures, key=lambda value: size(figures[value]))
    parts = [own for value, own in figures.items() if value != largest]
    found = match(figures[largest], parts, rounding(f for own in figures.values() for f in own))
    return largest if found.exact and found.near and sum(size(own) > 0 for own in parts) > 1 else None


def subtotals(figures: Mapping[str, Addends]) -> list[str]:
    """Return the values that are the sums of those just before or just after them."""
    step = rounding(f for own in figures.values() for f in own)
    left, found = [value for value in figures if size(figures[value])], []
    for value in sorted(left, key=lambda value: size(figures[value])):
        at = left.index(value)
        for neighbours in (left[at + 1 :], left[:at][::-1]):
            parts: list[Addends] = []
            for other in neighbours:
                parts.append(figures[other])
                if len(parts) > 1 and value in left and all(match(figures[value], parts, step)):
                    found.append(value)
                    left.remove(value)
                if sum(map(size, parts)) >= size(figures[value]):
                    break
    return found


def size(figures: Addends) -> float:
    return sum(figure or 0 for figure in figures)


def could_be_chance(total: Addends) -> bool:
    """Return whether the figures are so small or round that a matching sum proves nothing."""
    return size(total) < 50 or all((figure or 0) % 5 == 0 for figure in total)
