"""Compare: one finding, and a column for each scenario with its figures, its chart and its levers."""

import streamlit as st

from parity_lab.loading.presets import organisation_of
from parity_lab.reports.charts.compare import CHARTS
from parity_lab.reports.images import credit
from parity_lab.reports.sentences.baseline import source
from ui import markup, view
from ui.charts import draw
from ui.compare.board import Board
from ui.compare.controls import controls
from ui.compare.details import details
from ui.compare.views import chosen_chart
from ui.state import visit
from ui.work import missing_cases, room_for, study_results

study = visit().study
full = view.mode() == "page" and not st.context.is_embedded

if view.mode() == "chart":
    kind = CHARTS[chosen_chart(study)]
    with room_for(study, missing_cases(study, meetings=kind.needs_meetings)):
        chart = kind.build(study, study_results(study, meetings=kind.needs_meetings), view.focus(study))
    markup.show("finding", words=chart.title, held=False)
    draw(chart.figure, "alone", f"{chart.title} {chart.about}")
    markup.text(f"{chart.about} {credit(study.baseline)}", "small")
else:
    controls(study, full)
    if organisation_of(study.baseline):  # a named body's results must not be taken for observations
        markup.text(source(study.baseline), "small")
    results, comparison = Board(study, full).fill()
    if view.mode() == "page":
        details(study, results, comparison)
