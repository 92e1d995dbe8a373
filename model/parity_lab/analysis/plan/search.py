"""What would it take to reach a target by a given year?"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.outcomes import Outcome, change, where
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import RECEIVED, SHARE
from parity_lab.engine.runs import Runs
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import Lever, Reach
from parity_lab.study.study import Scenario, Study
from parity_lab.study.words import percent

SEARCH_RUNS, CONFIRM_RUNS = 30, 100
_ROUNDS = 3  # an answer that fails on fresh numbers is struck out, and the search goes on
TRIALS = 45  # about how many settings a search tries
LOOK_AHEAD, AFTERWARDS = 50, 20  # years
_LAST_YEAR = int(Assumptions.params()["years"].high)

Setting = tuple[int, ...]
"""A position on each dial's scale, where 0 is off."""


class Target(NamedTuple):
    kind: str
    """ "share": at least this share of women. "ratio": a woman receives at most this many times a man's comments."""
    place: int
    value: float
    year: int

    @property
    def outcome(self) -> Outcome:
        return Outcome(SHARE if self.kind == "share" else RECEIVED, self.place)

    def margins(self, runs: Runs, year: int = -1) -> Array:
        """By how much each run beats the target."""
        women = self.outcome.of(runs, year)
        men = self.outcome._replace(group=SECOND)
        return (women - self.value if self.kind == "share" else self.value * men.of(runs, year) - women) + 1e-9

    def measure(self, runs: Runs, year: int = -1) -> float:
        women = self.outcome.mean(runs, year)
        if self.kind == "share":
            return women
        men = self.outcome._replace(group=SECOND).mean(runs, year)
        return women / men if men else math.inf if women > 0 else math.nan

    def met(self, runs: Runs, year: int = -1) -> bool:
        return change(self.margins(runs, year)).mean >= 0

    def first_year(self, runs: Runs) -> int | None:
        return next((year for year in range(len(runs.figures["share"])) if self.met(runs, year)), None)

    def show(self, value: float) -> str:
        if self.kind == "share":
            return percent(value, 1)
        return f"{value:.2f} times" if math.isfinite(value) else "no figure"

    def words(self, institution: Institution) -> str:
        place = where(institution, self.place)
        if self.kind == "share":
            return f"at least {percent(self.value)} women {place}"
        return f"a woman {place} receiving at most {self.value:g} times a man's comments"


class Answer(NamedTuple):
    """A setting, and what it gave on fresh random numbers."""

    interventions: tuple[Lever, ...]
    result: float
    share_of_runs: float
    confirmed: bool


class Plan(NamedTuple):
    answers: list[Answer]
    """Single levers, then combinations. One with no interventions means that the baseline gets there."""
    too_weak: list[str]
    """The levers that cannot do it alone."""
    closest: Answer | None = None
    earliest: int | None = None
    """For `closest`, the first year in which it would meet the target."""


def scales(study: Study, target: Target) -> dict[str, list[Lever | None]]:
    """Each lever's settings, weakest first. The steps are coarser where each trial must hold meetings."""
    slow = _holds_meetings(study, target)
    found: dict[str, list[Lever | None]] = {}
    for lever, reach in searchable(study).values():
        if slow or not lever.needs_meetings:
            settings = range(
                round(100 * min(reach.high, 0.94 if target.kind == "ratio" else 1)),
                round(100 * reach.low),
                -2 if slow else -1,
            )[::-1]
            found[lever.title] = [None, *(lever.sized(setting / 100) for setting in settings)]
    return found


def searchable(study: Study) -> dict[str, tuple[Lever, Reach]]:
    return {name: (kind.usual(study.baseline), reach) for name, kind in LEVERS.items() if (reach := kind.reach(study))}


def _holds_meetings(study: Study, target: Target) -> bool:
    return target.outcome.needs_meetings or study.assumptions.exit_threshold is not None


def search_study(study: Study, target: Target) -> Study:
    slow = _holds_meetings(study, target)
    sized = study.assuming(years=target.year, replicates=SEARCH_RUNS if slow else CONFIRM_RUNS)
    return limits.affordable(sized, TRIALS, 1, slow)


def find_plan(sim: Simulator, study: Study, target: Target) -> Plan:
    trial = search_study(study, target)
    fresh = trial.assuming(seed=(trial.assumptions.seed + 1) % 2**32, replicates=CONFIRM_RUNS)
    levers = scales(study, target)
    tops = tuple(len(scale) - 1 for scale in levers.values())
    tried: dict[Setting, Runs] = {}
    refuted: set[Setting] = set()

    def items(setting: Setting) -> tuple[Lever, ...]:
        return tuple(filter(None, (scale[at] for scale, at in zip(levers.values(), setting, strict=True))))

    def run(on: Study, setting: Setting) -> Runs:
        return sim.run(on, items(setting), meetings=target.outcome.needs_meetings)

    def reaches(setting: Setting) -> bool:
        """Beyond the noise, so that an answer is not merely a lucky draw."""
        if setting not in tried:
            tried[setting] = run(trial, setting)
        return setting not in refuted and change(target.margins(tried[setting])).low >= 0

    def answer(setting: Setting) -> Answer:
        runs = run(fresh, setting)
        return Answer(items(setting), target.measure(runs), float(np.mean(target.margins(runs) >= 0)), target.met(runs))

    off = (0,) * len(tops)
    if reaches(off) and answer(off).confirmed:
        return Plan([answer(off)], [])
    refuted.add(off)
    for _ in range(_ROUNDS):
        found = list(dict.fromkeys(minimal_settings(tops, reaches, more=not _holds_meetings(study, target))))
        if not (failed := [setting for setting in found if not answer(setting).confirmed]):
            break
        refuted.update(failed)
    alone = {i for setting in found if sum(map(bool, setting)) == 1 for i, at in enumerate(setting) if at}
    too_weak = [label for i, label in enumerate(levers) if i not in alone]
    if found:
        return Plan([answer(setting) for setting in sorted(found, key=lambda s: sum(map(bool, s)))], too_weak)

    def nearness(setting: Setting) -> tuple[float, int]:
        value = target.measure(tried[setting]) * (1 if target.kind == "share" else -1)
        return -math.inf if math.isnan(value) else value, -sum(setting)

    best = max(tried, key=nearness)
    longer = trial.assuming(years=max(LOOK_AHEAD, target.year))
    return Plan([], too_weak, answer(best), target.first_year(run(longer, best)))


def minimal_settings(tops: Setting, reaches: Callable[[Setting], bool], more: bool = True) -> Iterator[Setting]:
    """Settings that reach the target and in which no lever can be eased by a step: each alone, then mixes.

    It bisects, so it takes more of a lever to help rather than harm. A lever that overshoots is still found if
    it works at half strength. With `more`, mixes that lean on each lever in turn are tried too.
    """
    usable = [i for i, top in enumerate(tops) if top]
    for size in range(1, len(usable) + 1):
        for chosen in combinations(usable, size):
            full = tuple(top * (i in chosen) for i, top in enumerate(tops))
            half = tuple((at + 1) // 2 for at in full)
            if (start := next((s for s in (full, half) if reaches(s)), None)) is None:
                continue
            yield _eased(_turned_down_together(start, reaches), chosen, reaches)
            if more and size > 1:
                yield from (_eased(start, chosen[n:] + chosen[:n], reaches) for n in range(size))


def _lowest(high: int, works: Callable[[int], bool]) -> int:
    """The lowest number up to `high` that works, given that `high` does."""
    low = -1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if works(middle) else (middle, high)
    return high


def _turned_down_together(start: Setting, reaches: Callable[[Setting], bool]) -> Setting:
    def scaled(n: int) -> Setting:
        return tuple(-(-at * n // max(start)) for at in start)

    return scaled(_lowest(max(start), lambda n: reaches(scaled(n))))


def _eased(setting: Setting, order: Sequence[int], reaches: Callable[[Setting], bool]) -> Setting:
    def at(lever: int, position: int) -> Setting:
        return (*setting[:lever], position, *setting[lever + 1 :])

    while (lever := next((i for i in order if setting[i] and reaches(at(i, setting[i] - 1))), None)) is not None:
        setting = at(lever, _lowest(setting[lever] - 1, lambda n: reaches(at(lever, n))))
    return setting


class Outlook(NamedTuple):
    name: str
    runs: Runs
    first_year: int | None
    ends: int | None = None
    """The year after which no intervention acts."""
    kept: float | None = None
    """The share of the gain over the baseline that is left `AFTERWARDS` years on."""
    still_met: bool = False


def outlook_study(study: Study, target: Target) -> Study:
    years = min(_LAST_YEAR, max(study.assumptions.years, target.year) + AFTERWARDS)
    runs = min(study.assumptions.replicates, SEARCH_RUNS if _holds_meetings(study, target) else CONFIRM_RUNS)
    longer = study.assuming(years=years, replicates=runs)
    return limits.affordable(longer, 2 * len(study.cases), 1, _holds_meetings(study, target))


def outlooks(sim: Simulator, study: Study, target: Target) -> list[Outlook]:
    """When each scenario meets the target, and what is left once its interventions end.

    An intervention with no last year is taken to end at the horizon.
    """
    longer = outlook_study(study, target)
    horizon = longer.assumptions.years - AFTERWARDS

    def run(items: Sequence[Lever]) -> Runs:
        return sim.run(longer, items, meetings=target.outcome.needs_meetings)

    baseline = run(())

    def outlook(case: Scenario) -> Outlook:
        runs = run(case.interventions)
        started = [item for item in case.interventions if item.start_year <= horizon]
        ending = [item.but(end_year=min(item.end_year or horizon, horizon)) for item in started]
        if not ending:
            return Outlook(case.name, runs, target.first_year(runs))
        ends, after = max(item.end_year or 0 for item in ending), run(ending)
        then, later = (
            change(target.margins(after, year) - target.margins(baseline, year)) for year in (ends, ends + AFTERWARDS)
        )
        kept = later.mean / then.mean if then.direction > 0 else None
        return Outlook(case.name, runs, target.first_year(runs), ends, kept, target.met(after, ends + AFTERWARDS))

    return [outlook(case) for case in study.cases]
