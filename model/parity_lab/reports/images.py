"""A chart that stands alone: with its finding, what it shows, where it comes from, and that it is a simulation."""

import re

from parity_lab.reports.palette import INK
from parity_lab.reports.plotting import Chart, Spec, wrapped
from parity_lab.reports.sentences.baseline import altered_notice, source
from parity_lab.study.institution import Institution
from parity_lab.version import MODEL_VERSION

WIDTH = 1200
_TITLE_LINE, _NOTE_LINE = 26, 18  # pixels


def credit(institution: Institution | None, simulated: bool = True) -> str:
    made = f"A simulation by Parity Lab, model version {MODEL_VERSION}: not a measurement or a forecast."
    made = made if simulated else "Drawn by Parity Lab."
    if institution is None:
        return made
    return " ".join(filter(None, [f"{institution.name}.", made, source(institution), altered_notice(institution)]))


def image_layout(chart: Chart, institution: Institution | None) -> Spec:
    """Return the layout changes that turn a chart into an image that stands alone, on white."""
    layout = chart.figure.layout
    title = wrapped(chart.title, 112)
    note = f"{wrapped(chart.about, 165)}<br>{wrapped(credit(institution, chart.simulated), 165)}"
    above = 30 + _TITLE_LINE * (title.count("<br>") + 1) + _NOTE_LINE * (note.count("<br>") + 2)
    return {
        "template": {"layout": {"xaxis": {"gridcolor": "#e6e6e6"}, "yaxis": {"gridcolor": "#e6e6e6"}}},
        "font": {"family": "Helvetica, Arial, sans-serif", "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "width": WIDTH,
        "height": layout.height + above + 30,
        "margin": {"l": 24, "r": 24, "t": layout.margin.t + above + 20, "b": layout.margin.b + 10},
        "title": {
            "text": title,
            "subtitle": {"text": note, "font": {"size": 13}},
            "font": {"size": 20},
            "x": 0.02,
            "xref": "container",
            "y": 1,
            "yref": "container",
            "yanchor": "top",
            "pad": {"t": 36},
        },
    }


def file_stem(*about: str) -> str:
    words = re.findall(r"\w+", " ".join(part[:40] for part in about).lower())
    return "-".join(["parity-lab", *words, "model", MODEL_VERSION])
