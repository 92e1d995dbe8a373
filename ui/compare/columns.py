"""A column for each scenario. Careers are drawn at once, and the meetings follow into the same places."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.analysis.findings import headline
from parity_lab.analysis.outcomes import Outcome, posts
from parity_lab.engine.metrics import RECEIVED, SHARE
from parity_lab.engine.runs import Runs
from parity_lab.reports.charts.compare.panels import HEIGHT, Comparison
from parity_lab.study.study import Study
from ui import markup
from ui.charts import draw
from ui.compare.baseline import about_baseline
from ui.compare.levers import levers
from ui.compare.scenarios import Column, scenario_menu

_LONG_NAME = 100  # letters across all columns, beyond which names take two lines


class Slots(NamedTuple):
    """Where one column's results go."""

    head: DeltaGenerator
    chart: DeltaGenerator


def lay_out(study: Study) -> list[DeltaGenerator]:
    count = len(study.cases)
    with st.container(key=f"columns-of-{count}", gap="xsmall"):
        return [st.container(key=f"column-{case}", gap="xxsmall") for case in range(count)]


def results_slots(column: DeltaGenerator, case: int) -> Slots:
    results = column.container(key=f"results-{case}", gap=None)
    return Slots(results.container(gap=None), results.container(gap=None, key=f"panel-{case}"))


def controls(column: DeltaGenerator, study: Study, case: int, scope: int, full: bool) -> None:
    with column:
        if not case:
            about_baseline(study, scope, full)
            return
        place = Column(case - 1, len(study.scenarios))
        if full:
            scenario_menu(place)
        levers(place, study.baseline, full)


def head(study: Study, case: int, scope: int, results: Sequence[Runs], disputed: Sequence[Outcome] = ()) -> str:
    """The name and the two figures. One whose meetings are still to come is left open."""
    runs, baseline, institution = results[case], results[0], study.baseline
    labels = {
        Outcome(SHARE, scope): f"{institution.groups.people()} in {posts(institution, scope)}",
        Outcome(RECEIVED, scope): f"biased comments {institution.groups.one()} hears in 100 meetings",
    }
    figures = [
        {
            "label": label,
            "found": headline(outcome, runs, baseline if case else None) if ready else None,
            "today": outcome.show(outcome.mean(runs, 0)) if ready else "",
            "disputed": outcome in disputed,
        }
        for outcome, label in labels.items()
        for ready in [outcome.metric in runs and outcome.metric in baseline]
    ]
    long = max(len(one.name) for one in study.cases) * len(study.cases) > _LONG_NAME
    return markup.render("column_head", name=study.cases[case].name, case=case, figures=figures, long=long)


def panel(comparison: Comparison, case: int) -> None:
    alt = f"{comparison.names[case]}. {comparison.about} The figures are under “All figures”."
    draw(comparison.panel(case), f"chart-{case}", alt)


def waiting_panel() -> None:
    st.html(f'<div class="pl-waiting" style="height: {HEIGHT}px" role="status">Simulating the meetings…</div>')
