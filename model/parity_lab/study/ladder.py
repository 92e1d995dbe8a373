"""Each level's numbers, how its rates were obtained, and the course that is expected without chance or levers.

On the typical course the shares come first, and each year's rates are solved to reach them. So the course does not
depend on the exit rates or the ladder's shape, which headcounts do not tell. Arrays are (level, path), where the paths
are futures that are worked out side by side.
"""

from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import numpy as np
from pydantic import Field

from parity_lab.study.params import Array, Declared
from parity_lab.study.returns import ReturnConstants, Start, to_neighbours
from parity_lab.study.words import FIRST, SECOND, Pair

Course = Literal["typical", "steady", "even"]
COURSES: tuple[Course, ...] = get_args(Course)
DEFAULT_COURSE: Course = "typical"


class CourseConstants(Declared):
    """The constants that were fitted to real organisations.

    A study keeps its own copy, so that a later refit cannot move its results.
    """

    catch_up: float = Field(ge=0, le=0.5)
    """The part of each of its gaps that a level closes in a year on the typical course."""
    persistence: float = Field(ge=0, le=1)
    """The part of a level's own pace, beyond the typical one, that is left a year later."""
    doubt: float = Field(ge=0, le=1)
    """The standard deviation of a level's yearly pace between organisations, on the probit scale."""
    returns: ReturnConstants | None = None
    """Those of a baseline that is made from pay gap returns. The others are then 0."""


class CourseRules(NamedTuple):
    """All that the simulation needs to know of a course, besides the ladder."""

    course: Course
    constants: CourseConstants
    women: int | None
    """The position of women among the two groups. None for other groups, on which the course is untested."""
    start: Start | None = None
    """For a baseline that is made from returns."""


How = Literal["given", "measured", "sector", "typical", "trend", "steady", "even", "assumed"]
HOW: dict[How, str] = {
    "given": "as given",
    "measured": "measured",
    "sector": "as in its sector",
    "typical": "solved to move as in similar organisations",
    "trend": "fitted to the trend",
    "steady": "fitted to keep today's picture",
    "even": "assumed to be even",
    "assumed": "assumed",
}
ADDED_EVENTS = 10
"""Events at a neutral share that a fit adds to each count, to pull small numbers towards no difference."""


class Origin(Declared):
    how: How = "given"
    events: float = Field(default=0, ge=0, le=1e10)
    """How many hires, leavers or promotions it rests on, without the added ones."""
    share: float | None = Field(default=None, ge=0, le=1)
    """The first group's share of those events, with the added ones. Where it is set, each run draws its own."""
    solved_as: float | tuple[float, float] | None = None
    """The rate as it was solved or assumed. A rate in a file that differs from this was typed over it."""
    spread: float = Field(default=1, ge=1, le=10)
    """For an assumed rate: each run draws its own, and 8 in 10 lie between the rate ÷ this and the rate × this."""

    @property
    def is_solved(self) -> bool:
        """Whether the rate only serves the baseline's course. Such a rate measures nothing, and is never shown."""
        return self.how in ("typical", "trend", "steady", "even")

    @property
    def is_drawn(self) -> bool:
        """Whether it is an assumed rate of which each run draws its own."""
        return self.how == "assumed" and self.spread > 1

    @property
    def words(self) -> str:
        return HOW[self.how]


GIVEN, ASSUMED = Origin(), Origin(how="assumed")
UNKNOWN = {"exit_rate": Origin(how="assumed", spread=2), "outside_hires": Origin(how="assumed", spread=1.5)}
"""The origins of the rates of turnover where nobody knows them. The spreads are our judgement."""


class Origins(Declared):
    exit_rate: Origin = Origin()
    promotion_bias: Origin = Origin()
    outside_hires: Origin = Origin()
    hire_share: Origin = Origin()


BIAS_RANGE = (-1.0, 0.95)
MOST_SEATS = 10**9
"""Growth stops here, which keeps counts exact."""
_STEADY = 1e-4  # a yearly change in a level's share that counts as none
_NOBODY = 1e-9


class LevelNumbers(NamedTuple):
    """A level's numbers. Pairs are in the order of the groups, and shares are the first group's."""

    people: Pair
    exit_rate: tuple[float, float]
    promotion_bias: float
    outside_hires: float
    hire_share: float
    growth: float = 0.0
    pay: tuple[float, float] | None = None
    origins: Origins = Origins()

    @property
    def seats(self) -> int:
        return sum(self.people)

    @property
    def share(self) -> float:
        return self.people[FIRST] / self.seats

    def seats_in(self, year: int) -> int:
        return max(1, round(min(self.seats * (1 + self.growth) ** year, MOST_SEATS)))

    @property
    def leavers(self) -> float:
        first, second = self.exit_rate
        return second * self.seats + (first - second) * self.people[FIRST]

    def pool(self, group: int) -> float:
        """Return how many of a group could be promoted out of this level: its people less its leavers."""
        return self.people[group] * (1 - self.exit_rate[group])

    @property
    def pool_share(self) -> float:
        everyone = self.pool(FIRST) + self.pool(SECOND)
        return self.share if len(set(self.exit_rate)) == 1 or not everyone else self.pool(FIRST) / everyone


Ladder = tuple[LevelNumbers, ...]


class Flow(NamedTuple):
    """A level's expected vacancies, promotions and change in share in the first year."""

    vacancies: float
    promoted_in: tuple[float, float]
    share_change: float

    @property
    def promoted(self) -> float:
        return sum(self.promoted_in)

    @property
    def hired(self) -> float:
        return self.vacancies - self.promoted


NO_FLOW = Flow(0, (0, 0), 0)


def flow(level: LevelNumbers, below: LevelNumbers | None, above: Flow) -> Flow:
    """Return a level's expected first-year flow, given the level below it and the flow of the level above."""
    gone = level.leavers + above.promoted
    vacancies = max(0.0, gone + level.growth * level.seats)
    first = second = 0.0
    if below is not None:
        wanted = vacancies * (1 - level.outside_hires)
        chance = min(1.0, below.pool_share * (1 - level.promotion_bias))
        first, second = min(wanted * chance, below.pool(FIRST)), min(wanted * (1 - chance), below.pool(SECOND))
    first_in = first + (vacancies - first - second) * level.hire_share
    first_out = level.exit_rate[FIRST] * level.people[FIRST] + above.promoted_in[FIRST]
    added = vacancies - gone
    return Flow(
        vacancies, (first, second), (first_in - first_out - level.share * added) / max(level.seats + added, 0.5)
    )


def expected_flows(ladder: Ladder) -> list[Flow]:
    """Return each level's expected first-year flow, entry level first."""
    flows = [NO_FLOW]
    for i in reversed(range(len(ladder))):
        flows.append(flow(ladder[i], ladder[i - 1] if i else None, flows[-1]))
    return flows[:0:-1]


def drifting(ladder: Ladder) -> list[int]:
    """Return the indices of the levels whose share is expected to change in the first year."""
    return [i for i, expected in enumerate(expected_flows(ladder)) if abs(expected.share_change) > _STEADY]


def promotion_chance(bias: float, pool_share: float) -> float | None:
    """Return the first group's chance of promotion ÷ the second's, or None if one of them has no chance."""
    chance = min(1.0, pool_share * (1 - bias))
    if not 0 < pool_share < 1 or chance == 1:
        return None
    return (chance / pool_share) / ((1 - chance) / (1 - pool_share))


def bias_from_chance(chance: float, pool_share: float) -> float:
    """Return the promotion bias that gives this ratio of chances: the inverse of `promotion_chance`."""
    return 1 - chance / (chance * pool_share + 1 - pool_share)


class ExpectedYear(NamedTuple):
    """One year's rates, and the people whom they leave at the year's end."""

    people: Array
    """By level, path and group."""
    promotion_bias: Array
    hire_share: Array

    @property
    def shares(self) -> Array:
        """The first group's share at each level."""
        return _first_share(self.people)


class Turnover(NamedTuple):
    """Each path's exit rates, by level, path and group, and its shares of outside hires, by level and path."""

    exit_rate: Array
    outside_hires: Array


def typical_pace(shares: Array, rules: CourseRules) -> Array:
    """Return the yearly change in the first group's share at each level, as organisations like this one had it.

    A level closes a fixed part of its gap to the level below. Women also close that part of their shortfall from a
    half. The half gives way to their share at entry if that is higher, and to twice that share if that is lower.
    A pay quarter moves towards its neighbours on both sides, and towards a half.
    """
    if quarters := rules.constants.returns:
        return quarters.evening * to_neighbours(shares) + quarters.towards_half * (0.5 - shares)
    gaps = np.concatenate([shares[:1], shares[:-1]]) - shares
    if rules.women is not None:
        women = shares if rules.women == FIRST else 1 - shares
        shortfall = np.maximum(np.clip(0.5, women[0], 2 * women[0]) - women, 0)
        gaps += shortfall if rules.women == FIRST else -shortfall
    return rules.constants.catch_up * gaps


@lru_cache(maxsize=32)
def expected_path(ladder: Ladder, rules: CourseRules | None, years: int) -> tuple[ExpectedYear, ...]:
    """Return years 1 onwards of a baseline on its course, as one path. With no `rules`, its rates hold."""
    today = year_zero(ladder)
    first = expected_year(ladder, today.people, 1)
    if rules and rules.course == "typical":
        # What the first year's rates do beyond the typical pace is the institution's own trend.
        return typical_path(ladder, rules, years, first.shares - today.shares - typical_pace(today.shares, rules))
    path = [first]
    for year in range(2, years + 1):
        path.append(expected_year(ladder, path[-1].people, year))
    return tuple(path)


def typical_path(
    ladder: Ladder, rules: CourseRules, years: int, own_pace: Array | float = 0.0
) -> tuple[ExpectedYear, ...]:
    """Return years 1 onwards at the typical pace, plus `own_pace`, which fades."""
    path = [year_zero(ladder)]
    for year in range(1, years + 1):
        shares = path[-1].shares
        pace = typical_pace(shares, rules) + own_pace * rules.constants.persistence ** (year - 1)
        path.append(expected_year(ladder, path[-1].people, year, shares + pace))
    return tuple(path[1:])


def year_zero(ladder: Ladder, paths: int = 1) -> ExpectedYear:
    """Return today's headcounts and the ladder's own rates, the same on every path."""
    return ExpectedYear(*(on_every_path(ladder, field, paths) for field in ExpectedYear._fields))


def on_every_path(ladder: Ladder, field: str, paths: int = 1) -> Array:
    """Return one of the levels' numbers as an array by level and path, and by group if it is a pair."""
    values = np.array([getattr(level, field) for level in ladder], float)
    return np.repeat(values[:, None], paths, axis=1)


def expected_year(
    ladder: Ladder, people: Array, year: int, wanted_shares: Array | None = None, turnover: Turnover | None = None
) -> ExpectedYear:
    """Return the year that follows `people`: some leave, and vacancies are filled from the top down.

    With `wanted_shares`, the rates that were solved from headcounts are solved again to end the year at those shares,
    or as near as they can. Rates that were counted or typed stand. Without `turnover`, all paths have the ladder's.
    """
    exit_rates, outside = turnover or (on_every_path(ladder, rate) for rate in Turnover._fields)
    people = people * (1 - exit_rates)
    _, biases, hire_shares = year_zero(ladder, people.shape[1])
    for i, level in reversed(list(enumerate(ladder))):
        staying = people[i].sum(axis=-1)
        vacancies = np.maximum(level.seats_in(year) - staying, 0)
        solves_bias = wanted_shares is not None and i > 0 and level.origins.promotion_bias.is_solved
        solves_hires = wanted_shares is not None and level.origins.hire_share.is_solved and (solves_bias or i == 0)
        needed = np.zeros_like(vacancies)  # of the first group, among those who fill the vacancies
        if wanted_shares is not None:
            needed = wanted_shares[i] * (staying + vacancies) - people[i, :, FIRST]
        if solves_hires:
            hire_shares[i] = _share(needed, vacancies, otherwise=level.hire_share)

        promoted = np.zeros_like(people[i])
        if i > 0:
            if solves_bias:
                biases[i] = _bias_that_brings(needed, outside[i], vacancies, hire_shares[i], people[i - 1])
            promoted = _promoted(vacancies * (1 - outside[i]), people[i - 1], biases[i])
            people[i - 1] -= promoted

        hires = vacancies - promoted.sum(axis=-1)
        may_make_up = (
            solves_bias and level.origins.hire_share.how == "assumed" and level.origins.outside_hires.spread > 1
        )
        if solves_hires or may_make_up:  # hires make up for what the level below could not supply
            hire_shares[i] = _share(needed - promoted[:, FIRST], hires, otherwise=hire_shares[i])
        people[i] += promoted + _split(hires, hire_shares[i])
    return ExpectedYear(people, biases, hire_shares)


def _bias_that_brings(needed: Array, outside: Array, vacancies: Array, hire_share: Array, pool: Array) -> Array:
    """Return the promotion bias at which promotions and outside hires together bring `needed` of the first group."""
    hires = vacancies * outside
    pool_share = _first_share(pool)
    promotion_share = _share(needed - hires * hire_share, vacancies - hires, otherwise=pool_share)
    return np.where(pool_share > _NOBODY, 1 - promotion_share / np.maximum(pool_share, _NOBODY), 0.0)


def _promoted(posts: Array, pool: Array, bias: Array) -> Array:
    return np.minimum(_split(posts, np.minimum(1, _first_share(pool) * (1 - bias))), pool)


def _split(total: Array, first_share: Array) -> Array:
    return np.stack([total * first_share, total * (1 - first_share)], axis=-1)


def _first_share(people: Array) -> Array:
    return _share(people[..., FIRST], people[..., FIRST] + people[..., SECOND], otherwise=0.0)


def ratio(top: Array, bottom: Array) -> Array:
    """Return `top` ÷ `bottom`, with NaN where `bottom` is not above 0."""
    return top / np.where(bottom > 0, bottom, np.nan)


def _share(part: Array, whole: Array, otherwise: Array | float) -> Array:
    """Return part ÷ whole, kept between 0 and 1, or `otherwise` where the whole is nobody."""
    return np.where(whole > _NOBODY, np.clip(part / np.maximum(whole, _NOBODY), 0, 1), otherwise)
