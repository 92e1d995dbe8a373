"""Named random streams, and draws that stay aligned between scenarios.

Every draw uses a fixed amount of its stream, whatever the state of the simulation. That is what lets a
scenario share its random numbers with the baseline, run by run. Only the generator's raw bits are used, since those
are what NumPy keeps stable between its versions.
"""

import math
import zlib
from typing import Any

import numpy as np
from scipy.special import ndtri

from parity_lab.study import Array

_EXACT_BELOW = 10  # expected count below which a binomial is inverted exactly
_TERMS = np.arange(39.0)[:, None]


class Stream:
    def __init__(self, seed: int, name: str, *position: int) -> None:
        key = (zlib.crc32(name.encode()), *position)
        self._source = np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key))

    def bits(self, shape: tuple[int, ...], dtype: type[np.unsignedinteger[Any]] = np.uint16) -> Array:
        count = math.prod(shape)
        words = self._source.random_raw(-(-count * np.dtype(dtype).itemsize // 8))
        return words.view(dtype)[:count].reshape(shape)

    def uniform(self, shape: tuple[int, ...]) -> Array:
        """Return uniform random numbers strictly between 0 and 1."""
        return (self.bits(shape, np.uint32) + 0.5) / 2**32


def normal_scores(draws: Array) -> Array:
    """Return evenly spaced normal quantiles in the order of each row's draws, so that few runs give a steady mean."""
    ranks = draws.argsort(axis=-1).argsort(axis=-1)
    return ndtri((ranks + 0.5) / draws.shape[-1])


def round_at_random(value: Array, draw: Array) -> Array:
    """Round up or down at random, so that the expected result is the value itself."""
    whole = np.floor(value)
    return whole.astype(np.int64) + (value - whole > draw)


def binomial(trials: Array, chance: Array | float, draw: Array) -> Array:
    """Return binomial counts by inverting the distribution at the uniform `draw`.

    The same draw then gives similar counts in similar scenarios, which keeps runs paired. Small counts are exact. Large
    ones use the normal quantile with two Cornish-Fisher corrections.
    """
    p = np.full(draw.shape, chance, float)
    if (flipped := p > 0.5).any():
        others = binomial(trials, np.where(flipped, 1 - p, p), np.where(flipped, 1 - draw, draw))
        return np.where(flipped, trials - others, others)
    mean = trials * p
    small = mean < _EXACT_BELOW
    count = np.zeros(draw.shape) if small.all() else _large(trials, p, mean, draw)
    if small.any():
        count[small] = _small(trials[small], p[small], mean[small], draw[small])
    return np.minimum(count, trials).astype(np.int64)


def _large(trials: Array, p: Array, mean: Array, draw: Array) -> Array:
    z, pq = ndtri(draw), p * (1 - p)
    deviation, squared = np.sqrt(np.maximum(trials * pq, 1)), z * z
    skew = (1 - 2 * p) * (squared - 1) / 6
    tails = z * (14 * pq - 2 - squared * (1 + 2 * pq)) / (72 * deviation)
    return np.maximum(np.rint(mean + deviation * z + skew + tails), 0)


def _small(trials: Array, p: Array, mean: Array, draw: Array) -> Array:
    # A count beyond these terms is less likely than the least likely draw.
    terms = _TERMS[: min(int(trials.max()), math.ceil(14 + 2.5 * mean.max()))]
    masses = np.empty((len(terms) + 1, len(p)))
    masses[0], masses[1:] = (1 - p) ** trials, np.maximum(trials - terms, 0) * (p / (1 - p)) / (terms + 1)
    return (masses.cumprod(axis=0).cumsum(axis=0) < draw).sum(axis=0)
