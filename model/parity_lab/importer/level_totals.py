"""Find the rows among a table's levels that are totals of other rows, or parts of one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import NamedTuple

from parity_lab.importer import sums
from parity_lab.importer.cells import words
from parity_lab.importer.decisions import Record
from parity_lab.importer.ordering import are_coded, title_rank
from parity_lab.importer.problems import people, quoted

_MOST_COMPARED = 200
_MOST_COMBINED = 30


class LevelCount(NamedTuple):
    """A level's headcounts in the latest year. A count that the file hides is None."""

    name: str
    first: float | None
    second: float | None
    other: float | None

    @property
    def people(self) -> sums.Addends:
        return self.first, self.second

    @property
    def size(self) -> float:
        return sums.size(self.people)


@dataclass
class NonLevels:
    totals: list[LevelCount] = field(default_factory=list)
    parts: list[LevelCount] = field(default_factory=list)
    """Rows that another level includes, such as "of which: endowed chairs"."""
    doubtful: list[str] = field(default_factory=list)
    """Levels that may well be totals. The user must choose."""
    guesses: list[tuple[str, float]] = field(default_factory=list)
    """What arithmetic did not prove, and how many people it affects. Choosing the levels settles these."""


def find_non_levels(rows: Sequence[LevelCount], record: Record) -> NonLevels:
    """Return the rows that are totals or parts of other rows, judged by their names and by what adds up."""
    adding_up = sums.subtotals({row.name: row.people for row in rows[:_MOST_COMPARED]})
    step = sums.rounding(figure for row in rows for figure in row.people)
    named = _named_totals(rows, adding_up)
    rest = [row for row in rows if row not in named]
    at_an_end = [row for row in named if row.size and row in (rows[0], rows[-1])]
    grand = max(at_an_end, key=lambda row: row.size, default=None)
    if grand and 0 in grand.people:  # each group's block has a total of its own
        grand = grand._replace(first=max(row.first or 0 for row in named), second=max(row.second or 0 for row in named))

    if grand and (parts := _surplus(grand, rest, adding_up, step)) is not None:
        found = NonLevels(named, parts)
        if parts:
            record.proved("totals", f"Left out, as the total shows them to be within other levels: {_names(parts)}.")
    else:
        found = NonLevels(named, [row for row in rest if words.is_of_which(row.name)])
        if size := sum(row.size for row in found.parts):
            sentence = f"{_names(found.parts)} was left out, as part of another level: {people(size)}."
            found.guesses.append((sentence, size))
        rest = [row for row in rest if row not in found.parts]
        _add_unnamed_totals(found, rest, adding_up, step)
        plain = [row for row in rest if row.name not in adding_up]
        if grand and grand.name not in adding_up and not sums.match(grand.people, _figures(plain), step).exact:
            size = sum(row.size for row in plain)
            sentence = (
                f'The total "{grand.name}" is {grand.size:,.0f}, but the rows that it should add up come to '
                f"{size:,.0f}. The rows were trusted. Check for a missing, mistyped or overlapping row."
            )
            found.guesses.append((sentence, abs(size - grand.size)))
    if found.totals:
        record.proved("totals", f"Left out as totals: {_names(found.totals)}.")
    return found


def _names(rows: Sequence[LevelCount]) -> str:
    return quoted(row.name for row in rows)


def _figures(rows: Sequence[LevelCount]) -> list[sums.Addends]:
    return [row.people for row in rows]


def _named_totals(rows: Sequence[LevelCount], adding_up: list[str]) -> list[LevelCount]:
    """Return the rows that can only be totals by their names, or whose names and figures both say so."""
    largest = max(row.size for row in rows)
    repeated = [a.people for a, b in pairwise(rows) if a.people == b.people]  # as a level and its own subtotal are
    return [
        row
        for row in rows
        if words.is_plainly_total(row.name)
        or (words.is_total(row.name) and (row.name in adding_up or row.size in (0, largest) or row.people in repeated))
        or (not row.name and row.name in adding_up)
    ]


def _surplus(grand: LevelCount, rows: list[LevelCount], adding_up: list[str], step: int) -> list[LevelCount] | None:
    """Return the rows without which the rest add up to the grand total, or None if there are no such rows."""

    def fits_without(surplus: Sequence[LevelCount]) -> bool:
        return sums.match(grand.people, _figures([row for row in rows if row not in surplus]), step).exact

    for surplus in ([], [row for row in rows if words.is_of_which(row.name)]):
        if fits_without(surplus):
            return surplus
    if step or len(rows) > _MOST_COMBINED or any(row.name in adding_up for row in rows):
        return None  # rounded figures fit too easily, and a subtotal could stand in for its own levels
    fitting = [surplus for size in (1, 2, 3) for surplus in combinations(rows[1:], size) if fits_without(surplus)]
    return list(fitting[0]) if len(fitting) == 1 else None


def _add_unnamed_totals(found: NonLevels, rows: list[LevelCount], adding_up: list[str], step: int) -> None:
    """Add to `found` the rows that equal a sum of others, as totals, as doubtful or as guesses.

    A pyramid's base can equal such a sum by chance, so the sum alone is no proof.
    """
    for row in rows[:_MOST_COMPARED]:
        others = [other for other in rows if other != row and other.name not in adding_up and other.size]
        whole = sums.match(row.people, _figures(others), step)
        is_coded = are_coded([row.name]) and are_coded([other.name for other in others])
        like_a_level = title_rank(row.name) is not None or is_coded
        is_last = row == rows[-1]
        sums_all = len(others) > 1 and (whole.near or (whole.exact and is_last and not like_a_level))
        by_chance = sums.could_be_chance(row.people)
        placed_like_a_total = sums_all and (is_last or not like_a_level) and not is_coded
        sums_most = is_last and not like_a_level and len(others) > 3 and bool(_surplus(row, others, adding_up, step))
        if sums_all and all(whole) and not like_a_level and (not by_chance or (is_last and len(others) > 2)):
            found.totals.append(row)
        elif (
            words.is_total(row.name)
            or ((row.name in adding_up or sums_most) and not by_chance)
            or (placed_like_a_total and (whole.exact or len(others) > 2))
        ):
            found.doubtful.append(row.name)
        elif row.name in adding_up:
            sentence = f'"{row.name}" ({people(row.size)}) equals the sum of the levels beside it, but was kept.'
            found.guesses.append((sentence, row.size))
