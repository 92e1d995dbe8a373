"""One scenario's results, run by run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.engine.meetings.teams import Teams
from parity_lab.engine.metrics import BELOW, HEADCOUNT, METRICS, OPENING, Figures, Metric, ratio


@dataclass(frozen=True)
class Runs:
    figures: Figures
    """By a metric's name, as (year, scope, group, run). A figure about nobody is NaN."""
    replaced: Array
    """How many people an at-once policy replaced, in each run."""
    teams: tuple[Teams, ...] = ()

    def __getitem__(self, metric: Metric) -> Array:
        return self.figures[metric.name]

    def __contains__(self, metric: Metric) -> bool:
        return metric.name in self.figures

    @property
    def nbytes(self) -> int:
        return sum(a.nbytes for a in (*self.figures.values(), *(teams.people for teams in self.teams)))


class Spread(NamedTuple):
    mean: Array
    low: Array
    high: Array


def average(values: Array) -> Array:
    """Return the mean over runs (the last axis), ignoring NaN."""
    known = ~np.isnan(values)
    return ratio(np.where(known, values, 0).sum(axis=-1, dtype=np.float64), known.sum(axis=-1))


def spread(values: Array) -> Spread:
    """Return the mean and the 10th and 90th percentile over runs. np.nanpercentile gives the same, far more slowly."""
    ordered = np.sort(values, axis=-1)
    last = np.maximum((~np.isnan(ordered)).sum(axis=-1, keepdims=True) - 1, 0)
    position = last * np.array([0.1, 0.9])
    below, above = (np.take_along_axis(ordered, f(position).astype(int), -1) for f in (np.floor, np.ceil))
    ends = below + (above - below) * (position % 1)
    return Spread(average(values), ends[..., 0], ends[..., 1])


def collect(years: Sequence[Figures], first_senior: int, replaced: Array, teams: Teams | None) -> Runs:
    """Return the yearly figures stacked into `Runs`, with the Senior and All scopes and the derived metrics added."""
    shape = (len(years), *years[0][HEADCOUNT.name].shape)

    def stacked(name: str) -> Array:
        return np.stack([year[name] for year in years]).reshape(shape).swapaxes(2, 3)

    people = stacked(HEADCOUNT.name).astype(np.float32)
    parts = (slice(first_senior, None), slice(None))
    figures = {}
    for name in years[0]:
        values = stacked(name)
        if METRICS[name].weighting == "sum":
            values = values.astype(np.float64)
            pooled = [values[:, part].sum(axis=1) for part in parts]
        else:
            missing = np.isnan(values)
            weights, weighted = np.where(missing, 0, people), np.where(missing, 0, values * people)
            pooled = [ratio(weighted[:, part].sum(axis=1), weights[:, part].sum(axis=1)) for part in parts]
        figures[name] = np.ascontiguousarray(np.concatenate([values, np.stack(pooled, axis=1)], axis=1))
    for name, metric in METRICS.items():
        if metric.weighting == "derived" and (derived := metric.measure(figures)) is not None:
            figures[name] = derived
    del figures[BELOW.name]  # it served only to derive another, and the cache is short of room
    return Runs(figures, replaced, (teams,) if teams else ())


def join(parts: Sequence[Runs]) -> Runs:
    """Return the runs of several batches as one set, in order."""
    if len(parts) == 1:
        return parts[0]
    return Runs(
        {name: np.concatenate([part.figures[name] for part in parts], axis=-1) for name in parts[0].figures},
        np.concatenate([part.replaced for part in parts]),
        tuple(teams for part in parts for teams in part.teams),
    )


def leaving_rate(runs: Runs, leavers: Metric, scope: int) -> Array:
    """Return each group's leavers ÷ its opening headcount, over all years and runs."""
    return ratio(*(runs[metric][1:, scope].sum(axis=(0, -1)) for metric in (leavers, OPENING)))
