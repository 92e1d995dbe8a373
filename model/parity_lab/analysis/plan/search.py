"""What would it take to reach the targets by their years?"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from parity_lab.analysis.plan import mixes
from parity_lab.analysis.plan.mixes import used
from parity_lab.analysis.plan.plan_figures import costs
from parity_lab.analysis.plan.recording import plan_of, projection_of
from parity_lab.analysis.plan.shortfall import PATIENCE, Shortfall, shortfall
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.analysis.plan.trials import Mix, Trials
from parity_lab.running.simulator import Simulator
from parity_lab.study.plan import MAX_WAYS, Plan, Projection
from parity_lab.study.study import Study
from parity_lab.study.target import Target
from parity_lab.study.words import listing, lower_first, upper_first

USUAL_TRIALS = 30
_ENOUGH = 500  # simulated years, after which a search that has a way looks for no more
_DIFFERENT = 0.25  # of a lever's range: how much less of some lever one way must ask than another
_MOST_FOR_EVERY_CHOICE = 5  # levers
_RUNNERS_UP = 4  # mixes that are also put to fresh runs, where they pass, before the search gives up


class SearchResult(NamedTuple):
    checks: list[TargetCheck]
    no_change: Projection
    fresh_runs: int
    """On how many fresh runs a way is confirmed."""
    ways: tuple[Plan, ...] = ()
    shortfall: Shortfall | None = None
    narrowly: bool = False
    """Whether no change passes on the study's own runs, and yet fresh runs do not confirm it."""
    cut_short: bool = False
    """Whether the work limit ended the search early."""

    @property
    def options(self) -> tuple[Plan, ...]:
        """The plans to offer: those that reach the targets or, if there are none, the one that comes closest."""
        closest = self.shortfall.closest if self.shortfall else None
        return (closest,) if closest else self.ways


def find_plan(
    sim: Simulator, study: Study, target: Target, early: Callable[[Plan], object] = lambda _: None
) -> SearchResult:
    """Return up to three ways to the targets, the cheapest first, or how near the ceilings get.

    `early` is given the best so far.
    """
    priceless = target.replace(leaver_cost=None, levers=[item.replace(cost=None) for item in target.levers])
    question = (priceless, study.first_year, study.baseline, study.assumptions.replace(years=target.last_year))
    answer = sim.remember(question, lambda: _search(Trials(sim, study, priceless), early))
    by_cost = sorted(answer.ways, key=lambda way: priced.net if (priced := costs(way, target)) else 0)
    return answer._replace(ways=_each_with_the_others(by_cost))


def _search(trials: Trials, early: Callable[[Plan], object]) -> SearchResult:
    answer = SearchResult(
        trials.checks, projection_of(trials, trials.nothing), trials.fresh.study.assumptions.replicates
    )
    if trials.passes(trials.nothing):
        return answer._replace(narrowly=not trials.holds(trials.nothing))
    early(plan_of(trials, trials.everything, "Every lever at its limit"))
    best = _strongest(trials)
    if not trials.holds(best):
        return answer._replace(shortfall=shortfall(trials, best), cut_short=trials.cut_short)
    ways: dict[Mix, Plan] = {}
    for mix, name in _candidates(trials, best):
        if trials.holds(mix) and not any(_asks_as_much(trials, mix, other, _DIFFERENT) for other in ways):
            ways = {other: way for other, way in ways.items() if not _asks_as_much(trials, other, mix, 0)}
            ways[mix] = plan_of(trials, mix, name)
            early(next(iter(ways.values())))
        if len(ways) == MAX_WAYS or (ways and trials.effort > max(_ENOUGH, USUAL_TRIALS * trials.target.last_year)):
            break
    return answer._replace(ways=tuple(ways.values()), cut_short=trials.cut_short)


def _each_with_the_others(ways: Sequence[Plan]) -> tuple[Plan, ...]:
    return tuple(plan.replace(other_ways=[other.way for other in ways if other is not plan]) for plan in ways)


def _strongest(trials: Trials) -> Mix:
    """Return a mix near the ceilings that holds or, failing that, the closest of all that were tried."""
    best = mixes.pruned(trials, mixes.in_best_forms(trials, trials.everything))
    if trials.holds(best):
        return best
    if not trials.slow and len(trials.ranges) <= _MOST_FOR_EVERY_CHOICE:
        trials.attempt(mixes.subsets(trials.everything))
    explored: set[Mix] = set()
    while not trials.holds(best := max(trials.tried, key=trials.merit)):
        if best in explored or (explored and trials.own.years_simulated > PATIENCE / 2):
            runners_up = sorted(trials.tried, key=trials.merit, reverse=True)[1 : _RUNNERS_UP + 1]
            return next(filter(trials.holds, runners_up), best)
        explored.add(best)
        trials.attempt(mixes.neighbours(trials, best))
    fewer = mixes.pruned(trials, best)
    return fewer if trials.holds(fewer) else best


def _candidates(trials: Trials, best: Mix) -> Iterator[tuple[Mix, str]]:
    """Yield mixes with their names: a little of every lever, then as few as will do, then all but light on one."""
    count = len(used(best))
    yield mixes.all_eased(trials, best), _named(trials, best) if count < 3 else f"A spread of {count} levers"
    enough: list[set[int]] = []
    for few in mixes.subsets(best):
        if few == best or any(levers <= set(used(few)) for levers in enough) or not _may_pass(trials, few, best):
            continue
        if trials.holds(eased := mixes.all_eased(trials, few)):
            enough.append(set(used(few)))
            left_out = [_title(trials, lever) for lever in used(best) if lever not in used(few)]
            yield eased, _named(trials, few) if len(used(few)) < 3 else f"Without {listing(left_out)}"
    for lever in used(best) if count > 1 else ():
        if all(lever in levers for levers in enough):
            yield mixes.one_eased(trials, best, lever), f"Light on {_title(trials, lever)}"


def _may_pass(trials: Trials, few: Mix, best: Mix) -> bool:
    """Return whether `few` passes. It is not run if it leaves out a lever that the strongest mix cannot spare."""
    spared = (mixes.changed(best, i, few[i]) for i in used(best) if i not in used(few))
    return all(map(trials.passes, spared)) and trials.passes(few)


def _title(trials: Trials, lever: int) -> str:
    return lower_first(trials.ranges[lever].kind.title)


def _named(trials: Trials, mix: Mix) -> str:
    titles = [_title(trials, lever) for lever in used(mix)]
    return upper_first(f"{titles[0]} alone" if len(titles) == 1 else listing(titles))


def _asks_as_much(trials: Trials, mix: Mix, other: Mix, margin: float) -> bool:
    """Return whether there is no lever of `other` that `mix` spares, or eases by more than `margin` of its range."""
    return not any(
        (theirs.step and not own.step) or theirs.step - own.step > margin * len(span.sizes)
        for span, own, theirs in zip(trials.ranges, mix, other, strict=True)
    )
