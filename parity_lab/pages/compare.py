"""Compare: the findings side by side, the charts, and the levers."""

import streamlit as st

from parity_lab.analysis.findings import findings
from parity_lab.ui import markup, navigation, rule_check
from parity_lab.ui.chart_picker import chart_picker
from parity_lab.ui.link_offer import link_offer
from parity_lab.ui.scenario_editor import scenario_editor, selected
from parity_lab.ui.setup_editor import assumptions_editor, baseline_picker
from parity_lab.ui.sharing import download_menu, study_menu
from parity_lab.ui.state import visit
from parity_lab.ui.work import study_results

study = visit().study

st.title("What would change the picture for women?", anchor=False)
markup.text(
    "Pick an institution, switch on interventions, and compare what follows. "
    "This is a model for exploring ideas, not a forecast.",
    "lead",
)
navigation.link("story", "New here? See how it works in three minutes →")

with st.container(key="workbench"):
    with st.container(key="levers"):
        st.html('<h2 id="levers" class="pl-panel-title">Levers</h2>')
        baseline_picker()
        scenario_editor()
        assumptions_editor()

    with st.container(key="results"):
        toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar")
        results = study_results(study)
        with toolbar:
            markup.show("results_title", study=study)
            download_menu(study, results)
            study_menu(study)
        with st.container(key="unsaved"):
            link_offer()
        agreements = rule_check.checked(study)
        found = findings(study, results)
        markup.show("cards", study=study, findings=found, agreements=agreements, editing=selected() + 1)
        with st.container(key="check"):
            if study.scenarios and agreements is None:
                rule_check.request_button(study, "Does this hold? Check under all three rule sets", "check-cards")
        chart_picker(study, results)
