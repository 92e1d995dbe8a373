"""The pace that a target needs, beside the paces that real organisations kept from a similar starting share."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.loading.organisations import Organisation, organisations
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution
from parity_lab.study.target import SingleTarget

LIKE_SHARE = 0.05
"""How far a starting share may be from the institution's and still count as like it."""
_LONGEST_SPAN = 10  # years; every organisation's history is longer
_FEWEST_PEOPLE = 50  # among fewer, one or two appointments make the pace


class Yardstick(NamedTuple):
    """The pace that a target needs, and real organisations' paces.

    A pace is the yearly change in the first group's share, as a fraction.
    """

    needed: float
    span: int
    """The years over which the real paces were kept: the target's, up to ten."""
    paces: tuple[float, ...]
    """One for each organisation that had a like share. Empty where the group followed is not women."""

    @property
    def kept_up(self) -> int:
        """How many organisations kept the needed pace, or a faster one."""
        return sum(pace >= self.needed for pace in self.paces)


def yardstick(target: SingleTarget, institution: Institution) -> Yardstick | None:
    """Return the yardstick for a target. None if the target is not a share, or is met already."""
    if target.measure != "share":
        return None
    levels = target.levels(institution)
    people = np.sum([institution.levels[level].people for level in levels], axis=0)
    share = float(people[FIRST] / people.sum())
    if target.value <= share:
        return None
    span = min(target.year, _LONGEST_SPAN)
    of_women = institution.groups.people() == "women"
    paces = real_paces(share, span, with_entry_level=0 in levels) if of_women else ()
    return Yardstick((target.value - share) / target.year, span, paces)


@lru_cache(maxsize=64)
def real_paces(share: float, span: int, with_entry_level: bool) -> tuple[float, ...]:
    """Return the pace of each real organisation that once had a share near this one.

    A whole staff moves more slowly than its upper levels, so the two are not mixed.
    """
    paces = (latest_pace(organisation, share, span, with_entry_level) for organisation in organisations().values())
    return tuple(pace for pace in paces if pace is not None)


def latest_pace(organisation: Organisation, share: float, span: int, with_entry_level: bool) -> float | None:
    """Return the organisation's pace over its latest `span` years that began near `share`, or None if none did."""
    for before, after in _stretches(organisation, span, with_entry_level):
        start, end = (people[:, FIRST] / people.sum(axis=1) for people in (before, after))
        distance = np.where(before.sum(axis=1) >= _FEWEST_PEOPLE, np.abs(start - share), np.inf)
        nearest = distance.argmin()
        if distance[nearest] <= LIKE_SHARE:
            return float(end[nearest] - start[nearest]) / span
    return None


def _stretches(organisation: Organisation, span: int, with_entry_level: bool) -> Iterator[tuple[Array, Array]]:
    """Yield the headcounts at both ends of each stretch of `span` years, latest first.

    Each row pools a level with those above it: the whole staff alone, or else every level above entry.
    """
    and_above = organisation.people()[:, ::-1].cumsum(axis=1)[:, ::-1]
    pooled = and_above[:, :1] if with_entry_level else and_above[:, 1:]
    for start in reversed(range(len(pooled) - span)):
        yield pooled[start], pooled[start + span]
