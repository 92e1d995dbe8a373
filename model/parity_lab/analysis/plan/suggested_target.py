"""The target that Plan suggests: beyond what happens anyway, and well within what moderate levers can do."""

import math

import numpy as np

from parity_lab.analysis.plan import mixes
from parity_lab.analysis.plan.target_check import checks_of
from parity_lab.analysis.plan.trials import Trials
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import AT_ALL, Institution
from parity_lab.study.ladder import expected_flows
from parity_lab.study.scopes import usual_scope
from parity_lab.study.study import Study
from parity_lab.study.target import LAST_TARGET_YEAR, SingleTarget, Target

_UNLIKELY, _SOONEST = 0.25, 5


def opening_target(sim: Simulator, study: Study, scope: int | None = None) -> Target:
    """Return a target for the study's last year, at `scope`. Where nobody ever moves, it is on the meetings."""
    baseline, usual = study.baseline, usual_scope(study.baseline)
    target = Target(
        level=baseline.scopes[usual if scope is None else scope],
        measure="share" if any(flow.vacancies for flow in expected_flows(baseline.ladder)) else "comments",
        value=baseline.benchmark,
        year=min(study.assumptions.years, LAST_TARGET_YEAR),
    )
    if scope in (None, usual) and not limits.holds_meetings(study, target.measure == "comments"):
        target = _where_parity_is_missed(sim, study, target)
    return suggested(sim, study, target)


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
    return target.with_single(position, single if value is None else single.replace(value=value))


def _halfway(trials: Trials) -> float | None:
    (check,), best = trials.checks, trials.everything
    if not trials.slow or trials.slack(best) <= trials.slack(trials.nothing):
        best = max([best, *trials.attempt(mixes.with_one_less(best))], key=trials.slack)
    better, step = check.metric.better, check.measure.step
    slacks = [*trials.own.slacks(()), *trials.sure_slacks(best)]
    # From here on, values are counted in steps, and signed so that more is better.
    reached = [round(value * better / step) for value in map(check.value_with, slacks) if value is not None]
    if not reached:
        return None
    anyway, most = reached[0], max(reached)
    parity = {"share": check.institution.benchmark, "ratio": 1}.get(check.target.measure, 0)
    if check.measure.relative:  # a ratio has a long tail, which would put halfway far out
        anyway = max(anyway, 2 * most)
    choice = _round_number_between(anyway, most)
    today = float(trials.tried[trials.nothing].paths[0].mean[0])
    if math.isfinite(today) and choice < (held := math.ceil(today * better / step - 1e-6)) < most:
        choice = held
    return round(min(choice, round(parity * better / step)) * step * better, 6) + 0.0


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
        if len(unlikely) and unlikely[-1] >= min(_SOONEST, target.year):
            return target.replace(level=level, year=int(unlikely[-1]))
    return target
