"""Judging mixes of levers. A mix passes if the study's own runs reach each target, and holds if fresh runs agree."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from parity_lab.analysis.plan.samples import Levers, Trial, fresh_sample, own_sample
from parity_lab.analysis.plan.search_space import lever_ranges
from parity_lab.analysis.plan.target_check import needs_meetings
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.errors import StudyError
from parity_lab.study.study import Study
from parity_lab.study.target import Target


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
        self.slow = limits.holds_meetings(study, needs_meetings(target))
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
        levers = {mix: self.levers(mix) for mix in mixes}
        found = self.own.attempt(levers.values())
        allowed = {mix: found[levers[mix]] for mix in levers if levers[mix] in found}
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
        return [min(both) for both in zip(self.own.slacks(levers), self.fresh.slacks(levers), strict=True)]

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
        each = zip(self.checks, self.tried[mix].values, strict=True)
        return [float(check.chances(values)[check.target.year]) for check, values in each]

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
