"""The finding, the choice of chart and the columns. Careers are drawn at once, and the meetings follow."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.baselines.presets import is_real
from parity_lab.compare.caveats import NOT_MEASURED, warnings
from parity_lab.compare.charts import CHARTS
from parity_lab.compare.leads import Comparison
from parity_lab.engine.metrics import RECEIVED
from parity_lab.engine.runs import Runs
from parity_lab.output.chart import Chart
from parity_lab.planning.suggested_target import target_sentences
from parity_lab.study.study import Study
from parity_lab.study.words import quoted
from ui import markup, view, widgets
from ui.charts import draw, page_width
from ui.compare import columns
from ui.compare.scenarios import add_button
from ui.view import chosen_chart
from ui.work import missing_cases, results_at_hand, room_for, study_results


class _Slot:
    """A place that is written to again as results arrive. Unlike st.empty, it is never blank in between."""

    def __init__(self, container: DeltaGenerator) -> None:
        self._place, self._shown = container, ""

    def show(self, html: str) -> None:
        if html != self._shown:
            self._place, self._shown = self._place.html(html), html


def _chart_picker(study: Study) -> None:
    chosen = chosen_chart(study)
    names = {
        n: kind.label for n, kind in CHARTS.items() if n == chosen or (kind.possible(study) and kind.worthwhile(study))
    }
    tied = widgets.bound("chart", chosen, partial(view.put, "chart"))
    widgets.choose("Chart", names, label_visibility="collapsed", width=200, **tied)


class Board:
    def __init__(self, study: Study, full: bool) -> None:
        self._study, self._scope, self._chart, self._full = study, view.focus(study), chosen_chart(study), full
        self._finding = _Slot(st.container(key="finding"))
        if study.target:
            for sentence in target_sentences(study.target, study.baseline):
                markup.text(sentence, "asked")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="views"):
            _chart_picker(study)
            self._about = _Slot(st.container(key="key"))
        self._picture = st.container(key="picture")
        self._columns = columns.lay_out(study)
        self._heads = [_Slot(column.head) for column in self._columns]
        if full:
            add_button(study)
        self._remarks = _Slot(st.container(key="remarks"))
        self._progress = st.container(key="progress")

    def fill(self) -> tuple[list[Runs], Chart]:
        """Simulate what is missing, draw each result as it arrives, and return the full results and their chart."""
        study, missing = self._study, missing_cases(self._study)
        with self._progress, room_for(study, missing):
            results = results_at_hand(study)
            complete = all(RECEIVED in runs for runs in results)
            self._show_figures(results)
            chart = self._draw(results) if complete or not CHARTS[self._chart].needs_meetings else None
            for case, column in enumerate(self._columns):
                columns.controls(column.whole, study, case, self._scope, self._full)
            if not complete:
                results = study_results(study)
                self._show_figures(results)
            return results, chart or self._draw(results)

    def _show_figures(self, results: Sequence[Runs]) -> None:
        study = self._study
        for case, head in enumerate(self._heads):
            head.show(columns.head(study, case, self._scope, results))
        concerned: dict[str, list[str]] = {}
        for scenario, runs in zip(study.scenarios, results[1:], strict=True):
            for warning in warnings(study, scenario, runs, results[0]):
                concerned.setdefault(warning, []).append(scenario.name)
        named = {warning: quoted(names) for warning, names in concerned.items()}
        basis = NOT_MEASURED if is_real(study.baseline) else ""
        self._remarks.show(markup.render("remarks", warnings=named, basis=basis))

    def _draw(self, results: Sequence[Runs]) -> Chart:
        chart = CHARTS[self._chart].build(Comparison(self._study, results, self._scope))
        self._finding.show(markup.render("finding", words=chart.title))
        self._about.show(markup.render("text", words=chart.about, style="small"))
        with self._picture:
            draw(chart, "comparison", page_width(), height=300)
        return chart
