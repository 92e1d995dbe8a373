"""Formatting figures. Differences are taken between rounded figures, so that they add up for a reader."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.study.words import MISSING, number


class Unit(NamedTuple):
    digits: int
    scale: int = 1
    suffix: str = ""
    step: str = ""
    """The suffix of a difference, where that is not the figure's own: " points" for a percentage."""
    signed: bool = False
    """Whether a figure is itself a change, and so is shown with its sign."""

    @property
    def of_difference(self) -> "Unit":
        """The unit of a difference between two figures: points, where those are percentages."""
        return self._replace(suffix=self.step)

    def rounded(self, value: float) -> float:
        """Return the value scaled and rounded as it is shown."""
        return round(value * self.scale, self.digits)

    def show(self, value: float) -> str:
        return MISSING if math.isnan(value) else number(self.rounded(value), self.digits, self.signed) + self.suffix

    def show_change(self, change: float) -> str:
        if math.isnan(change):
            return MISSING
        shown = number(self.rounded(change), self.digits, signed=True)
        return shown + (self.step.removesuffix("s") if shown[1:] == "1" else self.step)

    def show_difference(self, after: float, before: float) -> str:
        return self.show_change((self.rounded(after) - self.rounded(before)) / self.scale)

    def show_parts(self, parts: Sequence[float]) -> list[str]:
        """Format parts so that they add up to their formatted total. The largest absorbs the rounding."""
        shown = [self.rounded(part) for part in parts]
        largest = max(range(len(parts)), key=lambda i: abs(parts[i]))
        shown[largest] += self.rounded(sum(parts)) - sum(shown)
        return [self.show(part / self.scale) for part in shown]


PERCENT = Unit(1, 100, "%", " points")
CHANGE = Unit(0, 100, "%", "%", signed=True)
PER_HUNDRED = Unit(0, 100)
COMMENTS_HEARD = Unit(0, 100, step=" comments")
AMOUNT = Unit(2)
POINTS = Unit(1, step=" points")
PEOPLE = Unit(0)
