"""Fitting to headcounts alone: solving for the rates that move each level's share at a given pace."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.flows import RECENT_YEARS
from parity_lab.engine.chance import Array
from parity_lab.study.course import CourseRules, How, Origin
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution, Level, PastYear
from parity_lab.study.ladder import BIAS_RANGE, NO_FLOW, Flow, Ladder, LevelNumbers, expected_flows, flow, typical_pace

_NONE = 1e-12
_USUAL_TREND = 0.01
"""The yearly change in a level's share that a lasting trend typically has."""
_LEAST_TURNOVER = 0.05
_TREND_YEARS = 6
_USUAL_DEPARTURE = 0.004
"""How far a level's lasting yearly trend usually is from the typical pace."""
_PASSING_SWING = 0.007
"""How far a share moves in a year for reasons that do not last, such as a hiring drive, even at a very large level."""
_OUTSIDE_IF_NEEDED = (0.5, 1.0)
_CLOSE_ENOUGH = 1e-4


class Trend(NamedTuple):
    """The recent trend in the first group's share, and its sampling variance. Arrays are by level."""

    pace: Array
    """The mean yearly change in the first group's share."""
    variance: Array
    """The variance of `pace` from chance in who leaves and who arrives. It is infinite for a level that was empty."""
    years: int

    def weight(self, usual: float) -> Array:
        """Return how far to believe each level's trend, from 0 to 1, where lasting ones are of the size `usual`."""
        return usual**2 / (usual**2 + self.variance)


def complete(institution: Institution, how: How = "steady") -> Institution:
    """Return the institution with each rate that was left out filled in, and its origin recorded.

    From the top down, a missing promotion bias is solved so that its level's share stays as it is ("steady"), carries
    on its "trend", or moves at the "typical" pace, for which a missing share of hires is solved with it. The entry
    level's share of hires is solved if any bias is, or if there is a course. Whatever else is missing is assumed.
    """
    levels, paces, above = list(institution.levels), _paces(institution, how).tolist(), NO_FLOW
    solves_entry = institution.course or any(level.promotion_bias is None for level in levels[1:])
    for i, level in reversed(list(enumerate(levels))):
        below = levels[i - 1].numbers if i else None
        unknown = ["promotion_bias"] if i and level.promotion_bias is None else []
        solves_hires = (unknown and how == "typical") if i else solves_entry
        if solves_hires and level.hire_share is None:
            unknown.append("hire_share")
        levels[i] = _solved(level, unknown, how, below, above, paces[i])
        above = flow(levels[i].numbers, below, above)
    return institution.replace(levels=levels)


def are_steady(ladder: Ladder) -> list[bool]:
    """Return, for each level, whether its bias (at entry, its share of hires) is what a steady fit would give."""
    neighbours = zip(ladder, [None, *ladder], [*expected_flows(ladder)[1:], NO_FLOW], strict=False)
    return [
        level == _at_pace(level, ["promotion_bias" if below else "hire_share"], below, above, 0.0)
        for level, below, above in neighbours
    ]


def trend_start(history: Sequence[PastYear], years: int = RECENT_YEARS) -> tuple[PastYear, int]:
    """Return the earlier year that is nearest to `years` before the last, and how long before the last it is."""
    spans = [(past, (history[-1].year or 0) - (past.year or 0)) for past in history[:-1]]
    return min(spans, key=lambda found: abs(found[1] - years))


def _solve_hire_share(numbers: LevelNumbers, below: LevelNumbers | None, above: Flow, pace: float) -> float:
    """Return the share of hires that comes nearest to the pace, or the level's own if it hires nobody."""
    none, every = (flow(numbers._replace(hire_share=share), below, above).share_change for share in (0.0, 1.0))
    if every - none < _NONE:
        return numbers.hire_share
    return round(min(1.0, max(0.0, (pace - none) / (every - none))), 5)


def _solve_bias(numbers: LevelNumbers, below: LevelNumbers, above: Flow, pace: float) -> float:
    """Return the promotion bias that comes nearest to the pace, or 0 if it makes no difference."""

    def surplus(bias: float) -> float:
        return flow(numbers._replace(promotion_bias=bias), below, above).share_change - pace

    low, high = BIAS_RANGE
    powerless = abs(surplus(low) - surplus(high)) < _NONE
    if not all(below.people) or powerless or abs(surplus(0)) < _NONE:
        return 0.0
    # The surplus falls as bias rises, with flat stretches where the level below runs out of people. Bisection finds
    # a stretch's lower end, and the bound where there is no root. SciPy's root finders do neither.
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if surplus(middle) > _NONE else (low, middle)
    return round(high, 5) + 0.0


def _own_trend(institution: Institution, years: int) -> Trend:
    """Return the trend over about so many years. The history must have two years or more."""
    start, span = trend_start(institution.history, years)
    ladder = tuple(level.numbers for level in institution.levels)
    paces, variances = [], []
    for level, moves, before in zip(ladder, expected_flows(ladder), start.people, strict=True):
        share = (level.people[FIRST] + 1) / (level.seats + 2)  # never 0 or 1, which would rule chance out
        turnover = max(moves.vacancies / level.seats, _LEAST_TURNOVER)
        paces.append((level.share - before[FIRST] / sum(before)) / span if sum(before) else 0.0)
        variances.append(2 * turnover * share * (1 - share) / level.seats / span if sum(before) else np.inf)
    return Trend(np.array(paces), np.array(variances), span)


def _paces(institution: Institution, how: How) -> Array:
    """Return the change in each level's share that the first year is to bring."""
    if how == "trend":
        trend = _own_trend(institution, RECENT_YEARS)
        return trend.weight(_USUAL_TREND) * trend.pace
    if how == "typical" and (rules := institution.course_rules):
        return _typical_paces(institution, rules)
    return np.zeros(len(institution.levels))


def _typical_paces(institution: Institution, rules: CourseRules) -> Array:
    """Return each level's typical pace, plus the part of its past departure from it that is likely to last."""
    shares = np.array([level.share for level in institution.levels])
    pace = typical_pace(shares, rules)
    if len(institution.history) < 2:
        return pace
    trend = _own_trend(institution, _TREND_YEARS)
    midway = shares - trend.pace * trend.years / 2
    trend = trend._replace(variance=trend.variance + _PASSING_SWING**2 / trend.years)
    return pace + trend.weight(_USUAL_DEPARTURE) * (trend.pace - typical_pace(midway, rules))


def _solved(level: Level, names: list[str], how: How, below: LevelNumbers | None, above: Flow, pace: float) -> Level:
    """Return the level with the rates in `names` solved, and any others that it lacks assumed."""
    numbers = _at_pace(level.numbers, names, below, above, pace)
    if len(names) == 2 and _may_hire_more(level):
        # A level that the one below cannot supply must be hiring from outside.
        for outside in _OUTSIDE_IF_NEEDED:
            if abs(flow(numbers, below, above).share_change - pace) > _CLOSE_ENOUGH:
                level = level.rated(level.origins.outside_hires.replace(how=how), outside_hires=outside)
                numbers = _at_pace(level.numbers, names, below, above, pace)
    for name in ("promotion_bias", "hire_share"):
        if getattr(level, name) is None:
            level = level.rated(Origin(how=how if name in names else "assumed"), **{name: getattr(numbers, name)})
    return level


def _at_pace(
    numbers: LevelNumbers, names: list[str], below: LevelNumbers | None, above: Flow, pace: float
) -> LevelNumbers:
    """Return the level with the rates in `names` solved so that its share moves at `pace`.

    Hires get the same mix of groups as promotions, unless promotions cannot do their part. Hires then make up the rest.
    """
    if "hire_share" in names:
        numbers = numbers._replace(hire_share=_solve_hire_share(numbers, None, above, pace))
    if below is not None and "promotion_bias" in names:
        numbers = numbers._replace(promotion_bias=_solve_bias(numbers, below, above, pace))
        if "hire_share" in names:
            numbers = numbers._replace(hire_share=_solve_hire_share(numbers, below, above, pace))
    return numbers


def _may_hire_more(level: Level) -> bool:
    """Whether nobody knows how many of the level's posts are filled from outside."""
    origin = level.origins.outside_hires
    return origin.how == "assumed" and (origin.spread > 1 or not level.outside_hires)
