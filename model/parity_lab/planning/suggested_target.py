"""The target that Plan suggests."""

import math

import numpy as np

from parity_lab.compare.target_check import checks_of
from parity_lab.planning.search import with_one_less
from parity_lab.planning.trials import Mix, Trials
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import AT_ALL, Institution, usual_scope
from parity_lab.study.ladder import expected_flows
from parity_lab.study.study import Study
from parity_lab.study.target import LAST_TARGET_YEAR, SingleTarget, Target

_UNLIKELY, _SOONEST = 0.25, 5
_USUAL_YEARS = 10
_LOWER_CHANCES = (2 / 3, 0.5)


def opening_target(sim: Simulator, study: Study, scope: int | None = None) -> Target:
    """Return a target for the study's last year, at `scope`. Where nobody ever moves, it is on the meetings.

    Where the share passes parity anyway, it is on any pay gap.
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
