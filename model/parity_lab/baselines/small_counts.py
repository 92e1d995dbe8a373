"""Finding the counts in an institution that are so small that they could point to a person."""

from itertools import pairwise
from typing import NamedTuple

from parity_lab.baselines.flows import recent_flows
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.institution import Counts, Institution, Level, any_small
from parity_lab.study.ladder import ADDED_EVENTS, Origin

_QUARTERS = ("the lowest quarter", "the second quarter", "the third quarter", "the top quarter")


class SmallCounts(NamedTuple):
    """One kind of figure that holds a count from 1 to 4."""

    figures: str
    """Its name in a sentence, such as "headcounts"."""
    where: tuple[str, ...]
    """The names of the levels, or other rows, that hold such a count."""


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
    for two_years in pairwise(history):
        if flows := recent_flows(two_years, years=1):
            tables += [getattr(flows, kind) for kind in flows.worked_out]
    listed = _levels_in(institution, tables)
    return [level.name for level in institution.levels if level.name in listed or rates_with_small_counts(level)]


def _levels_in(institution: Institution, tables: list[Counts]) -> list[str]:
    return [name for i, name in enumerate(institution.level_names) if any(any_small(table[i]) for table in tables)]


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
