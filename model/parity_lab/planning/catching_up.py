"""When a plan is behind: what it now takes to reach the same targets by the same dates."""

from typing import NamedTuple

from parity_lab.compare.target_check import checks_of, needs_meetings
from parity_lab.planning.edits import targets_ahead
from parity_lab.planning.search import SearchResult, find_plan
from parity_lab.planning.search_space import lever_ranges
from parity_lab.planning.tracking import progress
from parity_lab.running.simulator import Simulator
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from parity_lab.study.target import Target

_RAISES = (0.25, 1.0)  # of the way from each ceiling to its lever's largest size


class CatchUp(NamedTuple):
    chances: list[float]
    """The chance of reaching each target that is still ahead, from today, with the plan's levers as they are."""
    answer: SearchResult
    """The result of a new search, within the user's limits."""
    way: Plan | None
    """What it takes: the way most like the plan, if need be beyond those limits. None if none is found or needed."""


def catch_up(sim: Simulator, study: Study) -> CatchUp | None:
    """Return what it takes, or None unless the adopted plan is behind on a target that is still ahead."""
    plan, target = study.plan, targets_ahead(study)
    if not plan or not target or all(each.standing != "behind" for each in progress(plan, study.baseline)):
        return None
    runs = sim.run(
        study.assuming(years=target.last_year), plan.levers_for(study.baseline), meetings=needs_meetings(target)
    )
    chances = [check.chance(runs) or 0.0 for check in checks_of(target, study.baseline)]
    answer = find_plan(sim, study, target)
    ways = answer.ways
    for part in _RAISES if answer.shortfall else ():
        if ways := find_plan(sim, study, _with_ceilings_raised(study, target, part)).ways:
            break
    nearest = min(ways, key=lambda way: len(set(way.lever_types) ^ set(plan.lever_types)), default=None)
    return CatchUp(chances, answer, nearest)


def _with_ceilings_raised(study: Study, target: Target, part: float) -> Target:
    for span in lever_ranges(study, target):
        target = target.allowing(span.name, ceiling=round(span.ceiling + part * (span.reach.high - span.ceiling), 2))
    return target
