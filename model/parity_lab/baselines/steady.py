"""Fitting to headcounts alone: the rates that keep today's shares steady, or move them at a given pace."""

from collections.abc import Collection, Sequence

from parity_lab.study.course import How, Origin
from parity_lab.study.institution import Institution, Level
from parity_lab.study.ladder import BIAS_RANGE, NO_FLOW, Flow, Ladder, LevelNumbers, flow

_NONE = 1e-12


def complete(institution: Institution, pace: Sequence[float] | None = None) -> Institution:
    """Return the institution with each rate that was left out filled in, and its origin recorded.

    A missing promotion bias is solved so that its level's share stays as it is or, with `pace`, changes by that
    much in the first year. The entry level's share of hires is solved with it, or wherever there is a course.
    """
    levels = institution.levels
    unknown = [level.promotion_bias is None for level in levels]
    on_a_course = any(unknown[1:]) or pace is not None or institution.course is not None
    unknown[0] = on_a_course and levels[0].hire_share is None
    ladder = solve(tuple(level.numbers for level in levels), unknown, pace or [0.0] * len(levels))
    origin = Origin(how="steady" if pace is None else "trend")
    completed = []
    for i, (level, numbers) in enumerate(zip(levels, ladder, strict=True)):
        solved = "promotion_bias" if i else "hire_share"
        completed.append(filled(level, numbers, [solved] if unknown[i] else [], origin))
    return institution.replace(levels=completed)


def filled(level: Level, numbers: LevelNumbers, solved: Collection[str], origin: Origin) -> Level:
    """Return the level with the rates that it lacks from `numbers`. Those not in `solved` are marked as assumed."""
    for name in [name for name, _ in level.origins if getattr(level, name) is None]:
        level = level.rated(origin if name in solved else Origin(how="assumed"), **{name: getattr(numbers, name)})
    return level


def levels_with(institution: Institution, how: How) -> list[int]:
    """Return the levels whose promotion bias was got in this way."""
    return [i for i, level in enumerate(institution.levels) if i and level.origins.promotion_bias.how == how]


def solve(ladder: Ladder, unknown: Sequence[bool], pace: Sequence[float]) -> Ladder:
    """Return the ladder with each `unknown` level's rate set so that its share moves at its `pace`.

    Levels are solved from the top down. The rate is the promotion bias or, at the entry level, the share of hires.
    """
    solved, above = list(ladder), NO_FLOW
    for i in range(len(solved) - 1, 0, -1):
        if unknown[i]:
            solved[i] = solved[i]._replace(promotion_bias=solve_bias(solved[i], solved[i - 1], above, pace[i]))
        above = flow(solved[i], solved[i - 1], above)
    if unknown[0]:
        solved[0] = solved[0]._replace(hire_share=solve_hire_share(solved[0], None, above, pace[0]))
    return tuple(solved)


def solve_hire_share(numbers: LevelNumbers, below: LevelNumbers | None, above: Flow, pace: float) -> float:
    """Return the share of hires that comes nearest to the pace, or the level's own if it hires nobody."""
    none, every = (flow(numbers._replace(hire_share=share), below, above).share_change for share in (0.0, 1.0))
    if every - none < _NONE:
        return numbers.hire_share
    return round(min(1.0, max(0.0, (pace - none) / (every - none))), 5)


def solve_bias(numbers: LevelNumbers, below: LevelNumbers, above: Flow, pace: float) -> float:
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
