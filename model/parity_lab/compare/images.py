"""A chart as an image that stands alone: with its finding, its subject, its source, and that it is a simulation."""

import math
import re

import plotly.graph_objects as go

from parity_lab.baselines.descriptions import credit, subject
from parity_lab.output.palette import INK
from parity_lab.output.plotting import Chart, Spec
from parity_lab.output.text import LINE_HEIGHT, fitted_lines, label, text_width
from parity_lab.study.institution import Institution
from parity_lab.version import MODEL_VERSION

NARROW = 440
"""The width in pixels of an image whose text can still be read when a phone shrinks it to 320."""
WIDE = 1200
"""The width for a slide, a notebook or a large screen."""
MARGIN = 16
_TITLE_SIZE, _TEXT_SIZE = 18, 13
_LEGEND_ROW, _LEGEND_SYMBOL = 20, 50  # pixels


def image(chart: Chart, institution: Institution | None, width: int = WIDE) -> Spec:
    """Return the data and layout of the chart as an image that stands alone."""
    drawn = chart.figure.to_dict()
    return {"data": drawn["data"], "layout": drawn["layout"] | image_layout(chart, institution, width)}


def image_layout(chart: Chart, institution: Institution | None, width: int = WIDE) -> Spec:
    """Return the layout changes that turn a chart into an image that stands alone, on white."""
    layout, room = chart.figure.layout, width - 2 * MARGIN
    title = fitted_lines(chart.title, room, _TITLE_SIZE, bold=True)
    notes = _notes(chart, institution, room)
    note_lines = notes.count("<br>") + 1
    above = round(2 * MARGIN + LINE_HEIGHT * (_TITLE_SIZE * len(title) + _TEXT_SIZE * note_lines))
    below = _legend_height(chart.figure, room) + MARGIN
    return {
        "template": {"layout": {"xaxis": {"gridcolor": "#e6e6e6"}, "yaxis": {"gridcolor": "#e6e6e6"}}},
        "font": {"family": "Helvetica, Arial, sans-serif", "color": INK, "size": _TEXT_SIZE},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "width": width,
        "height": layout.height + above + below,
        "margin": {
            "l": max(MARGIN, layout.margin.l or 0),
            "r": max(MARGIN, layout.margin.r or 0),
            "t": layout.margin.t + above,
            "b": layout.margin.b + below,
        },
        "legend": {
            "orientation": "h",
            "x": MARGIN / 2 / width,
            "xref": "container",
            "xanchor": "left",
            "y": 0.01,
            "yref": "container",
            "yanchor": "bottom",
        },
        "title": {
            "text": f"<b>{label(title)}</b>",
            "subtitle": {"text": notes, "font": {"size": _TEXT_SIZE}},
            "font": {"size": _TITLE_SIZE},
            "x": MARGIN / width,
            "xref": "container",
            "y": 1,
            "yref": "container",
            "yanchor": "top",
            "pad": {"t": MARGIN + (_TITLE_SIZE if len(title) > 1 else 0)},  # Plotly places several lines by the first
        },
    }


def _notes(chart: Chart, institution: Institution | None, room: int) -> str:
    """Return what stands under the title: the subject in bold, what is drawn, and the credit in grey."""
    notice = institution.caveat if institution else None
    small_print = " ".join(filter(None, [credit(institution, chart.simulated), notice]))
    notes = [
        label(fitted_lines(chart.about, room, _TEXT_SIZE)),
        f'<span style="color: #5d666b">{label(fitted_lines(small_print, room, _TEXT_SIZE))}</span>',
    ]
    if institution:
        lines = fitted_lines(subject(institution, chart.covers), room, _TEXT_SIZE, bold=True)
        notes.insert(0, f"<b>{label(lines)}</b>")
    return "<br>".join(filter(None, notes))


def _legend_height(figure: go.Figure, room: int) -> int:
    """Return the height of the legend, which Plotly sets in columns as wide as its widest entry."""
    names = [trace.name for trace in figure.data if trace.name and trace.showlegend is not False]
    if not names or figure.layout.showlegend is False:
        return 0
    widest = _LEGEND_SYMBOL + max(text_width(line, _TEXT_SIZE) for name in names for line in name.split("<br>"))
    lines = len(names) + sum(name.count("<br>") for name in names)
    return MARGIN + _LEGEND_ROW * math.ceil(lines / max(1, room // widest))


def file_stem(*about: str) -> str:
    """Return a download's file name, without its suffix."""
    words = re.findall(r"\w+", " ".join(part[:40] for part in about).lower())
    return "-".join(["parity-lab", *words, "model", MODEL_VERSION])
