"""What all charts share: a title, a text alternative, the numbers as a table, and literal labels."""

import html
import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from parity_lab.engine.runs import Spread
from parity_lab.output.palette import Look
from parity_lab.output.tables import Table

Spec = dict[str, Any]
BANDS = "Bands hold 8 in 10 simulated futures."
FIXED_AXIS: Spec = {"fixedrange": True, "automargin": True, "zeroline": False}
_ROOMY_AXIS = 10  # the most names on an axis that leave each one room for two lines


class Chart(NamedTuple):
    title: str
    """The computed finding."""
    about: str
    """What is drawn."""
    figure: go.Figure
    numbers: Callable[[], Table]
    simulated: bool = True
    """False where it shows only the institution's own figures."""
    covers: str = ""
    """The levels and years that it is about, which a saved image states."""


def literal(text: str) -> str:
    """Escape text so that Plotly shows its tags, entities and %{…} in place of acting on them."""
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def wrapped(text: str, width: int) -> str:
    """Escape text for Plotly, and break it into lines of at most `width` letters."""
    return "<br>".join(map(literal, textwrap.wrap(text, width)))


def shortened(name: str, width: int) -> str:
    """Shorten a name by cutting its middle, since names that share a beginning differ at the end."""
    return name if len(name) <= width else f"{name[: width - 1 - width // 3]}…{name[-(width // 3) :]}"


def values(array: Any) -> list[float | None]:
    """Return an array as a list for Plotly, rounded to five decimals and with None for NaN."""
    return [None if math.isnan(v) else v for v in np.asarray(array, dtype=float).round(5).tolist()]


def categories(names: Sequence[str], width: int = 26) -> Spec:
    """Return an axis with these names at 0, 1, 2…, so that a level called "2" is not taken for a number."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [_tick_label(name, width, 2 if len(names) <= _ROOMY_AXIS else 1) for name in names],
        "showgrid": False,
    }


def _tick_label(name: str, width: int, most_lines: int) -> str:
    """Return a name whole if it fits in so many lines, and otherwise shortened."""
    fits = len(textwrap.wrap(name, width)) <= most_lines
    return wrapped(name, width) if fits else literal(shortened(name, width))


def figure(traces: Sequence[Spec], x: Spec, y: Spec, panels: Sequence[str] = (), **layout: Any) -> go.Figure:
    """Return a Plotly figure, in side-by-side panels on shared axes if `panels` names them."""
    x, y = FIXED_AXIS | x, FIXED_AXIS | y
    for axis in (x, y):
        if "title" in axis:
            axis["title"] = {"text": axis["title"]}
    axes: Spec = {"xaxis": x, "yaxis": y}
    headings = []
    for i, name in enumerate(panels):
        left, right = i / len(panels) + 0.02 * (i > 0), (i + 1) / len(panels) - 0.02 * (i + 1 < len(panels))
        axes[f"xaxis{i + 1 if i else ''}"] = {**x, "domain": [left, right], **({"matches": "x"} if i else {})}
        place = {"x": (left + right) / 2, "y": 1, "xref": "paper", "yref": "paper"}
        anchors = {"xanchor": "center", "yanchor": "bottom", "showarrow": False}
        headings.append({"text": f"<b>{literal(name)}</b>", **place, **anchors})
    base = {
        "height": 400,
        "margin": {"l": 8, "r": 12, "t": 30, "b": 8},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.08 if panels else 1.02,
            "yanchor": "bottom",
            "title": {"text": ""},
        },
        "annotations": headings + layout.pop("annotations", []),
        "hoverlabel": {"namelength": -1},
        "dragmode": False,
    }
    # Validation would take longer than the rest of a rerun. The tests validate every figure instead.
    return go.Figure({"data": list(traces), "layout": base | axes | layout}, _validate=False)


def on_panel(panel: int) -> Spec:
    """Return the settings that put a trace on this panel's x axis. Only the first panel's traces enter the legend."""
    return {"xaxis": f"x{panel + 1 if panel else ''}", "showlegend": panel == 0}


def line(name: str, look: Look, x: Sequence[float | None], y: Any, form: str, panel: int = 0, **more: Any) -> Spec:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": literal(name),
        "legendgroup": literal(name),
        "x": list(x),
        "y": values(y),
        "line": {"color": look.colour, "dash": look.dash, "width": 2.5},
        "marker": {"symbol": look.marker, "size": 9, "maxdisplayed": 6 if len(x) > 15 else 0},
        "hovertemplate": f"%{{y:{form}}}",
        **on_panel(panel),
        **more,
    }


def banded(name: str, look: Look, x: Sequence[float], figures: Spread, form: str, panel: int = 0) -> list[Spec]:
    """Return the traces of a mean line and its 10–90% band."""
    known = ~np.isnan(figures.mean)
    edge = np.asarray(x)[known].tolist()
    band = {
        "type": "scatter",
        "mode": "none",
        "x": edge + edge[::-1],
        "y": values(figures.high[known]) + values(figures.low[known])[::-1],
        "fill": "toself",
        "fillcolor": look.faded(0.13),
        "hoverinfo": "skip",
        "legendgroup": literal(name),
        **on_panel(panel),
        "showlegend": False,
    }
    ranges = list(zip(values(figures.low), values(figures.high), strict=True))
    hover = f"%{{y:{form}}} (%{{customdata[0]:{form}}} to %{{customdata[1]:{form}}})"
    return [band, line(name, look, x, figures.mean, form, panel, customdata=ranges, hovertemplate=hover)]


def bars(name: str, look: Look, x: Any, y: Any, **more: Any) -> Spec:
    marker = {"color": look.colour}
    return {"type": "bar", "name": literal(name), "x": values(x), "y": values(y), "marker": marker, **more}
