"""Horizontal bars, each with its whole name above or beside it and its figure at its right."""

import math
from collections.abc import Sequence

import numpy as np

from parity_lab.compare.charts.panels import HEIGHT, TEXT_SIZE, labels, rule
from parity_lab.engine.chance import Array
from parity_lab.output.palette import NEUTRAL
from parity_lab.output.plotting import Spec, literal, values
from parity_lab.output.text import LINE_HEIGHT, fitted_lines, label, text_width

FIGURE_ROOM = 50
"""The pixels that a panel keeps free at its right for the bars' figures."""
_MANY_ROWS = 8  # beyond which short names stand beside their bars, to save height
_SMALL_BELOW = 200  # the panel's width under which names are set smaller
_THINNEST, _THICKEST = 9, 18
_GAP, _WIDEST_GAP = 5, 24
_OVERHANG = 3  # of a mark, beyond its bar


class BarRows:
    """The geometry of a panel's bars, from the bottom up, for a panel at least `width` pixels wide.

    The y axis counts pixels, so that each row has room for as many lines as its name needs.
    """

    def __init__(self, names: Sequence[str], low: float, high: float, width: int) -> None:
        self.names, self._low, self._high = names, low, high
        self._size = TEXT_SIZE if width >= _SMALL_BELOW else TEXT_SIZE - 1
        longest = max(text_width(name, self._size) for name in names)
        self._beside = len(names) > _MANY_ROWS and longest < (width - FIGURE_ROOM) / 2
        self._lines = [[] if self._beside else fitted_lines(name, width, self._size) for name in names]

        name_heights = np.array([len(lines) * self._size * LINE_HEIGHT for lines in self._lines])
        spare = (HEIGHT - name_heights.sum()) / len(names)
        self._thickness = float(np.clip(0.55 * spare, _THINNEST + 3 * self._beside, _THICKEST))
        gap = float(np.clip(spare - self._thickness, _GAP, _WIDEST_GAP))
        row_heights = name_heights + self._thickness + gap
        self.height = max(HEIGHT, math.ceil(row_heights.sum()))
        bottoms = self.height - row_heights[::-1].cumsum()[::-1]
        self.middles: list[float] = (bottoms + gap + self._thickness / 2).round(1).tolist()

    @property
    def axes(self) -> tuple[Spec, Spec]:
        x: Spec = {"visible": False, "range": [self._low, self._high]}
        y: Spec = {"visible": self._beside, "range": [0, self.height], "showgrid": False}
        if self._beside:
            y |= {
                "tickvals": self.middles,
                "ticktext": list(map(literal, self.names)),
                "tickfont": {"size": self._size},
            }
        return x, y

    def bars(self, sizes: Array, colour: str | list[str], hover: Sequence[str] = (), base: Array | float = 0) -> Spec:
        return {
            "type": "bar",
            "orientation": "h",
            "x": values(sizes),
            "y": self.middles,
            "base": values(np.broadcast_to(base, len(sizes))),
            "width": self._thickness,
            "marker": {"color": colour},
            "hovertext": list(hover),
            "hoverinfo": "text" if hover else "skip",
        }

    def track(self) -> Spec:
        """Return the pale bars that show the whole axis behind the data."""
        return self.bars(np.full(len(self.names), self._high - self._low), NEUTRAL.faded(0.14), base=self._low)

    def words(self, figures: Sequence[str]) -> list[Spec]:
        """Return the labels: each row's figure, and its name unless the axis has that."""
        count = len(self.names)
        bold = [f" <b>{figure}</b>" for figure in figures]
        words = [labels([self._high] * count, self.middles, bold, "middle right", self._size)]
        if not self._beside:
            above = [middle + self._thickness / 2 + _OVERHANG for middle in self.middles]
            words.append(labels([self._low] * count, above, list(map(label, self._lines)), "top right", self._size))
        return words

    def marks(self, at: Sequence[float], colour: str, dash: str = "solid") -> Spec:
        """Return a short line across each bar, at that row's value."""
        reach = self._thickness / 2 + _OVERHANG
        x = values([position for value in at for position in (value, value, math.nan)])
        y = [position for middle in self.middles[: len(at)] for position in (middle - reach, middle + reach, middle)]
        return rule([], y, colour, dash) | {"x": x}
