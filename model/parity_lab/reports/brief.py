"""The brief: one HTML file that needs no network. It prints on two pages, or about four with a plan."""

import json
from pathlib import Path

from plotly.offline import get_plotlyjs

from parity_lab.analysis.comparison.rule_check import agreements
from parity_lab.reports.brief_charts import printed
from parity_lab.reports.documents.assumptions import limit_points
from parity_lab.reports.documents.breakdown import breakdown_chapter
from parity_lab.reports.documents.contents import CREDIT, SIMULATION, OnScreen, contents
from parity_lab.reports.documents.crossed import crossed_chapter
from parity_lab.reports.documents.plan_tables import milestone_tables
from parity_lab.reports.sentences.findings import findings
from parity_lab.reports.templating import templates
from parity_lab.running.simulator import Simulator
from parity_lab.study.study import Study

_FOLDER = Path(__file__).with_name("templates")
_TEMPLATES = templates(_FOLDER)


def brief(sim: Simulator, study: Study, screen: OnScreen) -> str:
    """Return the study's brief as one self-contained HTML page."""
    said = contents(sim, study, screen)
    checked = agreements(sim, study, said.scope) if study.scenarios else []
    breakdowns = [breakdown_chapter(said.breakdown)] if said.breakdown else []
    breakdowns += [crossed_chapter(said.crossing)] if said.crossing else []
    chapters = [*said.background, *breakdowns, said.options, *said.planned.chapters]
    pictures = {each.topic: printed(each.picture, said.names) for each in chapters if each and each.picture}
    return _TEMPLATES.get_template("brief.html").render(
        said=said,
        breakdowns=breakdowns,
        study=study,
        user_names=said.names,
        findings=findings(study, said.results, said.scope),
        agreements=[{}, *({item.outcome: item for item in items} for items in checked)],
        milestones=milestone_tables(said.planned.plan, study.baseline) if said.planned.plan else [],
        figures={topic: json.loads(figure.to_json(validate=False)) for topic, figure in pictures.items()},
        limits=limit_points(),
        simulation=SIMULATION,
        credit=CREDIT,
        link=screen.link,
        css=(_FOLDER / "brief.css").read_text("utf-8"),
        plotly=get_plotlyjs(),
    )
