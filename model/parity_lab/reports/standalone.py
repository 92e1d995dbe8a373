"""Compare's charts away from the page, where each must carry its own title and say what it is."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from parity_lab.engine.runs import Runs
from parity_lab.reports.charts.compare import CHARTS
from parity_lab.reports.images import image
from parity_lab.reports.sentences.captions import document_name
from parity_lab.reports.templating import templates
from parity_lab.study.scopes import usual_scope
from parity_lab.study.study import Study

_TEMPLATES = templates(Path(__file__).with_name("templates"))


def figures(study: Study, results: Sequence[Runs], scope: int | None = None) -> dict[str, go.Figure]:
    """Return each chart that has something to show, by its name in an address."""
    scope = usual_scope(study.baseline) if scope is None else scope
    shown = [name for name, kind in CHARTS.items() if kind.possible(study) and kind.worthwhile(study)]
    return {name: go.Figure(image(CHARTS[name].build(study, results, scope), study.baseline)) for name in shown}


def figures_page(study: Study, drawn: Mapping[str, go.Figure]) -> str:
    """Return the figures as one HTML page that needs no network."""
    specs = [json.loads(figure.to_json()) for figure in drawn.values()]
    return _TEMPLATES.get_template("charts.html").render(
        study=study, name=document_name(study.baseline), figures=specs, plotly=get_plotlyjs()
    )
