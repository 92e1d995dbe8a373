"""Horizontal bars, each with its name and its figure."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.reports.charts.compare.panels import (
    HEIGHT,
    labels,
    rule,
)
from parity_lab.reports.palette import NEUTRAL
from parity_lab.reports.plotting import Spec, categories, literal, shortened, values

_ROOMY = 8  # rows up to which each bar has its label above it


class BarRows(NamedTuple):
    """From the bottom up."""

    names: Sequence[str]
    low: float
    high: float
    panels: int

    @property
    def roomy(self) -> bool:
        return len(self.names) <= _ROOMY

    @property
    def thickness(self) -> float:
        return 0.34 if self.roomy else 0.7

    @property
    def height(self) -> int:
        return max(HEIGHT, len(self.names) * (31 if self.roomy else 17))

    @property
    def axes(self) -> tuple[Spec, Spec]:
        count, width = len(self.names), self.high - self.low
        if self.roomy:
            # Few rows keep a modest height.
            return {"visible": False, "range": [self.low, self.high]}, {
                "visible": False,
                "range": [min(0, count - 2.4) - 0.3, count - 0.3],
            }
        names = categories(self.names, 14) | {"range": [-0.5, count - 0.5], "tickfont": {"size": 11}}
        return {"visible": False, "range": [self.low, self.high + 0.35 * width]}, names

    def bars(self, sizes: Array, colour: str | list[str], hover: Sequence[str] = (), base: Array | float = 0) -> Spec:
        return {
            "type": "bar",
            "orientation": "h",
            "x": values(sizes),
            "y": list(range(len(self.names))),
            "base": values(np.broadcast_to(base, len(sizes))),
            "width": self.thickness,
            "marker": {"color": colour},
            "hovertext": list(hover),
            "hoverinfo": "text" if hover else "skip",
        }

    def track(self) -> Spec:
        return self.bars(np.full(len(self.names), self.high - self.low), NEUTRAL.faded(0.14), base=self.low)

    def words(self, figures: Sequence[str]) -> list[Spec]:
        count = len(self.names)
        if not self.roomy:
            return [labels([self.high] * count, range(count), [f" {figure}" for figure in figures], "middle right", 11)]
        above = [row + 0.43 for row in range(count)]
        names = [literal(shortened(name, min(34, 132 // self.panels))) for name in self.names]
        return [
            labels([self.low] * count, above, names, "middle right"),
            labels([self.high] * count, above, [f"<b>{figure}</b>" for figure in figures], "middle left"),
        ]

    def marks(self, at: Sequence[float], colour: str, dash: str = "solid") -> Spec:
        reach = self.thickness / 2 + 0.08
        x = values([position for value in at for position in (value, value, math.nan)])
        y = [position for row in range(len(at)) for position in (row - reach, row + reach, row)]
        return rule([], y, colour, dash) | {"x": x}
