"""Crossed groups, such as Asian women: each one's share of every level, and how it changes from entry to the top."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from parity_lab.diagnosis.parts.figures import FEWEST_PEOPLE, Position, standing
from parity_lab.diagnosis.parts.sentences import some_of
from parity_lab.study.groups import BOTH, FIRST
from parity_lab.study.institution import SMALL_COUNT, Institution, any_small, to_withhold
from parity_lab.study.words import AMOUNT, PERCENT, plural, upper_first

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
        return tuple(np.sum([whole.people for whole in self.wholes], axis=0).tolist())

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
        alike = (crossed for crossed in self.crossed if crossed.people == people)
        return max(alike, key=lambda crossed: crossed.name == institution.groups.first, default=None)

    def _figures(self, crossed: CrossedGroup, compared: int) -> CrossedFigures:
        hidden = {level for name, level in self.withheld if name == crossed.name}
        all_shares = enumerate(np.divide(crossed.people, self.level_sizes).tolist())
        shares = tuple(None if level in hidden else share for level, share in all_shares)
        ratio = None if hidden & {0, len(self.levels) - 1} else self._ratio(crossed)
        own, whole, size = crossed.people, self.wholes[crossed.group].people, sum(crossed.people)
        position: Position = "few"
        if ratio is not None:  # of those at entry or the top, how many are at the top
            position = standing(own[-1], own[0] + own[-1], whole[-1], whole[0] + whole[-1], max(compared, 1))
        return CrossedFigures(
            crossed, shares if size >= FEWEST_PEOPLE else None, ratio, position, None if hidden else size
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


def crossed_headline(crossing: Crossing) -> str:
    """Return the finding: the first group's crossed group that falls furthest, if one clearly differs."""
    everyone = crossing.figures[FIRST].everyone
    if everyone.ratio is None:
        return f"There are too few to compare the top with entry, even among {everyone.name}."
    overall = f"{AMOUNT.show(everyone.ratio)} for {everyone.name}"
    row = next(iter(_clearly(crossing, "below") or _clearly(crossing, "above")), None)
    if row is None or row.shares is None or row.ratio is None:
        return f"{RATIO} is {overall}, and none of their crossed groups clearly differs from the rest."
    entry, top = (PERCENT.show(row.shares[end] or 0) for end in (0, -1))
    return (
        f"{upper_first(row.name)} are {entry} at entry and {top} at "
        f"the top: a ratio of {AMOUNT.show(row.ratio)}, against {overall}."
    )


def crossed_details(crossing: Crossing) -> list[str]:
    """Return a sentence for those clearly below the rest of the first group, and one for those clearly above."""
    people = crossing.wholes[FIRST].name.removeprefix("all ")
    found = {"lower": _clearly(crossing, "below"), "higher": _clearly(crossing, "above")}
    if len(found["lower"]) == 1:  # the headline has it
        del found["lower"]
    return [
        f"Against other {people}, the ratio is clearly {way} for "
        f"{some_of([f'{row.name} ({AMOUNT.show(row.ratio or 0)})' for row in rows], 4)}."
        for way, rows in found.items()
        if rows
    ]


def crossed_about(crossing: Crossing) -> str:
    return f"Each crossed group's share of everyone at each level, by {crossing.by}"


def crossed_notes(crossing: Crossing) -> list[str]:
    """Return what the ratio means, who is counted where, and the caveat on meetings."""
    notes = [
        f"{RATIO} is the share at {crossing.levels[-1]} divided by that at {crossing.levels[0]}: 1 is no change. "
        "“Clearly” allows for the number of groups compared."
    ]
    if unstated := sum(sum(crossed.people) for crossed in crossing.crossed if not crossed.is_stated):
        notes.append(
            f"The file does not give the {crossing.by} of {_people(unstated, crossing)}. They have rows of "
            "their own and count in every level's total, so the named groups' shares may be too low."
        )
    if crossing.outside:
        notes.append(f"In neither group, and so in no share: {_people(crossing.outside, crossing)}.")
    if crossing.withheld:
        notes.append("Figures are withheld where they rest on fewer than five people, or would give such a count back.")
    return [*notes, MEETINGS_CAVEAT]


def _people(count: int, crossing: Crossing) -> str:
    return "some people" if crossing.withheld or any_small([count]) else plural(count, "person", "people")


def _clearly(crossing: Crossing, position: Position) -> list[CrossedFigures]:
    """Return the first group's stated crossed groups with this standing, the most extreme first."""
    rows = [row for row in crossing.figures[FIRST].crossed if row.standing == position and row.crossed.is_stated]
    return sorted(rows, key=lambda row: row.ratio or 0, reverse=position == "above")
