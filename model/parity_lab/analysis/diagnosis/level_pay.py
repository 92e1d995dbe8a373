"""The pay gap within each level, where the level's own pay is known for enough people."""

from typing import NamedTuple

from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.small_counts import SMALL_COUNT


class LevelGaps(NamedTuple):
    """The pay gap at each level that has one, and why the others have none.

    Levels are given by their index. Each level that has pay is in exactly one of the three fields.
    """

    gaps: dict[int, float]
    """1 − the first group's mean pay ÷ the second's."""
    too_few: list[int]
    """Levels at which a group has fewer than five people."""
    estimated: list[int]
    """Levels that are large enough, but whose pay was pooled with a smaller level's, or filled in."""


def level_gaps(institution: Institution) -> LevelGaps:
    found = LevelGaps({}, [], [])
    # A study from an earlier release says that pay was pooled, but not where.
    pooled_anywhere = "pay" in institution.altered and not any(level.pay_estimated for level in institution.levels)
    for i, level in enumerate(institution.levels):
        if level.pay is None:
            continue
        if min(level.people) < SMALL_COUNT:
            found.too_few.append(i)
        elif level.pay_estimated or pooled_anywhere:
            found.estimated.append(i)
        else:
            found.gaps[i] = 1 - level.pay[FIRST] / level.pay[SECOND]
    return found
