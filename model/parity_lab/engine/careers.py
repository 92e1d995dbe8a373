"""One year on the ladder, in whole people. Arrays are (level, run, group)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array, Stream, binomial, round_at_random
from parity_lab.engine.rates import Rates, shifted, tilted
from parity_lab.study.conditions import Reset, Shift
from parity_lab.study.groups import FIRST
from parity_lab.study.ladder import Ladder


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
        people: Array = self.stayed + self.promoted_in + self.hired
        return people


def today(ladder: Ladder, runs: int) -> Array:
    """Return the ladder's headcounts repeated for each run, as a (level, run, group) array."""
    return np.repeat(np.array([level.people for level in ladder], dtype=np.int64)[:, None], runs, axis=1)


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
    usual = rates.hire_share if drift is None else tilted(rates.hire_share, drift)
    hire_share = np.array([shifted(usual[level], "hire_share", shifts, level) for level in levels])
    return Moves(people, left, driven_out, stayed, promoted, split(hires, binomial(hires, hire_share, hire_draws)))


def _drifted(bias: Array, pool_share: Array, drift: Array | None) -> Array:
    """Return the promotion bias after drift, which shifts the log-odds of the first group's share of promotions."""
    if drift is None:
        return bias
    share = tilted(np.minimum(1, pool_share * (1 - bias)), drift)
    drifted: Array = 1 - share / np.maximum(pool_share, 1e-12)
    return drifted
