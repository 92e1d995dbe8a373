"""The one test of whether a set of runs reaches a target, and its chances in words."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from parity_lab.engine.results import HEADCOUNT, METRICS, Metric, Runs, Spread, average, by_people, spread
from parity_lab.study import FIRST, SECOND, Array, Institution, Measure, SingleTarget, Target, listing, mistaken, ratio

_ROUNDING = 1e-7


class TargetCheck(NamedTuple):
    """One target, applied to one institution: its figure in a set of runs, and whether they reach it."""

    target: SingleTarget
    institution: Institution
    needed: float
    """The share of runs that must be at the target."""

    @property
    def measure(self) -> Measure:
        return self.target.measured

    @property
    def metric(self) -> Metric:
        return METRICS[self.measure.metric]

    @property
    def levels(self) -> range:
        return self.target.levels(self.institution)

    @property
    def scope(self) -> int | None:
        return self.target.scope(self.institution)

    @property
    def when(self) -> str:
        return self.institution.when(self.target.year)

    @property
    def words(self) -> str:
        return self.target.words(self.institution)

    @property
    def short(self) -> str:
        return self.target.short(self.institution)

    @property
    def shown_value(self) -> str:
        return self.target.shown_value(self.institution)

    @property
    def step(self) -> float:
        """The steps in which a committee would name this target: one person, where the posts are few."""
        seats = self.target.few_posts(self.institution)
        return 1 / seats if seats else self.measure.step

    def show(self, value: float | None) -> str:
        return self.measure.unit.show(value)

    def values(self, runs: Runs) -> Array:
        """Return the measure, as (year, run)."""
        first, second = self._groups(runs)
        if not self.measure.relative:
            return first
        return np.where((second == 0) & (first >= 0), np.where(first > 0, np.inf, 0), ratio(first, second))

    def path(self, runs: Runs) -> Spread:
        """Return the average in each year, and the band of the middle 80% of runs."""
        values = self.values(runs)
        band = spread(np.where(np.isinf(values), np.nan, values))
        return band._replace(mean=ratio(*map(average, self._groups(runs)))) if self.measure.relative else band

    def chance(self, runs: Runs) -> float | None:
        """Return the chance of reaching the target in its year, or None if the runs end before that."""
        values = self.values(runs)
        return self.chance_in(values) if self.target.year < len(values) else None

    def chance_in(self, values: Array) -> float:
        return float(self.chances(values[self.target.year]))

    def enough(self, chance: float) -> bool:
        return chance >= self.needed - _ROUNDING

    def margins(self, values: Array) -> Array:
        """Return by how much each value beats the target. A run with no figure misses it."""
        margins = (values - self.target.value) * self.metric.better + _ROUNDING
        return np.where(np.isnan(margins), -np.inf, margins)

    def chances(self, values: Array) -> Array:
        """Return the share of runs that are at the target, for each year."""
        return (self.margins(values) >= 0).mean(axis=-1)

    def years_met(self, values: Array) -> list[int]:
        """Return the years in which enough runs are at the target."""
        return [year for year, chance in enumerate(self.chances(values)) if self.enough(chance)]

    def slack(self, values: Array) -> float:
        """Return by how much enough runs beat the target in its year. It is negative where the target is missed."""
        margins = np.sort(self.margins(values[self.target.year]))
        return float(margins[-math.ceil(len(margins) * (self.needed - _ROUNDING))])

    def value_with(self, slack: float) -> float | None:
        """Return the hardest value, in whole steps, that a scenario with this slack reaches, if it reaches any."""
        better, step = self.metric.better, self.step
        lowest, highest = self.measure.limits
        if not lowest <= round(self.target.value + slack * better, 6) <= highest:
            return None
        return round(math.floor((self.target.value * better + slack) / step) * step * better, 9) + 0.0

    def to_beat(self, path: Spread) -> Array:
        """Return the path's first figure that is not mistaken, and its average in the target's year."""
        return path.mean[[int(self.institution.year in mistaken(self.institution.returns)), self.target.year]]

    def is_ahead_of(self, value: float, path: Spread) -> bool:
        return not any((figure - value) * self.metric.better > -_ROUNDING for figure in self.to_beat(path))

    def _groups(self, runs: Runs) -> tuple[Array, Array]:
        figures = self._pooled(runs) if self.scope is None else runs[self.metric][:, self.scope]
        return figures[:, FIRST].astype(float), figures[:, SECOND].astype(float)

    def _pooled(self, runs: Runs) -> Array:
        """Return the metric over the target's levels, pooled as the results pool the senior levels."""
        people = runs[HEADCOUNT][:, self.levels]
        if self.target.measure == "share":
            return ratio(people.sum(axis=1), people.sum(axis=(1, 2))[:, None])
        return by_people(runs[self.metric][:, self.levels], people)


def checks_of(target: Target | None, institution: Institution) -> list[TargetCheck]:
    """Return a check for each of the targets, in their order."""
    return [TargetCheck(single, institution, target.chance) for single in target.each] if target else []


def odds(chance: float) -> str:
    """Return a chance that was asked for: "3 times in 4"."""
    part = Fraction(chance).limit_denominator(100)
    if part == 1:
        return "every time"
    return f"{part.numerator} {'time' if part.numerator == 1 else 'times'} in {part.denominator}"


def at_least(chance: float) -> str:
    """Return a chance that must be reached: "at least 3 times in 4"."""
    return odds(chance) if chance == 1 else f"at least {odds(chance)}"


def in_hundred(chance: float) -> int:
    """Return a chance that was found, out of 100. It is rounded down, so that a miss never reads as enough."""
    return math.floor(chance * 100 + _ROUNDING)


def times(*chances: float) -> str:
    """Return chances that were found: "78 times in 100", or "78 and 91 times in 100"."""
    counts = [str(in_hundred(chance)) for chance in chances]
    return f"{listing(counts)} {'time' if counts == ['1'] else 'times'} in 100"
