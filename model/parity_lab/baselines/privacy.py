"""Keeping people from being picked out: finding small counts, and pooling the pay of fewer than five."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from polars import col

from parity_lab.baselines.flows import recent_flows
from parity_lab.study import (
    ADDED_EVENTS,
    BOTH,
    FIRST,
    QUARTERS,
    SECOND,
    SMALL_COUNT,
    Array,
    Counts,
    Institution,
    Level,
    Origin,
    PayGap,
    any_small,
    ratio,
)

_SAME = 0.011  # pay is kept to two decimals
_ROUGH = 0.04  # the steps, on a log scale, to which a level's mean pay is blurred where it only shapes a pool
_CELL = ("year", "level", "gender")


def with_safe_pay(institution: Institution, pay: Array, paid: Array) -> Institution:
    """Return the institution with this pay, as `pooled_pay` leaves it. `paid` counts those whose pay is known."""
    safe = pooled_pay(pay, paid)
    if safe is not None and not np.allclose(safe, pay, rtol=1e-6, atol=_SAME):
        pay = np.maximum(safe.round(2), 1)
    levels = [
        level.replace(pay=None)
        if safe is None
        else level.replace(pay=pair, pay_estimated=level.pay_estimated or not is_own.all())
        for level, pair, is_own in zip(institution.levels, pay.tolist(), _is_own(paid), strict=True)
    ]
    institution = institution.replace(levels=levels)
    return marked_as_pooled(institution) if any_small(institution.by_level("people").flat) else institution


def marked_as_pooled(institution: Institution) -> Institution:
    """Return the institution with a record that some pay was pooled or left out, for pages and reports to say so."""
    return institution.replace(altered=["pay"])


def with_small_pay_pooled(institution: Institution) -> Institution:
    """Return the institution with its pay pooled if a headcount is small, and otherwise as it is."""
    people = institution.by_level("people")
    if institution.has_pay and any_small(people.flat):
        return with_safe_pay(institution, institution.by_level("pay"), people)
    return institution


def gap_from_levels(institution: Institution) -> float | None:
    """Return the mean pay gap that each level's pay and headcounts give."""
    if not institution.has_pay or not all(institution.people):
        return None
    return mean_gap(institution.by_level("pay"), institution.by_level("people"))


def mean_pay(year: pl.DataFrame) -> Array:
    """Return the pay in one year of a history table, by (level, group), with 1 where it is not known."""
    return year["pay"].fill_null(1).to_numpy().reshape(-1, 2)


def paid_people(year: pl.DataFrame) -> Array:
    """Return how many people's pay is known in one year of a history table, by (level, group)."""
    known = (year["pay"] >= 1).fill_null(False).to_numpy() if "pay" in year.columns else False
    return (year["paid" if "paid" in year.columns else "headcount"].to_numpy() * known).reshape(-1, 2)


def with_history_pooled(history: pl.DataFrame) -> pl.DataFrame:
    """Return a history table with each year's pay pooled, and with `is_own` where a figure is still its cell's own."""
    years = []
    for year in history.partition_by("year", maintain_order=True):
        paid = paid_people(year)
        safe = pooled_pay(mean_pay(year), paid)
        pay = np.where(paid > 0, np.nan if safe is None else safe.round(2), np.nan)
        years.append(year.with_columns(pay=pl.Series(pay.ravel()).fill_nan(None), is_own=_is_own(paid).ravel()))
    return pl.concat(years)


def with_parts_pooled(parts: pl.DataFrame, whole: pl.DataFrame) -> pl.DataFrame:
    """Return the parts' history table with pay that gives nobody's away, even when subtracted from the whole's.

    At each level and group, the parts with fewer than five people share one mean. If that is still the pay of fewer
    than five, the next smallest part joins them. Where the whole's own pay is pooled, every part gets its figure.
    `borrowed` is how many of the people behind a cell's mean are, in effect, other people.
    """
    pay, paid, pooled = col.pay, col.paid, col.pooled
    of_whole = with_history_pooled(whole).select(*_CELL, "is_own", whole_pay="pay", whole_paid="paid")
    cells = parts.join(of_whole, _CELL, "left", nulls_equal=True, maintain_order="left")
    unseen = col.whole_paid - paid.filter(paid >= SMALL_COUNT).sum().over(_CELL)
    is_next_smallest = (pl.when(paid >= SMALL_COUNT).then(paid).rank("ordinal") == 1).over(_CELL).fill_null(False)
    cells = cells.with_columns(
        pooled=paid.is_between(1, SMALL_COUNT - 1) | (unseen.is_between(1, SMALL_COUNT - 1) & is_next_smallest)
    )
    in_pool = paid.filter(pooled).sum().over(_CELL)
    # A pool that is not all that the other parts leave of the whole could be subtracted from it.
    takes_whole = ~col.is_own | (pooled & (paid.sum().over(_CELL) != col.whole_paid))
    own = pl.when(pooled).then((pay * paid).filter(pooled).sum().over(_CELL) / in_pool).otherwise(pay)
    return cells.with_columns(
        pay=pl.when(paid > 0).then(pl.when(takes_whole).then("whole_pay").otherwise(own)).round(2),
        borrowed=pl.when(takes_whole).then(paid).when(pooled).then(paid * (1 - paid / in_pool)).otherwise(0),
    ).select(*parts.columns, "borrowed")


def safe_gap(gap: PayGap, year: pl.DataFrame) -> PayGap | None:
    """Return the gaps from each person's pay, as far as they give nobody's away. `year` is the history's latest."""
    people, paid = year["headcount"].to_numpy().reshape(-1, 2), paid_people(year)
    if min(*people.sum(axis=0), *np.sum(gap.quartiles, axis=0)) < SMALL_COUNT:
        return None
    if any(_median_is_exposed(people[:, group], paid[:, group]) for group in BOTH):
        return None
    mean = gap.mean
    if any_small(gap.without_level):  # a few people's pay would show in the difference from the levels' gap
        mean = round(mean, 2)
    elif not any(gap.without_level) and (paid < SMALL_COUNT)[people > 0].any():
        # The exact gap may weigh people otherwise than the levels' means do, and the difference would tell their pay.
        if (safe := pooled_pay(mean_pay(year), paid)) is None:
            return None
        mean = mean_gap(safe, people)
    unpooled = year["level"][::2].to_numpy()[_is_own(paid).all(axis=1)]
    within = {level: own for level, own in gap.within_levels.items() if level in unpooled}
    return gap._replace(mean=round(mean, 3), median=round(gap.median, 3), within_levels=within)


def pooled_pay(pay: Array, people: Array) -> Array | None:
    """Return pay by (level, group) that depends only on sums over five people or more. None if a group is smaller.

    A small cell is pooled with the same group's neighbouring levels. The pool keeps its total, so the overall gap is
    unchanged, and is spread over its levels so that it keeps the steps between them.
    """
    pools = [(levels, group) for group in BOTH for levels in _pools(people[:, group])]
    if not pools or any(0 < total < SMALL_COUNT for total in people.sum(axis=0)):
        return None
    shape = _steps(pay, people, [(levels[0], group) for levels, group in pools if len(levels) == 1])
    safe = np.full(pay.shape, np.nan)
    for levels, group in pools:
        weights = people[levels, group]
        safe[levels, group] = shape[levels] * (weights @ pay[levels, group]) / (weights @ shape[levels])
    safe = np.where(np.isnan(safe), safe[:, ::-1], safe)  # for whoever may come to a level that has none of their group
    known = np.flatnonzero(people.any(axis=1))  # any other level takes its pay from its neighbours
    return np.stack([np.interp(range(len(pay)), known, safe[known, group]) for group in BOTH], axis=1)


def mean_gap(pay: Array, people: Array) -> float:
    """Return the pay gap of these people at this pay, both by (level, group). It is NaN if a group has nobody."""
    first, second = ratio((pay * people).sum(axis=0), people.sum(axis=0))
    return float(1 - first / second)


def _is_own(paid: Array) -> Array:
    """Return, by (level, group), whether a cell's pay stays its own mean when pay is pooled."""
    pools = [_pools(paid[:, group]) for group in BOTH]
    return np.array([[[level] in own for own in pools] for level in range(len(paid))])


def _median_is_exposed(people: Array, paid: Array) -> bool:
    """Return whether a group's middle earner is at a level where few are paid, so that the median is their pay."""
    total = people.sum()
    middle_levels = np.searchsorted(people.cumsum(), [(total + 1) // 2, total // 2 + 1])
    return any_small(paid[middle_levels])


def _steps(pay: Array, people: Array, exact: Sequence[tuple[int, int]]) -> Array:
    """Return a rough pay for each level, from figures that tell nobody's.

    It is that of a group whose `exact` cell is published anyway, or else the blurred mean of a level of five or more.
    Smaller levels carry on the steps of their neighbours.
    """
    sizes = people.sum(axis=1)
    means = np.log(np.maximum((pay * people).sum(axis=1) / np.maximum(sizes, 1), 1))
    logs = {int(level): round(means[level] / _ROUGH) * _ROUGH for level in np.flatnonzero(sizes >= SMALL_COUNT)}
    logs |= {level: np.log(pay[level, group]) for level, group in exact}
    if len(logs) < 2:
        return np.ones(len(pay))
    known, levels = sorted(logs), np.arange(len(pay))
    step = (logs[known[-1]] - logs[known[0]]) / (known[-1] - known[0])
    beyond = levels - np.clip(levels, known[0], known[-1])
    return np.exp(np.interp(levels, known, [logs[level] for level in known]) + step * beyond)


def _pools(people: Array) -> list[list[int]]:
    """Return, from the top down, the shortest runs of occupied levels that hold enough people."""
    pools: list[list[int]] = []
    gathering: list[int] = []
    for level in np.flatnonzero(people)[::-1].tolist():
        gathering.append(level)
        if people[gathering].sum() >= SMALL_COUNT:
            pools.append(gathering)
            gathering = []
    if pools:
        pools[-1] += gathering
    return pools


def small_counts(institution: Institution) -> dict[str, tuple[str, ...]]:
    """Return each kind of figure in which a reader of the saved institution could find a small count, and where."""
    if institution.returns:  # they hold only the percentages that the law has published
        return {}
    today = institution.headcounts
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
        "pay quartiles": [
            f"the {name.lower()} quarter"
            for name, pair in zip(QUARTERS, quartiles or (), strict=False)
            if any_small(pair)
        ],
    }
    return {figures: tuple(where) for figures, where in found.items() if where}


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
