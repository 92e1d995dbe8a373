"""Choosing a target: the one that Plan suggests, and the pace that it needs beside real organisations' paces."""

import math
from functools import lru_cache

import numpy as np
import polars as pl
from polars import col

from parity_lab.baselines.employers import LIKE_SHARE, SHARES, peers_changes, peers_name
from parity_lab.baselines.presets import Organisation, organisations
from parity_lab.compare.caveats import unmeasured_target
from parity_lab.compare.target_check import at_least, checks_of
from parity_lab.planning.search import with_one_less
from parity_lab.planning.trials import Mix, Trials
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study import (
    AT_ALL,
    FIRST,
    LAST_TARGET_YEAR,
    Institution,
    SingleTarget,
    Study,
    Target,
    expected_flows,
    measured_from,
    number,
    percent,
    plural,
)

_UNLIKELY, _SOONEST = 0.25, 5
_USUAL_YEARS = 10
_LOWER_CHANCES = (2 / 3, 0.5)


def opening_target(sim: Simulator, study: Study, scope: int | None = None) -> Target:
    """Return a target for the study's last year, at `scope`. Where nobody ever moves, it is on the meetings.

    Where the share passes parity anyway, it is on any pay gap.
    """
    baseline, usual, year = study.baseline, study.baseline.usual_scope, study.assumptions.years
    target = Target(
        level=baseline.scopes[usual if scope is None else scope],
        measure="share" if any(flow.vacancies for flow in expected_flows(baseline.ladder)) else "comments",
        value=baseline.benchmark,
        year=min(year if year > study.age else study.age + _USUAL_YEARS, LAST_TARGET_YEAR),
    )
    if scope in (None, usual) and not limits.holds_meetings(study, target.measure == "comments"):
        target = _where_parity_is_missed(sim, study, target)
    target = _within_reach(sim, study, target)
    if baseline.has_pay and is_past_parity(target, baseline):
        return _within_reach(sim, study, Target(measure="pay_gap", value=0, year=target.year))
    return target


def _within_reach(sim: Simulator, study: Study, target: Target) -> Target:
    """Return the target with a value. Where the levers cannot make sure of a gain, it asks for a lower chance."""
    for chance in (target.chance, *_LOWER_CHANCES):
        trials = Trials(sim, study, suggested(sim, study, target.replace(chance=chance)))
        if trials.holds(_strong_mix(trials)):
            return trials.target
    return suggested(sim, study, target)


def is_past_parity(target: SingleTarget, baseline: Institution) -> bool:
    """Whether a target asks for more than parity, as a suggested one does only where that comes anyway."""
    if target.measure == "pay_gap":
        return target.value < 0
    seats = target.few_posts(baseline)
    return target.measure == "share" and round(target.value - (1 / seats if seats else 0.01), 6) >= baseline.benchmark


def further_target(target: Target, baseline: Institution) -> SingleTarget:
    """Return a target, yet without a value, that the others do not cover: a share from the top down, or the pay gap."""
    shares = [SingleTarget(level=level, value=0, year=target.last_year) for level in baseline.scopes[-3::-1]]
    pay_gap = [SingleTarget(measure="pay_gap", value=0, year=target.last_year)] if baseline.has_pay else []
    taken = [(single.measure, single.levels(baseline)) for single in target.each]
    choices = [shares[0], *pay_gap, *shares[1:]]
    return next((single for single in choices if (single.measure, single.levels(baseline)) not in taken), shares[0])


def suggested(sim: Simulator, study: Study, target: Target, position: int = 0) -> Target:
    """Return the targets, with the one at `position` given a value about halfway from no change to the ceilings."""
    single = target.each[position]
    if single.measure == "pay_gap":
        single = single.replace(level=study.baseline.scopes[AT_ALL], and_above=False)
    value = _halfway(Trials(sim, study, target.with_each([single])))
    return target.with_single(position, single.replace(value=value))


def _strong_mix(trials: Trials) -> Mix:
    """Return every lever at its ceiling, less one if that does better."""
    best = trials.everything
    if trials.slow and trials.slack(best) > trials.slack(trials.nothing):
        return best
    return max([best, *trials.attempt(with_one_less(best))], key=trials.slack)


def _halfway(trials: Trials) -> float:
    """Return a value beyond both today's figure and no action's, about halfway to what the levers reach."""
    (check,), best = trials.checks, _strong_mix(trials)
    better, step = check.metric.better, check.step

    # From here on, values are counted in steps, and signed so that more is better.
    unaided = check.to_beat(trials.tried[trials.nothing].paths[0]) * better / step
    if not np.isfinite(unaided).any():
        return check.target.value
    least = math.floor(round(np.nanmax(unaided), 6)) + 1
    held = check.value_with(trials.sure_slacks(best)[0])
    most = least - 1 if held is None else round(held * better / step)
    # A ratio has a long tail, which would put halfway far out.
    choice = _round_number_between(max(least, 2 * most) if check.measure.relative else least, most)
    parity = {"share": check.institution.benchmark, "ratio": 1}.get(check.target.measure, 0)
    choice = max(least, min(choice, math.ceil(round(parity * better / step, 6))))
    return float(np.clip(round(choice * step * better, 9), *check.measure.limits)) + 0.0


def _round_number_between(low: int, high: int) -> int:
    middle = (low + high + 1) // 2
    round_number = 5 * round(middle / 5)
    return round_number if abs(round_number - middle) <= (high - low) / 6 else middle


def _where_parity_is_missed(sim: Simulator, study: Study, target: Target) -> Target:
    """Return the target or, where the benchmark is likely anyway, an earlier year or a senior level that lags."""
    baseline = study.baseline
    runs = sim.run(study.assuming(years=target.year), meetings=False)
    for level in (target.level, *baseline.scopes[baseline.first_senior : len(baseline.levels)]):
        (check,) = checks_of(target.replace(level=level), baseline)
        unlikely = np.flatnonzero(check.chances(check.values(runs)) <= _UNLIKELY)
        if len(unlikely) and unlikely[-1] >= min(study.age + _SOONEST, target.year):
            return target.replace(level=level, year=int(unlikely[-1]))
    return target


_FEWEST_ORGANISATIONS = 10
_LONGEST_SPAN = 10  # years; every organisation's history is longer
_FEWEST_PEOPLE = 50  # among fewer, one or two appointments make the pace


def target_sentences(target: Target, institution: Institution) -> list[str]:
    """Return each target, how sure it must be, and the pace that it needs."""
    return [
        f"Your target: {single.words(institution)}, {at_least(target.chance)}. {remark_on(single, institution)}".strip()
        for single in target.each
    ]


def remark_on(target: SingleTarget, institution: Institution) -> str:
    """Return the pace that a share needs and how many real organisations kept it, or a caveat on another measure."""
    if institution.returns and not target.is_on_meetings:
        return _what_peers_did(target, institution)
    levels = target.levels(institution)
    first, second = institution.people_in(levels)
    share = first / (first + second)
    if target.measure != "share" or target.value <= share:
        return unmeasured_target(target, institution)
    needed, span = (target.value - share) / target.year, min(target.year, _LONGEST_SPAN)
    since = "" if institution.now == "today" else f" from the figures for {institution.year}"
    needs = f"That needs {_in_points(needed)} points a year{since}."
    paces = real_paces(share, span, with_entry_level=0 in levels) if institution.followed == "women" else ()
    if len(paces) < _FEWEST_ORGANISATIONS:
        return f"{needs} Too few of our real organisations are like this one to compare it with."
    return (
        f"{needs} Of {len(paces)} police forces and universities that began from a like share, "
        f"{sum(pace >= needed for pace in paces) or 'none'} kept that up for {plural(span, 'year')}."
    )


def _in_points(gain: float) -> str:
    return number(100 * gain, 1) if gain >= 0.0005 else "under 0.1"


@lru_cache(maxsize=64)
def _what_peers_did(target: SingleTarget, employer: Institution) -> str:
    """Return how many of an employer's peers changed as fast as its target needs, or "" if it is there already."""
    latest, levels = measured_from(employer.returns), target.levels(employer)
    figure, today, way = pl.mean_horizontal(SHARES[i] for i in levels), latest.share_of(levels), 1
    if target.measure == "pay_gap":
        figure, today, way = col.mean_gap, latest.mean_gap or 0, -1
    if (needed := way * (target.value - today)) <= 0:
        return ""
    like, span = peers_changes(employer.industry, figure, today, target.year)
    did = (way * like["change"] >= round(needed * span / target.year, 6)).sum()
    size = _in_points(needed).removesuffix(".0")
    since = f"{latest.year} to {employer.when(target.year)}"
    if latest != employer.returns[-1]:
        since = f"about {percent(today)}, as the {latest.year} return looks out of line"
    needs = f"From {since}, the target needs {size} point{'s' * (size != '1')}."
    if like.height < _FEWEST_ORGANISATIONS:
        return f"{needs} Too few {peers_name(employer.industry)} began near your figure to compare it with."
    what, moved = ("share", "gained") if way > 0 else ("pay gap", "cut it by")
    feat = f"{moved} this much in" if span == target.year else "kept that pace for"
    return (
        f"{needs} {did or 'None'} of {like.height:,} {peers_name(employer.industry)} that began near your {what} "
        f"{feat} {plural(span, 'year')}."
    )


@lru_cache(maxsize=64)
def real_paces(share: float, span: int, with_entry_level: bool) -> tuple[float, ...]:
    """Return the yearly change in women's share at each real organisation that once had a share near this one.

    A whole staff moves more slowly than its upper levels, so the two are not mixed.
    """
    paces = (latest_pace(organisation, share, span, with_entry_level) for organisation in organisations().values())
    return tuple(pace for pace in paces if pace is not None)


def latest_pace(organisation: Organisation, share: float, span: int, with_entry_level: bool) -> float | None:
    """Return the organisation's pace over its latest `span` years that began near `share`, or None if none did."""
    # Each level is pooled with those above it. That gives the whole staff first, and then the upper levels.
    and_above = organisation.people()[:, ::-1].cumsum(axis=1)[:, ::-1]
    pooled = and_above[:, :1] if with_entry_level else and_above[:, 1:]
    sizes = pooled.sum(axis=-1)
    shares = pooled[..., FIRST] / sizes
    distances = np.where(sizes >= _FEWEST_PEOPLE, np.abs(shares - share), np.inf)
    for start in reversed(range(len(pooled) - span)):
        nearest = distances[start].argmin()
        if distances[start, nearest] <= LIKE_SHARE:
            return float(shares[start + span, nearest] - shares[start, nearest]) / span
    return None
