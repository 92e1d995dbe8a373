"""Crossed groups, such as Asian women: each one's share of every level, and how it changes from entry to the top."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from parity_lab.diagnosis.picture import FEWEST_PEOPLE, STANDINGS, Picture, Row, Standing, clearly, named, standing
from parity_lab.output import Cell, Quantity
from parity_lab.study import (
    AMOUNT,
    FIRST,
    PEOPLE,
    PERCENT,
    SMALL_COUNT,
    Institution,
    any_small,
    plural,
    to_withhold,
    upper_first,
)

RATIO = "Top ÷ entry"
MEETINGS_CAVEAT = (
    "The meetings' traits were not measured for crossed groups: a study of one borrows those of women and men."
)


class CrossedGroup(NamedTuple):
    name: str
    part: str | None
    """Its value in the column, or None for the whole of a group, such as all women."""
    group: int
    people: tuple[int, ...]
    """At each of the whole's levels."""
    is_stated: bool = True
    """False for those who gave no answer, or whom a table does not itemise."""


@dataclass(frozen=True, eq=False)
class Crossing:
    """An institution's two groups, each divided by one more column."""

    by: str
    levels: Sequence[str]
    wholes: Sequence[CrossedGroup]
    crossed: Sequence[CrossedGroup]
    outside: int = 0
    """People of neither group, who are in no share."""
    withheld: frozenset[tuple[str, int]] = frozenset()
    """The name and level of each count that is not to be shown."""

    @cached_property
    def level_sizes(self) -> list[int]:
        return [sum(pair) for pair in zip(*(whole.people for whole in self.wholes), strict=True)]

    def name_of(self, institution: Institution) -> str | None:
        """Return the name of the crossed group that the institution sets against everyone else, if there is one."""
        if list(map(sum, institution.headcounts)) != self.level_sizes:
            return None
        people = tuple(level.people[FIRST] for level in institution.levels)
        alike = (crossed.name for crossed in self.crossed if crossed.people == people)
        return max(alike, key=lambda name: name == institution.groups.first, default=None)

    def without_small_cells(self, baseline: Institution) -> "Crossing":
        """Return the crossing for a document: without the counts from one to four, or any that give them back."""
        followed, withheld = self.name_of(baseline), set()
        for level, whole in product(range(len(self.levels)), self.wholes):
            others = (own for own in self.crossed if own.group == whole.group and own.name != followed)
            withheld |= {(name, level) for name in to_withhold({own.name: [own.people[level]] for own in others})}
            if any_small([whole.people[level]]):
                withheld |= {(both.name, level) for both in self.wholes}
        return replace(self, withheld=frozenset(withheld))

    def picture(self, baseline: Institution | None = None) -> Picture:
        """Return each group and then its crossed groups, largest first and with those who stated nothing last."""
        compared = sum(self._ratio(own) is not None for own in self.crossed)
        followed = baseline and self.name_of(baseline)
        in_order = sorted(
            [*self.wholes, *self.crossed],
            key=lambda own: (own.group, own in self.crossed, not own.is_stated, -sum(own.people), own.name),
        )
        rows = {own: self._row(own, compared, own.name == followed) for own in in_order}
        stated = [row for own, row in rows.items() if own.group == FIRST and own.is_stated]
        people = self.wholes[FIRST].name.removeprefix("all ")
        ways = {"lower": clearly(stated, "below"), "higher": clearly(stated, "above")}
        clear = ", and ".join(f"{word} for {named(found, AMOUNT)}" for word, found in ways.items() if found)
        return Picture(
            "Crossed groups",
            _headline(stated, people),
            [f"Against other {people}, the ratio is clearly {clear}."] if clear else [],
            f"Each crossed group's share of everyone at each level, by {self.by}",
            self._notes(),
            ["Group", "People", *self.levels, RATIO],
            list(rows.values()),
            RATIO,
            AMOUNT,
            reference=1,
            unplotted=slice(-1),
        )

    def _row(self, own: CrossedGroup, compared: int, is_open: bool) -> Row:
        hidden, size = {level for name, level in self.withheld if name == own.name}, sum(own.people)
        ratio = None if hidden & {0, len(self.levels) - 1} else self._ratio(own)
        cells: list[Cell] = [Quantity(None if hidden else size, PEOPLE)]  # it would give a withheld count back
        for level, share in enumerate(np.divide(own.people, self.level_sizes).tolist()):
            cells.append(Quantity(None if level in hidden or size < FEWEST_PEOPLE else share, PERCENT))
        cells.append(STANDINGS["few"] if ratio is None else Quantity(ratio, AMOUNT))
        if own.part is None:
            return Row(upper_first(own.name), None, "whole", ratio, size, cells, is_open)
        position: Standing = "few"
        if ratio is not None:  # of those at entry or the top, how many are at the top
            (entry, *_, top), whole = own.people, self.wholes[own.group].people
            position = standing(top, entry + top, whole[-1], whole[0] + whole[-1], compared)
        return Row(upper_first(own.name), self.crossed.index(own), position, ratio, size, cells, is_open)

    def _ratio(self, crossed: CrossedGroup) -> float | None:
        """Return the group's share of the top level ÷ its share of the entry level, or None for too few people.

        There are too few if the entry level has few, or if the top has few and would have few at the entry level's
        share too. An institution with one level has no ratio either.
        """
        entry, top = crossed.people[0], crossed.people[-1]
        expected = entry / self.level_sizes[0] * self.level_sizes[-1]
        if len(self.levels) < 2 or entry < FEWEST_PEOPLE or max(top, expected) < SMALL_COUNT:
            return None
        return top / expected

    def _notes(self) -> list[str]:
        """Return what the ratio means, who is counted where, and the caveat on meetings."""

        def people(count: int) -> str:
            return "some people" if self.withheld or any_small([count]) else plural(count, "person", "people")

        notes = [
            f"{RATIO} is the share at {self.levels[-1]} divided by that at {self.levels[0]}: 1 is no change. "
            "“Clearly” is against the rest of the same group, and allows for the number of groups compared."
        ]
        if unstated := sum(sum(own.people) for own in self.crossed if not own.is_stated):
            notes.append(
                f"The file does not give the {self.by} of {people(unstated)}. They have rows of their own and count "
                "in every level's total, so the named groups' shares may be too low."
            )
        if self.outside:
            notes.append(f"In neither group, and so in no share: {people(self.outside)}.")
        if self.withheld:
            notes.append(
                "Figures are withheld where they rest on fewer than five people, or would give such a count back."
            )
        return [*notes, MEETINGS_CAVEAT]


def _headline(rows: Sequence[Row], people: str) -> str:
    """Return the finding from a group's rows, its whole first: the one that falls furthest, if any clearly differs."""
    if rows[0].value is None:
        return f"There are too few to compare the top with entry, even among all {people}."
    overall = f"{AMOUNT.show(rows[0].value)} for all {people}"
    if not (clear := clearly(rows, "below") or clearly(rows, "above")):
        return f"{RATIO} is {overall}, and none of their crossed groups clearly differs from the rest."
    _, entry, *_, top, ratio = clear[0].cells
    return f"{clear[0].name} are {entry} at entry and {top} at the top: a ratio of {ratio}, against {overall}."
