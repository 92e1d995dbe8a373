"""Rows among the levels that are totals of other rows."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from parity_lab.importer import sums
from parity_lab.importer.cells import words
from parity_lab.importer.ordering import are_coded, title_rank

_MOST_RECONCILED = 200


class LevelCount(NamedTuple):
    """A level in the latest year. A count that the file hides is None."""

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


class Totals(NamedTuple):
    named: list[LevelCount]
    unnamed: list[LevelCount]
    """Only arithmetic shows these."""
    doubtful: list[str]


def find_totals(found: Sequence[LevelCount], listed: bool, notes: list[str]) -> Totals:
    """`listed` is for a table of counts. In a list of people, sums are chance."""
    if not listed or not found:
        return Totals([c for c in found if words.is_plainly_total(c.name)], [], [])
    adding_up = sums.subtotals({c.name: c.people for c in found[:_MOST_RECONCILED]})
    largest = max(c.size for c in found)
    repeated = [a.people for a, b in pairwise(found) if a.people == b.people]  # as a level and its own subtotal are
    named = [
        c
        for c in found
        if words.is_plainly_total(c.name)
        or (words.is_total(c.name) and (c.name in adding_up or c.size == largest or c.people in repeated))
        or (not c.name and c.name in adding_up)
    ]
    rest = [c for c in found if c not in named]
    step = sums.rounding(figure for c in found for figure in c.people)
    if at_an_end := [c for c in named if c in (found[0], found[-1])]:
        grand, parts = max(at_an_end, key=lambda c: c.size), [c for c in rest if c.name not in adding_up]
        if sums.match(grand.people, [c.people for c in rest], step).exact:
            return Totals(named, [], [])  # so none of the rest is a total
        if grand.name not in adding_up and not sums.match(grand.people, [c.people for c in parts], step).exact:
            notes.append(
                f'The total "{grand.name}" is {grand.size:,.0f}, but the rows that it should add up come to '
                f"{sum(c.size for c in parts):,.0f}. Check for a missing or mistyped row."
            )
    return Totals(named, *_unnamed(rest, adding_up, step, notes))


def _unnamed(
    rest: list[LevelCount], adding_up: list[str], step: int, notes: list[str]
) -> tuple[list[LevelCount], list[str]]:
    """A pyramid's base can equal the levels above it by chance, so a sum alone is not always proof."""
    totals, doubts = [], []
    for level in rest[:_MOST_RECONCILED]:
        parts = [c for c in rest if c != level and c.name not in adding_up and c.size]
        whole = sums.match(level.people, [c.people for c in parts], step)
        coded = are_coded([level.name]) and are_coded([c.name for c in parts])
        like_a_level = title_rank(level.name) is not None or coded
        last = level == rest[-1]
        of_all = len(parts) > 1 and (whole.near or (whole.exact and last and not like_a_level))
        chance = sums.could_be_chance(level.people)
        placed_like_a_total = of_all and (last or not like_a_level) and not coded
        if of_all and all(whole) and not like_a_level and (not chance or (last and len(parts) > 2)):
            totals.append(level)
        elif (
            words.is_total(level.name)
            or (level.name in adding_up and not chance)
            or (placed_like_a_total and (whole.exact or len(parts) > 2))
        ):
            doubts.append(level.name)
        elif level.name in adding_up:
            notes.append(f'"{level.name}" equals the sum of the levels beside it. That was taken for chance.')
    return totals, doubts
