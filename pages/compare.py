"""Compare: the findings side by side, the charts, and the levers."""

import streamlit as st

from parity_lab.analysis.findings import findings
from parity_lab.analysis.notes import notes
from ui import markup, navigation
from ui.compare import rule_check
from ui.compare.chart_picker import chart_picker
from ui.compare.scenario_editor import scenario_editor, selected
from ui.compare.setup_editor import assumptions_editor, baseline_picker
from ui.link_offer import link_offer
from ui.sharing import toolbar_buttons
from ui.state import visit
from ui.work import study_results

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
        markup.show(
            "cards",
            study=study,
            findings=found,
            notes=notes(study, results),
            agreements=agreements,
            editing=selected() + 1,
        )
        with st.container(key="check"):
            if study.scenarios and agreements is None:
                rule_check.request_button(study, "Does this hold? Check under all three rule sets", "check-cards")
        chart_picker(study, results, large=presenting)
