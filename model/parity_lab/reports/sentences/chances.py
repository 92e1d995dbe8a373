"""Chances in words."""

import math
from fractions import Fraction

_ROUNDING = 1e-7


def odds(chance: float) -> str:
    """Return a chance that was asked for: "3 times in 4"."""
    part = Fraction(chance).limit_denominator(100)
    if part == 1:
        return "every time"
    return f"{part.numerator} {'time' if part.numerator == 1 else 'times'} in {part.denominator}"


def times(chance: float) -> str:
    """Return a chance that was found: "78 times in 100". It is rounded down, so that a miss never reads as enough."""
    count = math.floor(chance * 100 + _ROUNDING)
    return f"{count} {'time' if count == 1 else 'times'} in 100"
