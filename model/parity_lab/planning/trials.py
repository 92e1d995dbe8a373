"""The mixes of levers that the plan search may try, and how they are judged.

A mix passes if the study's own runs reach each target, and holds if fresh runs agree.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from parity_lab.compare.target_check import TargetCheck, checks_of
from parity_lab.engine.results import (
    HEADCOUNT,
    HIRES,
    LEAVERS,
    OPENING,
    PAY_GAP,
    PROMOTIONS,
    Metric,
    Runs,
    Spread,
    average,
)
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator, key_of
from parity_lab.study import (
    AT_ALL,
    FIRST,
    LEVERS,
    Array,
    Institution,
    Levels,
    Lever,
    Levers,
    Param,
    Reach,
    Study,
    StudyError,
    Target,
    distinct,
)

_MOST_STEPS, _MOST_SLOW_STEPS = 100, 8


class Form(NamedTuple):
    """One form of a lever, and the levels at which it acts."""

    lever: Lever
    levels: Levels

    def sized(self, size: float, baseline: Institution) -> Lever | None:
        """Return the lever at this size, at those of its levels that it would not set back."""
        lever = self.lever.sized(size)
        if "levels" not in lever.params():
            return lever
        names = [baseline.levels[i].name for i in self.levels if not lever.sets_back(baseline.levels[i].numbers)]
        return lever.replace(levels="all" if names == baseline.level_names else names) if names else None


class LeverRange(NamedTuple):
    """The forms and sizes that a plan may give one lever."""

    name: str
    kind: type[Lever]
    param: Param | None
    """The one that sizes the lever. None for a lever that is only on or off."""
    reach: Reach
    ceiling: float
    allowed: bool
    bears: bool
    """Whether it can move any target's measure."""
    forms: tuple[Form, ...]
    """The one to try first comes first."""
    sizes: tuple[float, ...]
    """The sizes to try, from the smallest up to the ceiling."""

    @property
    def usable(self) -> bool:
        return self.allowed and self.bears and bool(self.forms and self.sizes)


def lever_ranges(study: Study, target: Target) -> list[LeverRange]:
    """Return a range for each lever that a plan for this study could use."""
    slow = limits.holds_meetings(study, target.needs_meetings)
    found = []
    for name, kind in LEVERS.items():
        if reach := kind.reach(study):
            given = target.allowance(name)
            ceiling = min(reach.high, reach.moderate if given.ceiling is None else given.ceiling)
            param = kind.size_param()
            sizes = _sizes(param, reach.low, ceiling, _MOST_SLOW_STEPS if slow else _MOST_STEPS)
            bears = slow or not kind.needs_meetings
            forms = _forms(kind, target, study, max(0, ceiling - reach.moderate))
            allowed = given.allowed if given in target.levers else kind.planned_unasked(study.baseline)
            found.append(LeverRange(name, kind, param, reach, ceiling, allowed, bears, forms, sizes))
    return found


def _sizes(param: Param | None, low: float, high: float, most: int) -> tuple[float, ...]:
    """Return at most `most` round sizes above `low`, and ending on `high`."""
    if not param:
        return (high,)
    if high <= low:
        return ()
    steps = (param.step * factor * 10**power for power in range(12) for factor in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step < most - 1 or (high - low) / param.step <= most)
    between = (round(n * step, 9) for n in range(math.floor(low / step), math.ceil(high / step)))
    sizes = (*(size for size in between if low + 1e-9 < size < high - 1e-9), high)
    return tuple(map(round, sizes)) if param.kind == "whole" else sizes


def _forms(kind: type[Lever], target: Target, study: Study, beyond_moderate: float) -> tuple[Form, ...]:
    placements = _placements(target, study.baseline)
    if "levels" not in kind.params():
        placements = [max(placements, key=len)]
    levers = [lever for lever in kind.forms(study.baseline) if not lever.unmet(study.assumptions)]
    levers = [lever.for_plan(beyond_moderate).replace(start_year=study.plan_start(target)) for lever in levers]
    forms = (Form(lever, levels) for lever in levers for levels in placements)
    return tuple(form for form in forms if target.at_once or not form.lever.is_drastic)


def _placements(target: Target, baseline: Institution) -> list[Levels]:
    """Return the sets of levels at which a lever may act: everywhere, and only where the targets lie.

    For a pay gap the well-paid levels come first, since more of the first group in low-paid levels widens it.
    """
    everywhere = tuple(range(len(baseline.levels)))
    covered = target.covered(baseline)
    if all(single.measure != "pay_gap" for single in target.each):
        return distinct([everywhere, tuple(sorted(covered))])
    well_paid = _paid_above_the_mean(baseline) or everywhere
    return distinct([tuple(sorted(covered.union(well_paid))), well_paid, everywhere])


def _paid_above_the_mean(baseline: Institution) -> Levels:
    people = baseline.by_level("people")
    bills = (people * baseline.by_level("pay")).sum(axis=1)
    return tuple(np.flatnonzero(bills / people.sum(axis=1) > bills.sum() / people.sum()).tolist())


_FRESH_RUNS, _FRESH_RUNS_WITH_MEETINGS = 400, 100
_STANDARD_ERRORS = 1.5  # by which fresh runs must beat the chance that was asked for
_SEED_SHIFT = 1_000_003
_FRESH_PART = 3  # one part in so many of the work limit is kept for fresh runs
_FEWEST_CONFIRMATIONS = 6


class Trial(NamedTuple):
    """A summary of one scenario's runs, with all that a plan needs.

    It does not depend on the targets' values or on the required chance, so it is reused when those change.
    """

    values: list[Array]
    """For each target, as (year, run)."""
    paths: list[Spread]
    people: dict[Metric, Array]
    """Averages, as (year, level, group)."""
    pay_gap: Array | None
    """Its average in each year."""


class Sample:
    """A set of runs, and the work that may be spent on it.

    Cached runs count as work too, so that the answer does not depend on the cache.
    """

    def __init__(self, sim: Simulator, study: Study, target: Target, work: int) -> None:
        self.study, self.checks = study, checks_of(target, study.baseline)
        self.cut_short = False
        """Whether the work limit has refused a trial."""
        self.years_simulated = 0
        self._sim, self._meetings = sim, target.needs_meetings
        self._tried: dict[tuple[Levers, int], Trial] = {}
        self._work_left = work - limits.work(study, 0, 1, self._meetings)

    def attempt(self, choices: Iterable[Levers], years: int | None = None) -> dict[Levers, Trial]:
        """Return the trials of as many of these choices of levers as the work limit allows."""
        years, choices = years or self.study.assumptions.years, distinct(choices)
        if new := [levers for levers in choices if (levers, years) not in self._tried]:
            study = self.study.assuming(years=years)
            price = limits.work(study, 1, 0, self._meetings)
            allowed = new[: self._work_left // price]
            self._work_left -= price * len(allowed)
            self.years_simulated += years * len(allowed)
            self.cut_short |= allowed != new
            self._run(study, allowed)
        return {levers: self._tried[levers, years] for levers in choices if (levers, years) in self._tried}

    def slacks(self, levers: Levers) -> list[float]:
        """Return by how much the levers beat each target. A trial that the work limit refuses misses them all."""
        if (trial := self.attempt([levers]).get(levers)) is None:
            return [-math.inf] * len(self.checks)
        return list(map(TargetCheck.slack, self.checks, trial.values))

    def _run(self, study: Study, choices: Sequence[Levers]) -> None:
        """Simulate the mixes of levers that are not cached, and record a `Trial` for every one of `choices`.

        Only these summaries are cached, since whole runs would push Compare's results out of the cache.
        """
        sim, asked = self._sim, tuple((check.target.measure, check.scope, check.levels) for check in self.checks)
        missing = {}
        for levers in choices:
            key = asked, key_of(study, levers, self._meetings)
            if trial := sim.cache.get(key):
                self._tried[levers, study.assumptions.years] = trial
            else:
                missing[levers] = key
        results = sim.run_many(product([study], missing), meetings=self._meetings, keep=False)
        for (levers, key), runs in zip(missing.items(), results, strict=True):
            trial = self._tried[levers, study.assumptions.years] = _summary(runs, self.checks)
            sim.cache.put(key, trial, pin=sim.pin)


def own_sample(sim: Simulator, study: Study, target: Target) -> Sample:
    """Return the study's own runs, on which every figure is the one that Compare gives."""
    study, work = study.assuming(years=target.last_year), limits.APP.work - limits.APP.work // _FRESH_PART
    limits.check(study, limits.APP)
    if limits.work(study, 2, 1, target.needs_meetings) > work:
        raise StudyError(limits.TOO_LARGE_A_QUESTION)
    return Sample(sim, study, target, work)


def fresh_sample(sim: Simulator, study: Study, target: Target) -> Sample:
    """Return runs from another seed, on which the chance must be beaten by more than their luck could explain."""
    meetings = target.needs_meetings
    study = study.assuming(years=target.last_year, seed=(study.assumptions.seed + _SEED_SHIFT) % 2**32)
    runs = _FRESH_RUNS_WITH_MEETINGS if limits.holds_meetings(study, meetings) else _FRESH_RUNS
    fitting_in_memory = limits.APP.cells // limits.cells(study.assuming(replicates=1))
    study = limits.sized_to_fit(
        study.assuming(replicates=min(runs, max(fitting_in_memory, _FRESH_RUNS_WITH_MEETINGS))),
        lambda sized: _FRESH_PART * limits.work(sized, _FEWEST_CONFIRMATIONS, 1, meetings),
    )
    error = math.sqrt(target.chance * (1 - target.chance) / study.assumptions.replicates)
    stricter = target.replace(chance=min(1.0, target.chance + _STANDARD_ERRORS * error))
    return Sample(sim, study, stricter, limits.APP.work // _FRESH_PART)


def _summary(runs: Runs, checks: Sequence[TargetCheck]) -> Trial:
    levels = len(checks[0].institution.levels)
    counted = (HEADCOUNT, OPENING, HIRES, PROMOTIONS, LEAVERS)
    people = {metric: runs[metric][:, :levels].mean(axis=-1) for metric in counted}
    pay_gap = average(runs[PAY_GAP][:, AT_ALL, FIRST]) if PAY_GAP in runs else None
    return Trial([check.values(runs) for check in checks], [check.path(runs) for check in checks], people, pay_gap)


class Setting(NamedTuple):
    form: int
    step: int
    """How many of the lever's sizes it has climbed. 0 is off."""


_WORTHWHILE = 0.15
OFF = Setting(0, 0)
Mix = tuple[Setting, ...]
"""A setting for each of the usable levers."""


class Trials:
    def __init__(self, sim: Simulator, study: Study, target: Target) -> None:
        self.start = study.plan_start(target)
        if (soonest := min(single.year for single in target.each)) < self.start:
            when = study.baseline.when
            raise StudyError(
                f"A target is for {when(soonest)}, and the plan starts in {when(self.start)}. Give it a later year."
            )
        self.target, self.own, self.fresh = target, own_sample(sim, study, target), fresh_sample(sim, study, target)
        self.study, self.checks = self.own.study, self.own.checks
        self.slow = limits.holds_meetings(study, target.needs_meetings)
        self.ranges = [span for span in lever_ranges(study, target) if span.usable]
        self.nothing: Mix = (OFF,) * len(self.ranges)
        self.everything: Mix = tuple(Setting(0, len(span.sizes)) for span in self.ranges)
        self.tried: dict[Mix, Trial] = {}
        """On the study's own runs."""
        self._levers: dict[Mix, Levers] = {}
        self.attempt([self.nothing, self.everything])

    @property
    def cut_short(self) -> bool:
        """Whether the work limit has refused a trial."""
        return self.own.cut_short or self.fresh.cut_short

    @property
    def effort(self) -> int:
        """The work done so far, in simulated years.

        Unless the search is `slow`, a year on the fresh runs counts as three, since there are more of those runs.
        """
        return self.own.years_simulated + (1 if self.slow else 3) * self.fresh.years_simulated

    def levers(self, mix: Mix) -> Levers:
        """Return the levers that a mix's settings stand for, each in its form and at its size."""
        if mix not in self._levers:
            settings = [(span, setting) for span, setting in zip(self.ranges, mix, strict=True) if setting.step]
            sized = (
                span.forms[form].sized(span.sizes[step - 1], self.study.baseline) for span, (form, step) in settings
            )
            self._levers[mix] = tuple(filter(None, sized))
        return self._levers[mix]

    def attempt(self, mixes: Iterable[Mix]) -> list[Mix]:
        """Run the mixes on the study's own runs, and return those that the work limit allowed."""
        choices = {mix: self.levers(mix) for mix in mixes}
        found = self.own.attempt(choices.values())
        allowed = {mix: found[levers] for mix, levers in choices.items() if levers in found}
        self.tried |= allowed
        return list(allowed)

    def slack(self, mix: Mix) -> float:
        """Return by how many steps of its measure the mix beats the hardest target, on the study's own runs."""
        self.attempt([mix])
        slacks = self.own.slacks(self.levers(mix))
        return min(slack / check.measure.step for slack, check in zip(slacks, self.checks, strict=True))

    def sure_slacks(self, mix: Mix) -> list[float]:
        """Return by how much the mix beats each target on both the study's own runs and the fresh ones."""
        levers = self.levers(mix)
        return list(map(min, self.own.slacks(levers), self.fresh.slacks(levers)))

    def band(self, mix: Mix) -> float:
        """Return the width of the middle 80% of runs for the hardest target, in steps of its measure."""
        each = zip(self.own.slacks(self.levers(mix)), self.checks, self.tried[mix].paths, strict=True)
        _, check, path = min(each, key=lambda target: target[0] / target[1].measure.step)
        return float(path.high[check.target.year] - path.low[check.target.year]) / check.measure.step

    def passes(self, mix: Mix) -> bool:
        return self.slack(mix) >= 0

    def holds(self, mix: Mix) -> bool:
        """Whether the mix passes, on fresh runs too, and is either no action or worth the trouble."""
        is_sensible = mix == self.nothing or self.is_worthwhile(mix)
        return self.passes(mix) and is_sensible and min(self.sure_slacks(mix)) >= 0

    def chances(self, mix: Mix) -> list[float]:
        """Return the chance of reaching each target, for a mix that has been tried."""
        return list(map(TargetCheck.chance_in, self.checks, self.tried[mix].values))

    def is_worthwhile(self, mix: Mix) -> bool:
        """Whether the mix adds 15 in 100 to some target's chance, or halves the risk of missing a likely one."""
        pairs = zip(self.chances(mix), self.chances(self.nothing), strict=True) if self.attempt([mix]) else ()
        return any(
            0 < round(own - unaided, 6) >= round(min(_WORTHWHILE, (1 - unaided) / 2), 6) for own, unaided in pairs
        )

    def average(self, mix: Mix) -> float:
        """Return the sum of the targets' means, each in its own year and in steps of its measure. More is better."""
        total = sum(
            float(path.mean[check.target.year]) * check.metric.better / check.measure.step
            for check, path in zip(self.checks, self.tried[mix].paths, strict=True)
        )
        return -math.inf if math.isnan(total) else total

    def merit(self, mix: Mix) -> tuple[float, float, int]:
        """Return a sort key: nearest to passing, then best on average, then gentlest."""
        return self.slack(mix), self.average(mix), -sum(step for _, step in mix)
