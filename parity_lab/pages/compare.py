"""Compare: the findings side by side, the charts, and the levers."""

import streamlit as st

from parity_lab.analysis.findings import findings
from parity_lab.ui import markup, navigation, rule_check
from parity_lab.ui.chart_picker import chart_picker
from parity_lab.ui.link_offer import link_offer
from parity_lab.ui.scenario_editor import scenario_editor, selected
from parity_lab.ui.setup_editor import assumptions_editor, baseline_picker
from parity_lab.ui.sharing import toolbar_buttons
from parity_lab.ui.state import visit
from parity_lab.ui.work import study_results

study, presenting = visit().study, navigation.presenting()
bare = presenting or bool(st.context.is_embedded)
CAUTION = "This is a model for exploring ideas, not a forecast."

if not bare:
    st.title("What would change the picture for women?", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.text(f"Pick an institution, switch on interventions, and compare what follows. {CAUTION}", "lead")
        navigation.link("story", "New here? See how it works →")

with st.container(key="workbench"):
    with st.container(key="levers"):
        st.html('<h2 id="levers" class="pl-panel-title">Levers</h2>')
        if not bare:
            baseline_picker()
        scenario_editor(levers_only=bare)
        if not bare:
            assumptions_editor()
        st.html('<a class="pl-jump" href="#findings">See the findings ↑</a>')

    with st.container(key="results"):
        toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar")
        with toolbar:
            markup.show("results_title", study=study, caution=CAUTION * bare)
        with st.container(key="unsaved"):
            link_offer()
        results = study_results(study)
        agreements = rule_check.checked(study)
        with toolbar:
            toolbar_buttons(study, results, agreements)
        found = findings(study, results)
        markup.show("cards", study=study, findings=found, agreements=agreements, editing=selected() + 1)
        with st.container(key="check"):
            if study.scenarios and agreements is None:
                rule_check.request_button(study, "Does this hold? Check under all three rule sets", "check-cards")
        chart_picker(study, results, large=presenting)
