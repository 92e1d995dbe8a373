"""Fitting to headcounts alone on the typical course: the rates that move each level as in similar organisations."""

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.fitting.steady import filled, solve_bias, solve_hire_share
from parity_lab.fitting.trend import own_trend
from parity_lab.study.course import CourseRules
from parity_lab.study.expected_path import typical_pace
from parity_lab.study.institution import Institution, Level
from parity_lab.study.ladder import NO_FLOW, Flow, LevelNumbers, flow
from parity_lab.study.origins import Origin

_TREND_YEARS = 6
_USUAL_DEPARTURE = 0.004
"""How far a level's lasting yearly trend usually is from the typical pace."""
_PASSING_SWING = 0.007
"""How far a share moves in a year for reasons that do not last, such as a hiring drive, even at a very large level."""
_OUTSIDE_IF_NEEDED = (0.5, 1.0)
_CLOSE_ENOUGH = 1e-4


def follow_typical(institution: Institution, rules: CourseRules) -> Institution:
    """Return the institution with the rates that were left out solved for the typical course's first year."""
    levels, paces = list(institution.levels), first_year_pace(institution, rules)
    above = NO_FLOW
    for i in reversed(range(len(levels))):
        below = levels[i - 1].numbers if i else None
        levels[i] = _solved(levels[i], below, above, float(paces[i]))
        above = flow(levels[i].numbers, below, above)
    return institution.replace(levels=levels)


def first_year_pace(institution: Institution, rules: CourseRules) -> Array:
    """Return each level's typical pace, plus the part of its past departure from it that is likely to last."""
    shares = np.array([level.share for level in institution.levels])
    pace = typical_pace(shares, rules)
    if len(institution.history) < 2:
        return pace
    trend = own_trend(institution, _TREND_YEARS)
    midway = shares - trend.pace * trend.years / 2
    trend = trend._replace(variance=trend.variance + _PASSING_SWING**2 / trend.years)
    return pace + trend.weight(_USUAL_DEPARTURE) * (trend.pace - typical_pace(midway, rules))


def _solved(level: Level, below: LevelNumbers | None, above: Flow, pace: float) -> Level:
    """Return the level with its rates filled in. Above entry, one whose promotion bias is known is not solved."""
    names = [name for name in ("promotion_bias", "hire_share") if getattr(level, name) is None]
    if below is None:
        names = [name for name in names if name == "hire_share"]
    elif "promotion_bias" not in names:
        names = []
    numbers = _at_pace(level.numbers, names, below, above, pace)
    if len(names) == 2 and _may_hire_more(level):
        # A level that the one below cannot supply must be hiring from outside.
        for outside in _OUTSIDE_IF_NEEDED:
            if abs(flow(numbers, below, above).share_change - pace) > _CLOSE_ENOUGH:
                level = level.rated(level.origins.outside_hires.replace(how="typical"), outside_hires=outside)
                numbers = _at_pace(level.numbers, names, below, above, pace)
    return filled(level, numbers, names, Origin(how="typical"))


def _at_pace(
    numbers: LevelNumbers, names: list[str], below: LevelNumbers | None, above: Flow, pace: float
) -> LevelNumbers:
    """Return the level with the rates in `names` solved so that its share moves at `pace`.

    Hires get the same mix of groups as promotions, unless promotions cannot do their part. Hires then make up the rest.
    """
    if "hire_share" in names:
        numbers = numbers._replace(hire_share=solve_hire_share(numbers, None, above, pace))
    if below is not None and "promotion_bias" in names:
        numbers = numbers._replace(promotion_bias=solve_bias(numbers, below, above, pace))
        if "hire_share" in names:
            numbers = numbers._replace(hire_share=solve_hire_share(numbers, below, above, pace))
    return numbers


def _may_hire_more(level: Level) -> bool:
    """Whether nobody knows how many of the level's posts are filled from outside."""
    origin = level.origins.outside_hires
    return origin.how == "assumed" and (origin.spread > 1 or not level.outside_hires)
