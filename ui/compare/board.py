"""The finding, the choice of chart and the columns, filled in as results arrive."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.analysis import robustness
from parity_lab.analysis.notes import warnings
from parity_lab.analysis.outcomes import Outcome
from parity_lab.engine.metrics import RECEIVED, SHARE
from parity_lab.engine.runs import Runs
from parity_lab.reports.charts.compare import CHARTS
from parity_lab.reports.charts.compare.panels import Comparison
from parity_lab.study.study import Study
from parity_lab.study.words import listing
from ui import markup, view
from ui.compare import columns
from ui.compare.views import chosen_chart, view_picker
from ui.work import results_at_hand, study_results, working


class Board:
    def __init__(self, study: Study, full: bool) -> None:
        self.study, self.scope, self.chart = study, view.focus(study), chosen_chart(study)
        self.kind = CHARTS[self.chart]
        self._finding = st.container(key="finding")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="views"):
            view_picker(study)
            self._key = st.container(key="key")
        self._columns = columns.lay_out(study)
        self._slots = [columns.results_slots(column, case) for case, column in enumerate(self._columns)]
        self._remarks = st.container(key="remarks")
        self._progress = st.container(key="progress")
        self._full = full

    def fill(self) -> tuple[list[Runs], Comparison]:
        study = self.study
        with self._progress:
            early = results_at_hand(study)
        complete = all(RECEIVED in runs for runs in early)
        heads = [slots.head.empty() for slots in self._slots]
        disputed = self._disputed(early, compute=False) if complete else {}

        def show_heads(results: Sequence[Runs]) -> None:
            for case, slot in enumerate(heads):
                slot.html(columns.head(study, case, self.scope, results, disputed.get(case, ())))

        show_heads(early)
        comparison = None if self.kind.needs_meetings and not complete else self._draw(early)
        waiting = [] if comparison else self._wait()
        for case, column in enumerate(self._columns):
            columns.controls(column, study, case, self.scope, self._full)
        remarks = self._remarks.empty()
        remarks.html(self._warnings(early, bool(disputed)))

        with self._progress:
            results = early if complete else study_results(study)
        if not complete:
            show_heads(results)
        comparison = comparison or self._draw(results, waiting)
        with self._progress:
            checked = self._disputed(results, compute=True)
        if checked != disputed:
            disputed = checked
            show_heads(results)
            remarks.html(self._warnings(results, bool(disputed)))
        return results, comparison

    def _draw(self, results: Sequence[Runs], waiting: Sequence[DeltaGenerator] = ()) -> Comparison:
        comparison = self.kind.compare(self.study, results, self.scope)
        finding, key, *panels = waiting or (self._finding, self._key, *(slots.chart for slots in self._slots))
        finding.html(markup.render("finding", words=comparison.title))
        key.html(markup.render("chart_key", chart=comparison))
        for case, slot in enumerate(panels):
            with slot:
                columns.panel(comparison, case)
        return comparison

    def _wait(self) -> list[DeltaGenerator]:
        """Hold the places of what the meetings decide, so that nothing jumps and nothing stale is shown."""
        slots = [place.empty() for place in (self._finding, self._key, *(slots.chart for slots in self._slots))]
        slots[0].html(markup.render("finding", words="Simulating the meetings…"))
        for slot in slots[2:]:
            with slot:
                columns.waiting_panel()
        return slots

    def _disputed(self, results: Sequence[Runs], compute: bool) -> dict[int, list[Outcome]]:
        """The headline figures whose direction the versions of the research dispute, by case."""
        shown = [Outcome(SHARE, self.scope), Outcome(RECEIVED, self.scope)]
        with self._progress, working("Checking other versions of the research", robustness.size(self.study)) as sim:
            return robustness.disputes(sim, self.study, results, shown, compute)

    def _warnings(self, results: Sequence[Runs], disputed: bool) -> str:
        found: dict[str, list[str]] = {}
        for case, runs in zip(self.study.scenarios, results[1:], strict=True):
            for warning in warnings(self.study, case, runs, results[0]):
                found.setdefault(warning, []).append(case.name)
        return markup.render(
            "remarks", warnings={text: listing(names) for text, names in found.items()}, disputed=disputed
        )
