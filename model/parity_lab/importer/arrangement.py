"""The user's own order, names and choice of levels, which outlast a change in how the file is read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from parity_lab.importer import levels
from parity_lab.importer.choices import Choices
from parity_lab.study.params import NAME_LENGTH


class Place(NamedTuple):
    level: str
    """The level's name in the file."""
    name: str
    """The name that it will have. Levels with the same name are merged."""
    used: bool = True


def arranged(proposal: levels.Proposal, places: Sequence[Place]) -> list[Place]:
    """Return every level that the file now has, in the user's order.

    A level that the user has not placed goes after the one that it follows in the proposal.
    """
    proposed = [level.name for level in [*proposal.levels, *proposal.spare]]
    unused = {*proposal.non_levels.doubtful, *(level.name for level in proposal.spare)}
    found = [place for place in places if place.level in proposed]
    for i, level in enumerate(proposed):
        if level not in (placed := [place.level for place in found]):
            at = placed.index(proposed[i - 1]) + 1 if i else 0
            found.insert(at, Place(level, level[:NAME_LENGTH].strip(), level not in unused))
    return found


def moved(places: Sequence[Place], at: int, to: int) -> list[Place]:
    """Return the list with the level at position `at` moved to position `to`."""
    rest = [*places[:at], *places[at + 1 :]]
    rest.insert(max(to, 0), places[at])
    return rest


def merged_to(places: Sequence[Place], proposal: levels.Proposal, most: int) -> list[Place]:
    """Return the levels renamed so that they merge into at most `most`."""
    sizes = {level.name: level.size for level in [*proposal.levels, *proposal.spare]}
    ladder = levels.merged_down(_ladder(places), sizes, most)
    names = {part: name[:NAME_LENGTH].strip() for name, parts in ladder.items() for part in parts}
    return [place._replace(name=names.get(place.level, place.name)) for place in places]


def choosing(choices: Choices, places: Sequence[Place]) -> Choices:
    """Return `choices` with the user's order, merges and left-out levels filled in."""
    ladder = _ladder(places)
    return replace(choices, merge=ladder, levels=list(ladder), left_out=[p.level for p in places if not p.used])


def _ladder(places: Sequence[Place]) -> levels.ChosenLevels:
    ladder: levels.ChosenLevels = {}
    spelling: dict[str, str] = {}
    for place in places:
        if place.used:
            ladder.setdefault(spelling.setdefault(place.name.casefold(), place.name), []).append(place.level)
    return ladder
