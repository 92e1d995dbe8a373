"""Drawing a `Chart` with Plotly: on a page, or as an image that stands alone."""

import html
import math
from itertools import chain, pairwise
from typing import Any

import numpy as np
import plotly.graph_objects as go

from parity_lab.output.chart import INK, NEUTRAL, Axis, Chart, Mark, Numbers, Series, round_step
from parity_lab.output.text import LINE_HEIGHT, fitted_lines, isolated, text_width
from parity_lab.study import Record, shortened

NARROW = 440
"""The width in pixels of an image whose text can still be read when a phone shrinks it to 320."""
WIDE = 1200
"""The width for a slide, a notebook or a large screen."""
_FONTS = {False: ('"Source Sans", sans-serif', 0.95), True: ("Helvetica, Arial, sans-serif", 1.0)}
"""The site's font and the one on paper, each with its letters' width against Arial's."""

_LINE_WIDTHS = {"front": 4, "usual": 2.2, "faint": 1.3}
_MARGIN, _LEADER = 16, 14  # pixels: around an image, and between a line's end and its label


_END_LABEL = {
    "ax": _LEADER, "xanchor": "left", "align": "left", "arrowhead": 0, "arrowwidth": 1, "standoff": 4, "borderpad": 0,
}  # fmt: skip


def to_plotly(chart: Chart, room: int = 640, text: int = 13, height: int = 0, on_paper: bool = False) -> go.Figure:
    """Return the chart without its title. Its labels are laid out for `room` pixels.

    `text` is the size of its text. By default its `height` follows from that. On a page it takes any width and shows
    the page's background, and `on_paper` it is white and just that wide.
    """
    labelled = [one.name for one in chart.labelled]
    named = (one for one in reversed(chart.series) if one.name and not (labelled and one.shape == "line"))
    keyed, (family, width) = {one.name: one for one in named}, _FONTS[on_paper]
    has_key = bool(keyed) and len(keyed) + len(labelled) > 1
    shapes = [one.shape for one in chart.series if not one.panel]
    row = text * (1.4 + 1.3 * (shapes.count("bars") + shapes.count("text") or 2))
    if height and chart.sideways:
        row = (height - 5 * text) / len(chart.along.names)
    label_room = min(round(0.36 * room), 20 * text) if labelled else text
    plot_width = (room - label_room - 4 * text) // max(1, len(chart.panels))
    drawing = _Drawing(chart, text, text * width, plot_width, max(1, int(row / (LINE_HEIGHT * text))))
    across = drawing.axes["xaxis"]
    tick_lines = 1 + max(tick.count("<br>") for tick in across.get("ticktext", [""]))
    lines_below = tick_lines + bool(across["title"]["text"]) if across["visible"] else 0
    top, foot = round(1.6 * text), round(text * (0.6 + 1.35 * lines_below + 2 * has_key))
    height = height or top + foot + round(row * len(chart.along.names) if chart.sideways else 22 * text)
    labels, right = _end_labels(chart, text, text * width, height - top - foot, label_room)
    for one in sorted(chart.series, key=lambda one: one.weight == "front"):
        drawing.add(one, in_key=keyed.get(one.name) is one)
    for mark in sorted(chart.marks, key=lambda mark: mark.at or 0):
        drawing.mark(mark)
    own = {
        "height": height,
        "margin": {
            "l": round((3.1 + 2 * bool(chart.scale.title)) * text) if labelled else 4,
            "r": right,
            "t": top,
            "b": foot,
        },
        "font": {"size": text, "family": family, "color": INK.colour},
        **dict.fromkeys(("paper_bgcolor", "plot_bgcolor"), "white" if on_paper else "rgba(0,0,0,0)"),
        **({"width": room} if on_paper else {}),
        "template": {"layout": {"colorway": [INK.colour]}},  # copying the default one would double the cost
        "showlegend": has_key,
        "legend": {"orientation": "h", "x": 0, "xref": "container", "y": 0, "yref": "container", "yanchor": "bottom"}
        | {"traceorder": "normal", "font": {"size": text}},
        "annotations": [*labels, *drawing.annotations],
        "shapes": drawing.shapes,
        "barmode": "overlay" if any(one.start is not None for one in chart.series) else "group",
        "bargap": 0.55 if chart.panels and not chart.scale.hidden else 0.25,
        "hovermode": "x unified" if labelled else "closest",
        "hoverlabel": {"font": {"size": text, "color": "black"}, "bgcolor": "white"},
        "dragmode": False,
    }
    # Validation would take longer than the rest of a rerun. The tests validate every figure instead.
    return go.Figure({"data": drawing.traces, "layout": own | drawing.axes}, _validate=False)


def image(chart: Chart, width: int = WIDE) -> go.Figure:
    """Return the chart on white, under its finding, its subject, what is drawn and its source."""
    figure, room = to_plotly(chart, width - 3 * _MARGIN, on_paper=True), width - 2 * _MARGIN
    title = fitted_lines(chart.title, room, 18, bold=True)
    notes = [
        *(f"<b>{literal(line)}</b>" for line in fitted_lines(chart.subject, room, 13, bold=True)),
        *map(literal, fitted_lines(chart.about, room, 13)),
        *(f'<span style="color: #5d666b">{literal(line)}</span>' for line in fitted_lines(chart.source, room, 13)),
    ]
    above = round(_MARGIN + LINE_HEIGHT * (18 * len(title) + 13 * len(notes)))
    drawn = figure.to_dict()
    layout, margin = drawn["layout"], drawn["layout"]["margin"]
    layout |= {"width": width, "height": layout["height"] + above + _MARGIN}
    for side, more in {"l": _MARGIN, "r": 8, "t": above, "b": _MARGIN}.items():
        margin[side] += more
    layout["title"] = {
        "text": f"<b>{_label(title)}</b>",
        "subtitle": {"text": "<br>".join(notes), "font": {"size": 13}},
        "font": {"size": 18},
        "x": _MARGIN / width,
        "xref": "container",
        "y": 1,
        "yref": "container",
        "yanchor": "top",
        "pad": {"t": _MARGIN + 18 * (len(title) > 1)},  # Plotly places several lines by the first
    }
    return go.Figure({"data": drawn["data"], "layout": layout}, _validate=False)


def literal(text: str) -> str:
    """Escape text so that Plotly shows its tags, entities and %{…} in place of acting on them."""
    return html.escape(isolated(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def _label(lines: list[str]) -> str:
    return "<br>".join(map(literal, lines))


def _fitted(name: str, room: float, size: float, most_lines: int) -> list[str]:
    """Return a name in at most so many lines. If need be, its middle is cut."""
    words = name.split()
    by_word = (" ".join([*words[: n // 3 + 1], "…", *words[n // 3 + 1 - n :]]) for n in range(len(words) - 2, 3, -1))
    by_letter = (shortened(name, length) for length in range(len(name), 5, -2))
    tries = (fitted_lines(shorter, room, size) for shorter in chain([name], by_word, by_letter))
    return next((lines for lines in tries if len(lines) <= most_lines), [shortened(name, 6)])


def _scaled(values: Numbers, scale: float) -> list[float | None]:
    return [v if math.isfinite(v) else None for v in (np.asarray(values, float) * scale).round(4).tolist()]


def _end_labels(chart: Chart, size: int, letters: float, plot_height: int, room: int) -> tuple[list[Record], int]:
    """Return a label for the end of each line, with its last figure, and the margin that they need.

    The text is as wide as Arial's of the size `letters`.
    """
    lines, ends, unit = chart.labelled, chart.ends, chart.scale.unit
    if not lines:
        return [], size * (4 if chart.has_bars and any(any(one.texts) for one in chart.series) else 1)
    line_height = size * LINE_HEIGHT
    names = [f"{unit.show(end)}{':' * one.name[0].isdigit()} {one.name}" for one, end in zip(lines, ends, strict=True)]
    texts = [fitted_lines(name, room, letters) for name in names]
    while sum(len(text) + 0.15 for text in texts) * line_height > plot_height and max(map(len, texts)) > 1:
        longest = max(range(len(texts)), key=lambda i: (len(texts[i]), lines[i].weight != "front"))
        texts[longest] = _fitted(names[longest], room, letters, len(texts[longest]) - 1)
    drops = chart.label_drops([(len(text) + 0.15) * line_height / plot_height for text in texts])
    labels = []
    for one, end, text, drop in zip(lines, ends, texts, drops, strict=True):
        figure, colour = literal(unit.show(end)), "" if one.look is INK else f"color: {one.look.colour}"
        words = _label(text).replace(figure, f'<b><span style="{colour}">{figure}</span></b>', 1)
        label = {"text": words, "x": float(one.places[-1]), "y": end * unit.scale, "ay": round(drop * plot_height)}
        labels.append(_END_LABEL | label | {"arrowcolor": one.look.colour})
    return labels, round(_LEADER + 4 + max(text_width(line, letters) for text in texts for line in text))


class _Drawing:
    """A chart's traces, rules and axes, as they are added."""

    def __init__(self, chart: Chart, text: int, letters: float, plot_width: int, row_lines: int) -> None:
        self._letters, self._row_lines = letters, row_lines
        self._chart, self._text, self._unit, self._width = chart, text, chart.scale.unit, plot_width
        self._value, self._place = "xy" if chart.sideways else "yx"
        self._lines: list[Series] = []
        self._written_to = 0.0  # how far right the rules' labels above the plot reach, in pixels
        self.traces: list[Record] = []
        self.shapes: list[Record] = []
        self.annotations: list[Record] = []
        scale = self._axis(chart.shown_scale)
        along = self._axis(chart.along) | {"showgrid": False}
        if chart.sideways:
            along |= {"range": [len(chart.along.names) - 0.5, -0.9 if chart.scale.title else -0.5], "title": None}
        elif chart.along.names:
            along["range"] = [-0.5, len(chart.along.names) - 0.5]
        elif not chart.along.span:
            first, last = np.quantile(np.concatenate([one.places for one in chart.series]), [0, 1]).tolist()
            step = round_step(max(last - first, 1), most=min(7, plot_width / (3.2 * text)))
            along |= {"range": [first, last], "tickformat": "d", "dtick": max(1, step), "tick0": 0, "tickangle": 0}
        self.axes = {f"{self._value}axis": scale, f"{self._place}axis": along}
        across, count = self.axes["xaxis"], len(chart.panels)
        for i, name in enumerate(chart.panels):
            left, right = (i + 0.05 * (i > 0)) / count, (i + 1 - 0.05 * (i + 1 < count)) / count
            self.axes[f"xaxis{i + 1 if i else ''}"] = across | {"domain": [left, right]}
            self._write(f"<b>{literal(name)}</b>", x=(left + right) / 2, y=1, xref="paper", yref="paper")

    def _axis(self, axis: Axis) -> Record:
        is_measured = bool(axis.names) or not self._chart.labelled  # which makes Plotly draw it twice
        spec: Record = {
            "fixedrange": True,
            "automargin": is_measured,
            "zeroline": False,
            "ticklabelstandoff": 6,
            "visible": not axis.hidden,
            "title": {"text": literal(axis.title), "font": {"size": self._text}, "standoff": 2},
            "gridcolor": NEUTRAL.faded(0.2),
        }
        if axis.span:
            spec["range"] = _scaled(axis.span, axis.unit.scale)
        if not axis.names:
            return spec | {"ticksuffix": "%" if axis.unit.suffix == "%" else ""}
        # Names stand at 0, 1, 2…, so that a level called "2" is not taken for a number.
        count, places = len(axis.names), list(range(len(axis.names)))
        room = min(13 * self._text, 0.45 * self._width * max(1, len(self._chart.panels)))
        rooms, lines = [room] * count, self._row_lines
        if not self._chart.sideways:  # where they are crowded, only some are written
            words = [
                min(max(text_width(w, self._letters) for w in name.split()), 8 * self._text) for name in axis.names
            ]
            apart = self._width / count
            every = next(
                n
                for n in range(1, count + 1)
                if all(words[a] + words[b] + 16 < 2 * n * apart for a, b in pairwise(places[::-n]))
            )
            places, lines = places[::-every], 4
            spec["ticklabelstandoff"] = self._text // 2  # below the scale's lowest figure, which the first may reach
            rooms = [max(word, min(every * apart / 2, apart + 3 * self._text)) for word in words]
        names = [_label(_fitted(axis.names[i], rooms[i], self._letters, lines)) for i in places]
        return spec | {"tickvals": places, "ticktext": names, "tickangle": 0}

    def _write(self, text: str, **where: Any) -> None:
        self.annotations.append({"text": text, "showarrow": False, "xanchor": "center", "yanchor": "bottom"} | where)

    def add(self, series: Series, in_key: bool) -> None:
        chart, name = self._chart, literal(series.name)
        places = _scaled(series.places, chart.along.unit.scale)
        trace: Record = {
            "type": "scatter",
            "name": name,
            "showlegend": in_key,
            self._value: _scaled(series.values, self._unit.scale),
            self._place: places,
            "xaxis": f"x{series.panel + 1 if series.panel else ''}",
            "marker": {"color": list(series.colours) or series.look.colour},
            "hoverinfo": "skip",
        }
        if series.name and not chart.scale.hidden:
            trace |= {"hoverinfo": "text", "hovertext": [f"{name}: {one}" for one in series.figures(self._unit)]}
        if series.texts:
            trace |= {"text": list(map(literal, series.texts)), "textposition": f"middle {series.side}"}
        if series.shape == "text":
            trace |= {"mode": "text", "textfont": {"color": list(series.colours)} if series.colours else {}}
        else:
            {"bars": self._bars, "dots": self._dots, "line": self._line}[series.shape](series, trace)
        self.traces.append(trace | {"cliponaxis": False})

    def _bars(self, series: Series, trace: Record) -> None:
        trace |= {"type": "bar", "orientation": "h" if self._chart.sideways else "v", "textposition": "outside"}
        trace |= {"text": trace.get("text") or series.figures(self._unit), "textangle": 0, "constraintext": "none"}
        if series.start is not None:
            trace["base"] = _scaled(series.start, self._unit.scale)

    def _dots(self, series: Series, trace: Record) -> None:
        size = 12 if series.sizes is None else _scaled(series.sizes, 1)
        edge = {"width": 2 if series.look.marker.endswith("-open") else 0, "color": series.look.colour}
        trace["mode"] = "markers+text" if series.texts else "markers"
        trace["marker"] |= {"symbol": series.look.marker, "size": size, "line": edge, "opacity": 1}
        if series.band:
            below, above = (np.abs(np.asarray(end) - np.asarray(series.values)) for end in series.band)
            reach = {"array": _scaled(above, self._unit.scale), "arrayminus": _scaled(below, self._unit.scale)}
            trace[f"error_{self._value}"] = reach | {"color": series.look.colour, "thickness": 1.5, "width": 3}

    def _line(self, series: Series, trace: Record) -> None:
        """Style a line. Each has its markers in other years, and one that lies on another is dashed: both show."""
        (low, high), values = self._chart.span, np.asarray(series.values, float)
        others = (np.asarray(one.values, float) for one in self._lines if len(one.values) == len(values))
        covered = sum(np.allclose(values, other, 0, (high - low) / 100, equal_nan=True) for other in others)
        dash = "dash" if series.weight == "faint" else ("solid", "dash", "dot")[min(covered, 2)]
        line = {"color": series.look.colour, "width": _LINE_WIDTHS[series.weight], "dash": dash}
        trace |= {"mode": "lines", "line": line}
        if series.look.marker and series.weight != "faint":
            every = max(1, len(values) // 3)
            sizes = [9 if i % every == len(self._lines) % every and i else 0 for i in range(len(values) - 1)]
            trace["mode"] = "lines+markers"
            trace["marker"] |= {"symbol": series.look.marker, "size": [*sizes, 9], "line": {"width": 0}, "opacity": 1}
            self._lines.append(series)
        labelled = [one.name for one in self._chart.labelled]
        if series.name and labelled and series.name not in labelled:  # it ends early, so it is named where it begins
            where = {"x": trace["x"][0], "y": trace["y"][0], "xanchor": "left", "yanchor": "top", "yshift": -3}
            self._write(trace["name"], **where)
        if series.drawn_band:
            known = ~np.isnan(values)
            years, lows, highs = (np.asarray(each, float)[known] for each in (series.places, *series.band))
            band = {"x": _scaled([*years, *years[::-1]], 1), "y": _scaled([*highs, *lows[::-1]], self._unit.scale)}
            fill = {"fill": "toself", "fillcolor": series.look.faded(0.16), "hoverinfo": "skip", "showlegend": False}
            self.traces.insert(0, {"type": "scatter", "mode": "none"} | band | fill)

    def mark(self, mark: Mark) -> None:
        if mark.value is not None and mark.at is not None:
            self.add(Series("", [mark.value], mark.look, "dots", [mark.at]), in_key=False)
            self._write(literal(mark.label), x=mark.at, y=mark.value * self._unit.scale, xanchor="right", yshift=5)
            return
        at = mark.at or 0 if mark.value is None else mark.value * self._unit.scale
        axis, across = (self._place, self._value) if mark.value is None else (self._value, self._place)
        ends = {f"{axis}0": at, f"{axis}1": at, f"{across}0": 0, f"{across}1": 1, f"{across}ref": "paper"}
        self.shapes.append({"type": "line", "line": {"color": mark.look.colour, "width": 1.3, "dash": "dot"}} | ends)
        if axis == "y":
            side = {"x": 0, "xanchor": "left"} if self._chart.along.names else {"x": 1, "xanchor": "right"}
            self._write(literal(mark.label), y=at, xref="paper", **side)
        else:  # a label moves right until it is clear of the one before
            low, high = self.axes["xaxis"].get("range", (at, at + 1))
            rule, width = self._width * (at - low) / (high - low), text_width(mark.label, self._letters)
            left = max(rule - width / 2, self._written_to)
            self._written_to = left + width + self._text / 2
            self._write(literal(mark.label), x=at, y=1, yref="paper", xshift=round(left + width / 2 - rule))
