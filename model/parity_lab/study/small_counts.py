"""Finding the counts in an institution that are so small that they could point to a person."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from parity_lab.study.course import ADDED_EVENTS, Origin
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.institution import Counts, Institution, Level, PastYear

SMALL_COUNT = 5
"""Fewer people than this could be picked out."""
_QUARTERS = ("the lowest quarter", "the second quarter", "the third quarter", "the top quarter")


class SmallCounts(NamedTuple):
    """One kind of figure that holds a count from 1 to 4."""

    figures: str
    """Its name in a sentence, such as "headcounts"."""
    where: tuple[str, ...]
    """The names of the levels, or other rows, that hold such a count."""


def any_small(counts: Iterable[float]) -> bool:
    """Return whether any count is from 1 to 4. A count of 0 points to nobody."""
    return any(0 < count < SMALL_COUNT for count in counts)


def to_withhold(cells: Mapping[str, Sequence[int]]) -> set[str]:
    """Return the cells that hold a small count, with enough others that their sum, which a total gives, holds none."""
    hidden = {name for name, counts in cells.items() if any_small(counts)}
    # Empty cells come last: they add nothing to the sum, but leave open where its people are.
    for name in sorted(cells.keys() - hidden, key=lambda name: (not sum(cells[name]), sum(cells[name]), name)):
        if not any_small(map(sum, zip(*(cells[other] for other in hidden), strict=True))):
            break
        hidden.add(name)
    return hidden


def small_counts(institution: Institution) -> list[SmallCounts]:
    """Return each kind of figure in which a reader of the saved institution could find a small count."""
    today = tuple(level.people for level in institution.levels)
    small_today = _levels_in(institution, [today])
    # Only a study file that was written by hand has pay that is not pooled, since it is opened as it stands.
    is_unpooled = institution.has_pay and "pay" not in institution.altered
    quartiles = institution.pay_today and institution.pay_today.quartiles
    # Every kind of figure that holds counts of people. A new kind comes under the warning by adding its row here.
    found = {
        "headcounts": small_today,
        "earlier years": _levels_in(institution, [past.people for past in institution.history if past.people != today]),
        "hires, promotions or leavers": levels_with_small_flows(institution),
        "pay that is not pooled": small_today if is_unpooled else [],
        "pay quartiles": [name for name, pair in zip(_QUARTERS, quartiles or (), strict=False) if any_small(pair)],
    }
    return [SmallCounts(figures, tuple(where)) for figures, where in found.items() if where]


def rates_with_small_counts(level: Level) -> list[str]:
    """Return the names of the level's measured rates whose events give a small count back."""
    return [
        rate
        for rate, origin in level.origins
        if origin.how == "measured" and any_small(_events_behind(level, rate, origin))
    ]


def levels_with_small_flows(institution: Institution) -> list[str]:
    """Return the levels with a small count of hires, promotions or leavers: given, implied, or behind a rate."""
    history = institution.history
    tables = [table for past in history for table in (past.hires, past.promotions, past.leavers) if table]
    tables += [table for before, past in pairwise(history) if (table := _implied_flow(before, past))]
    listed = _levels_in(institution, tables)
    return [level.name for level in institution.levels if level.name in listed or rates_with_small_counts(level)]


def _levels_in(institution: Institution, tables: list[Counts]) -> list[str]:
    return [name for i, name in enumerate(institution.level_names) if any(any_small(table[i]) for table in tables)]


def _implied_flow(before: PastYear, past: PastYear) -> Counts | None:
    """Return the one flow that a year leaves out, where it follows from the other two and the year before."""
    flows = (past.hires, past.promotions, past.leavers)
    if flows.count(None) != 1 or past.year != (before.year or 0) + 1:
        return None
    hires, promoted_in, leavers = (np.array(flow) if flow else np.zeros_like(past.people) for flow in flows)
    promoted_in[0] = 0
    promoted_out = np.roll(promoted_in, -1, axis=0)
    missing = np.subtract(past.people, before.people) - hires - promoted_in + promoted_out + leavers
    if past.promotions is None:
        missing = missing[::-1].cumsum(axis=0)[::-1]
        missing[0] = 0
    return tuple((first, second) for first, second in np.abs(missing).tolist())


def _events_behind(level: Level, rate: str, origin: Origin) -> tuple[float, ...]:
    """Return the counts that a measured rate was fitted to, worked back as a reader of the file could."""
    if rate == "outside_hires":
        part = level.outside_hires * origin.events
    elif origin.share is None:
        part = 0
    else:
        part = origin.share * (origin.events + ADDED_EVENTS) - ADDED_EVENTS * _neutral_share(level, rate, origin.share)
    return round(part), origin.events - round(part)


def _neutral_share(level: Level, rate: str, share: float) -> float:
    """Return the first group's share of the events that the fit added to a rate's own."""
    if rate == "promotion_bias" and (bias := level.numbers.promotion_bias) < 1:
        return share / (1 - bias)
    if rate == "exit_rate" and all(level.exit_rate):
        first, second = share / level.exit_rate[FIRST], (1 - share) / level.exit_rate[SECOND]
        return first / (first + second)
    return level.share
