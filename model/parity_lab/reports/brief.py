"""The brief: one HTML file that needs no network and prints on two pages."""

import json
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from plotly.offline import get_plotlyjs

from parity_lab.analysis.findings import findings
from parity_lab.analysis.manual import LIMITS
from parity_lab.analysis.notes import notes
from parity_lab.analysis.outcomes import usual_scope
from parity_lab.analysis.robustness import Agreement
from parity_lab.engine.runs import Runs
from parity_lab.reports.charts.compare import CHARTS
from parity_lab.reports.templating import templates
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.presets import PRESETS, preset_of
from parity_lab.study.study import Study, changed_assumptions
from parity_lab.version import MODEL_VERSION

_TEMPLATES = templates(Path(__file__).with_name("templates"))
_PRINT_LAYOUT = {"template": {}, "width": 670, "font": {"size": 10, "family": "sans-serif"}}


def brief(study: Study, results: Sequence[Runs], agreements: Sequence[Sequence[Agreement]], link: str | None) -> str:
    found = findings(study, results)
    charts = [CHARTS[name].build(study, results, usual_scope(study.baseline)) for name in ("levels", "meetings")]
    figures = [json.loads(chart.figure.to_json(validate=False)) for chart in charts]
    for figure in figures:
        figure["layout"] |= _PRINT_LAYOUT
    params, preset = Assumptions.params(), preset_of(study.baseline)
    return _TEMPLATES.get_template("brief.html").render(
        study=study,
        source=PRESETS[preset].source if preset else "",
        findings=found,
        agreements=[{}, *({item.outcome: item for item in items} for items in agreements)],
        notes=notes(study, results),
        charts=charts,
        figures=figures,
        changed=[f"{params[name].label}: {params[name].show(v)}" for name, v in changed_assumptions(study).items()],
        limits=LIMITS,
        link=link,
        model_version=MODEL_VERSION,
        today=date.today(),
        css=(Path(__file__).with_name("templates") / "brief.css").read_text("utf-8"),
        plotly=get_plotlyjs(),
    )
