"""An institution in which no count from 1 to 4 is shown or can be worked out."""

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.fitting.flows import KINDS, Flows, recent_flows
from parity_lab.fitting.history import refit
from parity_lab.fitting.pooled_pay import marked
from parity_lab.privacy.merging import Blocks, merged, small
from parity_lab.study.institution import Alteration, Institution, Level, PastYear
from parity_lab.study.origins import ADDED_EVENTS, Origin
from parity_lab.study.small_counts import SMALL_COUNT

STAND_IN = 2
"""Shown for a small count that merging could not cure. Unlike rounding, it never turns somebody into nobody."""


def without_small_counts(institution: Institution, blocks: Blocks) -> Institution:
    """The institution itself, if it has none. Otherwise its rates are fitted again, to what is safe to know."""
    done: list[Alteration] = []
    if len(blocks) < len(institution.levels):
        institution, done = merged(institution, blocks), ["merged"]
    people = np.array([level.people for level in institution.levels])
    masked = bool(small(people).any())
    if "rounded" in institution.altered and not done and (people[small(people)] == STAND_IN).all():
        return institution  # it came in a link, as it is
    flows = recent_flows(institution.history)
    history = _safe_history(institution.history, masked)
    pay = institution.pay_today
    if pay and pay.quartiles and (masked or small(np.array(pay.quartiles)).any()):
        pay = pay.replace(quartiles=None)  # their sums would also give a masked count away
    if masked:
        done.append("rounded")
    levels = list(institution.levels)
    if not flows and "withheld" not in institution.altered:
        levels = [_without_thin_rates(level) for level in levels]
    if history != institution.history or levels != list(institution.levels) or pay != institution.pay_today:
        done.append("withheld")
    if not done:
        return institution
    levels = [_masked(level) for level in levels]
    safe = marked(institution.replace(levels=levels, history=history, pay_today=pay), *done)
    # A rate and its count of events give the counts behind them away, so they may rest only on what is safe.
    return refit(safe, _blurred(flows) if flows and history != institution.history else None)


def _safe_years(years: tuple[PastYear, ...]) -> tuple[PastYear, ...]:
    """Without the years that have a small headcount, and without any flows if one is small, given or worked out."""
    each = (recent_flows(years[max(0, i - 1) : i + 1], 1) for i in range(len(years)))
    tables = [getattr(flows, kind) for flows in (*each, recent_flows(years)) if flows for kind in KINDS]
    tables += [getattr(past, kind) for past in years for kind in KINDS]
    kept = tuple(past for past in years if not small(np.array(past.people)).any())
    if kept == years and not any(small(np.array(table)).any() for table in tables if table is not None):
        return years
    return tuple(PastYear(year=past.year, people=past.people) for past in kept)


def _safe_history(history: tuple[PastYear, ...], masked: bool) -> tuple[PastYear, ...]:
    safe = _safe_years(history)
    return () if masked or (safe != history and len(safe) < 2) else safe


def _masked(level: Level) -> Level:
    people = np.array(level.people)
    if not small(people).any():
        return level
    # A share of hires is often today's share, written out.
    rates = {
        "hire_share": round(level.numbers.hire_share, 1),
        "promotion_bias": min(0.9, round(level.numbers.promotion_bias, 1)),
    }
    return level.replace(people=np.where(small(people), STAND_IN, people).tolist(), **rates)


def _without_thin_rates(level: Level) -> Level:
    """A measured rate whose flows are no longer held cannot be fitted again, and may still rest on a small count."""
    coarse = {
        "exit_rate": round(level.numbers.leavers / level.numbers.seats, 2),
        "hire_share": round(level.numbers.hire_share, 1),
        "outside_hires": round(level.outside_hires, 1),
        "promotion_bias": 0.0,
    }
    for name, origin in level.origins:
        share = level.outside_hires if origin.share is None else origin.share
        fewest = min(share, 1 - share) * (origin.events + ADDED_EVENTS) - ADDED_EVENTS
        if origin.how == "measured" and origin.events and fewest < SMALL_COUNT:
            level = level.rated(Origin(how="assumed"), **{name: coarse[name]})
    return level


def _blurred(flows: Flows) -> Flows:
    """Every count is rounded, since a masked one would follow from exact others and the change in headcount."""

    def blur(counts: Array) -> Array:
        return np.where(small(counts), STAND_IN, SMALL_COUNT * np.round(counts / SMALL_COUNT))

    names = [name for name in ("opening", "closing", *KINDS) if getattr(flows, name) is not None]
    return flows._replace(**{name: blur(getattr(flows, name)) for name in names})  # type: ignore[arg-type]
