"""The levers: adding, naming and removing scenarios, and each one's interventions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from parity_lab.study.groups import GENDERS
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.study import MAX_SCENARIOS, Scenario, Study
from ui import markup, widgets
from ui.state import edit, visit


def selected() -> int:
    """The index of the scenario whose levers are shown, or -1 if there is none."""
    current = visit()
    last = len(current.study.scenarios) - 1
    return current.selected if 0 <= current.selected <= last else last


def add_scenario(name: str, interventions: Sequence[Lever] = ()) -> None:
    """Add a scenario under the first free form of `name`, and select it."""
    taken = {case.name for case in visit().study.cases}
    stem = name[: NAME_LENGTH - 2].strip()
    free = next(n for n in (stem, *(f"{stem} {i}" for i in range(2, 9))) if n not in taken)
    new = Scenario(name=free, interventions=tuple(interventions))
    visit().selected = -1
    edit(lambda study: study.but(scenarios=[*study.scenarios, new]))


def scenario_editor(levers_only: bool = False) -> None:
    study, index = visit().study, selected()
    if study.scenarios:
        names = dict(enumerate(scenario.name for scenario in study.scenarios))
        # The browser knows an option by its name, so a new list of names needs a new widget.
        key = f"scenario-{hash(tuple(names.values()))}"
        widgets.choose("Scenario to change", names, **widgets.bound(key, index, partial(setattr, visit(), "selected")))
    if not levers_only:
        _manage(study, index)
    if study.scenarios:
        for kind in LEVERS.values():
            _intervention(study, index, kind, levers_only)


def _edit_scenario(index: int, change: Callable[[Scenario], Scenario | None]) -> None:
    def changed(study: Study) -> Study:
        scenarios = [change(s) if i == index else s for i, s in enumerate(study.scenarios)]
        return study.but(scenarios=[scenario for scenario in scenarios if scenario])

    edit(changed)


def _manage(study: Study, index: int) -> None:
    full = len(study.scenarios) == MAX_SCENARIOS
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Add", on_click=add_scenario, args=("New scenario",), disabled=full, size="small")
        if not study.scenarios:
            return
        scenario = study.scenarios[index]
        copy = (f"{scenario.name} copy", scenario.interventions)
        st.button("Duplicate", on_click=add_scenario, args=copy, disabled=full, size="small")
        st.button("Remove", on_click=_edit_scenario, args=(index, lambda _: None), size="small")
    if full:
        markup.text("Five scenarios is the most that fit side by side.", "small")
    rename = widgets.bound("name", scenario.name, lambda name: _edit_scenario(index, lambda s: s.but(name=name)))
    st.text_input("Name", max_chars=NAME_LENGTH, **rename)


def _intervention(study: Study, index: int, kind: type[Lever], levers_only: bool) -> None:
    places = [i for i, item in enumerate(study.scenarios[index].interventions) if isinstance(item, kind)]

    def toggle(on: bool) -> None:
        added = [kind.usual(study.baseline)] if on else []
        _edit_scenario(
            index,
            lambda s: s.but(interventions=[*(i for i in s.interventions if not isinstance(i, kind)), *added]),
        )

    with st.container(key=f"lever-{kind.__name__}", gap="xsmall"):
        st.toggle(
            f"**{kind.title}**",
            help=GENDERS.fill(kind.summary),
            **widgets.bound(f"on-{kind.__name__}", bool(places), toggle),
        )
        # A study file may hold several of one type, in different years.
        for count, place in enumerate(places):
            _settings(study, index, place, f"{kind.__name__}-{count}", levers_only)


def _settings(study: Study, index: int, place: int, key: str, levers_only: bool) -> None:
    item = study.scenarios[index].interventions[place]
    params = item.params()

    def change(name: str, value: Any) -> None:
        def changed(scenario: Scenario) -> Scenario:
            items = [it.but(**{name: value}) if i == place else it for i, it in enumerate(scenario.interventions)]
            return scenario.but(interventions=items)

        _edit_scenario(index, changed)

    def tie(name: str) -> tuple[Any, ...]:
        return params[name], f"{key}-{name}", getattr(item, name), partial(change, name)

    for name, param in params.items():
        if param.kind == "share":
            widgets.lever(*tie(name))
        elif param.kind == "choice":
            widgets.field(*tie(name))
    if item.caution:
        markup.text(item.caution, "small")
    if levers_only:
        return
    choice_of_levels = "levels" in params and len(study.baseline.levels) > 1
    with st.popover("When and where", type="tertiary", size="small", key=f"{key}-timing"):
        widgets.field(*tie("start_year"))
        widgets.field(*tie("end_year"))
        if choice_of_levels:
            param, name, levels, setter = tie("levels")
            chosen = [] if levels == "all" else list(levels)
            st.multiselect(
                param.label,
                [n for i, n in enumerate(study.baseline.level_names) if i or n in chosen],
                help=param.help,
                placeholder="All levels",
                **widgets.bound(name, chosen, lambda names: setter(names or "all")),
            )
