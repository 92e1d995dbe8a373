"""HTML templates, which escape what they are given, and the brief and the charts' page, which need no network."""

import json
import math
from collections.abc import Iterable
from pathlib import Path

import plotly.graph_objects as go
from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from plotly.offline import get_plotlyjs

from parity_lab.output.chart import look
from parity_lab.output.outline import Outline
from parity_lab.output.text import isolated
from parity_lab.output.to_plotly import to_plotly


@pass_context
def _finished(context: Context, value: object) -> object:
    """Return a template's value with right-to-left text isolated, keeping any of `user_names` whole."""
    return isolated(value, context.get("user_names", ())) if type(value) is str else value


def templates(folder: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_finished,
    )
    environment.globals.update(look=look, isnan=math.isnan)
    return environment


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
