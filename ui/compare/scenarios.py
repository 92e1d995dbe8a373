"""Naming, copying and removing a scenario."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from parity_lab.compare.edits import with_requirements
from parity_lab.editing.edits import Edit
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.study import MAX_SCENARIOS, Scenario, Study, has_default_name, with_names_following
from ui import widgets
from ui.state import add_scenario, edit, visit


class ScenarioColumn(NamedTuple):
    """A scenario's position when its column was drawn. After scenarios are added or removed, it is stale and inert."""

    position: int
    of: int

    def key(self, name: str) -> str:
        return f"{name}-{self.position}-of-{self.of}"

    @property
    def scenario(self) -> Scenario:
        return visit().study.scenarios[self.position]

    @property
    def is_current(self) -> bool:
        return len(visit().study.scenarios) == self.of

    def edit(self, change: Callable[[Scenario], Scenario | None], done: str) -> None:
        """Change or remove the scenario. A default name follows, and an assumption that it now needs is turned on."""

        def changed(study: Study) -> Edit:
            scenarios = list(study.scenarios)
            before = scenarios.pop(self.position)
            if (after := change(before)) is None:
                return Edit(study.replace(scenarios=scenarios))
            scenarios.insert(self.position, after)
            required = [lever.requires for lever in before.interventions]
            with_new_needs = [lever for lever in after.interventions if lever.requires not in required]
            named = with_names_following(study, study.replace(scenarios=scenarios))
            set_aside = visit().set_aside
            if before.name in set_aside:
                set_aside[named.scenarios[self.position].name] = set_aside.pop(before.name)
            return with_requirements(named, with_new_needs)

        if self.is_current:
            edit(changed, done)


def add_button(study: Study) -> None:
    full = len(study.scenarios) == MAX_SCENARIOS
    key = f"add-scenario-{len(study.scenarios)}"
    st.button("Add a scenario", key, on_click=add_scenario, disabled=full)


def scenario_menu(column: ScenarioColumn) -> None:
    menu = st.popover("Edit", type="tertiary", size="small", key=column.key("scenario-menu"), on_change="rerun")
    if not menu.open:
        return
    with menu:
        widgets.problem_in_menu()
        tied = widgets.bound(column.key("name"), column.scenario.name, lambda _: _rename(column))
        st.text_input("Name", max_chars=NAME_LENGTH, **tied)
        with st.container(horizontal=True, gap="xsmall"):
            full = column.of == MAX_SCENARIOS
            st.button("Duplicate", column.key("duplicate"), on_click=_duplicate, args=(column,), disabled=full)
            removal = (lambda _: None, f"Removed “{column.scenario.name}”")
            st.button("Remove", column.key("remove"), on_click=column.edit, args=removal)


def _rename(column: ScenarioColumn) -> None:
    column.edit(lambda scenario: scenario.replace(name=st.session_state[column.key("name")]), "Renamed a scenario")


def _duplicate(column: ScenarioColumn) -> None:
    _rename(column)  # a name that was being typed arrives with the click, in either order
    if column.is_current:
        scenario = column.scenario
        typed = not has_default_name(scenario, visit().study.baseline.groups)
        add_scenario(f"{scenario.name} copy" if typed else None, scenario.interventions)
