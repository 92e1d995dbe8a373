"""Compare's charts away from the page, where each must carry its own title and say what it is."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from parity_lab.analysis.outcomes import usual_scope
from parity_lab.engine.runs import Runs
from parity_lab.reports.charts.compare import CHARTS
from parity_lab.reports.plotting import Chart, literal
from parity_lab.reports.templating import templates
from parity_lab.study.study import Study
from parity_lab.version import MODEL_VERSION

_TEMPLATES = templates(Path(__file__).with_name("templates"))
_TITLE_LINE, _NOTE_LINE, _LEGEND = 21, 16, 75  # heights in pixels


def figures(study: Study, results: Sequence[Runs], scope: int | None = None) -> dict[str, go.Figure]:
    scope = usual_scope(study.baseline) if scope is None else scope
    shown = [name for name in CHARTS if name != "leavers" or study.assumptions.exit_threshold is not None]
    return {name: _titled(CHARTS[name].build(study, results, scope), study) for name in shown}


def figures_page(study: Study, drawn: Mapping[str, go.Figure]) -> str:
    """One HTML file that needs no network."""
    specs = [json.loads(figure.to_json()) for figure in drawn.values()]
    return _TEMPLATES.get_template("charts.html").render(study=study, figures=specs, plotly=get_plotlyjs())


def _titled(chart: Chart, study: Study) -> go.Figure:
    credit = f"{study.baseline.name}. A simulation, not a forecast: Parity Lab, model version {MODEL_VERSION}."
    title, notes = textwrap.wrap(chart.title, 80), textwrap.wrap(f"{chart.about} {credit}", 110)
    top = _TITLE_LINE * len(title) + _NOTE_LINE * len(notes) + _LEGEND
    figure = go.Figure(chart.figure.to_dict())
    height = (figure.layout.height or 400) + top
    figure.update_layout(
        template="plotly_white",
        height=height,
        margin={"t": top},
        title={
            "text": "<br>".join(map(literal, title)),
            "font": {"size": 16},
            "subtitle": {"text": "<br>".join(map(literal, notes)), "font": {"size": 12}},
            "x": 0.01,
            "y": 1 - _TITLE_LINE / height,
            "yanchor": "top",
        },
    )
    return figure
