"""What would it take to reach a target by a given year?"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from parity_lab.analysis.plan import mixes
from parity_lab.analysis.plan.mixes import used
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.analysis.plan.trials import Mix, Trials
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.errors import StudyError
from parity_lab.study.levers.base import Lever
from parity_lab.study.plan import Plan, Projection
from parity_lab.study.study import Study
from parity_lab.study.target import LAST_TARGET_YEAR, Target
from parity_lab.study.words import listing, lower_first, upper_first

WAYS = 3
USUAL_TRIALS = 24
LOOK_AHEAD = 50
_DIFFERENT = 0.25  # of a lever's range: how much less of some lever one way must ask than another
_PATIENCE = 650  # simulated years, after which a look ahead tries no further mixes
_MOST_FOR_EVERY_CHOICE = 5  # levers
_NUMBERS = {3: "three", 4: "four", 5: "five", 6: "six"}


class Shortfall(NamedTuple):
    """What the ceilings do allow, among the mixes that were tried."""

    closest: Plan | None
    """None if no mix does better than no change."""
    value: float | None
    """The hardest target that is reached in the same year."""
    tried: int
    earliest: int | None
    """The first later year in which the same target is reached."""
    levers: tuple[Lever, ...]
    """What reaches it then."""
    looked_to: int


class Answer(NamedTuple):
    check: TargetCheck
    no_change: Projection
    ways: tuple[Plan, ...] = ()
    shortfall: Shortfall | None = None
    cut_short: bool = False
    """Whether the work limit ended the search early."""

    @property
    def options(self) -> tuple[Plan, ...]:
        """The ways to the target or, failing those, the closest."""
        closest = self.shortfall.closest if self.shortfall else None
        return (closest,) if closest else self.ways


def find_plan(sim: Simulator, study: Study, target: Target, early: Callable[[Plan], object] = lambda _: None) -> Answer:
    """`early` is given the best that is known so far, whenever that changes."""
    priceless = target.replace(leaver_cost=None, levers=[item.replace(cost=None) for item in target.levers])
    question = (priceless, study.baseline, study.assumptions.replace(years=target.year))
    return sim.remember(question, lambda: _search(Trials(sim, study, priceless), early))


def _search(trials: Trials, early: Callable[[Plan], object]) -> Answer:
    answer = Answer(trials.check, trials.course(trials.nothing))
    if trials.passes(trials.nothing):
        return answer
    early(trials.plan(trials.everything, "Every lever at its limit"))
    if trials.slow and trials.passes(trials.everything):
        early(trials.plan(mixes.turned_down(trials, trials.everything), "A little of every lever"))
    best = _strongest(trials)
    if not trials.passes(best):
        return answer._replace(shortfall=_shortfall(trials, best), cut_short=trials.cut_short)
    ways: dict[Mix, Plan] = {}
    for mix, name in _candidates(trials, best):
        if not any(_asks_as_much(trials, mix, other, _DIFFERENT) for other in ways):
            ways = {other: way for other, way in ways.items() if not _asks_as_much(trials, other, mix, 0)}
            ways[mix] = trials.plan(mix, name)
            early(next(iter(ways.values())))
        if len(ways) == WAYS:
            break
    return answer._replace(ways=tuple(ways.values()), cut_short=trials.cut_short)


def _strongest(trials: Trials) -> Mix:
    """A mix near the ceilings that reaches the target or, failing that, the closest of all that were tried."""
    best = mixes.pruned(trials, trials.everything)
    if not trials.passes(best) and not trials.slow and len(trials.rooms) <= _MOST_FOR_EVERY_CHOICE:
        trials.attempt(mixes.subsets(trials.everything))
    start = None
    while not trials.passes(best) and best != start:
        start = best = max(trials.mixes, key=trials.merit)
        if not trials.passes(best):
            trials.attempt(mixes.neighbours(trials, best))
            best = max(trials.mixes, key=trials.merit)
        if trials.passes(best):
            return mixes.pruned(trials, best)
        if trials.years_simulated > _PATIENCE / 2:
            break
    return best


def _candidates(trials: Trials, best: Mix) -> Iterator[tuple[Mix, str]]:
    """All the levers a little; then as few levers as will do; then all of them, but light on one."""
    count = len(used(best))
    spread = _named(trials, best) if count < 3 else f"A spread of {_NUMBERS.get(count, count)} levers"
    yield mixes.turned_down(trials, best), spread
    enough: list[set[int]] = []
    for few in mixes.subsets(best):
        if few != best and not any(levers <= set(used(few)) for levers in enough) and _may_pass(trials, few, best):
            enough.append(set(used(few)))
            left_out = [lower_first(trials.rooms[i].kind.title) for i in used(best) if i not in used(few)]
            name = _named(trials, few) if len(used(few)) < 3 else f"Without {listing(left_out)}"
            yield mixes.turned_down(trials, few), name
    for lever in used(best) if count > 1 else ():
        if not any(lever not in levers for levers in enough):
            yield mixes.easing_one(trials, best, lever), f"Light on {lower_first(trials.rooms[lever].kind.title)}"


def _may_pass(trials: Trials, few: Mix, best: Mix) -> bool:
    """A choice that leaves out a lever which the strongest mix cannot spare is not worth a trial."""
    spared = (mixes.changed(best, i, few[i]) for i in used(best) if i not in used(few))
    return all(map(trials.passes, spared)) and trials.passes(few)


def _named(trials: Trials, mix: Mix) -> str:
    titles = [lower_first(trials.rooms[i].kind.title) for i in used(mix)]
    return upper_first(f"{titles[0]} alone" if len(titles) == 1 else listing(titles))


def _asks_as_much(trials: Trials, mix: Mix, other: Mix, margin: float) -> bool:
    """Whether there is no lever of `other` that `mix` spares, or eases by more than `margin` of its range."""
    return not any(
        (theirs.step and not own.step) or theirs.step - own.step > margin * len(room.sizes)
        for room, own, theirs in zip(trials.rooms, mix, other, strict=True)
    )


def _shortfall(trials: Trials, best: Mix) -> Shortfall:
    check, slack = trials.check, trials.slack(best)
    closest = trials.plan(best, "The closest") if trials.levers(best) else None
    looked_to, earliest, fastest = check.target.year, None, trials.nothing
    horizon = _horizon(trials.study)
    ranked = [best, trials.everything, *sorted(trials.mixes, key=trials.merit, reverse=True)]
    for rank, mix in enumerate(dict.fromkeys(ranked)):
        years = earliest - 1 if earliest else horizon
        if years <= check.target.year or (rank > 1 and (trials.slow or trials.years_simulated > _PATIENCE)):
            break
        for trial in trials.attempt([mix], years).values():
            looked_to = horizon
            if year := check.first_year(trial.values, after=check.target.year):
                earliest, fastest = year, mix
    return Shortfall(
        closest, check.value_with(slack), len(trials.mixes) - 1, earliest, trials.levers(fastest), looked_to
    )


def _horizon(study: Study) -> int:
    """As far ahead as Compare could confirm."""
    year = study.assumptions.years
    for years in range(min(LAST_TARGET_YEAR, max(LOOK_AHEAD, year + 10)), year, -1):
        try:
            limits.check(study.assuming(years=years), limits.APP)
        except StudyError:
            continue
        return years
    return year
