"""Compare's chart alone, for somebody else's page, and the HTML that embeds it there."""

import math

import streamlit as st

from parity_lab.baselines.descriptions import credit, published_name, subject
from parity_lab.compare.charts.kinds import CHARTS
from parity_lab.compare.charts.panels import Comparison
from parity_lab.loading.files import version_notice
from parity_lab.output.text import fitted_lines
from parity_lab.study.study import Study
from ui import markup, view
from ui.charts import draw
from ui.view import chosen_chart
from ui.work import missing_cases, room_for, study_results

# In pixels, as embed.css lays the page out on the narrowest screen that it is made for.
_PAGE_WIDTH, _PANEL_WIDTH = 300, 140
_SPACING = 70


def chart_alone(study: Study) -> None:
    """Draw the chosen chart with all that a stranger needs. Its panels wrap, since the reader's width is unknown."""
    with room_for(study, missing_cases(study, meetings=CHARTS[chosen_chart(study)].needs_meetings)):
        comparison, covers = _comparison(study)
    markup.show("finding", words=comparison.title, held=False)
    markup.text(subject(study.baseline, covers), "subject")
    markup.show("chart_key", about=comparison.about, keys=comparison.key)
    with st.container(key=f"embed-panels-{len(comparison.names)}"):
        for case, name in enumerate(comparison.names):
            with st.container(gap=None, key=f"embed-panel-{case}"):
                ending = comparison.endings[case] if comparison.endings else ""
                markup.show("embed_heading", name=name, case=case, ending=ending)
                draw(comparison.panel(case), f"alone-{case}", f"{name}. {comparison.about} {ending}")
    markup.text(credit(study.baseline), "small")


def embed_code(study: Study, address: str) -> str:
    """Return an iframe and a script that fits it to the chart. Without the script it is tall enough for a phone."""
    title = f"Parity Lab: {published_name(study.baseline)}"
    return markup.render("embed_code", address=address, title=title, height=_greatest_height(study))


def _comparison(study: Study) -> tuple[Comparison, str]:
    """Return the chosen chart, and the levels and years that it covers."""
    kind, scope = CHARTS[chosen_chart(study)], view.focus(study)
    results = study_results(study, meetings=kind.needs_meetings)
    return kind.compare(study, results, scope, _PANEL_WIDTH), kind.coverage(study, scope)


def _greatest_height(study: Study) -> int:
    """Return a height that holds all of `chart_alone` on the narrowest screen, where it is tallest."""
    comparison, covers = _comparison(study)
    key = " ".join(f"—— {entry.label}" for entry in comparison.key)  # the dashes stand for an entry's symbol
    notices = filter(None, [study.baseline.caveat, version_notice(study)])
    texts = (
        _text_height(comparison.title, _PAGE_WIDTH, 18)
        + _text_height(subject(study.baseline, covers), _PAGE_WIDTH, 15)
        + sum(_text_height(text, _PAGE_WIDTH, 13) for text in (comparison.about, key, credit(study.baseline)))
        + sum(_text_height(notice, _PAGE_WIDTH - 40, 17) + 50 for notice in notices)
    )
    heading = max(_text_height(name, _PANEL_WIDTH, 15) for name in comparison.names)
    ending = max((_text_height(ending, _PANEL_WIDTH, 13) for ending in comparison.endings), default=0)
    rows = math.ceil(len(comparison.names) / 2)
    return _SPACING + texts + rows * (heading + ending + comparison.height + 28)


def _text_height(text: str, room: int, size: int) -> int:
    return math.ceil(len(fitted_lines(text, room, size)) * size * 1.4)
