"""Pooling mean pay, so that the pay of fewer than five people cannot be worked out from a study."""

from collections.abc import Sequence

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import Institution
from parity_lab.study.small_counts import SMALL_COUNT, any_small

_SAME = 0.011  # pay is kept to two decimals


def with_safe_pay(institution: Institution, paid: Sequence[Sequence[int]] | None = None) -> Institution:
    """Return the institution with `pooled_pay`. `paid` counts those whose pay is known: by default, everyone."""
    if not institution.has_pay:
        return institution
    people = np.array(paid or [level.people for level in institution.levels])
    pay = np.array([level.pay for level in institution.levels])
    safe = pooled_pay(pay, people)
    if safe is None or not np.allclose(safe, pay, rtol=1e-6, atol=_SAME):
        pairs = [None] * len(pay) if safe is None else np.maximum(safe.round(2), 1).tolist()
        levels = [level.replace(pay=pair) for level, pair in zip(institution.levels, pairs, strict=True)]
        institution = institution.replace(levels=levels)
    institution = _with_estimates_marked(institution, people)
    return marked_as_pooled(institution) if _has_small_headcount(institution) else institution


def _with_estimates_marked(institution: Institution, paid: Array) -> Institution:
    """Return the institution with `pay_estimated` set wherever a group's pay is not that level's own mean."""
    pools = [_pools(paid[:, group]) for group in BOTH]
    levels = [
        level if level.pay is None or all([i] in own for own in pools) else level.replace(pay_estimated=True)
        for i, level in enumerate(institution.levels)
    ]
    return institution.replace(levels=levels)


def with_small_pay_pooled(institution: Institution) -> Institution:
    """Return an edited institution with its pay pooled if a headcount is small, and otherwise as it is."""
    return with_safe_pay(institution) if _has_small_headcount(institution) else institution


def marked_as_pooled(institution: Institution) -> Institution:
    """Return the institution with a record that some pay was pooled or left out, for pages and reports to say so."""
    return institution.replace(altered=tuple(dict.fromkeys([*institution.altered, "pay"])))


def _has_small_headcount(institution: Institution) -> bool:
    return any(any_small(level.people) for level in institution.levels)


def gap_from_levels(institution: Institution) -> float | None:
    """Return the mean pay gap that each level's pay and headcounts give."""
    people = np.array([level.people for level in institution.levels])
    if not institution.has_pay or not people.sum(axis=0).all():
        return None
    first, second = np.average(np.array([level.pay for level in institution.levels]), axis=0, weights=people)
    return float(1 - first / second)


def pooled_pay(pay: Array, people: Array) -> Array | None:
    """Return pay by (level, group) that depends only on sums over five people or more. None if a group is smaller.

    A small cell is pooled with the same group's neighbouring levels. The pool keeps its total, so the overall gap is
    unchanged, and is spread over its levels in proportion to pay that is published anyway.
    """
    pools = [(levels, group) for group in BOTH for levels in _pools(people[:, group])]
    if not pools or any(0 < total < SMALL_COUNT for total in people.sum(axis=0)):
        return None
    exact = {levels[0]: pay[levels[0], group] for levels, group in pools if len(levels) == 1}
    shape = _filled(np.array([exact.get(level, np.nan) for level in range(len(pay))])) if exact else np.ones(len(pay))
    safe = np.full(pay.shape, np.nan)
    for levels, group in pools:
        weights = people[levels, group]
        safe[levels, group] = shape[levels] * (weights @ pay[levels, group]) / (weights @ shape[levels])
    safe = np.where(np.isnan(safe), safe[:, ::-1], safe)  # for whoever may come to a level that has none of their group
    return np.stack([_filled(safe[:, group]) for group in BOTH], axis=1)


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


def _filled(values: Array) -> Array:
    """Return the values with each gap filled in between its neighbours, or from the nearest one."""
    known = np.flatnonzero(~np.isnan(values))
    filled: Array = np.interp(np.arange(len(values)), known, values[known])
    return filled
