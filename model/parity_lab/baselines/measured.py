"""Estimating rates from counted flows. A few pseudo-counts shrink each share towards no difference between groups."""

import numpy as np

from parity_lab.baselines.flows import Flows, promotions_needed
from parity_lab.engine.chance import Array
from parity_lab.study.course import ADDED_EVENTS, Origin
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Level
from parity_lab.study.ladder import BIAS_RANGE

_DIGITS = 5
_UNSEEN_LEAVERS = 0.5


def measured(levels: list[Level], flows: Flows) -> list[Level]:
    """Return the levels with every rate that can be measured from the flows."""
    if flows.leavers is not None:
        levels = [_with_exits(level, flows.leavers, flows.opening, i) for i, level in enumerate(levels)]
    if flows.hires is not None:
        origins = [_origin(hires, level.share) for level, hires in zip(levels, flows.hires, strict=True)]
        levels = [level.rated(origin, hire_share=origin.share) for level, origin in zip(levels, origins, strict=True)]
    if flows.promotions is not None:
        levels[1:] = map(_with_bias, levels[1:], flows.promotions[1:], flows.pool[1:])
    if flows.hires is not None or flows.promotions is not None:
        levels[1:] = _with_outside_hires(levels, flows)
    return levels


def first_share(pair: Array, otherwise: float = 0.0) -> float:
    """Return the first group's share of a pair of counts, or `otherwise` if both are 0."""
    return float(pair[FIRST] / pair.sum()) if pair.sum() else otherwise


def _origin(counts: Array, neutral: float) -> Origin:
    events = float(counts.sum())
    share = (float(counts[FIRST]) + ADDED_EVENTS * neutral) / (events + ADDED_EVENTS)
    return Origin(how="measured" if events else "assumed", events=events, share=round(share, _DIGITS))


def _with_exits(level: Level, leavers: Array, opening: Array, i: int) -> Level:
    origin = _origin(leavers[i], first_share(opening[i], level.share))
    overall, there = leavers.sum() / max(opening.sum(), 1), opening[i].sum()
    # A small level can go years without a leaver, and a rate of 0 would freeze it for ever.
    left = origin.events or min(_UNSEEN_LEAVERS, overall * there)
    if opening[i].all():
        share = origin.share or 0.0
        rates = np.array([share, 1 - share]) * left / opening[i]
    else:
        rates, origin = np.full(2, left / there if there else overall), origin.replace(share=None)
    if not leavers.any():
        origin = Origin(how="measured")
    return level.rated(origin, exit_rate=np.minimum(rates, 1).round(_DIGITS).tolist())


def _with_bias(level: Level, promotions: Array, pool: Array) -> Level:
    if not pool.all():
        return level.rated(Origin(how="assumed"), promotion_bias=0.0)  # there is nobody to compare with
    neutral = first_share(pool)
    origin = _origin(promotions, neutral)
    bias = 1 - (origin.share or 0.0) / neutral if origin.events else 0.0
    return level.rated(origin, promotion_bias=round(float(np.clip(bias, *BIAS_RANGE)), _DIGITS) + 0.0)


def _with_outside_hires(levels: list[Level], flows: Flows) -> list[Level]:
    """Return the levels above entry with their share of outside hires.

    If only hires or only promotions were counted, the other is taken to have filled the remaining vacancies.
    """
    usual_leavers = flows.opening * np.array([level.exit_rate for level in levels])
    vacated = (flows.closing - flows.opening + (usual_leavers if flows.leavers is None else flows.leavers)).sum(axis=1)
    if flows.promotions is None:
        hired = np.sum(flows.hires, axis=1)  # type: ignore[arg-type]
        promoted = promotions_needed(vacated - hired)
    else:
        promoted = flows.promotions.sum(axis=1)
        unfilled = np.maximum(vacated + np.append(promoted[1:], 0) - promoted, 0)
        hired = unfilled if flows.hires is None else flows.hires.sum(axis=1)
    filled = hired + promoted
    overall = hired[1:].sum() / max(filled[1:].sum(), 1e-9)
    counted = flows.hires is not None and (flows.leavers is not None or flows.promotions is not None)
    return [
        level.rated(
            Origin(how="measured", events=round(everyone)) if counted and everyone else Origin(how="assumed"),
            outside_hires=round(float(outside / everyone if everyone else overall), _DIGITS),
        )
        for level, outside, everyone in zip(levels[1:], hired[1:], filled[1:], strict=True)
    ]
