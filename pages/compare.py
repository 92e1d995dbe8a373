"""Compare: one finding, and a column for each scenario with its figures, its chart and its levers."""

import streamlit as st

from parity_lab.baselines.descriptions import source
from parity_lab.baselines.presets import organisation_of
from ui import markup, view
from ui.compare.board import Board
from ui.compare.controls import controls, late_start_offer
from ui.compare.details import details
from ui.compare.embed import chart_alone
from ui.state import visit

study = visit().study
full = view.mode() == "page" and not st.context.is_embedded

if view.mode() == "chart":
    chart_alone(study)
else:
    controls(study, full)
    with st.container():
        late_start_offer(study)
    results, chart = Board(study, full).fill()
    if organisation_of(study.baseline):  # its publisher's licence asks for credit
        markup.text(source(study.baseline), "small")
    if view.mode() == "page":
        details(study, results, chart)
