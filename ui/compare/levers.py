"""A scenario's levers. Every widget follows from the lever's class."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from parity_lab.compare.edits import with_other_choice
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import Institution
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import Param
from parity_lab.study.study import Scenario
from parity_lab.study.words import lower_first
from ui import markup, widgets
from ui.compare.scenarios import ScenarioColumn
from ui.state import edit, turn_on, visit

_CALENDAR = ("start_year", "end_year")


def levers(column: ScenarioColumn, baseline: Institution, full: bool) -> None:
    present = column.scenario.interventions
    for i, lever in enumerate(present):
        # A study file may hold several of one type, for different years or levels.
        key = column.key(f"{lever.type}-{[other.type for other in present[:i]].count(lever.type)}")
        with st.container(key=f"lever-{key}", gap=None):
            change = partial(_change, column, i, lever.type)
            _sliders(lever, baseline, key, change)
            if lever.main_choice:
                _main_choice(lever, key, change)
            if full:
                _settings(column, lever, baseline, key, change)
    others = {name: kind.title for name, kind in LEVERS.items() if name not in {lever.type for lever in present}}
    if others:
        key = column.key("add-lever")
        st.menu_button(
            "Add a lever",
            list(others),
            format_func=others.__getitem__,
            key=key,
            on_click=lambda: _add(column, st.session_state[key]),
            type="tertiary" if present else "primary",
            size="small",
        )


def _sliders(lever: Lever, baseline: Institution, key: str, change: Callable[..., None]) -> None:
    groups = widgets.plain(baseline.groups)
    params = lever.params(groups)
    sizes = {name: getattr(lever, name) for name in lever.sized_by}
    together = len(set(sizes.values())) == 1
    for name, size in list(sizes.items())[: 1 if together else None]:
        meaning = groups.fill(lever.size_meaning) if together and lever.size_meaning else params[name].label
        setter = partial(_set, change, *(sizes if together else [name]))
        widgets.slider(f"**{lever.title}.** {meaning}", params[name], f"{key}-{name}", size, setter)
    if not sizes:
        st.markdown(f"**{lever.title}**")
    is_usual = (
        not lever.delayed(1 - visit().study.first_year).limits(baseline) and lever.start_year >= visit().study.age
    )
    if not is_usual or lever.is_drastic:
        markup.text(lever.describe(baseline), "small")
    if hint := lever.hint(baseline):
        markup.text(hint, "small")


def _main_choice(lever: Lever, key: str, change: Callable[..., None]) -> None:
    name = lever.main_choice
    param = lever.params()[name]
    tied = widgets.bound(f"{key}-{name}", getattr(lever, name), partial(_set, change, name))
    widgets.switch(param.label, param.choices, label_visibility="collapsed", **tied)
    for assumption in lever.unmet(visit().study.assumptions):
        label = lower_first(Assumptions.params()[assumption].label)
        st.button(f"Turn the {label} on", f"{key}-needs-{assumption}", on_click=turn_on, args=(lever,), size="small")


def _compare_choices(column: ScenarioColumn, lever: Lever) -> None:
    if column.is_current:
        add = partial(with_other_choice, position=column.position, lever=lever)
        edit(add, "Added a scenario", looking={"chart": "comments"} if lever.needs_meetings else None)


def _settings(
    column: ScenarioColumn, lever: Lever, baseline: Institution, key: str, change: Callable[..., None]
) -> None:
    panel = st.popover("More", type="tertiary", size="small", key=f"settings-{key}", on_change="rerun")
    if not panel.open:
        return
    with panel:
        widgets.problem_in_menu()
        actions = f" Usual actions: {', '.join(map(lower_first, lever.actions))}." if lever.actions else ""
        markup.text(f"{baseline.groups.fill(lever.summary)}{actions} {lever.caution}", "small")
        if lever.main_choice:
            param = lever.params()[lever.main_choice]
            label = f"Compare {' with '.join(map(lower_first, param.choices.values()))}"
            st.button(label, f"both-{key}", param.help, _compare_choices, (column, lever), size="small")
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key=f"fields-{key}"):
            for name, param in lever.params(widgets.plain(baseline.groups)).items():
                tie = param, f"{key}-set-{name}", getattr(lever, name), partial(_set, change, name)
                if param.kind == "levels":
                    _levels(baseline, *tie)
                elif name in _CALENDAR:
                    widgets.year(*tie, visit().study)
                elif lever.sized_by != (name,) and name != lever.main_choice:
                    widgets.field(*tie)
            st.button("Take this lever out", f"remove-lever-{key}", on_click=change, args=(None,))


def _levels(baseline: Institution, param: Param, key: str, value: Any, setter: widgets.Setter) -> None:
    tied = widgets.bound(key, [] if value == "all" else list(value), lambda names: setter(names or "all"))
    st.multiselect(param.label, baseline.level_names, help=param.help, placeholder="All levels", **tied)


def _set(change: Callable[..., None], *names_and_value: Any) -> None:
    *names, value = names_and_value
    change(dict.fromkeys(names, value))


def _change(column: ScenarioColumn, position: int, kind: str, fields: dict[str, Any] | None) -> None:
    """Set some of a lever's fields or, with None, take it out."""

    def changed(scenario: Scenario) -> Scenario:
        present = list(scenario.interventions)
        if [lever.type for lever in present[position : position + 1]] != [kind]:
            return scenario
        if fields is None:
            visit().set_aside.setdefault(scenario.name, {})[kind] = present.pop(position)
        else:
            present[position] = present[position].replace(**fields)
        return scenario.replace(interventions=present)

    column.edit(changed, f"{'Took out' if fields is None else 'Changed'} {lower_first(LEVERS[kind].title)}")


def _add(column: ScenarioColumn, kind: str) -> None:
    def added(scenario: Scenario) -> Scenario:
        baseline, earlier = visit().study.baseline, visit().set_aside.get(scenario.name, {}).get(kind)
        fits = earlier and set(earlier.named_levels) <= set(baseline.level_names)
        return scenario.replace(
            interventions=[*scenario.interventions, earlier if fits else visit().study.new_lever(LEVERS[kind])]
        )

    column.edit(added, f"Added {lower_first(LEVERS[kind].title)}")
