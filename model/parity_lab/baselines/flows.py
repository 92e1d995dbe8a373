"""Who joined, moved up and left in a history's latest years, and the rates that this measures."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from parity_lab.study import (
    ADDED_EVENTS,
    ASSUMED,
    BIAS_RANGE,
    FIRST,
    Array,
    Level,
    Origin,
    Pair,
    PastYear,
    distinct,
    listing,
)

RECENT_YEARS = 3
KINDS = ("hires", "promotions", "leavers")
"""In the order of a career, as pages show them. A history table's columns have an order of their own."""
_DIGITS = 5
_UNSEEN_LEAVERS = 0.5


class Flows(NamedTuple):
    """Headcounts, hires, promotions and leavers, each summed over `years`. A flow that is not known is None."""

    years: tuple[int | None, ...]
    opening: Array
    closing: Array
    hires: Array | None
    promotions: Array | None
    """Into the level."""
    leavers: Array | None
    worked_out: tuple[str, ...] = ()
    """The kinds of flow that were not given, and follow from the others and the headcounts."""

    @property
    def period(self) -> str:
        """The years covered, in words that can follow "in"."""
        first, last = self.years[0], self.years[-1]
        if first is None or last is None:
            return "the file's period"
        unbroken = last - first + 1 == len(self.years) > 2
        return f"{first} to {last}" if unbroken else listing([str(year) for year in self.years])

    @property
    def pool(self) -> Array:
        """The candidates for promotion into each level: the level below, less its leavers."""
        stayed = np.maximum(self.opening - (0 if self.leavers is None else self.leavers), 0)
        return np.vstack([[0, 0], stayed[:-1]])

    @property
    def unexplained(self) -> Array:
        """The change in headcount that the flows do not account for."""
        if self.hires is None or self.promotions is None or self.leavers is None:
            return np.zeros_like(self.closing)
        return self.closing - self.opening - self.hires - _net(self.promotions) + self.leavers


def recent_flows(history: Sequence[PastYear], years: int = RECENT_YEARS) -> Flows | None:
    """Return the summed flows of the last `years` complete years, or None if the history has no flows.

    A year is complete if each flow is given or can be worked out. If no recent year is, the last years with any flow
    are used.
    """
    people = {past.year: past.people for past in history}
    known = [(past, past.year is not None and past.year - 1 in people) for past in history if _given(past)]
    whole = [past for past, has_opening in known if len(_given(past)) + has_opening >= len(KINDS)]
    if whole and (history[-1].year or 0) - (whole[-1].year or 0) < RECENT_YEARS:
        chosen = whole[-years:]
    else:
        chosen = [past for past, _ in known if _given(past) == _given(known[-1][0])][-years:]
    parts = []
    for kinds in distinct(map(_given, chosen)):
        alike = [past for past in chosen if _given(past) == kinds]
        openings = [people.get(past.year - 1) if past.year else None for past in alike]
        part = _summed([_one_year(past, opening) for past, opening in zip(alike, openings, strict=True)])
        parts.append(_balanced(part) if all(openings) else part)
    return _summed(parts)._replace(years=tuple(past.year for past in chosen)) if parts else None


def promotions_needed(unfilled: Array) -> Array:
    """Return the promotions into each level that fill what hires left unfilled, from the top down and at least 0."""
    promoted = np.zeros((len(unfilled) + 1, *unfilled.shape[1:]))
    for level in range(len(unfilled) - 1, 0, -1):
        promoted[level] = np.maximum(unfilled[level] + promoted[level + 1], 0)
    return promoted[:-1]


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


def _given(past: PastYear) -> tuple[str, ...]:
    return tuple(kind for kind in KINDS if getattr(past, kind) is not None)


def _net(promotions: Array) -> Array:
    return promotions - np.vstack([promotions[1:], [0, 0]])


def _one_year(past: PastYear, opening: Sequence[Pair] | None) -> Flows:
    hires, promotions, leavers = (np.array(c, float) if (c := getattr(past, kind)) else None for kind in KINDS)
    if promotions is not None:
        promotions[0] = 0  # there is no level below entry
    closing = np.array(past.people, float)
    flows = Flows((past.year,), closing, closing, hires, promotions, leavers)
    return flows._replace(opening=np.array(opening, float) if opening else _likely_opening(flows))


def _likely_opening(year: Flows) -> Array:
    """Estimate the opening headcounts of a year whose previous year is not in the history."""
    opening = year.closing
    if year.leavers is None:
        return opening
    if year.hires is None:
        # An undated list of staff and leavers counts everyone who was there. A dated year's leavers were replaced.
        opening = opening + year.leavers if year.years == (None,) else opening
    elif year.promotions is None:
        # Promotions cancel over the whole ladder, so each group's total is known, and is spread as it is today.
        total = (opening + year.leavers - year.hires).sum(axis=0)
        opening = opening * total / np.maximum(opening.sum(axis=0), 1)
    else:
        return np.maximum(opening + year.leavers - year.hires - _net(year.promotions), 0)
    return np.maximum(opening, year.leavers)


def _summed(parts: Sequence[Flows]) -> Flows:
    def total(field: str) -> Any:
        values = [getattr(part, field) for part in parts]
        return None if any(value is None for value in values) else np.sum(values, axis=0)

    return Flows(
        years=tuple(year for part in parts for year in part.years),
        worked_out=tuple(distinct(kind for part in parts for kind in part.worked_out)),
        **{field: total(field) for field in ("opening", "closing", *KINDS)},
    )


def _balanced(flows: Flows) -> Flows:
    """Return the flows with a single missing kind worked out from the other two and the change in headcount."""
    change, hires, promotions, leavers = flows.closing - flows.opening, flows.hires, flows.promotions, flows.leavers
    if promotions is None and hires is not None and leavers is not None:
        return flows._replace(promotions=promotions_needed(change + leavers - hires), worked_out=("promotions",))
    if hires is None and promotions is not None and leavers is not None:
        return flows._replace(hires=np.maximum(change + leavers - _net(promotions), 0), worked_out=("hires",))
    if leavers is None and promotions is not None and hires is not None:
        return flows._replace(leavers=np.maximum(hires + _net(promotions) - change, 0), worked_out=("leavers",))
    return flows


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
        return level.rated(ASSUMED, promotion_bias=0.0)  # there is nobody to compare with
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
            Origin(how="measured", events=round(everyone)) if counted and everyone else ASSUMED,
            outside_hires=round(float(outside / everyone if everyone else overall), _DIGITS),
        )
        for level, outside, everyone in zip(levels[1:], hired[1:], filled[1:], strict=True)
    ]
