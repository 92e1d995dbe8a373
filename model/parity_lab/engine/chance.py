"""Named random streams, and draws that stay aligned between scenarios.

Every draw uses a fixed amount of its stream, whatever the state of the simulation. That is what lets a
scenario share its random numbers with the baseline, run by run. Only the generator's raw bits are used, since those
are what NumPy keeps stable between its versions.
"""

import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

Array = NDArray[Any]

_EXACT_BELOW = 10  # expected count below which a binomial is inverted exactly
_TERMS = np.arange(39)[:, None]  # at such counts, more than this has a chance under 1e-12


class Stream:
    def __init__(self, seed: int, name: str, *position: int) -> None:
        key = (zlib.crc32(name.encode()), *position)
        self._source = np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key))

    def bits(self, shape: tuple[int, ...], dtype: type[np.unsignedinteger[Any]] = np.uint16) -> Array:
        count = math.prod(shape)
        words = self._source.random_raw(-(-count * np.dtype(dtype).itemsize // 8))
        return words.view(dtype)[:count].reshape(shape)

    def uniform(self, shape: tuple[int, ...]) -> Array:
        """Numbers strictly between 0 and 1."""
        return (self.bits(shape, np.uint32) + 0.5) / 2**32


def round_at_random(value: Array, draw: Array) -> Array:
    """Round to whole numbers without bias."""
    whole = np.floor(value)
    rounded: Array = whole.astype(np.int64) + (value - whole > draw)
    return rounded


def binomial(trials: Array, chance: Array | float, draw: Array) -> Array:
    """The binomial quantile at `draw`, so that the same draw gives like outcomes in like situations.

    Small counts are exact. Large ones use the normal quantile with two Cornish-Fisher corrections.
    """
    flipped = np.broadcast_to(np.greater(chance, 0.5), draw.shape)
    p = np.where(flipped, 1 - chance, chance)
    draw = np.where(flipped, 1 - draw, draw)
    mean = trials * p
    z, pq = ndtri(draw), p * (1 - p)
    deviation = np.sqrt(np.maximum(trials * pq, 1))
    skew = (1 - 2 * p) * (z * z - 1) / 6
    tails = z * (14 * pq - 2 - z * z * (1 + 2 * pq)) / (72 * deviation)
    count = np.rint(mean + deviation * z + skew + tails) * (mean > 0)
    small = (mean > 0) & (mean < _EXACT_BELOW)
    if small.any():
        n, q = trials[small], p[small]
        ratios = np.maximum(n - _TERMS, 0) * (q / (1 - q)) / (_TERMS + 1)
        masses = np.cumprod(np.vstack([(1 - q) ** n, ratios]), axis=0)
        count[small] = (np.cumsum(masses, axis=0) < draw[small]).sum(axis=0)
    whole: Array = np.minimum(np.maximum(count, 0), trials).astype(np.int64)
    np.subtract(trials, whole, out=whole, where=flipped)
    return whole
