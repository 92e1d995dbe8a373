"""Careers: the ladder's rates in each run, and one year of exits, promotions and hires in whole people.

Counts of people are arrays by (level, run, group).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtr, ndtri

from parity_lab.engine.chance import Stream, binomial, normal_scores, round_at_random
from parity_lab.study import (
    ADDED_EVENTS,
    FIRST,
    UNKNOWN,
    Array,
    CourseRules,
    Ladder,
    Origin,
    Rate,
    Reset,
    Shift,
    Turnover,
    expected_path,
    expected_year,
    on_every_path,
    typical_path,
    year_zero,
)

_SETTLING_YEARS = 10
"""A run strays in proportion to time for about this long, and then in proportion to its square root."""
_EDGE = 1e-3  # the probit of a share of 0 or 1 is infinite


class Rates(NamedTuple):
    """The ladder's rates in each run. Arrays are (level, run), and exit rates are (level, run, group)."""

    exit_rate: Array
    promotion_bias: Array
    outside_hires: Array
    hire_share: Array
    promotion_doubt: Array
    """A run's departure from the promotion bias that its course expects. Nobody measured it, so no lever closes it."""


def own_rates(ladder: Ladder, runs: int, stream: Stream) -> Rates:
    """Return each run's rates.

    One that rests on a count of events is drawn from a Beta. Turnover that nobody knows is drawn from a log-normal,
    with one draw for all levels.
    """
    given = {rate: on_every_path(ladder, rate, runs) for rate in Rates._fields[:-1]}
    rates = Rates(**given, promotion_doubt=np.zeros((len(ladder), runs)))
    for level, (numbers, draws) in enumerate(zip(ladder, stream.uniform((len(ladder), 3, runs)), strict=True)):
        if factors := _factors(numbers.origins.exit_rate, draws[0]):
            rates.exit_rate[level] = np.minimum(1, np.transpose(factors) * numbers.exit_rate)
        if factors := _factors(numbers.origins.promotion_bias, draws[1]):
            rates.promotion_bias[level] = 1 - (1 - numbers.promotion_bias) * factors[FIRST]
        if factors := _factors(numbers.origins.hire_share, draws[2]):
            rates.hire_share[level] = np.minimum(1, numbers.hire_share * factors[FIRST])
    for rate, scores in zip(UNKNOWN, normal_scores(stream.uniform((len(UNKNOWN), runs))) / ndtri(0.9), strict=True):
        for level, numbers in enumerate(ladder):
            if (origin := getattr(numbers.origins, rate)).is_drawn:
                values = getattr(rates, rate)
                values[level] = np.minimum(1, values[level].T * origin.spread**scores).T
    return rates


def _factors(origin: Origin, draws: Array) -> tuple[Array, Array] | None:
    """Return the factors that give a measured rate its sampling error in each run, one array for each group.

    A factor is the group's share of the events, drawn from a beta distribution, ÷ its fitted share. The result is None
    if the origin has no share, or one of 0 or 1.
    """
    if not origin.share or origin.share == 1:
        return None
    events = origin.events + ADDED_EVENTS
    drawn = betaincinv(origin.share * events, (1 - origin.share) * events, draws)
    return drawn / origin.share, (1 - drawn) / (1 - origin.share)


def tilted(share: Array, drift: Array) -> Array:
    """Return `share` with `drift` added to its log-odds."""
    raised = share * np.exp(drift)
    return raised / (1 - share + raised)


def shifted(values: Array, rate: Rate, shifts: Sequence[Shift], level: int) -> Array:
    """Return one level's values of a rate, after applying the levers' shifts to it."""
    for shift in shifts:
        if shift.rate == rate and level in shift.levels:
            moved = np.minimum(np.maximum(values, shift.low), np.minimum(shift.high, values + shift.most_rise))
            if shift.strength < 1:
                moved = np.where(moved == values, values, values * (1 - shift.strength) + moved * shift.strength)
            values = moved
    return values


def along_course(ladder: Ladder, rules: CourseRules, years: int, rates: Rates, stream: Stream) -> list[Rates]:
    """Return the rates, for years 1 onwards, that lead each run along its own path around the expected one.

    The steady and even courses miss what real organisations did by more than the typical one, so their runs also
    stray by their distance from it. Each run's rates are solved at its own turnover, which so leaves the course alone.
    """
    expected = expected_path(ladder, rules, years)
    typical = expected if rules.course == "typical" else typical_path(ladder, rules, years)
    turnover, runs = Turnover(rates.exit_rate, rates.outside_hires), rates.hire_share.shape[1]
    is_drawn = any(origin.is_drawn for level in ladder for _, origin in level.origins)
    draws = ndtri(stream.uniform((len(ladder) + 1, runs)))
    draws = normal_scores(draws[0] + draws[1:])  # all levels share half of the variance
    today = own = on_course = year_zero(ladder, runs)
    yearly = []
    for year, (centre, usual) in enumerate(zip(expected, typical, strict=True), 1):
        middle = probit(centre.shares)
        spread = np.hypot(straying(rules.constants.doubt, year), middle - probit(usual.shares))
        # Scaling the middle so keeps the mean of the runs' shares at the expected share.
        wanted = ndtr(middle * np.sqrt(1 + spread**2) + spread * draws) + centre.shares - ndtr(middle)
        own = expected_year(ladder, own.people, year, wanted, turnover if is_drawn else None)
        if is_drawn and rules.course != "even":  # the gap that the course implies depends on the turnover
            centre = on_course = expected_year(ladder, on_course.people, year, centre.shares, turnover)
        yearly.append(
            rates._replace(
                promotion_bias=rates.promotion_bias + (centre.promotion_bias - today.promotion_bias),
                promotion_doubt=own.promotion_bias - centre.promotion_bias,
                hire_share=np.clip(rates.hire_share + (own.hire_share - today.hire_share), 0, 1),
            )
        )
    return yearly


def straying(doubt: float, year: int) -> float:
    """Return the standard deviation of the runs' paths around the expected one, on the probit scale."""
    return float(doubt * year / np.sqrt(1 + year / _SETTLING_YEARS))


def probit(shares: Array) -> Array:
    """Return the normal quantiles of shares. On this scale a share near 0 or 1 moves less than one near a half."""
    return ndtri(np.clip(shares, _EDGE, 1 - _EDGE))


class Moves(NamedTuple):
    opening: Array
    """The headcounts at the start of the year, after any reset."""
    left: Array
    driven_out: Array
    stayed: Array
    promoted_in: Array
    hired: Array

    @property
    def people(self) -> Array:
        """The headcounts at the end of the year."""
        return self.stayed + self.promoted_in + self.hired


def today(ladder: Ladder, runs: int) -> Array:
    """Return the ladder's headcounts repeated for each run, as a (level, run, group) array."""
    return on_every_path(ladder, "people", runs).astype(np.int64)


def split(total: Array, first: Array) -> Array:
    """Return both groups' counts on a new last axis: `first`, and the rest of `total`."""
    pair = np.empty((*first.shape, 2), first.dtype)
    pair[..., 0], pair[..., 1] = first, total - first
    return pair


def reset(people: Array, resets: Sequence[Reset], stream: Stream) -> Array:
    """Return the headcounts with each reset's levels at its share, rounded at random to whole people."""
    seats, people = people.sum(axis=-1), people.copy()
    draws = stream.uniform(seats.shape)
    for levels, share in resets:
        people[list(levels)] = split(seats, round_at_random(seats * share, draws))[list(levels)]
    return people


def advance(
    people: Array,
    seats: Array,
    rates: Rates,
    drift: Array | None,
    shifts: Sequence[Shift],
    stream: Stream,
    past_threshold: Array | None,
) -> Moves:
    """Simulate one year's exits, promotions and hires, and return them.

    People leave at their exit rates, and then the share `past_threshold` of the rest leaves too. Vacancies are filled
    from the top level down, to bring each level up to its `seats`.
    """
    levels = range(len(seats))
    exit_rates = rates.exit_rate.copy()
    for level in levels:
        exit_rates[level, :, FIRST] = shifted(exit_rates[level, :, FIRST], "exit_rate", shifts, level)
    left = binomial(people, exit_rates, stream.uniform(people.shape))
    outside_draws, promotion_draws, hire_draws = stream.uniform((3, *people.shape[:2]))
    driven_out = np.zeros_like(people)
    if past_threshold is not None:
        past = (people - left) * past_threshold.reshape(people.shape)
        driven_out = round_at_random(past, stream.uniform(people.shape))
    stayed = people - left - driven_out
    promoted = np.zeros_like(people)

    for level in levels[:0:-1]:
        pool = stayed[level - 1]
        wanted = np.maximum(seats[level] - stayed[level].sum(axis=-1), 0)
        outside = shifted(rates.outside_hires[level], "outside_hires", shifts, level)
        if outside.any():
            wanted -= binomial(wanted, outside, outside_draws[level])
        pool_share = pool[:, FIRST] / np.maximum(pool.sum(axis=-1), 1)
        bias = shifted(_drifted(rates.promotion_bias[level], pool_share, drift), "promotion_bias", shifts, level)
        chance = np.clip(pool_share * (1 - bias - rates.promotion_doubt[level]), 0, 1)
        first = binomial(wanted, chance, promotion_draws[level])
        promoted[level] = np.minimum(split(wanted, first), pool)
        pool -= promoted[level]

    hires = np.maximum(seats[:, None] - (stayed + promoted).sum(axis=-1), 0)
    if any(shift.rate == "hires_made" for shift in shifts):
        made = np.array([shifted(np.ones(hires.shape[1]), "hires_made", shifts, level) for level in levels])
        is_empty = (stayed + promoted).sum(axis=-1) == 0  # a level with nobody in it would have no share
        hires = np.maximum(round_at_random(hires * made, stream.uniform(hires.shape)), is_empty)
    usual = rates.hire_share if drift is None else tilted(rates.hire_share, drift)
    hire_share = np.array([shifted(usual[level], "hire_share", shifts, level) for level in levels])
    return Moves(people, left, driven_out, stayed, promoted, split(hires, binomial(hires, hire_share, hire_draws)))


def _drifted(bias: Array, pool_share: Array, drift: Array | None) -> Array:
    """Return the promotion bias after drift, which shifts the log-odds of the first group's share of promotions."""
    if drift is None:
        return bias
    share = tilted(np.minimum(1, pool_share * (1 - bias)), drift)
    return 1 - share / np.maximum(pool_share, 1e-12)
