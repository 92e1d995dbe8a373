"""The target that Plan suggests: beyond what happens anyway, and well within what moderate levers can do."""

import math

import numpy as np

from parity_lab.analysis.plan import mixes
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.analysis.plan.trials import Trials
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import AT_ALL
from parity_lab.study.ladder import expected_flows
from parity_lab.study.scopes import usual_scope
from parity_lab.study.study import Study
from parity_lab.study.target import LAST_TARGET_YEAR, Target

_UNLIKELY, _SOONEST = 0.25, 5


def opening_target(sim: Simulator, study: Study, scope: int | None = None) -> Target:
    """For the study's last year, at `scope`. Where nobody ever moves, only the meetings can change."""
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


def suggested(sim: Simulator, study: Study, target: Target) -> Target:
    """The target with a value about halfway from no change to the ceilings. The search reuses every trial."""
    if target.measure == "pay_gap":
        target = target.replace(level=study.baseline.scopes[AT_ALL])
    trials = Trials(sim, study, target)
    check, best = trials.check, trials.everything
    if not trials.slow or trials.slack(best) <= trials.slack(trials.nothing):
        best = max([best, *trials.attempt(mixes.with_one_less(best))], key=trials.slack)
    better, step = check.metric.better, check.measure.step

    def steps(value: float) -> int:
        return round(value * better / step)

    values = (check.value_with(trials.slack(mix)) for mix in (trials.nothing, best))
    if not (reached := [steps(value) for value in values if value is not None]):
        return target
    anyway, most = reached[0], max(reached)
    parity = steps({"share": study.baseline.benchmark, "ratio": 1}.get(target.measure, 0))
    if check.measure.relative:  # a ratio has a long tail, which would put halfway far out
        anyway = max(anyway, 2 * most)
    choice = _round_number_between(anyway, most)
    today = float(trials[trials.nothing].path.mean[0])
    if math.isfinite(today) and choice < (held := math.ceil(today * better / step - 1e-6)) < most:
        choice = held
    return target.replace(value=round(min(choice, parity) * step * better, 6) + 0.0)


def _round_number_between(low: int, high: int) -> int:
    middle = (low + high + 1) // 2
    round_number = 5 * round(middle / 5)
    return round_number if abs(round_number - middle) <= (high - low) / 6 else middle


def _where_parity_is_missed(sim: Simulator, study: Study, target: Target) -> Target:
    """Where the benchmark is likely anyway: the same level sooner or, failing that, a senior level that lags."""
    baseline = study.baseline
    runs = sim.run(study.assuming(years=target.year), meetings=False)
    for level in (target.level, *baseline.scopes[baseline.first_senior : len(baseline.levels)]):
        check = TargetCheck(target.replace(level=level), baseline)
        unlikely = np.flatnonzero(check.chances(check.values(runs)) <= _UNLIKELY)
        if len(unlikely) and unlikely[-1] >= min(_SOONEST, target.year):
            return check.target.replace(year=int(unlikely[-1]))
    return target
