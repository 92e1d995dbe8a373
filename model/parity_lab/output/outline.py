"""The pieces of a document, in no particular file format."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.output.tables import Cell, Quantity
from parity_lab.study.words import Unit


class TextTable(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    prose_widths: Sequence[int] = ()
    """For a table of text, which is set from the left and never cut: its columns' widths against each other."""


class Series(NamedTuple):
    name: str
    values: Sequence[float | None]
    colour: str
    dashed: bool = False
    """For a line that is a mark to read the others by."""
    counted: bool = False
    """For a line of real figures, which may have gaps."""


class Bars(NamedTuple):
    about: str
    unit: Unit
    labels: Sequence[str]
    """From the top down."""
    series: Sequence[Series]
    colours: Sequence[str] = ()
    """Each bar's own, where there is one series."""


class LineChart(NamedTuple):
    about: str
    unit: Unit
    labels: Sequence[str]
    """The years."""
    series: Sequence[Series]
    band: tuple[Series, Series]

    @property
    def scale(self) -> tuple[float, float, float]:
        """The axis's low end, high end and step, in the units of `Figure.number`.

        The axis has a minimum span, so that a nearly flat line is not magnified.
        """
        figures = (Quantity(value, self.unit).number for one in (*self.series, *self.band) for value in one.values)
        known = [figure for figure in figures if figure is not None]
        least = 10.0 ** (1 - self.unit.digits) / (100 if self.unit.suffix == "%" else 1)
        span = max(max(known) - min(known), 5 * least)
        step = next(s for n in range(9) for m in (1, 2, 5) if (s := m * least / 10 * 10**n) >= span / 6)
        low = math.floor(min(known) / step - 0.5) * step
        high = math.ceil(max(known) / step + 0.5) * step
        return round(max(low, 0) if min(known) >= 0 else low, 8), round(high, 8), round(step, 8)

    @property
    def scale_digits(self) -> int:
        step = self.scale[2] * (100 if self.unit.suffix == "%" else 1)
        return 0 if round(step, 6) >= 1 else 1

    def label_every(self, most: int) -> int:
        """Return the step between labelled years: one that ends on the last year, where there is one."""
        span = len(self.labels) - 1
        least = max(1, math.ceil(span / most))
        return next((step for step in range(least, 2 * least + 1) if not span % step), least)

    def nudge(self, series: Series) -> int:
        """Return whether a projection's last figure moves up (1) or down (-1), to keep clear of another's."""
        first, *others = (one for one in self.series if not one.dashed and not one.counted)
        if not others:
            return 0
        ends = [Quantity(one.values[-1], self.unit).number or 0 for one in (first, others[0])]
        if abs(ends[0] - ends[1]) > (self.scale[1] - self.scale[0]) / 12:
            return 0
        return 1 if (ends[0] >= ends[1]) == (series is first) else -1


Picture = Bars | LineChart


class Point(NamedTuple):
    words: str
    heading: str = ""

    def __str__(self) -> str:
        return ". ".join(filter(None, [self.heading, self.words]))


class Chapter(NamedTuple):
    """One slide, or one section."""

    topic: str
    headline: str
    points: Sequence[Point] = ()
    picture: Picture | None = None
    table: TextTable | None = None


def points(*sentences: str | None) -> list[Point]:
    return [Point(words) for words in sentences if words]
