"""One year on the ladder, in whole people. Arrays are (level, run, gender), women first."""

from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array, Stream, binomial, round_at_random
from parity_lab.study.ladder import Ladder
from parity_lab.study.levers import Measures


class Moves(NamedTuple):
    people: Array
    """The headcounts at the end of the year."""
    stayed: Array
    promoted_in: Array
    left: Array
    driven_out: Array


def today(ladder: Ladder, runs: int) -> Array:
    counts = np.array([(rung.women, rung.men) for rung in ladder], dtype=np.int64)
    return np.repeat(counts[:, None], runs, axis=1)


def split(total: Array, women: Array) -> Array:
    return np.stack([women, total - women], axis=-1)


def set_share(people: Array, share: float, stream: Stream) -> Array:
    """Every level at `share` women, as nearly as whole people allow."""
    seats = people.sum(axis=-1)
    return split(seats, round_at_random(seats * share, stream.uniform(seats.shape)))


def advance(ladder: Ladder, people: Array, measures: Measures, stream: Stream, past_threshold: Array | None) -> Moves:
    """People leave, then so does the share `past_threshold` of the rest, and vacancies are filled from the top."""
    exit_rates = np.array([rung.exit_rate for rung in ladder])[:, None, None]
    left = binomial(people, exit_rates, stream.uniform(people.shape))
    outside_luck, promotion_luck, hire_luck = stream.uniform((3, *people.shape[:2]))
    driven_out = np.zeros_like(people)
    if past_threshold is not None:
        driven_out = round_at_random(
            (people - left) * past_threshold.reshape(people.shape), stream.uniform(people.shape)
        )
    stayed = people - left - driven_out
    promoted = np.zeros_like(people)

    for level in range(len(ladder) - 1, 0, -1):
        rung, pool = ladder[level], stayed[level - 1]
        wanted = rung.seats - stayed[level].sum(axis=-1)
        if rung.outside_hires:
            wanted -= binomial(wanted, rung.outside_hires, outside_luck[level])
        bias = rung.promotion_bias * (1 - measures.bias_removed[level])
        share_below = pool[:, 0] / np.maximum(pool.sum(axis=-1), 1)
        women = binomial(wanted, np.minimum(1, share_below * (1 - bias)), promotion_luck[level])
        promoted[level] = np.minimum(split(wanted, women), pool)
        pool -= promoted[level]

    hires = (people - stayed - promoted).sum(axis=-1)
    usual = np.array([rung.hire_share for rung in ladder])[:, None]
    hired_women = binomial(hires, usual if measures.hire_share is None else measures.hire_share, hire_luck)
    return Moves(stayed + promoted + split(hires, hired_women), stayed, promoted, left, driven_out)
