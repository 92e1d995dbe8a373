"""Chances in words."""

import math
from collections.abc import Sequence
from fractions import Fraction

from parity_lab.study.plan import Milestones
from parity_lab.study.words import listing

_ROUNDING = 1e-7


def odds(chance: float) -> str:
    """Return a chance that was asked for: "3 times in 4"."""
    part = Fraction(chance).limit_denominator(100)
    if part == 1:
        return "every time"
    return f"{part.numerator} {'time' if part.numerator == 1 else 'times'} in {part.denominator}"


def at_least(chance: float) -> str:
    """Return a chance that must be reached: "at least 3 times in 4"."""
    return odds(chance) if chance == 1 else f"at least {odds(chance)}"


def in_hundred(chance: float) -> int:
    """Return a chance that was found, out of 100. It is rounded down, so that a miss never reads as enough."""
    return math.floor(chance * 100 + _ROUNDING)


def times(*chances: float) -> str:
    """Return chances that were found: "78 times in 100", or "78 and 91 times in 100"."""
    counts = [str(in_hundred(chance)) for chance in chances]
    return f"{listing(counts)} {'time' if counts == ['1'] else 'times'} in 100"


def times_each(targets: Sequence[Milestones]) -> str:
    """Return a scenario's chance of reaching each target."""
    return times(*(milestones.chance for milestones in targets))
