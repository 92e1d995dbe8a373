"""The table of levers: a row for each, and a column with a menu for each scenario. A lever's class sets its widgets."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.compare.edits import lever_for, resized, resting_size, stopped, with_changed, with_lever, with_setting
from parity_lab.output.text import fitted_lines
from parity_lab.study import (
    LEVERS,
    MAX_SCENARIOS,
    NAME_LENGTH,
    EqualityPolicy,
    ExtraObjection,
    Lever,
    NoObjection,
    PromotionCorrection,
    Record,
    Scenario,
    Study,
    has_default_name,
    lasts,
    lower_first,
    plural,
)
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
            edit(done, lambda study: with_changed(study, self.position, change(self.scenario)), looking=looking)

    def remove(self) -> None:
        if self.is_current:
            edit(f"Removed “{self.scenario.name}”", with_changed, self.position, None, looking={"front": None})


def scenario_menu(column: ScenarioColumn) -> None:
    """Draw the menu. Opening it brings the scenario to the front."""
    key, scenario = column.key("scenario-menu"), column.scenario
    touched = partial(view.put, "front", str(column.position + 1))
    menu = st.popover("Edit", type="tertiary", size="small", key=key, on_change=touched)
    if not menu.open:
        return
    with menu, markup.block("scenario-settings"):
        widgets.problem_in_menu()
        with markup.fields():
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
    study, baseline = visit().study, visit().baseline
    position = column.scenario.interventions.index(lever)

    def change(name: str, value: Any) -> None:
        """Set one field or, with no name, take the lever out."""

        def changed(scenario: Scenario) -> Scenario:
            now = next((one for one in scenario.interventions[position:][:1] if one.type == lever.type), None)
            return with_lever(scenario, now, with_setting(now, name, value) if now and name else None)

        column.edit(changed, f"{'Changed' if name else 'Took out'} {lower_first(lever.title)}")

    params = lever.params(widgets.plain(baseline.groups))
    if "levels" in params and baseline.has_several_levels:
        names = {name: widgets.plain_name(name, f"Level {i}") for i, name in enumerate(baseline.level_names, 1)}
        tied = widgets.bound(f"{key}-levels", list(lever.named_levels), lambda some: change("levels", some or "all"))
        label = f"**{lever.title}**: only {lever.preposition}"
        st.pills(label, list(names), selection_mode="multi", format_func=names.__getitem__, **tied)
    more = st.expander(f"More on {lower_first(lever.title)}", key=f"more-{key}", on_change="rerun", type="compact")
    if not more.open:
        return
    with more, markup.fields(f"fields-{key}"):
        actions = f"Usual actions: {', '.join(map(lower_first, lever.actions))}." if lever.actions else ""
        markup.remark(f"{baseline.groups.fill(lever.summary)} {lever.hint(baseline)} {actions} {lever.caution}")
        for name, param in params.items():
            tie = f"{key}-{name}", getattr(lever, name), partial(change, name)
            if name == "start_year":
                widgets.year(param.label, study, 1, widgets.bound(*tie))
            elif name == "end_year":
                if not lever.is_passing:  # or its slider sets how long it lasts
                    widgets.year(param.label, study, 1, widgets.bound(*tie), index=None, placeholder=param.unset)
            elif name != "levels" and lever.sized_by != (name,) and (name != "route" or lever.is_drastic):
                widgets.field(param, *tie)
        st.button("Take this lever out", f"remove-{key}", on_click=change, args=("", None))


def _rename(column: ScenarioColumn) -> None:
    column.edit(lambda scenario: scenario.replace(name=st.session_state[column.key("name")]), "Renamed a scenario")


def _duplicate(column: ScenarioColumn) -> None:
    _rename(column)  # a name that was being typed arrives with the click, in either order
    if column.is_current:
        scenario = column.scenario
        typed = not has_default_name(scenario, visit().baseline.groups)
        add_scenario(f"{scenario.name} copy" if typed else None, scenario.interventions)


CHARTS_FIRST = "charts-first"
"""The key of the fragment that a slider reruns before the whole page, and in session state that it has."""
_LABELS = 12.5  # the first column's width in compare.css, in lines of text


def rows(study: Study) -> list[tuple[type[Lever], int]]:
    """Return the three main levers and any other that is in use. A scenario may hold several of a kind, so each row
    says which of them it is."""
    counts: Counter[type[Lever]] = Counter([EqualityPolicy, ExtraObjection])
    counts[PromotionCorrection] = study.baseline.has_several_levels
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
    labelled: Record = {"label_visibility": "visible" if is_labelled else "collapsed"}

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
    scale, unit = param.scale, "%%" if param.kind == "share" else " yr"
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
    widgets.button("Add a scenario", add_scenario, key=f"add-scenario-{count}", disabled=count == MAX_SCENARIOS)
    shown = {NoObjection, *(kind for kind, _ in rows(study))}
    others = {name: kind.title for name, kind in LEVERS.items() if kind not in shown}

    def add(name: str) -> None:
        kind = LEVERS[name]
        column = ScenarioColumn((view.front(study) or count) - 1, count)
        column.edit(lambda one: with_lever(one, None, lever_for(study, one, kind)), f"Added {lower_first(kind.title)}")

    if others and count:
        widgets.menu("Add a lever", others, "add-lever", add, format_func=others.__getitem__)
