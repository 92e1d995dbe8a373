"""A chart as data. `to_plotly` and `to_pptx` draw it, and its table of numbers follows from it."""

import math
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, Literal, NamedTuple

import numpy as np

from parity_lab.output.tables import Quantity, Rows, Table
from parity_lab.study import MISSING, PEOPLE, PERCENT, Array, Unit, unused_name

Numbers = Sequence[float | None] | Array
"""None or NaN is a gap."""
BANDS = "The band holds 8 in 10 simulated futures."


class Look(NamedTuple):
    """A colour, with a marker so that nothing rests on colour alone."""

    colour: str
    marker: str = ""

    def faded(self, opacity: float) -> str:
        red, green, blue = bytes.fromhex(self.colour[1:])
        return f"rgba({red},{green},{blue},{opacity})"


# After Okabe and Ito's colour-blind-safe set, adjusted to stand out on both the light and the dark theme.
LOOKS = NEUTRAL, AMBER, VIOLET, GREEN, RED, BLUE = (
    Look("#80868f", "circle"),
    Look("#cc8400", "square"),
    Look("#7d66d9", "diamond"),
    Look("#00957a", "triangle-up"),
    Look("#c8481c", "triangle-down"),
    Look("#3a9ad0", "star"),
)
GROUP_LOOKS = VIOLET, AMBER
INK = Look("#2b3438")
"""For what was counted, and not simulated. The site draws such lines in the text's colour."""
TICK = Look("#666d75", "line-ns-open")
TARGET = Look("#d6336c", "diamond")
ACCENT = "#0b6b5c"
"""The site's own green, for a document's headings."""


def look(index: int) -> Look:
    """Return the look of the case with this index. They repeat once all are used."""
    return LOOKS[index % len(LOOKS)]


class Series(NamedTuple):
    """Points that are drawn alike. A series with no name is decoration: it is in neither the key nor the table."""

    name: str
    values: Numbers
    look: Look = NEUTRAL
    shape: Literal["line", "bars", "dots", "text"] = "line"
    at: Numbers | None = None
    """Each point's year, row or other place. By default 0, 1, 2…"""
    band: Sequence[Numbers] = ()
    """The low and the high ends of each point's range."""
    weight: Literal["front", "usual", "faint", "edge"] = "usual"
    """A line in front is thicker and shows its band. A faint one is thin and dashed. An edge is a band's, on slides."""
    start: Numbers | None = None
    """Where bars begin, if not at 0. Their values are still their lengths."""
    texts: Sequence[str] = ()
    """What is written beside each point. Bars have their values by default."""
    side: Literal["left", "right"] = "right"
    colours: Sequence[str] = ()
    sizes: Numbers | None = None
    """Each dot's width, in pixels."""
    panel: int = 0

    @property
    def places(self) -> Array:
        return np.arange(len(self.values)) if self.at is None else np.asarray(self.at)

    @property
    def drawn_band(self) -> Sequence[Numbers]:
        """Its band, unless it is a line that is not in front."""
        return () if self.shape == "line" and self.weight != "front" else self.band

    def figures(self, unit: Unit) -> list[str]:
        """Return each point as text, with its range where it has one: "30% (25% to 35%)"."""
        values, *ends = (map(unit.show, np.asarray(each, float).tolist()) for each in (self.values, *self.band))
        if not ends:
            return list(values)
        ranges = zip(values, *ends, strict=True)
        return [
            value if value == MISSING or low == high else f"{value} ({low} to {high})" for value, low, high in ranges
        ]


def with_band(name: str, figures: Iterable[Array], look: Look, **more: Any) -> Series:
    """Return the series of a figure's mean, and the low and high ends of its range."""
    mean, *band = figures
    return Series(name, mean, look, band=band, **more)


class Mark(NamedTuple):
    """A labelled rule at a value or at a year. With both, it is a point."""

    label: str
    value: float | None = None
    at: float | None = None
    look: Look = NEUTRAL


class Axis(NamedTuple):
    unit: Unit = PEOPLE
    title: str = ""
    span: tuple[float, float] | None = None
    """Its ends, if they should not follow from the figures."""
    names: Sequence[str] = ()
    """What stands at 0, 1, 2…, in place of numbers."""
    hidden: bool = False


class Chart(NamedTuple):
    title: str
    """The computed finding."""
    about: str
    """What is drawn."""
    series: Sequence[Series]
    scale: Axis
    """The axis of the values."""
    along: Axis = Axis()
    """The axis of the places: by default, years."""
    sideways: bool = False
    """Whether the places are rows, from the top down, with the values across."""
    marks: Sequence[Mark] = ()
    panels: Sequence[str] = ()
    """The headings of panels that stand side by side."""
    numbers: Table | None = None
    """Its table, where that is not simply its series."""
    simulated: bool = True
    subject: str = ""
    """Whose figures it shows, for an image that stands alone."""
    source: str = ""

    @property
    def table(self) -> Table:
        """The chart's numbers, for those who cannot see it or want them exactly."""
        if self.numbers:
            return self.numbers
        columns: dict[str, dict[int, Any]] = {}
        for one in filter(attrgetter("name"), self.series):
            name = f"{self.panels[one.panel]}: {one.name}" if self.panels else one.name
            for part, values in zip(("", ", low (10%)", ", high (90%)"), (one.values, *one.drawn_band), strict=False):
                columns[unused_name(name + part, columns)] = dict(zip(map(round, one.places), values, strict=True))
        rows: Rows = [
            [self.place_name(place), *(Quantity(column.get(place), self.scale.unit) for column in columns.values())]
            for place in sorted(set().union(*columns.values()))
        ]
        return Table([self.along.title or ("Name" if self.along.names else "Year"), *columns], rows, self.about)

    def place_name(self, place: float) -> str:
        return self.along.names[round(place)] if self.along.names else f"{place:g}"

    @property
    def has_bars(self) -> bool:
        return any(one.shape == "bars" for one in self.series)

    @property
    def ends(self) -> list[float]:
        """The last value of each labelled line."""
        return [float(one.values[-1] or 0) for one in self.labelled]

    @property
    def labelled(self) -> list[Series]:
        """The lines that reach the right edge. Each is labelled there."""
        if self.sideways or self.panels:
            return []
        edge = max(one.places[-1] for one in self.series)
        lines = (one for one in self.series if one.name and one.shape == "line")
        return [one for one in lines if one.places[-1] == edge and np.isfinite(np.asarray(one.values, float)[-1])]

    @property
    def span(self) -> tuple[float, float]:
        """The ends of the scale. They are round, so that they seldom move with a lever."""
        if self.scale.span:
            return self.scale.span
        drawn: list[Numbers] = [[mark.value for mark in self.marks]]
        for one in self.series:
            start = np.asarray(0 if one.start is None else one.start)
            drawn += [np.asarray(one.values, float) + start, *one.drawn_band]
        known = np.concatenate([np.asarray(values, float) for values in drawn])
        known = known[np.isfinite(known)] if np.isfinite(known).any() else np.zeros(1)
        low, high = float(known.min()), float(known.max())
        least = 50 * 10.0**-self.scale.unit.digits / self.scale.unit.scale  # so that a flat line is not magnified
        if self.has_bars:
            room = 0.2 * max(high - low, high, least / 5)  # for the figures at the bars' ends
            return (low - 1.5 * room if low < 0 else 0), max(high, 0) + room
        step = round_step(max(high - low, least))
        floor = math.floor(low / step - 0.2) * step
        ceiling = math.ceil(high / step + 0.2) * step
        is_share = self.scale.unit is PERCENT and high <= 1
        return (max(floor, 0) if low >= 0 else floor), (min(ceiling, 1) if is_share else ceiling)

    @property
    def shown_scale(self) -> Axis:
        """The scale with its ends. Bars carry their own figures, so theirs is hidden unless it has a title."""
        return self.scale._replace(span=self.span, hidden=self.scale.hidden or (self.has_bars and not self.scale.title))

    def label_drops(self, needs: Sequence[float]) -> list[float]:
        """Return how far below its line's end each label goes, so that none overlap.

        `needs` are the labels' heights. They and the result are shares of the plot's height.
        """
        wanted = np.interp(self.ends, self.span, (0, 1))
        order = np.argsort(wanted, kind="stable")
        heights = np.array(needs)[order]
        # Less the room that the labels below it take, each label's height must not fall from one to the next.
        free = wanted[order] - (heights.cumsum() - heights / 2)
        rising = (np.maximum.accumulate(free) + np.minimum.accumulate(free[::-1])[::-1]) / 2
        return list((free - np.clip(rising, -0.01, 1.03 - sum(needs)))[order.argsort()])


def rows_chart(title: str, about: str, unit: Unit, rows: Sequence[str], *series: Series, **more: Any) -> Chart:
    """Return a chart with a row for each name, from the top down."""
    return Chart(title, about, series, Axis(unit), Axis(names=rows), sideways=True, **more)


def round_step(span: float, most: float = 6) -> float:
    """Return a round distance between an axis's ticks that gives it at most so many steps."""
    power = 10.0 ** math.floor(math.log10(span / most))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= span / most)
