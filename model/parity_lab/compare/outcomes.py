"""One figure of the results, its run-by-run difference from the baseline, and the scenarios that gain and harm most."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from parity_lab.baselines.presets import is_real
from parity_lab.engine.results import COST, PAY_GAP, RECEIVED, SHARE, Metric, Runs, average
from parity_lab.study import AT_ALL, BOTH, CHANGE, FIRST, Array, Institution, Unit, distinct, ratio

ONE_RUN = "one simulated future cannot tell"


class Change(NamedTuple):
    """A mean of run-by-run differences, with its 95% interval."""

    mean: float
    low: float
    high: float

    @property
    def direction(self) -> int:
        """+1 for a rise, -1 for a fall, and 0 where chance could explain the difference."""
        return (self.low > 0) - (self.high < 0)

    @property
    def untold(self) -> bool:
        """Whether it rests on one run, which cannot tell a change from chance."""
        return math.isinf(self.high)


def change(differences: Array) -> Change:
    """Return the mean of run-by-run differences with its 95% t-interval. Runs with no figure are left out."""
    known = differences[~np.isnan(differences)].astype(np.float64)
    if not len(known):
        return Change(math.nan, math.nan, math.nan)
    mean = float(known.mean())
    if len(known) == 1:
        return Change(mean, -math.inf, math.inf) if mean else Change(0, 0, 0)
    margin = float(stdtrit(len(known) - 1, 0.975) * known.std(ddof=1) / math.sqrt(len(known)))
    return Change(mean, mean - margin, mean + margin)


class Outcome(NamedTuple):
    """One metric, for one group and scope."""

    metric: Metric
    scope: int
    group: int = FIRST
    reference: float | None = None
    """If given, the outcome is the relative change from this figure, which is the baseline's."""

    def as_shown(self, institution: Institution, baseline: Runs) -> "Outcome":
        """Return the outcome as readers get it. Nobody measured a real institution's meetings, so those are changes."""
        return self._replace(reference=self.mean(baseline)) if self.is_unmeasured(institution) else self

    def is_unmeasured(self, institution: Institution) -> bool:
        return self.metric.needs_meetings and is_real(institution)

    @property
    def is_relative(self) -> bool:
        return self.reference is not None

    @property
    def unit(self) -> Unit:
        return CHANGE if self.is_relative else self.metric.unit

    def of(self, runs: Runs, year: int = -1) -> Array:
        values: Array = runs[self.metric][year, self.scope, self.group]
        return values if self.reference is None else ratio(values, np.array(self.reference)) - 1

    def mean(self, runs: Runs, year: int = -1) -> float:
        return float(average(self.of(runs, year)))

    def change(self, runs: Runs, baseline: Runs) -> Change:
        return change(self.of(runs) - self.of(baseline))

    def differs(self, runs: Runs, baseline: Runs) -> bool:
        """Whether the figure reads differently from the baseline's, and chance is not known to explain that."""
        moved = self.change(runs, baseline)
        return bool(moved.direction or moved.untold) and self.show(runs) != self.show(baseline)

    def label(self, institution: Institution) -> str:
        subject, there = self.metric.label_for(institution.groups, self.group), institution.where(self.scope)
        if self.is_unmeasured(institution):
            return f"{subject.removesuffix(' in 100 meetings')} {there} (change)"
        return f"{subject} {there}"

    def show(self, runs: Runs, year: int = -1) -> str:
        return self.unit.show(self.mean(runs, year))


def headlines(institution: Institution, scope: int) -> list[Outcome]:
    """Return the headline outcomes: the share at `scope`, any pay gap, and each group's comments and strain."""
    scopes = distinct([scope, AT_ALL])
    return [
        Outcome(SHARE, scope),
        *([Outcome(PAY_GAP, AT_ALL)] if institution.has_pay else []),
        *(Outcome(metric, at, group) for metric in (RECEIVED, COST) for at in scopes for group in BOTH),
    ]


def standouts(outcome: Outcome, results: Sequence[Runs]) -> tuple[list[int], list[int]]:
    """Return the cases that gain and those that harm, both beyond chance and visibly, with the largest first.

    A pay gap is the better for being nearer to 0, from either side.
    """
    figures = [outcome.mean(runs) for runs in results]
    merits = [-abs(figure) if outcome.metric is PAY_GAP else figure * outcome.metric.better for figure in figures]
    differing = [case for case, runs in enumerate(results) if outcome.differs(runs, results[0])]
    differing.sort(key=lambda case: -abs(merits[case] - merits[0]))
    gains = [case for case in differing if merits[case] > merits[0]]
    return gains, [case for case in differing if case not in gains]
