"""A scenario's menu: its name, its stop, and where and when each of its levers acts."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from parity_lab.compare.edits import stopped, with_changed, with_lever
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.study import MAX_SCENARIOS, Scenario, has_default_name, lasts
from parity_lab.study.words import lower_first, plural
from ui import markup, view, widgets
from ui.state import add_scenario, edit, identities, visit

_STOPS = (2, 3, 5, 10)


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

    def edit(self, change: Callable[[Scenario], Scenario], done: str) -> None:
        """Change the scenario, and bring it to the front."""
        if self.is_current:
            looking = {"front": str(self.position + 1)}
            edit(lambda study: with_changed(study, self.position, change(self.scenario)), done, looking=looking)

    def remove(self) -> None:
        if self.is_current:
            done = f"Removed “{self.scenario.name}”"
            edit(lambda study: with_changed(study, self.position, None), done, looking={"front": None})


def scenario_menu(column: ScenarioColumn) -> None:
    """Draw the menu. Opening it brings the scenario to the front."""
    key, scenario = column.key("scenario-menu"), column.scenario
    touched = partial(view.put, "front", str(column.position + 1))
    menu = st.popover("Edit", type="tertiary", size="small", key=key, on_change=touched)
    if not menu.open:
        return
    with menu, st.container(key="scenario-settings", gap="xsmall"):
        widgets.problem_in_menu()
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            tied = widgets.bound(column.key("name"), scenario.name, lambda _: _rename(column))
            st.text_input("Name", max_chars=NAME_LENGTH, **tied)
            full = column.of == MAX_SCENARIOS
            st.button("Duplicate", column.key("duplicate"), on_click=_duplicate, args=(column,), disabled=full)
            st.button("Remove", column.key("remove"), on_click=column.remove)
        if any(not lever.is_passing for lever in scenario.interventions):
            years = lasts(scenario.interventions) or 0
            stops = {n: plural(n, "year") if n else "Never" for n in sorted({0, years, *_STOPS})}
            tied = widgets.bound(
                column.key("stop"), years, lambda n: column.edit(partial(stopped, years=n), "Changed when it stops")
            )
            widgets.switch("Stop after", stops, **tied)
        for number, lever in zip(identities(key, scenario.interventions), scenario.interventions, strict=True):
            _lever_settings(column, lever, column.key(f"{lever.type}-set-{number}"))


def _lever_settings(column: ScenarioColumn, lever: Lever, key: str) -> None:
    """Draw the levels at which a lever acts and, one click further, the rest of its settings."""
    study, baseline = visit().study, visit().study.baseline
    position = column.scenario.interventions.index(lever)

    def change(name: str, value: Any) -> None:
        """Set one field or, with no name, take the lever out."""

        def changed(scenario: Scenario) -> Scenario:
            now = next((one for one in scenario.interventions[position:][:1] if one.type == lever.type), None)
            return with_lever(scenario, now, now.replace(**{name: value}) if now and name else None)

        column.edit(changed, f"{'Changed' if name else 'Took out'} {lower_first(lever.title)}")

    params = lever.params(widgets.plain(baseline.groups))
    if "levels" in params and len(baseline.levels) > 1:
        names = {name: widgets.plain_name(name, f"Level {i}") for i, name in enumerate(baseline.level_names, 1)}
        tied = widgets.bound(f"{key}-levels", list(lever.named_levels), lambda some: change("levels", some or "all"))
        label = f"**{lever.title}**: only {lever.preposition}"
        st.pills(label, list(names), selection_mode="multi", format_func=names.__getitem__, **tied)
    more = st.expander(f"More on {lower_first(lever.title)}", key=f"more-{key}", on_change="rerun", type="compact")
    if not more.open:
        return
    with more, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key=f"fields-{key}"):
        actions = f"Usual actions: {', '.join(map(lower_first, lever.actions))}." if lever.actions else ""
        markup.text(f"{baseline.groups.fill(lever.summary)} {lever.hint(baseline)} {actions} {lever.caution}", "small")
        for name, param in params.items():
            tie = param, f"{key}-{name}", getattr(lever, name), partial(change, name)
            if name in ("start_year", "end_year"):
                widgets.year(*tie, study)
            elif name != "levels" and lever.sized_by != (name,) and (name != "route" or lever.is_drastic):
                widgets.field(*tie)
        st.button("Take this lever out", f"remove-{key}", on_click=change, args=("", None))


def _rename(column: ScenarioColumn) -> None:
    column.edit(lambda scenario: scenario.replace(name=st.session_state[column.key("name")]), "Renamed a scenario")


def _duplicate(column: ScenarioColumn) -> None:
    _rename(column)  # a name that was being typed arrives with the click, in either order
    if column.is_current:
        scenario = column.scenario
        typed = not has_default_name(scenario, visit().study.baseline.groups)
        add_scenario(f"{scenario.name} copy" if typed else None, scenario.interventions)
