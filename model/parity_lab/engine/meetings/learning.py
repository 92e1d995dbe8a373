"""What a meeting's comments do to a listener's bias, looked up in one step.

Each of eight seats either made no comment that this listener learns from (0), or one that met silence (1),
only targets' objection (2) or an ally's (3). A 16-bit code holds the low bit of each in its low byte and
the high bit in its high byte. Applying the steps in seat order, with the cap at 1 after each, comes down
to a few numbers for each code.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.study.assumptions import Assumptions


class Lessons(NamedTuple):
    factor: Array
    limit: Array
    """The highest bias that can result or, where a bias of 1 cannot fall, the lowest that ends at 1."""
    from_zero: Array | None
    can_fall: bool

    def apply(self, bias: Array, code: Array) -> Array:
        """Return each listener's bias after a meeting. `code` is their index into the tables."""
        code = code.astype(np.intp)
        learned: Array = self.factor.take(code, mode="wrap")
        learned *= bias
        if self.can_fall:
            np.minimum(learned, self.limit.take(code, mode="wrap"), out=learned)
        else:
            np.maximum(learned, bias >= self.limit.take(code, mode="wrap"), out=learned)
            np.minimum(learned, np.float32(1), out=learned)
        if self.from_zero is not None:
            learned += self.from_zero.take(code, mode="wrap") * (bias == 0)
        return learned


def lessons(assumptions: Assumptions) -> Lessons:
    """Return the lookup tables by which a meeting changes a listener's bias under these assumptions."""
    steps = (0.0, assumptions.step_silence, assumptions.step_target, assumptions.step_ally)
    return _lessons(steps, assumptions.full_bias_can_fall, assumptions.zero_bias_seed)


@lru_cache(maxsize=16)
def _lessons(steps: tuple[float, ...], can_fall: bool, seed: float) -> Lessons:
    codes = np.arange(1 << 16)
    factor, peak, ceiling = np.ones((3, len(codes)))
    from_zero = np.zeros(len(codes))
    for seat in range(8):
        step = np.array(steps)[(codes >> seat & 1) | (codes >> (7 + seat) & 2)]
        factor = factor * (1 + step)
        peak = np.maximum(peak, factor)
        ceiling = np.minimum(1, ceiling * (1 + step))
        from_zero = np.where(from_zero > 0, np.minimum(1, from_zero * (1 + step)), seed * np.maximum(step, 0))
    return Lessons(
        factor.astype(np.float32),
        (ceiling if can_fall else 1 / peak).astype(np.float32),
        from_zero.astype(np.float32) if seed else None,
        can_fall,
    )
