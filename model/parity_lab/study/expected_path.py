"""A baseline's expected future, in fractions of people and without chance or levers.

On the typical course the shares come first, and each year's rates are solved to reach them. So the course does not
depend on the exit rates or the ladder's shape, which headcounts do not tell. Arrays are (level, path), where the paths
are futures that are worked out side by side.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parity_lab.study.course import CourseRules
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.ladder import Ladder

Floats = NDArray[np.floating[Any]]
_NOBODY = 1e-9


class ExpectedYear(NamedTuple):
    """One year's rates, and the people whom they leave at the year's end."""

    people: Floats
    """By level, path and group."""
    promotion_bias: Floats
    hire_share: Floats

    @property
    def shares(self) -> Floats:
        """The first group's share at each level."""
        return _first_share(self.people)


class Turnover(NamedTuple):
    """Each path's exit rates, by level, path and group, and its shares of outside hires, by level and path."""

    exit_rate: Floats
    outside_hires: Floats


def typical_pace(shares: Floats, rules: CourseRules) -> Floats:
    """Return the yearly change in the first group's share at each level, as organisations like this one had it.

    A level closes a fixed part of its gap to the level below. Women also close that part of their shortfall from a
    half. The half gives way to their share at entry if that is higher, and to twice that share if that is lower.
    """
    gaps = np.concatenate([shares[:1], shares[:-1]]) - shares
    if rules.women is not None:
        women = shares if rules.women == FIRST else 1 - shares
        shortfall = np.maximum(np.clip(0.5, women[0], 2 * women[0]) - women, 0)
        gaps += shortfall if rules.women == FIRST else -shortfall
    return rules.constants.catch_up * gaps


@lru_cache(maxsize=32)
def expected_path(ladder: Ladder, rules: CourseRules | None, years: int) -> tuple[ExpectedYear, ...]:
    """Return years 1 onwards of a baseline on its course, as one path. With no `rules`, its rates hold."""
    first = expected_year(ladder, year_zero(ladder).people, 1)
    if rules and rules.course == "typical":
        # What the first year's rates do beyond the typical pace is the institution's own trend.
        today = year_zero(ladder).shares
        return typical_path(ladder, rules, years, own_pace=first.shares - today - typical_pace(today, rules))
    path = [first]
    for year in range(2, years + 1):
        path.append(expected_year(ladder, path[-1].people, year))
    return tuple(path)


def typical_path(
    ladder: Ladder, rules: CourseRules, years: int, own_pace: Floats | float = 0.0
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

    def on_every_path(field: str) -> Floats:
        values = np.array([getattr(level, field) for level in ladder], float)
        return np.repeat(values[:, None], paths, axis=1)

    return ExpectedYear(*map(on_every_path, ExpectedYear._fields))


def expected_year(
    ladder: Ladder, people: Floats, year: int, wanted_shares: Floats | None = None, turnover: Turnover | None = None
) -> ExpectedYear:
    """Return the year that follows `people`: some leave, and vacancies are filled from the top down.

    With `wanted_shares`, the rates that were solved from headcounts are solved again to end the year at those shares,
    or as near as they can. Rates that were counted or typed stand. Without `turnover`, all paths have the ladder's.
    """
    exit_rates, outside = turnover or (
        np.array([[getattr(level, rate)] for level in ladder]) for rate in Turnover._fields
    )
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


def _bias_that_brings(needed: Floats, outside: Floats, vacancies: Floats, hire_share: Floats, pool: Floats) -> Floats:
    """Return the promotion bias at which promotions and outside hires together bring `needed` of the first group."""
    hires = vacancies * outside
    pool_share = _first_share(pool)
    promotion_share = _share(needed - hires * hire_share, vacancies - hires, otherwise=pool_share)
    return np.where(pool_share > _NOBODY, 1 - promotion_share / np.maximum(pool_share, _NOBODY), 0.0)


def _promoted(posts: Floats, pool: Floats, bias: Floats) -> Floats:
    return np.minimum(_split(posts, np.minimum(1, _first_share(pool) * (1 - bias))), pool)


def _split(total: Floats, first_share: Floats) -> Floats:
    return np.stack([total * first_share, total * (1 - first_share)], axis=-1)


def _first_share(people: Floats) -> Floats:
    return _share(people[..., FIRST], people[..., FIRST] + people[..., SECOND], otherwise=0.0)


def _share(part: Floats, whole: Floats, otherwise: Floats | float) -> Floats:
    """Return part ÷ whole, kept between 0 and 1, or `otherwise` where the whole is nobody."""
    return np.where(whole > _NOBODY, np.clip(part / np.maximum(whole, _NOBODY), 0, 1), otherwise)
