"""The post's ladder: each level is a fixed fraction of the one below, less the bias against one group."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple


class Step(NamedTuple):
    """One level, in exact fractions, since the post's rounding turns on values such as 40.5."""

    size: Fraction
    share: Fraction
    rate: Fraction

    @property
    def row(self) -> tuple[int, int, int, int, int]:
        """The post's columns: women, men, promotions, % women and % men."""
        women = _half_up(self.size * self.share)
        percents = _half_up(100 * self.share), _half_up(100 * (1 - self.share))
        return women, _half_up(self.size) - women, _half_up(self.size * self.rate), *percents


def snapshot(women: int, men: int, rate: float, biases: Sequence[float]) -> list[Step]:
    """The entry level, and one more level for each bias."""
    steps = [Step(Fraction(women + men), Fraction(women, women + men), _exact(rate))]
    for bias in biases:
        size, share, up = steps[-1]
        steps.append(Step(size * up, min(Fraction(1), share * (1 - _exact(bias))), up))
    return steps


def bias_for_top_share(entry_share: float, top_share: float, levels: int) -> float:
    """The one bias that, at every promotion, turns `entry_share` into `top_share`."""
    return 1 - math.pow(top_share / entry_share, 1 / (levels - 1))


def _exact(value: float) -> Fraction:
    return Fraction(str(round(value, 10)))


def _half_up(value: Fraction) -> int:
    return math.floor(value + Fraction(1, 2))
