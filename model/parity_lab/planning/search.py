"""What would it take to reach the targets by their years?"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.compare.target_check import TargetCheck
from parity_lab.editing.edits import CLOSEST
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import HEADCOUNT, HIRES, LEAVERS, OPENING, PROMOTIONS, ratio
from parity_lab.engine.runs import Spread
from parity_lab.planning import mixes
from parity_lab.planning.figures import costs
from parity_lab.planning.mixes import subsets, used
from parity_lab.planning.trials import Levers, Mix, Sample, Trials
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.errors import StudyError
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.plan import MAX_WAYS, Effects, FlowTotals, Grid, Milestones, Plan, PlanBasis, Projection, Shares
from parity_lab.study.study import Study
from parity_lab.study.target import LAST_TARGET_YEAR, Target
from parity_lab.study.words import listing, lower_first, upper_first

_FLOWS = (HIRES, PROMOTIONS, LEAVERS)


def plan_of(trials: Trials, mix: Mix, name: str) -> Plan:
    """Return the plan for a mix that has been tried."""
    baseline, people = trials.study.baseline, trials.tried[mix].people
    return Plan(
        name=name[:NAME_LENGTH],
        target=trials.target,
        interventions=trials.levers(mix),
        year=baseline.year,
        levels=tuple(baseline.level_names),
        senior_from=baseline.level_names[baseline.first_senior],
        course=projection_of(trials, mix),
        no_change=projection_of(trials, trials.nothing),
        people=_yearly_people(people[HEADCOUNT]),
        shares=Shares(**{flow.name: _yearly_shares(people[flow]) for flow in _FLOWS}),
        basis=PlanBasis.of(baseline, trials.study.assumptions, baseline.year),
    )


def projection_of(trials: Trials, mix: Mix) -> Projection:
    """Return the milestones and flows of a mix that has been run, in the form in which a plan stores them."""
    values, paths, people, _ = trials.tried[mix]
    acting = slice(trials.start, None)
    first, *others = (_milestones(*each) for each in zip(trials.checks, values, paths, strict=True))
    return Projection(
        **dict(first),
        also=tuple(others),
        hires=_yearly_people(people[HIRES]),
        promotions=_yearly_people(people[PROMOTIONS]),
        kept=_yearly_people(people[OPENING] - people[LEAVERS]),
        leavers=round(float(people[LEAVERS][acting].sum())),
        effects=_effects(trials, mix),
        totals=FlowTotals.model_validate(
            {flow.name: people[flow][acting].sum(axis=0).round(2).tolist() for flow in _FLOWS}
        ),
    )


def _effects(trials: Trials, mix: Mix) -> Effects:
    trial, levels = trials.tried[mix], np.array(trials.target.promoted_into(trials.study.baseline), int)
    promoted, below = (
        trial.people[flow][trials.start :, at, SECOND].sum()
        for flow, at in ((PROMOTIONS, levels), (OPENING, levels - 1))
    )
    figures = (math.nan if trial.pay_gap is None else trial.pay_gap[-1], ratio(promoted, below))
    pay_gap, others_promoted = (None if math.isnan(figure) else round(float(figure), 6) for figure in figures)
    return Effects(pay_gap=pay_gap, others_promoted=others_promoted)


def _milestones(check: TargetCheck, values: Array, path: Spread) -> Milestones:
    unit, year = check.measure.unit, check.target.year

    def as_shown(figures: Array) -> tuple[float | None, ...]:
        rounded = (round(unit.rounded(figure) / unit.scale, 6) for figure in figures[: year + 1].tolist())
        return tuple(None if math.isnan(figure) else figure for figure in rounded)

    chance = float(check.chances(values)[year])
    return Milestones(chance=chance, mean=as_shown(path.mean), low=as_shown(path.low), high=as_shown(path.high))


def _yearly_people(averages: Array) -> Grid:
    """Return whole people, but to a tenth below 10, where 0 would hide one appointment in three years."""
    rows = averages[1:, :, FIRST].T.tolist()
    return tuple(tuple(round(n, 1) if 0.05 <= n < 9.95 else round(n) for n in row) for row in rows)


def _yearly_shares(averages: Array) -> Grid:
    shares = np.nan_to_num(ratio(averages[1:, :, FIRST], averages[1:].sum(axis=-1)))
    return tuple(map(tuple, np.rint(100 * shares.T).astype(int).tolist()))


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
