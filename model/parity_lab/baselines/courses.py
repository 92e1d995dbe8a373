"""Solving the rates that headcounts leave open, on the baseline's course, and changing that course.

A course sets the pace at which each level's share moves in the first year (`_paces`), and `complete` solves for it.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.resources import files
from typing import Any

import numpy as np

from parity_lab.baselines.flows import RECENT_YEARS
from parity_lab.study import (
    ASSUMED,
    BIAS_RANGE,
    BLANK_QUARTERS,
    COURSES,
    DEFAULT_COURSE,
    FIRST,
    FITTED_DRIFT,
    GIVEN,
    NO_FLOW,
    PAY_STEPS,
    QUARTERS,
    UNKNOWN,
    Array,
    Course,
    CourseConstants,
    Flow,
    How,
    Institution,
    Ladder,
    Level,
    LevelNumbers,
    Origin,
    PastYear,
    ReturnConstants,
    expected_flows,
    flow,
    start_of,
    typical_pace,
)

CONSTANTS_FILE = files("parity_lab.baselines") / "course_constants.json"
CONSTANTS = CourseConstants.model_validate_json(CONSTANTS_FILE.read_bytes())
"""The courses' constants, as `benchmarks.accuracy` last fitted them to real organisations."""
RETURN_CONSTANTS_FILE = files("parity_lab.baselines") / "return_constants.json"
RETURN_CONSTANTS = ReturnConstants.model_validate_json(RETURN_CONSTANTS_FILE.read_bytes())
UNUSED_COURSE = "The course is not used, since this baseline's rates are counted or given, and those stand."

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
_OUTSIDE_INTO_QUARTERS = 0.5  # people are hired at every height of pay


def on_its_course(institution: Institution) -> Institution:
    """Return the institution with every rate filled in. Its `course` is None if no rate was solved from headcounts.

    Rates that were solved for another course than the one that it names, or for an assumed turnover that has been
    typed over, are solved again.
    """
    if institution.returns:
        institution = as_quarters(institution)
    assumed = drawn_rates(institution)
    institution = institution.with_each_level(_with_edits_as_given)
    solved_for = solved_course(institution)
    course = institution.course or solved_for or DEFAULT_COURSE
    if solved_for not in (None, course) or (solved_for and drawn_rates(institution) != assumed):
        institution = without_solved_rates(institution)
    elif not _has_rates_to_solve(institution):
        return with_course_named(holding_today(_with_solutions_recorded(institution, only_drawn=True)), course)

    institution = institution.replace(course=course, course_constants=institution.course_constants or CONSTANTS)
    own_pace: How = "trend" if institution.has_several_years else "steady"
    solved = complete(institution, "typical" if course == "typical" else own_pace)
    if course == "even":
        solved = solved.with_each_level(_with_even_promotion)
    return _with_solutions_recorded(solved)


def as_quarters(institution: Institution) -> Institution:
    """Return the institution with the year, people and pay that its returns give. New people need new solutions."""
    constants = (institution.course_constants and institution.course_constants.returns) or RETURN_CONSTANTS
    start = start_of(institution.returns, constants)
    seats = round((institution.staff or institution.assumed_staff or 0) / 4)
    levels = []
    for level, share, step in zip(institution.levels, start.women, PAY_STEPS, strict=True):
        if level in BLANK_QUARTERS:
            level = level.rated(UNKNOWN["outside_hires"], outside_hires=_OUTSIDE_INTO_QUARTERS)
        women = round(share * seats)
        levels.append(level.replace(people=(women, seats - women), pay=None if start.mean_gap is None else step))
    quarters = institution.replace(
        year=start.latest.year,
        levels=levels,
        senior_from=institution.senior_from or QUARTERS[-1],
        course_constants=CourseConstants(catch_up=0, persistence=0, doubt=0, returns=constants),
    )
    return quarters if quarters.levels == institution.levels else without_solved_rates(quarters)


def holding_today(institution: Institution) -> Institution:
    """Return the institution with the rates that it leaves out holding today's picture, in every run alike."""
    return with_course_named(complete(institution.replace(course=None)))


@lru_cache(maxsize=32)  # pages ask for the other courses on every redraw
def with_course(institution: Institution, course: Course) -> Institution:
    """Return the institution on this course. One with no rates that are solved from headcounts stays as it is."""
    return on_its_course(institution.replace(course=course)) if institution.course else institution


def other_courses(institution: Institution) -> dict[Course, Institution]:
    """Return the institution on each course that it does not take. There are none if it has no course."""
    return {course: with_course(institution, course) for course in COURSES if institution.course not in (None, course)}


def solved_course(institution: Institution) -> Course | None:
    """Return the course that the rates were solved for, going by their origins, or None if none was solved."""
    hows = {origin.how for origin in institution.origins if origin.is_solved}
    for course in ("typical", "even"):
        if course in hows:
            return course
    return "steady" if hows else None


def with_course_named(institution: Institution, course: Course | None = None) -> Institution:
    """Return the institution with `course`, or else that of its rates. With no solved rate it can have none."""
    if solved_for := solved_course(institution) or (DEFAULT_COURSE if institution.returns else None):
        return institution.replace(course=course or solved_for)
    return institution.replace(course=None, course_constants=None)


def without_solved_rates(institution: Institution) -> Institution:
    """Return the institution with the rates that depend on its course left out."""
    return institution.with_each_level(_without_solved_rates)


def solved_again(institution: Institution, change: Callable[[Level], Level] = lambda level: level) -> Institution:
    """Return the institution with a change to every level, and on the same course as before."""
    return on_its_course(without_solved_rates(institution).with_each_level(change))


def with_rate(institution: Institution, origin: Origin, **rates: Any) -> Institution:
    """Return the institution with these rates at every level, on the same course as before."""
    return solved_again(institution, lambda level: level.rated(origin, **rates))


def drawn_rates(institution: Institution) -> list[tuple[int, str]]:
    """Return the level and the name of each assumed rate of which every run draws its own."""
    return [
        (i, rate) for i, level in enumerate(institution.levels) for rate, origin in level.origins if origin.is_drawn
    ]


def levels_with(institution: Institution, how: How, rate: str = "promotion_bias") -> list[int]:
    """Return the levels whose rate was got in this way."""
    return [i for i, level in enumerate(institution.levels) if getattr(level.origins, rate).how == how]


def usual_drift(institution: Institution) -> float:
    """Return the drift that a baseline opens with. A course has its own doubt, so there only counted flows add any."""
    if institution.course_rules is None:
        return FITTED_DRIFT if institution.fitted_to_history else 0.0
    counted = levels_with(institution, "measured") or levels_with(institution, "measured", "hire_share")
    return FITTED_DRIFT if counted else 0.0


def _with_solutions_recorded(institution: Institution, only_drawn: bool = False) -> Institution:
    """Return the institution with a note of each solved or drawn rate's value, so that an edit to it can be seen."""

    def recorded(level: Level) -> Level:
        noted = {
            name: origin.replace(solved_as=getattr(level, name))
            for name, origin in level.origins
            if origin.is_drawn or (origin.is_solved and not only_drawn)
        }
        return level.replace(origins=level.origins.replace(**noted))

    return institution.with_each_level(recorded)


def _with_edits_as_given(level: Level) -> Level:
    """Return the level with each solved rate that was changed by hand marked as given, so that it stands."""
    edited = {
        name: value
        for name, origin in level.origins
        if origin.solved_as is not None and (value := getattr(level, name)) not in (None, origin.solved_as)
    }
    return level.rated(GIVEN, **edited) if edited else level


def _without_solved_rates(level: Level) -> Level:
    names = [name for name, origin in level.origins if origin.is_solved]
    if "promotion_bias" in names and level.origins.hire_share == ASSUMED:
        names.append("hire_share")  # the typical course solves it too
    if "outside_hires" in names and level.origins.outside_hires.spread == 1:  # it was assumed to hire nobody
        names.remove("outside_hires")
        level = level.rated(ASSUMED, outside_hires=0.0)
    return level.without(*names)


def _has_rates_to_solve(institution: Institution) -> bool:
    """Whether any rate is left to be solved for the course.

    A missing promotion bias always is. If every bias is given, the entry level's missing share of hires is solved only
    with several years of history, or when there is only one level.
    """
    entry, *above = institution.levels
    if any(level.promotion_bias is None for level in above):
        return True
    return entry.hire_share is None and (institution.has_several_years or not above)


def _with_even_promotion(level: Level) -> Level:
    return level.rated(Origin(how="even"), promotion_bias=0.0) if level.origins.promotion_bias.is_solved else level


# Solving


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


def _paces(institution: Institution, how: How) -> Array:
    """Return the change in each level's share that the first year is to bring.

    A level's own trend is believed as far as it stands out from chance.
    """
    if how == "trend":
        trend, variance, _ = _own_trend(institution, RECENT_YEARS)
        return _USUAL_TREND**2 / (_USUAL_TREND**2 + variance) * trend
    rules = institution.course_rules
    if how != "typical" or rules is None:
        return np.zeros(len(institution.levels))
    shares = institution.by_level("share")
    pace = typical_pace(shares, rules)
    if institution.has_several_years:
        trend, variance, span = _own_trend(institution, _TREND_YEARS)
        departure = trend - typical_pace(shares - trend * span / 2, rules)
        pace += _USUAL_DEPARTURE**2 / (_USUAL_DEPARTURE**2 + (variance + _PASSING_SWING**2 / span)) * departure
    return pace


def _own_trend(institution: Institution, years: int) -> tuple[Array, Array, int]:
    """Return each level's yearly change in share over about so many years, its variance, and the exact span.

    The variance is from chance in who leaves and who arrives, and is infinite for a level that was empty.
    """
    start, span = trend_start(institution.history, years)
    ladder = tuple(level.numbers for level in institution.levels)
    paces, variances = np.zeros(len(ladder)), np.full(len(ladder), np.inf)
    for i, (level, moves, before) in enumerate(zip(ladder, expected_flows(ladder), start.people, strict=True)):
        if sum(before):
            share = (level.people[FIRST] + 1) / (level.seats + 2)  # never 0 or 1, which would rule chance out
            turnover = max(moves.vacancies / level.seats, _LEAST_TURNOVER)
            paces[i] = (level.share - before[FIRST] / sum(before)) / span
            variances[i] = 2 * turnover * share * (1 - share) / level.seats / span
    return paces, variances, span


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
