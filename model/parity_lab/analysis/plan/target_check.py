"""The one test of whether a set of runs reaches a target."""

import math
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.comparison.differences import Outcome
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import METRICS, Metric, ratio
from parity_lab.engine.runs import Runs, Spread, average, spread
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.measures import MEASURES, Measure
from parity_lab.study.scopes import posts, where
from parity_lab.study.target import Target

CHANCES = (0.5, 2 / 3, 0.75, 0.9, 0.95)
_ROUNDING = 1e-7


class TargetCheck(NamedTuple):
    """A target applied to one institution: its figure in a set of runs, and whether they reach it."""

    target: Target
    institution: Institution

    @property
    def measure(self) -> Measure:
        return MEASURES[self.target.measure]

    @property
    def metric(self) -> Metric:
        return METRICS[self.measure.metric]

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.metric, self.target.scope(self.institution))

    @property
    def when(self) -> str:
        return self.institution.when(self.target.year)

    @property
    def value(self) -> str:
        """The target's value, with no more decimals than it was given."""
        unit = self.measure.unit
        return f"{round(self.target.value * unit.scale, 4):g}{unit.suffix}".replace("-", "−")

    @property
    def words(self) -> str:
        """For the middle of a sentence: "women in at least 40% of senior posts by 2036"."""
        return self._filled(self.measure.words)

    @property
    def short(self) -> str:
        """For a name: "40% of senior posts by 2036"."""
        return self._filled(self.measure.short)

    def _filled(self, words: str) -> str:
        groups, scope = self.institution.groups, self.outcome.scope
        what = words.format(
            people=groups.people(),
            one=groups.one(),
            other=groups.one(SECOND),
            value=self.value,
            posts=posts(self.institution, scope),
            where=where(self.institution, scope),
        )
        return f"{what} by {self.when}"

    @property
    def label(self) -> str:
        label = self.outcome.label(self.institution)
        return f"{label}, against {self.institution.groups.one(SECOND)}" if self.measure.relative else label

    def at(self, value: float) -> "TargetCheck":
        return self._replace(target=self.target.replace(value=value))

    def show(self, value: float | None) -> str:
        return self.measure.unit.show(math.nan if value is None else value)

    def values(self, runs: Runs) -> Array:
        """The measure, as (year, run)."""
        first, second = self._groups(runs)
        if not self.measure.relative:
            return first
        return np.where((second == 0) & (first >= 0), np.where(first > 0, np.inf, 0), ratio(first, second))

    def path(self, runs: Runs) -> Spread:
        """The average in each year, and the band of the middle 80% of runs."""
        values = self.values(runs)
        band = spread(np.where(np.isinf(values), np.nan, values))
        return band._replace(mean=ratio(*map(average, self._groups(runs)))) if self.measure.relative else band

    def chance(self, runs: Runs) -> float | None:
        """The chance of reaching the target in its year. None if the runs end before that."""
        chances = self.chances(self.values(runs))
        return float(chances[self.target.year]) if self.target.year < len(chances) else None

    def enough(self, chance: float) -> bool:
        """The one test of success."""
        return chance >= self.target.chance - _ROUNDING

    def margins(self, values: Array) -> Array:
        """By how much each value beats the target. A run with no figure misses it."""
        margins = (values - self.target.value) * self.metric.better + _ROUNDING
        return np.where(np.isnan(margins), -np.inf, margins)

    def gains(self, values: Array, others: Array) -> Array:
        """By how much each value is better than its like among the others. NaN where either has no figure."""
        known = np.isfinite(values) & np.isfinite(others)
        return np.asarray((np.where(known, values, np.nan) - others) * self.metric.better)

    def chances(self, values: Array) -> Array:
        """For each year, the share of runs that are at the target."""
        return np.asarray((self.margins(values) >= 0).mean(axis=-1))

    def first_year(self, values: Array, after: int = -1) -> int | None:
        return next((year for year, c in enumerate(self.chances(values)) if year > after and self.enough(c)), None)

    def slack(self, values: Array) -> float:
        """By how much the target is beaten in its year, with the chance asked for. Negative where it is missed."""
        margins = np.sort(self.margins(values[self.target.year]))
        return float(margins[-math.ceil(len(margins) * (self.target.chance - _ROUNDING))])

    def value_with(self, slack: float) -> float | None:
        """The hardest target, in whole steps, that a scenario with this slack reaches. None if it reaches none."""
        better, step, allowed = self.metric.better, self.measure.step, Target.params()["value"]
        if not allowed.low <= self.target.value + slack * better <= allowed.high:
            return None
        return round(math.floor((self.target.value * better + slack) / step) * step * better, 6) + 0.0

    def _groups(self, runs: Runs) -> tuple[Array, Array]:
        figures = runs[self.metric][:, self.outcome.scope]
        return figures[:, FIRST].astype(float), figures[:, SECOND].astype(float)
