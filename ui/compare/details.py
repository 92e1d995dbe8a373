"""What is one click away: every figure with its range, the notes, and the check under the other rule sets."""

from collections.abc import Sequence

import streamlit as st

from parity_lab.baselines.descriptions import source
from parity_lab.compare import rule_check
from parity_lab.compare.caveats import notes
from parity_lab.compare.chapters import figures_table
from parity_lab.compare.findings import findings
from parity_lab.engine.runs import Runs
from parity_lab.output.chart import Chart
from parity_lab.study.study import Study
from parity_lab.study.words import quoted
from ui import markup, navigation, view
from ui.work import working


def details(study: Study, results: Sequence[Runs], chart: Chart) -> None:
    """Draw the expanders under the charts. The content of each is computed only while it is open."""
    parts = {"All figures, with their ranges": _figures, "Notes and sources": _notes}
    if study.scenarios:
        parts["Does it hold in other versions of the research?"] = _check
    for label, show in parts.items():
        panel = st.expander(label, key=f"details{show.__name__}", on_change="rerun")
        if panel.open:
            with panel:
                show(study, results, chart)


def _figures(study: Study, results: Sequence[Runs], chart: Chart) -> None:
    table = figures_table(study, findings(study, results, view.focus(study)))
    markup.text(table.caption, "small")
    markup.table(table, "Every headline figure", "prose")
    markup.text(chart.about, "small")
    markup.table(chart.table, chart.about, "numeric tall")


def _notes(study: Study, results: Sequence[Runs], chart: Chart) -> None:
    markup.text(source(study.baseline))
    for note, names in notes(study, results, view.focus(study)).items():
        markup.text(f"{quoted(names)}: {note}" if names else note)
    navigation.link("method", "What the model leaves out →")


def _check(study: Study, results: Sequence[Runs], chart: Chart) -> None:
    markup.text(
        "The paper behind the meetings and two versions of its authors' code differ in what objecting teaches people. "
        "Each finding is simulated under all three.",
        "small",
    )
    with working("Checking other versions of the research", rule_check.size(study)) as sim:
        found = rule_check.agreements(sim, study, view.focus(study))
    markup.show("agreement", checks=zip(study.scenarios, found, strict=True))
