"""When no mix of levers reaches the targets: the easier values and later years that the levers' ceilings allow."""

from typing import NamedTuple

from parity_lab.analysis.plan.mixes import subsets
from parity_lab.analysis.plan.recording import plan_of
from parity_lab.analysis.plan.samples import Levers, Sample
from parity_lab.analysis.plan.trials import Mix, Trials
from parity_lab.editing.plan_scenario import CLOSEST
from parity_lab.running import limits
from parity_lab.study.errors import StudyError
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from parity_lab.study.target import LAST_TARGET_YEAR

LOOK_AHEAD = 50
PATIENCE = 650  # simulated years, after which a look ahead tries no further mixes
_UNLIKELY = 0.1
_USUAL_DELAY = 4  # years within which fresh runs mostly confirm a year that the study's own runs give


class Shortfall(NamedTuple):
    closest: Plan | None
    """None if no mix does much better than no change."""
    chances: list[float]
    """The best mix's chance of reaching each target, on the study's own runs."""
    values: list[float] | None
    """For each target, its own value or the hardest that the best mix holds. None if no change gives as much."""
    years: list[int] | None
    """For each target, the first year from its own in which `levers` hold it."""
    levers: Levers
    tried: int
    looked_to: int


def shortfall(trials: Trials, best: Mix) -> Shortfall:
    """Return what can be offered when `best` misses a target: that mix, and the values and years within reach."""
    slacks = trials.sure_slacks(best)
    eased = []
    for check, slack, unaided in zip(trials.checks, slacks, trials.tried[trials.nothing].paths, strict=True):
        value = check.target.value if slack >= 0 else check.value_with(slack)
        if value is not None and (slack >= 0 or check.is_ahead_of(value, unaided)):
            eased.append(value)
    is_eased = len(eased) == len(slacks) and min(slacks) < 0
    unlikely = min(trials.chances(trials.nothing)) < _UNLIKELY  # then a mix may come much closer, and still seldom pass
    horizon = _horizon(trials.study)
    years, levers = _earliest(trials, horizon)
    return Shortfall(
        closest=plan_of(trials, best, CLOSEST)
        if trials.levers(best) and (unlikely or trials.is_worthwhile(best))
        else None,
        chances=trials.chances(best),
        values=eased if is_eased else None,
        years=years,
        levers=levers,
        tried=len(trials.tried) - 1,
        looked_to=trials.target.last_year if trials.cut_short else horizon,
    )


def _earliest(trials: Trials, horizon: int) -> tuple[list[int] | None, Levers]:
    """Return the targets' years with the least delay, and the levers that hold them then."""
    # Only mixes that a search for the later years will try too, so that it finds what is promised here.
    choices = [mix for mix in (trials.nothing, *subsets(trials.everything)) if mix in trials.tried]
    ranked = [trials.everything, *sorted(choices, key=trials.merit, reverse=True)]
    found: dict[Levers, list[int]] = {}
    for rank, levers in enumerate(dict.fromkeys(map(trials.levers, ranked))):
        if rank > 1 and (trials.slow or trials.own.years_simulated > PATIENCE):
            break
        if years := _first_years([trials.own], levers, min([horizon, *map(max, found.values())])):
            found[levers] = years
    if not found:
        return None, ()
    fastest = min(found, key=lambda levers: sum(found[levers]))
    soon = min(horizon, max(found[fastest]) + _USUAL_DELAY)
    both = [trials.own, trials.fresh]
    return _first_years(both, fastest, soon) or _first_years(both, fastest, horizon), fastest


def _first_years(samples: list[Sample], levers: Levers, horizon: int) -> list[int] | None:
    """Return, for each target, the first year from its own in which every sample reaches it, if there is one."""
    candidates = [set(range(check.target.year, horizon + 1)) for check in samples[0].checks]
    for sample in samples:
        if (trial := sample.attempt([levers], horizon).get(levers)) is None:
            return None
        for years, check, values in zip(candidates, sample.checks, trial.values, strict=True):
            years.intersection_update(check.years_met(values))
    return [min(years) for years in candidates] if all(candidates) else None


def _horizon(study: Study) -> int:
    """Return the furthest year to look to, which is no further than Compare could show."""
    year = study.assumptions.years
    for years in range(min(LAST_TARGET_YEAR, max(LOOK_AHEAD, year + 10)), year, -1):
        try:
            limits.check(study.assuming(years=years), limits.APP)
        except StudyError:
            continue
        return years
    return year
