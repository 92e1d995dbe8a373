"""What would it take to reach the targets by their years? A search among mixes of levers.

It finds a strong mix near the ceilings. If that holds, it eases it in several ways, and if not it looks for the
nearest targets that can be reached. More of a lever is never assumed to be better: every mix returned has been run.
"""

import math
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from parity_lab.compare.target_check import TargetCheck
from parity_lab.editing.edits import CLOSEST
from parity_lab.planning.record import costs, plan_of, projection_of
from parity_lab.planning.trials import OFF, Mix, Sample, Setting, Trials
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study import (
    LAST_TARGET_YEAR,
    MAX_WAYS,
    Levers,
    Plan,
    Projection,
    SingleTarget,
    Study,
    Target,
    listing,
    lower_first,
    upper_first,
)

USUAL_TRIALS = 30
_ENOUGH = 500  # simulated years, after which a search that has a way looks for no more
_DIFFERENT = 0.25  # of a lever's range: how much less of some lever one way must ask than another
_MOST_FOR_EVERY_CHOICE = 5  # levers
_RUNNERS_UP = 4  # mixes that are also put to fresh runs, where they pass, before the search gives up


_IDLE = 0.02  # a lever that adds less than this part of a mix's gain is not worth asking for
_GUESSES = 3  # interpolations, before a search falls back on halving
_USUAL_LUCK = 0.08  # of the width of its band: what a mix that just passes usually lacks on fresh runs
_LOOK_AHEAD = 50
_PATIENCE = 650  # simulated years, after which a look ahead tries no further mixes
_UNLIKELY = 0.1
_USUAL_DELAY = 4  # years within which fresh runs mostly confirm a year that the study's own runs give


class Shortfall(NamedTuple):
    """How near the ceilings get, where no mix reaches the targets."""

    closest: Plan | None
    """None if no mix does much better than no change."""
    chances: list[float]
    """The best mix's chance of reaching each target, on the study's own runs."""
    easier: list[SingleTarget] | None
    """The targets with the hardest values that the best mix holds. None if no change gives as much."""
    later: list[SingleTarget] | None
    """The targets with the first years in which `levers` hold them. None if no later ones were found."""
    levers: Levers
    looked_to: int
    """The furthest year that was tried."""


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


def find_plan(sim: Simulator, study: Study, target: Target) -> SearchResult:
    """Return up to three ways to the targets, the cheapest first, or how near the ceilings get."""
    priceless = target.replace(leaver_cost=None, levers=[item.replace(cost=None) for item in target.levers])
    question = (priceless, study.first_year, study.baseline, study.assumptions.replace(years=target.last_year))
    answer = sim.remember(question, lambda: _search(Trials(sim, study, priceless)))
    by_cost = sorted(answer.ways, key=lambda way: priced.net if (priced := costs(way, target)) else 0)
    ways = (plan.replace(other_ways=[other.way for other in by_cost if other is not plan]) for plan in by_cost)
    return answer._replace(ways=tuple(ways))


def _search(trials: Trials) -> SearchResult:
    answer = SearchResult(
        trials.checks, projection_of(trials, trials.nothing), trials.fresh.study.assumptions.replicates
    )
    if trials.passes(trials.nothing):
        return answer._replace(narrowly=not trials.holds(trials.nothing))
    best = _strongest(trials)
    if not trials.holds(best):
        return answer._replace(shortfall=_shortfall(trials, best), cut_short=trials.cut_short)
    ways: dict[Mix, Plan] = {}
    for mix, name in _candidates(trials, best):
        if trials.holds(mix) and not any(_asks_as_much(trials, mix, other, _DIFFERENT) for other in ways):
            ways = {other: way for other, way in ways.items() if not _asks_as_much(trials, other, mix, 0)}
            ways[mix] = plan_of(trials, mix, name)
        if len(ways) == MAX_WAYS or (ways and trials.effort > max(_ENOUGH, USUAL_TRIALS * trials.target.last_year)):
            break
    return answer._replace(ways=tuple(ways.values()), cut_short=trials.cut_short)


def _strongest(trials: Trials) -> Mix:
    """Return a mix near the ceilings that holds or, failing that, the closest of all that were tried."""
    best = pruned(trials, in_best_forms(trials, trials.everything))
    if trials.holds(best):
        return best
    if not trials.slow and len(trials.ranges) <= _MOST_FOR_EVERY_CHOICE:
        trials.attempt(subsets(trials.everything))
    explored: set[Mix] = set()
    while not trials.holds(best := max(trials.tried, key=trials.merit)):
        if best in explored or (explored and trials.own.years_simulated > _PATIENCE / 2):
            runners_up = sorted(trials.tried, key=trials.merit, reverse=True)[1 : _RUNNERS_UP + 1]
            return next(filter(trials.holds, runners_up), best)
        explored.add(best)
        trials.attempt(neighbours(trials, best))
    fewer = pruned(trials, best)
    return fewer if trials.holds(fewer) else best


def _candidates(trials: Trials, best: Mix) -> Iterator[tuple[Mix, str]]:
    """Yield mixes with their names: a little of every lever, then as few as will do, then all but light on one."""
    count = len(used(best))
    yield all_eased(trials, best), _named(trials, best) if count < 3 else f"A spread of {count} levers"
    enough: list[set[int]] = []
    for few in subsets(best):
        if few == best or any(levers <= set(used(few)) for levers in enough) or not _may_pass(trials, few, best):
            continue
        if trials.holds(eased := all_eased(trials, few)):
            enough.append(set(used(few)))
            left_out = [_title(trials, lever) for lever in used(best) if lever not in used(few)]
            yield eased, _named(trials, few) if len(used(few)) < 3 else f"Without {listing(left_out)}"
    for lever in used(best) if count > 1 else ():
        if all(lever in levers for levers in enough):
            yield _one_eased(trials, best, lever), f"Light on {_title(trials, lever)}"


def _may_pass(trials: Trials, few: Mix, best: Mix) -> bool:
    """Return whether `few` passes. It is not run if it leaves out a lever that the strongest mix cannot spare."""
    spared = (changed(best, i, few[i]) for i in used(best) if i not in used(few))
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


def used(mix: Mix) -> list[int]:
    """Return the positions of the levers that are on."""
    return [i for i, setting in enumerate(mix) if setting.step]


def changed(mix: Mix, lever: int, setting: Setting) -> Mix:
    """Return the mix with one lever's setting replaced."""
    return (*mix[:lever], setting, *mix[lever + 1 :])


def with_one_less(mix: Mix) -> Iterator[Mix]:
    """Yield the mix with each of its levers switched off in turn."""
    return (changed(mix, lever, OFF) for lever in used(mix))


def subsets(mix: Mix) -> Iterator[Mix]:
    """Yield every choice of its levers, the fewest first."""
    for count in range(1, len(used(mix)) + 1):
        for chosen in combinations(used(mix), count):
            yield tuple(setting if i in chosen else OFF for i, setting in enumerate(mix))


def pruned(trials: Trials, mix: Mix) -> Mix:
    """Return the mix without the levers that do harm or next to nothing, unless that loses a target."""
    passed = trials.passes(mix)

    def good(other: Mix, least: float) -> bool:
        return bool(used(other)) and trials.average(other) >= least and (trials.passes(other) or not passed)

    while len(used(mix)) > 1:
        gain = trials.average(mix) - trials.average(trials.nothing)
        least = trials.average(mix) - (_IDLE * abs(gain) if math.isfinite(gain) else 0)
        fewer = trials.attempt(with_one_less(mix))
        as_good = [other for other in fewer if good(other, least)]
        if not as_good:
            break
        # Dropping all the idle levers together saves a round for each.
        bare = tuple(OFF if any(not other[i].step for other in as_good) else own for i, own in enumerate(mix))
        mix = bare if trials.attempt([bare]) and good(bare, least) else max(as_good, key=trials.average)
        passed = trials.passes(mix)
    return mix


def in_best_forms(trials: Trials, mix: Mix) -> Mix:
    """Return the mix with each lever in the form that does best at the same size and levels, and replaces nobody."""
    for lever in used(mix):
        forms, (own, step) = trials.ranges[lever].forms, mix[lever]
        alike = [i for i, form in enumerate(forms) if form.levels == forms[own].levels and not form.lever.is_drastic]
        mix = max([mix, *trials.attempt(changed(mix, lever, Setting(i, step)) for i in alike)], key=trials.merit)
    return mix


def neighbours(trials: Trials, mix: Mix) -> Iterator[Mix]:
    """Yield the mix with each lever in turn in another form, or at half its ceiling."""
    for lever, span in enumerate(trials.ranges):
        top, forms = len(span.sizes), range(len(span.forms))
        yield from (changed(mix, lever, Setting(form, top)) for form in forms)
        halved = [mix[lever].form] if mix[lever].step else forms
        yield from (changed(mix, lever, Setting(form, (top + 1) // 2)) for form in halved)


def all_eased(trials: Trials, mix: Mix) -> Mix:
    """Return the mix with all its levers eased in proportion, as far as it still holds."""
    top = max(step for _, step in mix)

    def at(part: int) -> Mix:
        return tuple(Setting(form, math.ceil(step * part / top)) if part else OFF for form, step in mix)

    return _eased(trials, top, at)


def _one_eased(trials: Trials, mix: Mix, lever: int) -> Mix:
    """Return the mix with one lever eased, as far as it still holds."""
    form, top = mix[lever]
    return _eased(trials, top, lambda step: changed(mix, lever, Setting(form, step) if step else OFF))


def _eased(trials: Trials, top: int, at: Callable[[int], Mix]) -> Mix:
    """Return a gentle mix among `at(0)` to `at(top)` that holds or, if none is found, `at(top)`.

    Fresh runs are dear, so it first finds a step that the study's own runs pass with a little room, and climbs from
    there in doubling strides.
    """
    room = _USUAL_LUCK * trials.band(at(top))
    room = room if math.isfinite(room) else 0
    step = _just_passing(trials, top, at, room)
    gain = trials.slack(at(top)) - trials.slack(at(0))
    stride = max(1, math.ceil(top * min(room / gain, 0.25))) if gain > 0 else 1
    while step < top and not trials.holds(at(step)):
        step, stride = min(top, step + stride), 2 * stride
    return at(step)


def _just_passing(trials: Trials, top: int, at: Callable[[int], Mix], room: float) -> int:
    """Return a step that passes by at most twice `room`, or just above one that does not pass. `top` must pass."""
    if trials.passes(at(0)):
        return 0
    low, high, guesses = 0, top, 0
    while high - low > 1 and (spare := trials.slack(at(high))) > 2 * room:
        short = -trials.slack(at(low))
        part = (short + room) / (short + spare) if guesses < _GUESSES and math.isfinite(short) else 0.5
        step = min(max(low + math.ceil(part * (high - low)), low + 1), high - 1)
        low, high = (low, step) if trials.passes(at(step)) else (step, high)
        guesses += 1
    return high


def _shortfall(trials: Trials, best: Mix) -> Shortfall:
    """Return what can be offered when `best` misses a target: that mix, and the values and years within reach."""
    easier, horizon = _easier(trials, best), _horizon(trials.study)
    later, levers = _earliest(trials, horizon)
    unlikely = min(trials.chances(trials.nothing)) < _UNLIKELY  # then a mix may come much closer, and still seldom pass
    helps = trials.levers(best) and (unlikely or trials.is_worthwhile(best))
    return Shortfall(
        closest=plan_of(trials, best, CLOSEST) if helps else None,
        chances=trials.chances(best),
        easier=easier,
        later=None if later == list(trials.target.each) else later,
        levers=levers,
        looked_to=trials.target.last_year if later or trials.cut_short else horizon,
    )


def _easier(trials: Trials, best: Mix) -> list[SingleTarget] | None:
    """Return the targets with each one that `best` misses lowered to what it holds, if that still beats no change."""
    slacks, easier = trials.sure_slacks(best), []
    for check, slack, unaided in zip(trials.checks, slacks, trials.tried[trials.nothing].paths, strict=True):
        value = check.target.value if slack >= 0 else check.value_with(slack)
        if value is None or (slack < 0 and not check.is_ahead_of(value, unaided)):
            return None
        easier.append(check.target.replace(value=value))
    return easier if min(slacks) < 0 else None


def _earliest(trials: Trials, horizon: int) -> tuple[list[SingleTarget] | None, Levers]:
    """Return the targets with the least delay, and the levers that hold them then."""
    # Only mixes that a search for the later years will try too, so that it finds what is promised here.
    choices = [mix for mix in (trials.nothing, *subsets(trials.everything)) if mix in trials.tried]
    ranked = [trials.everything, *sorted(choices, key=trials.merit, reverse=True)]
    found: dict[Levers, list[int]] = {}
    for rank, levers in enumerate(dict.fromkeys(map(trials.levers, ranked))):
        if rank > 1 and (trials.slow or trials.own.years_simulated > _PATIENCE):
            break
        if years := _first_years([trials.own], levers, min([horizon, *map(max, found.values())])):
            found[levers] = years
    if not found:
        return None, ()
    fastest = min(found, key=lambda levers: sum(found[levers]))
    soon = min(horizon, max(found[fastest]) + _USUAL_DELAY)
    both = [trials.own, trials.fresh]
    if not (years := _first_years(both, fastest, soon) or _first_years(both, fastest, horizon)):
        return None, fastest
    return [single.replace(year=year) for single, year in zip(trials.target.each, years, strict=True)], fastest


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
    later = range(min(LAST_TARGET_YEAR, max(_LOOK_AHEAD, year + 10)), year, -1)
    return next((years for years in later if not limits.excess(study.assuming(years=years), limits.APP)), year)
