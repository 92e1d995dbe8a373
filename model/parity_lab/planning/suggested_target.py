"""The target that Plan suggests, and the pace that a target needs beside the paces that real organisations kept."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.organisations import Organisation, organisations
from parity_lab.compare.target_check import checks_of
from parity_lab.engine.chance import Array
from parity_lab.planning import mixes
from parity_lab.planning.trials import Mix, Trials
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import AT_ALL, Institution, usual_scope
from parity_lab.study.ladder import expected_flows
from parity_lab.study.study import Study
from parity_lab.study.target import LAST_TARGET_YEAR, SingleTarget, Target

_UNLIKELY, _SOONEST = 0.25, 5
_USUAL_YEARS = 10
_LOWER_CHANCES = (2 / 3, 0.5)


def opening_target(sim: Simulator, study: Study, scope: int | None = None) -> Target:
    """Return a target for the study's last year, at `scope`. Where nobody ever moves, it is on the meetings.

    Where the levers cannot make sure of more than happens anyway, it asks for a lower chance.
    """
    baseline, usual, year = study.baseline, usual_scope(study.baseline), study.assumptions.years
    target = Target(
        level=baseline.scopes[usual if scope is None else scope],
        measure="share" if any(flow.vacancies for flow in expected_flows(baseline.ladder)) else "comments",
        value=baseline.benchmark,
        year=min(year if year > study.age else study.age + _USUAL_YEARS, LAST_TARGET_YEAR),
    )
    if scope in (None, usual) and not limits.holds_meetings(study, target.measure == "comments"):
        target = _where_parity_is_missed(sim, study, target)
    for chance in (target.chance, *_LOWER_CHANCES):
        trials = Trials(sim, study, suggested(sim, study, target.replace(chance=chance)))
        if trials.holds(_strong_mix(trials)):
            return trials.target
    return suggested(sim, study, target)


def is_past_parity(target: SingleTarget, baseline: Institution) -> bool:
    """Whether a target on a share asks for more than parity, as a suggested one does only where that comes anyway."""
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
    return max([best, *trials.attempt(mixes.with_one_less(best))], key=trials.slack)


def _halfway(trials: Trials) -> float:
    """Return a value beyond both today's figure and no action's, about halfway to what the levers reach."""
    (check,), best = trials.checks, _strong_mix(trials)
    better, step = check.metric.better, check.step

    # From here on, values are counted in steps, and signed so that more is better.
    unaided = trials.tried[trials.nothing].paths[0].mean[[0, check.target.year]] * better / step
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
