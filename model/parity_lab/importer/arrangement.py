"""The user's own order, names and choice of levels, which outlast a change in how the file is read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from parity_lab.importer import levels
from parity_lab.importer.choices import Choices
from parity_lab.study.params import NAME_LENGTH


class ArrangedLevel(NamedTuple):
    level: str
    """The level's name in the file."""
    name: str
    """The name that it will have. Levels with the same name are merged."""
    used: bool = True


def arranged(proposal: levels.Proposal, arranged_levels: Sequence[ArrangedLevel]) -> list[ArrangedLevel]:
    """Return every level that the file now has, in the user's order.

    A level that the user has not placed goes after the one that it follows in the proposal.
    """
    proposed = [level.name for level in [*proposal.levels, *proposal.spare]]
    unused = {*proposal.non_levels.doubtful, *(level.name for level in proposal.spare)}
    found = [row for row in arranged_levels if row.level in proposed]
    for i, level in enumerate(proposed):
        if level not in (placed := [row.level for row in found]):
            at = placed.index(proposed[i - 1]) + 1 if i else 0
            found.insert(at, ArrangedLevel(level, level[:NAME_LENGTH].strip(), level not in unused))
    return found


def moved(arranged_levels: Sequence[ArrangedLevel], at: int, to: int) -> list[ArrangedLevel]:
    """Return the list with the level at position `at` moved to position `to`."""
    rest = [*arranged_levels[:at], *arranged_levels[at + 1 :]]
    rest.insert(max(to, 0), arranged_levels[at])
    return rest


def merged_to(arranged_levels: Sequence[ArrangedLevel], proposal: levels.Proposal, most: int) -> list[ArrangedLevel]:
    """Return the levels renamed so that they merge into at most `most`."""
    sizes = {level.name: level.size for level in [*proposal.levels, *proposal.spare]}
    ladder = levels.merged_down(_ladder(arranged_levels), sizes, most)
    names = {part: name[:NAME_LENGTH].strip() for name, parts in ladder.items() for part in parts}
    return [row._replace(name=names.get(row.level, row.name)) for row in arranged_levels]


def choosing(choices: Choices, arranged_levels: Sequence[ArrangedLevel]) -> Choices:
    """Return `choices` with the user's order, merges and left-out levels filled in."""
    ladder = _ladder(arranged_levels)
    return replace(
        choices, merge=ladder, levels=list(ladder), left_out=[p.level for p in arranged_levels if not p.used]
    )


def _ladder(arranged_levels: Sequence[ArrangedLevel]) -> levels.ChosenLevels:
    ladder: levels.ChosenLevels = {}
    spelling: dict[str, str] = {}
    for row in arranged_levels:
        if row.used:
            ladder.setdefault(spelling.setdefault(row.name.casefold(), row.name), []).append(row.level)
    return ladder
