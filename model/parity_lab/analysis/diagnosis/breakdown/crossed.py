"""Crossed groups, such as Asian women: each one's share of every level, and how it changes from entry to the top."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.stats import hypergeom

from parity_lab.analysis.diagnosis.breakdown.figures import FEWEST_PEOPLE, SIGNIFICANCE, Position
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import Institution
from parity_lab.study.small_counts import SMALL_COUNT, any_small, to_withhold


class CrossedGroup(NamedTuple):
    name: str
    part: str | None
    """Its value in the column, or None for the whole of a group, such as all women."""
    group: int
    people: tuple[int, ...]
    """At each of the whole's levels."""
    is_stated: bool = True
    """False for those who gave no answer, or whom a table does not itemise."""


class CrossedFigures(NamedTuple):
    crossed: CrossedGroup
    shares: tuple[float | None, ...] | None
    """Of everyone at each level, with None for one that is withheld. None for a group that is too small to show."""
    ratio: float | None
    """Its share at the top divided by its share at entry. None where there are too few to tell."""
    standing: Position
    """Its ratio against that of the rest of its group: Asian women against other women."""
    size: int | None
    """Its people at all levels. None if they would give a withheld count back."""

    @property
    def name(self) -> str:
        return self.crossed.name


class GroupFigures(NamedTuple):
    everyone: CrossedFigures
    crossed: list[CrossedFigures]
    """Largest first, and those who stated nothing last."""

    @property
    def rows(self) -> list[CrossedFigures]:
        return [self.everyone, *self.crossed]


@dataclass(frozen=True, eq=False)
class Crossing:
    """An institution's two groups, each divided by one more column."""

    by: str
    levels: Sequence[str]
    wholes: tuple[CrossedGroup, CrossedGroup]
    crossed: Sequence[CrossedGroup]
    outside: int = 0
    """People of neither group, who are in no share."""
    withheld: frozenset[tuple[str, int]] = frozenset()
    """The name and level of each count that is not to be shown."""

    def without_small_cells(self, baseline: Institution) -> "Crossing":
        """Return the crossing for a document: without the counts from one to four, or any that give them back."""
        followed, withheld = self.followed_in(baseline), set()
        for level, whole in product(range(len(self.levels)), self.wholes):
            cells = {
                row.name: [row.people[level]]
                for row in self.crossed
                if row.group == whole.group and row is not followed
            }
            withheld |= {(name, level) for name in to_withhold(cells)}
            if any_small([whole.people[level]]):
                withheld |= {(both.name, level) for both in self.wholes}
        return replace(self, withheld=frozenset(withheld))

    @cached_property
    def level_sizes(self) -> tuple[int, ...]:
        return tuple(sum(pair) for pair in zip(*(whole.people for whole in self.wholes), strict=True))

    @cached_property
    def figures(self) -> list[GroupFigures]:
        """The figures of each of the two groups, with those of its crossed groups, largest first and unstated last."""
        compared = sum(self._ratio(crossed) is not None for crossed in self.crossed)
        in_order = sorted(self.crossed, key=lambda own: (not own.is_stated, -sum(own.people), own.name))
        return [
            GroupFigures(
                self._figures(self.wholes[group], compared),
                [self._figures(crossed, compared) for crossed in in_order if crossed.group == group],
            )
            for group in BOTH
        ]

    @property
    def rows(self) -> list[CrossedFigures]:
        return [row for group in self.figures for row in group.rows]

    def followed_in(self, institution: Institution) -> CrossedGroup | None:
        """Return the crossed group that the institution sets against everyone else, or None if it is another."""
        if tuple(sum(level.people) for level in institution.levels) != self.level_sizes:
            return None
        people = tuple(level.people[0] for level in institution.levels)
        alike = [crossed for crossed in self.crossed if crossed.people == people]
        named = [crossed for crossed in alike if crossed.name == institution.groups.first]
        return next(iter(named or alike), None)

    def _figures(self, crossed: CrossedGroup, compared: int) -> CrossedFigures:
        hidden = {level for name, level in self.withheld if name == crossed.name}
        all_shares = enumerate(np.divide(crossed.people, self.level_sizes).tolist())
        shares = tuple(None if level in hidden else share for level, share in all_shares)
        ratio = None if hidden & {0, len(self.levels) - 1} else self._ratio(crossed)
        size = sum(crossed.people)
        standing = "few" if ratio is None else self._standing(crossed, max(compared, 1))
        return CrossedFigures(
            crossed, shares if size >= FEWEST_PEOPLE else None, ratio, standing, None if hidden else size
        )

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

    def _standing(self, crossed: CrossedGroup, compared: int) -> Position:
        """Return whether the crossed group is below or above the rest of its group at the top, relative to entry.

        The test is Fisher's exact test, with Bonferroni's correction for the `compared` groups.
        """
        whole, top = self.wholes[crossed.group].people, crossed.people[-1]
        draw = whole[0] + whole[-1], whole[-1], crossed.people[0] + top
        each_tail = SIGNIFICANCE / 2 / compared
        if hypergeom.cdf(top, *draw) < each_tail:
            return "below"
        return "above" if hypergeom.sf(top - 1, *draw) < each_tail else "unclear"
