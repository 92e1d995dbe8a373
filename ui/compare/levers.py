"""The table of levers: a row for each, and a column for each scenario. Every widget follows from the lever's class."""

from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.compare.edits import lever_for, resized, resting_size, with_lever
from parity_lab.output.text import fitted_lines
from parity_lab.study.levers.base import LEVERS, Lever
from parity_lab.study.levers.careers import EqualityPolicy, PromotionCorrection
from parity_lab.study.levers.objection import ExtraObjection, NoObjection
from parity_lab.study.study import MAX_SCENARIOS, Scenario, Study
from parity_lab.study.words import lower_first
from ui import markup, view, widgets
from ui.compare.scenarios import ScenarioColumn, scenario_menu
from ui.state import add_scenario, visit

CHARTS_FIRST = "charts-first"
"""The key of the fragment that a slider reruns before the whole page, and in session state that it has."""
_LABELS = 12.5  # the first column's width in compare.css, in lines of text


def rows(study: Study) -> list[tuple[type[Lever], int]]:
    """Return the three main levers and any other that is in use. A scenario may hold several of a kind, so each row
    says which of them it is."""
    counts: Counter[type[Lever]] = Counter([EqualityPolicy, ExtraObjection])
    counts[PromotionCorrection] = len(study.baseline.levels) > 1
    for scenario in study.scenarios:
        counts |= Counter(map(type, scenario.interventions))
    return [(kind, nth) for kind in LEVERS.values() for nth in range(counts[kind])]


def name_lines(study: Study, width: int, text: int) -> int:
    """Return how many lines the longest scenario's name takes at the head of its column."""
    room = (width - _LABELS * text) / max(len(study.scenarios), 3) - 0.9 * text
    return max(2, *(len(fitted_lines(f"Edit {case.name}", max(room, 6 * text), text)) for case in study.cases))


def table(study: Study, lines: int, is_stacked: bool) -> list[DeltaGenerator]:
    """Draw the table, and return the place under each case's name. Stacked, each slider shows its own label."""
    places, shown, groups = [], rows(study), study.baseline.groups
    resting = {kind: resting_size(study, kind) for kind, _ in shown}
    with st.container(key="stacked" if is_stacked else "columns", gap=None):
        for case, scenario in enumerate(study.cases):
            with st.container(key=f"column-{case}", gap=None):
                markup.show(
                    "column_head", name=scenario.name, case=case, lines=lines, is_front=case == view.front(study)
                )
                places.append(st.container(key=f"outlook-{case}"))
                if not case:
                    markup.show("lever_names", kinds=[kind for kind, _ in shown], groups=groups)
                    continue
                column = ScenarioColumn(case - 1, len(study.scenarios))
                scenario_menu(column)
                for kind, nth in shown:
                    _slider(column, kind, nth, resting[kind], is_stacked)
    return places


def _slider(column: ScenarioColumn, kind: type[Lever], nth: int, rest: float, is_labelled: bool) -> None:
    """Draw a lever's slider, which stands at `rest` in a scenario that does not use it, or its switch."""
    study, name = visit().study, kind.model_fields["type"].default
    label, key = f"{kind.title}, scenario {column.position + 1}", column.key(f"{name}-{nth}")
    if is_labelled and kind.size_meaning:
        label = f"{kind.title}: {lower_first(widgets.plain(study.baseline.groups).fill(kind.size_meaning))}"
    labelled: dict[str, Any] = {"label_visibility": "visible" if is_labelled else "collapsed"}

    def own(scenario: Scenario) -> Lever | None:
        return next(islice((lever for lever in scenario.interventions if type(lever) is kind), nth, None), None)

    def change(to: Callable[[Scenario], Scenario]) -> None:
        column.edit(to, f"Changed {lower_first(kind.title)}")

    lever, param = own(column.scenario), kind.size_param()
    if param is None:

        def switch(on: bool) -> None:
            change(lambda one: with_lever(one, own(one), lever_for(study, one, kind) if on else None))

        st.toggle(label, **labelled, **widgets.bound(key, lever is not None, switch))
        return
    scale, unit = (100, "%%") if param.kind == "share" else (1, " yr")
    size = round(scale * (lever.size or 0 if lever else rest), 1)
    number: Any = int if size == round(size) else float  # in whole steps, unless the study holds a finer value

    def move(value: float) -> None:
        change(lambda one: resized(visit().study, one, kind, own(one), round(value / scale, 6)))
        st.session_state[CHARTS_FIRST] = True
        st.rerun(CHARTS_FIRST)

    st.slider(
        label,
        number(scale * param.low),
        number(max(scale * param.high, size)),
        step=1 if number is int else 0.1,
        format=f"%g{unit}{' now' if rest and not lever else ''}",
        **labelled,
        **widgets.bound(f"{key}-{number.__name__}", number(size), move),
    )


def add_buttons(study: Study) -> None:
    """Draw the buttons that add a scenario, and a lever to the scenario in front."""
    count = len(study.scenarios)
    st.button(
        "Add a scenario", f"add-scenario-{count}", on_click=add_scenario, disabled=count == MAX_SCENARIOS, size="small"
    )
    shown = {NoObjection, *(kind for kind, _ in rows(study))}
    others = {name: kind.title for name, kind in LEVERS.items() if kind not in shown}

    def add() -> None:
        kind = LEVERS[st.session_state["add-lever"]]
        column = ScenarioColumn((view.front(study) or count) - 1, count)
        column.edit(lambda one: with_lever(one, None, lever_for(study, one, kind)), f"Added {lower_first(kind.title)}")

    if others and count:
        st.menu_button(
            "Add a lever", list(others), format_func=others.__getitem__, key="add-lever", on_click=add, size="small"
        )
