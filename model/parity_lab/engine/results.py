"""Everything that a run reports, and one scenario's results, run by run. A new metric is one `Metric` here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from parity_lab.engine.careers import Moves
from parity_lab.engine.meetings.kernel import MeetingCounts
from parity_lab.engine.meetings.teams import BIAS as BIAS_TRAIT
from parity_lab.engine.meetings.teams import Teams
from parity_lab.study import (
    AMOUNT,
    BOTH,
    COMMENTS_HEARD,
    FIRST,
    PEOPLE,
    PERCENT,
    POINTS,
    SECOND,
    Array,
    Assumptions,
    Groups,
    Unit,
    ratio,
)

Figures = dict[str, Array]


class CareerYear(NamedTuple):
    """One year on the ladder. In year 0 the moves are NaN."""

    assumptions: Assumptions
    pay: Array | None
    """As (level, run, group)."""
    people: Array
    moves: Moves


class MeetingYear(NamedTuple):
    """One year of the teams. Before any meetings the tally is NaN."""

    assumptions: Assumptions
    teams: Teams
    tally: MeetingCounts


@dataclass(frozen=True, eq=False)
class Metric:
    name: str
    label: str
    """With {people} or {one} for the group concerned."""
    meaning: str
    unit: Unit
    weighting: Literal["sum", "people", "derived"]
    """How Senior and All pool their levels: added up, weighted by the group's people, or derived after pooling."""
    measure: Callable[..., Array | None]
    """Takes a CareerYear, a MeetingYear or, if derived, the pooled figures. None leaves it out of this study."""
    needs_meetings: bool = False
    better: int = -1
    """+1 where more counts as a gain for the group concerned, and -1 where less does."""
    groups: tuple[int, ...] = BOTH
    """The groups that the results table lists it for."""

    def __post_init__(self) -> None:
        METRICS[self.name] = self

    def label_for(self, groups: Groups, group: int = FIRST) -> str:
        return self.label.format(people=groups.people(group), one=groups.one(group))


METRICS: dict[str, Metric] = {}
"""By name, in the order of the results table."""


def _cost(name: str, label: str, meaning: str, parts: slice) -> Metric:
    """Return a metric of the sum of some `parts` of the cost: hearing, objecting and being confronted."""

    def per_person(year: MeetingYear) -> Array:
        given, teams, tally = year
        costs = (
            tally.received * given.cost_targeted,
            tally.target_objections * given.cost_target_objection + tally.ally_objections * given.cost_ally_objection,
            tally.confronted * given.cost_confronted,
        )
        return ratio(np.asarray(sum(costs[parts])), teams.seats)

    return Metric(name, label, meaning, POINTS, "people", per_person, needs_meetings=True)


def _by_cause(name: str, label: str, meaning: str, count: Callable[[Moves], Array]) -> Metric:
    def measure(year: CareerYear) -> Array | None:
        return None if year.assumptions.exit_threshold is None else count(year.moves)

    return Metric(name, label, f"{meaning} Only with `exit_threshold` set.", PEOPLE, "sum", measure)


def _yearly_rate(name: str, label: str, moved: Metric, among: Metric, unit: Unit, better: int) -> Metric:
    def derive(figures: Figures) -> Array:
        return ratio(figures[moved.name], figures[among.name]).astype(np.float32)

    return Metric(name, label, "", unit, "derived", derive, better=better, groups=())


def _pay(name: str, paid_as: list[int]) -> Metric:
    """Return a metric of mean pay, in which group `i` is paid what group `paid_as[i]` gets at the same level."""

    def measure(year: CareerYear) -> Array | None:
        return None if year.pay is None else np.where(year.people > 0, year.pay[..., paid_as], np.nan)

    return Metric(name, "Pay of {people}", "", AMOUNT, "people", measure, better=1, groups=())


def _gap(name: str, label: str, meaning: str, part: Callable[[Array, Array], Array]) -> Metric:
    def derive(figures: Figures) -> Array | None:
        if PAY.name not in figures:
            return None
        pay, equal = figures[PAY.name], figures[_EQUAL_PAY.name]
        whole = 1 - pay[:, :, FIRST] / pay[:, :, SECOND]
        within = np.where(np.isnan(whole), np.nan, 1 - pay[:, :, FIRST] / equal[:, :, FIRST])
        return np.stack([part(whole, within), np.full_like(whole, np.nan)], axis=2)

    return Metric(name, label, f"{meaning} Only with pay.", PERCENT, "derived", derive, groups=(FIRST,))


# fmt: off
SHARE = Metric(
    "share", "Share of {people}", "The group's share of the level, from 0 to 1.", PERCENT, "derived",
    lambda figures: figures["headcount"] / figures["headcount"].sum(axis=2, keepdims=True), better=1,
)
HEADCOUNT = Metric(
    "headcount", "Number of {people}", "Its people at the end of the year.", PEOPLE, "sum",
    lambda year: year.people, better=1,
)
COMMENTS = Metric(
    "comments_per_mixed_meeting", "Comments aimed at {people}, per mixed meeting",
    "Comments aimed at it, per meeting with both groups: the paper's measure.", AMOUNT, "people",
    lambda year: ratio(year.tally.comments, year.tally.mixed_meetings), needs_meetings=True,
)
RECEIVED = Metric(
    "comments_received_per_meeting", "Biased comments that {one} hears in 100 meetings",
    "Comments that a person hears, per meeting attended.", COMMENTS_HEARD, "people",
    lambda year: ratio(year.tally.received, year.tally.attended), needs_meetings=True,
)
BIAS = Metric(
    "bias", "Chance that {one} makes a biased comment", "Its mean bias at the end of the year.", PERCENT, "people",
    lambda year: ratio(year.teams.total(year.teams.people[BIAS_TRAIT]), year.teams.seats), needs_meetings=True,
)
COST = _cost("cost_per_person", "Yearly strain on {one}", "The sum of the next three, which are not money.", slice(3))
COST_PARTS = (
    _cost("cost_targeted", "Hearing comments", "A person's cost of hearing comments.", slice(0, 1)),
    _cost("cost_objecting", "Objecting", "A person's cost of objecting.", slice(1, 2)),
    _cost("cost_confronted", "Being confronted", "A person's cost of being confronted.", slice(2, 3)),
)
LEAVERS_BY_CAUSE = (
    _by_cause("leavers_ordinary", "Ordinary exits", "People who left at the exit rate.", lambda moves: moves.left),
    _by_cause("leavers_threshold", "Worn down", "People who left over their costs.", lambda moves: moves.driven_out),
)
HIRES = Metric(
    "hires", "Hires of {people}", "People hired from outside.", PEOPLE, "sum", lambda year: year.moves.hired, better=1,
)
PROMOTIONS = Metric(
    "promotions", "Promotions of {people}", "People promoted into the level.", PEOPLE, "sum",
    lambda year: year.moves.promoted_in, better=1,
)
LEAVERS = Metric(
    "leavers", "Leavers among {people}", "People who left, but for those whom an `at_once` policy replaced.",
    PEOPLE, "sum", lambda year: year.moves.left + year.moves.driven_out,
)
OPENING = Metric(
    "opening_headcount", "Number of {people} at the start of the year",
    "Its people at the start of the year, after any `at_once` policy. A leaving rate is leavers ÷ this, each summed "
    "over the years.", PEOPLE, "sum", lambda year: year.moves.opening, better=1,
)
BELOW = Metric(
    "opening_headcount_below", "Number of {people} who could be promoted into it", "", PEOPLE, "sum",
    lambda year: np.concatenate([0 * year.moves.opening[:1], year.moves.opening[:-1]]), groups=(),
)
LEAVING_RATE = _yearly_rate("leaving_rate", "Share of {people} who leave", LEAVERS, OPENING, PERCENT, better=-1)
PROMOTION_RATE = _yearly_rate(
    "promotion_rate", "Chance of promotion for {one}", PROMOTIONS, BELOW, PERCENT._replace(digits=2), better=1,
)
PAY_GAP = _gap("pay_gap", "Pay gap", "1 − the first group's mean pay ÷ the second's.", lambda whole, _: whole)
PAY_GAP_PARTS = (
    _gap(
        "pay_gap_between_levels", "From who is at which level", "The pay gap less the next part.",
        lambda whole, within: whole - within,
    ),
    _gap(
        "pay_gap_within_levels", "From pay within levels",
        "1 − the first group's mean pay ÷ what it would be at the second's pay in each level.",
        lambda _, within: within,
    ),
)
PAY, _EQUAL_PAY = _pay("pay", [FIRST, SECOND]), _pay("equal_pay", [SECOND, SECOND])
MIXED_MEETINGS = Metric(
    "mixed_meetings", "Mixed meetings", "", AMOUNT, "people", lambda year: year.tally.mixed_meetings,
    needs_meetings=True, groups=(),
)
# fmt: on


def measure(year: CareerYear | MeetingYear) -> Figures:
    """Return one year's values of the career metrics or of the meeting metrics, except the derived ones."""
    meetings = isinstance(year, MeetingYear)
    found = (
        (name, metric.measure(year))
        for name, metric in METRICS.items()
        if metric.weighting != "derived" and metric.needs_meetings == meetings
    )
    return {name: v.astype(np.float32) if meetings else v for name, v in found if v is not None}


@dataclass(frozen=True)
class Runs:
    figures: Figures
    """By a metric's name, as (year, scope, group, run). A figure about nobody is NaN."""
    replaced: Array
    """How many people an at-once policy replaced, in each run."""

    def __getitem__(self, metric: Metric) -> Array:
        return self.figures[metric.name]

    def __contains__(self, metric: Metric) -> bool:
        return metric.name in self.figures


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


def by_people(values: Array, people: Array) -> Array:
    """Return the mean over levels (the second axis), weighted by their people and ignoring NaN."""
    missing = np.isnan(values)
    return ratio(np.where(missing, 0, values * people).sum(axis=1), np.where(missing, 0, people).sum(axis=1))


def collect(years: Sequence[Figures], first_senior: int, replaced: Array) -> Runs:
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
            pooled = [by_people(values[:, part], people[:, part]) for part in parts]
        figures[name] = np.ascontiguousarray(np.concatenate([values, np.stack(pooled, axis=1)], axis=1))
    for name, metric in METRICS.items():
        if metric.weighting == "derived" and (derived := metric.measure(figures)) is not None:
            figures[name] = derived
    del figures[BELOW.name]  # it served only to derive another, and the cache is short of room
    return Runs(figures, replaced)


def join(parts: Sequence[Runs]) -> Runs:
    """Return the runs of several batches as one set, in order."""
    if len(parts) == 1:
        return parts[0]
    return Runs(
        {name: np.concatenate([part.figures[name] for part in parts], axis=-1) for name in parts[0].figures},
        np.concatenate([part.replaced for part in parts]),
    )


def leaving_rate(runs: Runs, leavers: Metric, scope: int) -> Array:
    """Return each group's leavers ÷ its opening headcount, over all years and runs."""
    return ratio(*(runs[metric][1:, scope].sum(axis=(0, -1)) for metric in (leavers, OPENING)))
