"""An `Outline`, or some charts, as one HTML file that needs no network."""

import json
from collections.abc import Iterable
from pathlib import Path

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from parity_lab.output.outline import Outline
from parity_lab.output.templating import templates
from parity_lab.output.to_plotly import to_plotly

_TEMPLATES = templates(Path(__file__).with_name("templates"))


def brief(outline: Outline) -> str:
    """Return the outline as a page to print."""
    charts = [chapter.chart for chapter in outline.chapters if chapter.chart]
    figures = [to_plotly(chart, 335, 9, 0 if chart.sideways else 165, on_paper=True) for chart in charts]
    return _page("brief.html", figures, outline=outline, user_names=outline.names)


def charts_page(name: str, figures: Iterable[go.Figure]) -> str:
    return _page("charts.html", figures, name=name)


def _page(template: str, figures: Iterable[go.Figure], **values: object) -> str:
    specs = [json.loads(figure.to_json(validate=False)) for figure in figures]
    return _TEMPLATES.get_template(template).render(values, figures=specs, plotly=get_plotlyjs())
