"""One scenario's results, run by run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.engine.meetings.kernel import Tally
from parity_lab.engine.meetings.teams import BIAS, Teams
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import first_senior

WOMEN, MEN = 0, 1
GROUPS = ("women", "men")
AT_SENIOR, AT_ALL = -2, -1
"""The places that follow the levels."""

RECEIVED, COMMENTS, COST = "comments_received_per_meeting", "comments_per_mixed_meeting", "cost_per_person"
COST_PARTS = ("cost_targeted", "cost_objecting", "cost_confronted")
LEAVERS = ("leavers_ordinary", "leavers_threshold")
"""Counted only while the exit threshold is on."""
METRICS = ("share", "headcount", COMMENTS, RECEIVED, "bias", COST, *COST_PARTS, *LEAVERS)
"""What the results table lists, in order."""
_SUMMED = ("headcount", *LEAVERS)

Figures = dict[str, Array]


@dataclass(frozen=True)
class Runs:
    figures: Figures
    """Each metric as (year, place, gender, run). A figure about nobody is NaN."""
    replaced: Array
    """How many people an at-once policy replaced, in each run."""
    teams: tuple[Teams, ...] = ()

    @property
    def nbytes(self) -> int:
        return sum(a.nbytes for a in (*self.figures.values(), *(teams.people for teams in self.teams)))


class Spread(NamedTuple):
    mean: Array
    low: Array
    high: Array


def ratio(top: Array, bottom: Array) -> Array:
    """`top` ÷ `bottom`, and NaN where there is nothing to divide by."""
    result: Array = top / np.where(bottom > 0, bottom, np.nan)
    return result


def average(values: Array) -> Array:
    """The mean over the runs (the last axis) that have a value."""
    known = ~np.isnan(values)
    return ratio(np.where(known, values, 0).sum(axis=-1, dtype=np.float64), known.sum(axis=-1))


def spread(values: Array) -> Spread:
    """The mean, 10th and 90th percentile over runs. np.nanpercentile gives the same, far more slowly."""
    ordered = np.sort(values, axis=-1)
    last = np.maximum((~np.isnan(ordered)).sum(axis=-1, keepdims=True) - 1, 0)
    position = last * np.array([0.1, 0.9])
    below, above = (np.take_along_axis(ordered, f(position).astype(int), -1) for f in (np.floor, np.ceil))
    ends = below + (above - below) * (position % 1)
    return Spread(average(values), ends[..., 0], ends[..., 1])


def climate_figures(teams: Teams, tally: Tally | None, assumptions: Assumptions) -> Figures:
    """A year's figures by (lane, gender). Without meetings, only bias is known."""
    seats = teams.seats
    tally = tally or Tally(*np.full((len(Tally._fields), *seats.shape), np.nan))
    costs = (
        tally.received * assumptions.cost_targeted,
        tally.target_objections * assumptions.cost_target_objection
        + tally.ally_objections * assumptions.cost_ally_objection,
        tally.confronted * assumptions.cost_confronted,
    )
    figures = {
        COMMENTS: ratio(tally.comments, tally.mixed_meetings),
        RECEIVED: ratio(tally.received, tally.attended),
        "bias": ratio(teams.total(teams.people[BIAS]), seats),
        COST: ratio(costs[0] + costs[1] + costs[2], seats),
        **{name: ratio(cost, seats) for name, cost in zip(COST_PARTS, costs, strict=True)},
        "mixed_meetings": tally.mixed_meetings,
    }
    return {name: values.astype(np.float32) for name, values in figures.items()}


def collect(years: Sequence[Figures], replaced: Array, teams: Teams | None) -> Runs:
    """Stack the yearly figures, and add Senior and All, which weight each level by the people concerned."""
    shape = (len(years), *years[0]["headcount"].shape)

    def stacked(name: str) -> Array:
        return np.stack([year[name] for year in years]).reshape(shape).swapaxes(2, 3)

    people = stacked("headcount").astype(np.float32)
    parts = (slice(first_senior(shape[1]), None), slice(None))
    figures = {}
    for name in years[0]:
        values = stacked(name)
        if name in _SUMMED:
            values = values.astype(np.float64)
            pooled = [values[:, part].sum(axis=1) for part in parts]
        else:
            missing = np.isnan(values)
            weights, weighted = np.where(missing, 0, people), np.where(missing, 0, values * people)
            pooled = [ratio(weighted[:, part].sum(axis=1), weights[:, part].sum(axis=1)) for part in parts]
        figures[name] = np.ascontiguousarray(np.concatenate([values, np.stack(pooled, axis=1)], axis=1))
    figures["share"] = figures["headcount"] / figures["headcount"].sum(axis=2, keepdims=True)
    return Runs(figures, replaced, (teams,) if teams else ())


def join(parts: Sequence[Runs]) -> Runs:
    if len(parts) == 1:
        return parts[0]
    return Runs(
        {name: np.concatenate([part.figures[name] for part in parts], axis=-1) for name in parts[0].figures},
        np.concatenate([part.replaced for part in parts]),
        tuple(teams for part in parts for teams in part.teams),
    )


def leaving_rate(runs: Runs, cause: str, place: int) -> Array:
    """(gender, run): leavers as a share of the people there, over all the years."""
    people = runs.figures["headcount"][:, place]
    return ratio(runs.figures[cause][1:, place].sum(axis=0), people[:-1].sum(axis=0))
