"""A comparison as one figure, for an image: its panels in rows, on shared axes."""

import math

import plotly.graph_objects as go

from parity_lab.compare.charts.panels import TEXT_SIZE, Comparison, LegendEntry
from parity_lab.compare.images import MARGIN
from parity_lab.output.plotting import FIXED_AXIS, Spec, figure
from parity_lab.output.text import LINE_HEIGHT, fitted_lines, label

_GAP = 18  # between panels, in pixels like the next two
_Y_LABELS = 46
_ROOMY_PANEL = 250
_HEADING_SIZE = 14
_SYMBOLS = {"fill": "square", "tick": "line-ns-open", "ring": "circle-open", "diamond": "diamond"}


def _columns(panels: int, width: int) -> int:
    """Return how many panels stand in a row, such that the rows are about equally full."""
    most = max(2, width // _ROOMY_PANEL)
    return math.ceil(panels / math.ceil(panels / most))


def panel_width(panels: int, width: int) -> int:
    """Return the width of each panel in a figure `width` pixels wide."""
    columns = _columns(panels, width)
    return (width - 2 * MARGIN - _GAP * (columns - 1)) // columns


def grid_figure(comparison: Comparison, width: int) -> go.Figure:
    """Return all panels in one figure, each under its scenario's name, with the legend."""
    count = len(comparison.panels)
    columns = _columns(count, width)
    rows = math.ceil(count / columns)
    left = MARGIN + (_Y_LABELS if comparison.y.get("visible", True) else 0)
    right = MARGIN + comparison.right_margin
    across = width - left - right
    step = (across + comparison.right_margin + _GAP) / columns
    drawn_width = step - comparison.right_margin - _GAP

    headings = [_heading(comparison, case, step - _GAP) for case in range(count)]
    above = _GAP + round(_HEADING_SIZE * LINE_HEIGHT * (1 + max(heading.count("<br>") for heading in headings)))
    below = _x_labels_height(comparison.x)
    row_height = above + comparison.height + below
    down = rows * row_height - above - below

    traces, annotations = [], []
    axes: Spec = {}
    for case, panel in enumerate(comparison.panels):
        row, column = divmod(case, columns)
        start, top = column * step / across, 1 - row * row_height / down
        x, y = _axis_number(case), _axis_number(row)
        traces += [trace | {"xaxis": f"x{x}", "yaxis": f"y{y}", "showlegend": False} for trace in panel]
        x_domain = [start, min(1, start + drawn_width / across)]
        axes[f"xaxis{x}"] = FIXED_AXIS | comparison.x | {"domain": x_domain, "anchor": f"y{y}"}
        if column == 0:
            y_domain = [max(0, top - comparison.height / down), top]
            axes[f"yaxis{y}"] = FIXED_AXIS | comparison.y | {"domain": y_domain, "anchor": f"x{x}"}
        annotations.append(_heading_at(headings[case], start, top))

    return figure(
        [*traces, *(_legend_entry(key, width) for key in comparison.key)],
        {},
        {},
        barmode="overlay",
        height=rows * row_height,
        margin={"l": left, "r": right, "t": above, "b": below},
        annotations=annotations,
        **axes,
    )


def _axis_number(position: int) -> str:
    """Return what follows "x" or "y" in the name of an axis. Plotly's first has no number."""
    return str(position + 1) if position else ""


def _x_labels_height(axis: Spec) -> int:
    if not axis.get("visible", True):
        return 0
    lines = 1 + max((text.count("<br>") for text in axis.get("ticktext", ())), default=0)
    return round(12 + lines * TEXT_SIZE * LINE_HEIGHT)


def _heading(comparison: Comparison, case: int, room: float) -> str:
    name = f"<b>{label(fitted_lines(comparison.names[case], room, _HEADING_SIZE, bold=True))}</b>"
    if not comparison.endings:
        return name
    return f"{name}<br>{label(fitted_lines(comparison.endings[case], room, _HEADING_SIZE))}"


def _heading_at(text: str, x: float, y: float) -> Spec:
    return {
        "text": text,
        "font": {"size": _HEADING_SIZE},
        "x": x,
        "y": y,
        "xref": "paper",
        "yref": "paper",
        "xanchor": "left",
        "yanchor": "bottom",
        "align": "left",
        "xshift": -2,
        "yshift": 4,
        "showarrow": False,
    }


def _legend_entry(key: LegendEntry, width: int) -> Spec:
    name = label(fitted_lines(key.label, width - 6 * MARGIN, TEXT_SIZE))
    entry: Spec = {"type": "scatter", "x": [None], "y": [None], "name": name, "showlegend": True}
    if key.shape in _SYMBOLS:
        return entry | {"mode": "markers", "marker": {"symbol": _SYMBOLS[key.shape], "size": 11, "color": key.colour}}
    return entry | {"mode": "lines", "line": {"color": key.colour, "dash": key.shape.replace("line", "solid")}}
