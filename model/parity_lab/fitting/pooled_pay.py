"""Mean pay that tells nobody's own, whatever is subtracted from what."""

from collections.abc import Sequence

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import Alteration, Institution
from parity_lab.study.small_counts import SMALL_COUNT

_SAME = 0.011  # pay is kept to two decimals


def with_safe_pay(institution: Institution, paid: Sequence[Sequence[int]] | None = None) -> Institution:
    """Pay as `pooled_pay` gives it. `paid` counts those whose pay is known: by default, everyone."""
    people = np.array(paid or [level.people for level in institution.levels])
    if institution.pay_today and min(np.sum([level.people for level in institution.levels], axis=0)) < SMALL_COUNT:
        institution = marked(institution.replace(pay_today=None), "pay")
    if not institution.has_pay:
        return institution
    pay = np.array([level.pay for level in institution.levels])
    safe = pooled_pay(pay, people)
    if safe is not None and np.allclose(safe, pay, rtol=1e-6, atol=_SAME):
        return institution
    pairs = [None] * len(pay) if safe is None else np.maximum(safe.round(2), 1).tolist()
    changed = institution.replace(
        levels=[lv.replace(pay=pair) for lv, pair in zip(institution.levels, pairs, strict=True)]
    )
    return marked(changed, "pay") if ((people > 0) & (people < SMALL_COUNT)).any() else changed


def gap_from_levels(institution: Institution) -> float | None:
    """The mean pay gap that each level's pay and headcounts give."""
    people = np.array([level.people for level in institution.levels])
    if not institution.has_pay or not people.sum(axis=0).all():
        return None
    first, second = np.average(np.array([level.pay for level in institution.levels]), axis=0, weights=people)
    return float(1 - first / second)


def pooled_pay(pay: Array, people: Array) -> Array | None:
    """Pay by (level, group) that depends only on sums over at least five people. None if there is no such sum.

    A small cell is pooled with the same group's neighbouring levels. The pool keeps its total, so the overall gap is
    unchanged, and is spread over its levels in proportion to pay that is published anyway.
    """
    pools = [(levels, group) for group in BOTH for levels in _pools(people[:, group])]
    if not pools:
        return None
    exact = {levels[0]: pay[levels[0], group] for levels, group in pools if len(levels) == 1}
    shape = _filled(np.array([exact.get(level, np.nan) for level in range(len(pay))])) if exact else np.ones(len(pay))
    safe = np.full(pay.shape, np.nan)
    for levels, group in pools:
        weights = people[levels, group]
        safe[levels, group] = shape[levels] * (weights @ pay[levels, group]) / (weights @ shape[levels])
    safe = np.where(np.isnan(safe), safe[:, ::-1], safe)
    return np.stack([_filled(safe[:, group]) for group in BOTH], axis=1)


def _pools(people: Array) -> list[list[int]]:
    """From the top down, the shortest runs of occupied levels that hold enough people."""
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
    """Gaps take the values between their neighbours, or the nearest one."""
    known = np.flatnonzero(~np.isnan(values))
    filled: Array = np.interp(np.arange(len(values)), known, values[known])
    return filled


def marked(institution: Institution, *done: Alteration) -> Institution:
    return institution.replace(altered=tuple(dict.fromkeys([*institution.altered, *done])))
