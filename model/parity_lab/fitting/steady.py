"""Fitting to headcounts alone: the rates that keep today's picture, or move it at a given pace."""

from collections.abc import Sequence

from parity_lab.study.institution import Institution, Level
from parity_lab.study.ladder import BIAS_RANGE, NO_FLOW, Flow, Ladder, LevelNumbers, flow
from parity_lab.study.origins import How, Origin

_NONE = 1e-12


def complete(institution: Institution, pace: Sequence[float] | None = None) -> Institution:
    """Fill in each rate that was left out, and record how.

    A missing promotion bias is solved so that its level's share stays as it is or, with `pace`, changes by that
    much in the first year. The entry level's share of hires is solved with it.
    """
    levels = institution.levels
    unknown = [level.promotion_bias is None for level in levels]
    unknown[0] = (any(unknown[1:]) or pace is not None) and levels[0].hire_share is None
    ladder = solve(tuple(level.numbers for level in levels), unknown, pace or [0.0] * len(levels))
    fitted = Origin(how="steady" if pace is None else "trend")
    return institution.replace(
        levels=[
            _filled(level, numbers, ("promotion_bias" if i else "hire_share") if unknown[i] else None, fitted)
            for i, (level, numbers) in enumerate(zip(levels, ladder, strict=True))
        ]
    )


def _filled(level: Level, numbers: LevelNumbers, solved: str | None, fitted: Origin) -> Level:
    left_out = [name for name, _ in level.origins if getattr(level, name) is None or name not in level.model_fields_set]
    for name in left_out:
        level = level.rated(fitted if name == solved else Origin(how="assumed"), **{name: getattr(numbers, name)})
    return level


def levels_with(institution: Institution, how: How) -> list[int]:
    """The levels whose promotion bias was got in this way."""
    return [i for i, level in enumerate(institution.levels) if i and level.origins.promotion_bias.how == how]


def if_even(institution: Institution) -> Institution:
    """One year's second reading, "if promotion is already even": no bias wherever it was fitted to stay steady."""
    fitted, even = levels_with(institution, "steady"), Origin(how="even")
    levels = [lv.rated(even, promotion_bias=0.0) if i in fitted else lv for i, lv in enumerate(institution.levels)]
    return institution.replace(levels=levels)


def if_steady(institution: Institution) -> Institution:
    """One year's first reading, "if today's picture holds": the inverse of `if_even`."""
    even = levels_with(institution, "even")
    levels = [lv.replace(promotion_bias=None) if i in even else lv for i, lv in enumerate(institution.levels)]
    return complete(institution.replace(levels=levels))


def solve(ladder: Ladder, unknown: Sequence[bool], pace: Sequence[float]) -> Ladder:
    """From the top down. What is `unknown` is the level's promotion bias or, at entry, its share of hires."""
    solved, above = list(ladder), NO_FLOW
    for i in range(len(solved) - 1, 0, -1):
        if unknown[i]:
            solved[i] = solved[i]._replace(promotion_bias=_bias(solved[i], solved[i - 1], above, pace[i]))
        above = flow(solved[i], solved[i - 1], above)
    none, every = (flow(solved[0]._replace(hire_share=share), None, above).share_change for share in (0.0, 1.0))
    if unknown[0] and every > none:
        share = (pace[0] - none) / (every - none)
        solved[0] = solved[0]._replace(hire_share=round(min(1.0, max(0.0, share)), 5))
    return tuple(solved)


def _bias(numbers: LevelNumbers, below: LevelNumbers, above: Flow, pace: float) -> float:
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
