"""The post's ladder: each level is a fixed fraction of the one below, less the bias against one group."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from parity_lab.study.ladder import promotion_chance

EXAMPLES = {
    "No bias": (50_000, 50_000, 0.0),
    "“5% bias”": (50_000, 50_000, 0.1),
    "“10% bias”": (50_000, 50_000, 0.2),
    "“10% bias”, 30% women": (30_000, 70_000, 0.2),
}
"""The post's tables: each group at entry, and the bias. All have five levels and promote a tenth."""


class PostLevel(NamedTuple):
    """One level, in exact fractions, since the post's rounding turns on values such as 40.5."""

    size: Fraction
    share: Fraction
    rate: Fraction
    people: tuple[int, int]
    """Each group, in whole people."""
    chance: float | None = None
    """The first group's chance of promotion into this level ÷ the second's."""
    ran_out: bool = False
    """Whether the bias asked for more of one group than the level below has."""

    @property
    def row(self) -> tuple[int, int, int, int, int]:
        """This level as a row of the post's table: women, men, promotions, % women and % men."""
        percents = _half_up(100 * self.share), _half_up(100 * (1 - self.share))
        return *self.people, _half_up(self.size * self.rate), *percents


def snapshot(first: int, second: int, rate: float, biases: Sequence[float]) -> list[PostLevel]:
    """Return the post's ladder: the entry level, and one more level for each bias."""
    steps = [PostLevel(Fraction(first + second), Fraction(first, first + second), _exact(rate), (first, second))]
    for bias in biases:
        steps.append(_promoted(steps[-1], _exact(bias)))
    return steps


def _promoted(below: PostLevel, bias: Fraction) -> PostLevel:
    """Return the next level up. If a group runs out of people, the other takes the remaining posts."""
    size, wanted = below.size * below.rate, min(Fraction(1), below.share * (1 - bias))
    share = min(max(wanted, 1 - (1 - below.share) / below.rate), below.share / below.rate)
    whole = _half_up(size)
    first = min(max(_half_up(size * share), whole - below.people[1]), below.people[0])
    chance = promotion_chance(float(1 - share / below.share), float(below.share)) if 0 < share < 1 else None
    return PostLevel(size, share, below.rate, (first, whole - first), chance, share != wanted)


def bias_for_top_share(first: int, second: int, rate: float, levels: int, top: float) -> float | None:
    """Return the bias that, applied at every promotion, gives the share `top` at the top, or None if none can."""
    bias = 1 - math.pow(top * (first + second) / first, 1 / (levels - 1))

    def excess(tried: float) -> float:
        return float(snapshot(first, second, rate, [tried] * (levels - 1))[-1].share) - top

    if abs(excess(bias)) < 1e-6:
        return bias
    # A group ran out on the way, so only a stronger bias can get there. Beyond these, all of a group are promoted.
    strongest = 1.0 if bias > 0 else 1 - 1 / rate
    if excess(bias) * excess(strongest) > 0:
        return None
    from scipy.optimize import brentq  # slow to import, and seldom needed

    return float(brentq(excess, bias, strongest))


def _exact(value: float) -> Fraction:
    return Fraction(str(round(value, 10)))


def _half_up(value: Fraction) -> int:
    return math.floor(value + Fraction(1, 2))
