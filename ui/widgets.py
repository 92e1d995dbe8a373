"""Widgets that several pages use. Most are made from a parameter's declaration, and show the study's value."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Literal

import pandas as pd
import streamlit as st

from parity_lab.baselines.history import benchmark_note
from parity_lab.baselines.search import Entry, Index
from parity_lab.editing.edits import with_turnover
from parity_lab.editing.typed import TypedRows
from parity_lab.study import NAME_LENGTH, Groups, Institution, Param, Record, Study, from_to
from ui import keeping, markup, view
from ui.state import editing, visit

Setter = Callable[[Any], Any]
PROBLEM = "problem-shown"
"""Where session state holds the error that the page shows."""
_YEARS_ON_OFFER = 50
"""How far past today a list of years reaches."""
_PLAIN = re.compile(r"(?:[^\W_]|[ ,'’+/]|(?<=\w )[(&]|(?<=[^\W\d])\)|(?<=\w)-(?=\w))+")


def problem_in_menu() -> None:
    """Repeat the page's error in an open menu, which on a phone hides the page."""
    with st.container():
        if problem := st.session_state.get(PROBLEM):
            markup.text(problem, "menu-problem")


def bound(key: str, value: Any, setter: Setter) -> Record:
    """Return the arguments that make a widget show `value` and call `setter`. A refused change snaps back."""
    view.show(key, value)
    return {"key": key, "on_change": lambda: setter(st.session_state[key])}


def choose(label: str, options: Mapping[Any, str], searchable: bool = False, **more: Any) -> Any:
    """Draw a select box, and return the choice. Its options are shown literally, so they may be users' names."""
    _resend_if_renamed(options, more.get("key"))
    filter_mode: Literal["contains"] | None = "contains" if searchable else None
    return st.selectbox(label, list(options), format_func=options.__getitem__, filter_mode=filter_mode, **more)


def choose_name(label: str, names: Iterable[str], placeholder: str | None = None, **more: Any) -> Any:
    """Draw a select box of names, of which none need be chosen."""
    return choose(label, {name: name for name in names}, index=None, placeholder=placeholder, **more)


def switch(label: str, options: Mapping[Any, str], **more: Any) -> Any:
    """Draw a row of buttons, and return the one that is on. Its options are Markdown, so never users' names."""
    _resend_if_renamed(options, more.get("key"))
    return st.segmented_control(label, list(options), format_func=options.__getitem__, required=True, wrap=True, **more)


def button(label: str, action: Callable[..., Any], *arguments: Any, **more: Any) -> None:
    """Draw a small button that calls `action` with these arguments."""
    st.button(label, on_click=action, args=arguments, size="small", **more)


def menu(label: str, options: Iterable[str], key: str, pick: Setter, **more: Any) -> None:
    """Draw a button with a menu of options, which are Markdown."""
    st.menu_button(label, list(options), key=key, on_click=lambda: pick(st.session_state[key]), size="small", **more)


def plain_name(name: str, stand_in: str) -> str:
    """Return a user's name for something if it is safe in a Markdown label, or else the stand-in."""
    return name if _PLAIN.fullmatch(name) else stand_in


def plain(groups: Groups) -> Groups:
    return Groups(*map(plain_name, groups, ("first group's staff", "second group's staff")))


def year(label: str, study: Study, first: int, tied: Record, last: int = 0, before: str = "", **more: Any) -> None:
    """Draw a list of simulated years by their calendar names, with the one that it is `tied` to wherever that lies."""
    years = {*range(first, (last or study.age + _YEARS_ON_OFFER) + 1), st.session_state[tied["key"]]} - {None}
    has_keys = keeping.tab().width > 700  # on a phone, typing would bring up a keyboard over the list
    choose(label, {year: before + study.baseline.when(year) for year in sorted(years)}, has_keys, **tied, **more)


def field(param: Param, key: str, value: Any, setter: Setter, changed: bool = False) -> None:
    """Draw the input that suits a parameter's kind. It calls `setter` with a new value, in the study's own unit."""
    label = f"{param.label} (%)" if param.kind == "share" else param.label
    label = f"{label} **● changed**" if changed else label
    shared: Record = {"help": f"{param.help} Default: {param.show(param.default)}."}
    match param.kind:
        case "switch":
            st.toggle(label, **shared, **bound(key, value, setter))
        case "choice":
            switch(label, param.choices, **shared, **bound(key, value, setter))
        case "tenths":
            st.text_input(label, **shared, **bound(key, param.show(value), lambda new: _set_tenths(new, setter)))
        case _:
            scale = param.scale
            kind: Any = int if param.kind == "whole" else float
            shown = None if value is None else kind(round(value * scale, 8))
            st.number_input(
                label,
                kind(param.low * scale),
                kind(param.high * scale),
                None if param.unset else "min",
                kind(param.step * scale),
                "%d" if kind is int else "%g",
                placeholder=param.unset,
                **shared,
                **bound(key, shown, lambda new: setter(new if scale == 1 or new is None else round(new / scale, 10))),
            )


def grid(labels: Sequence[str], rows: TypedRows, adds_rows: bool = False, **more: Any) -> TypedRows:
    """Draw a table to type in, and return what it holds. Its cells are text, since a number column drops "2,490".

    The first column names the rows, and is fixed unless the visitor `adds_rows`.
    """
    text = st.column_config.TextColumn
    columns = {str(i): text(label, alignment="right") for i, label in enumerate(labels)}
    typed = st.data_editor(
        pd.DataFrame(rows, columns=list(columns), dtype="str"),
        num_rows="dynamic" if adds_rows else "fixed",
        disabled=[] if adds_rows else ["0"],
        hide_index=True,
        height="content",
        width=600 if len(labels) == 3 else "stretch",
        placeholder="",
        column_config=columns | {"0": text(labels[0], max_chars=NAME_LENGTH)},
        **more,
    )
    return list(typed.to_numpy(object, na_value=None).tolist())


def turnover_question(study: Study) -> None:
    """Ask how many leave each year, as Compare and Plan both do, unless that was measured or typed level by level."""
    levels = study.baseline.levels
    rates = sorted({round(100 * rate, 6) for level in levels for rate in level.exit_rate})
    hows = {level.origins.exit_rate.how for level in levels}
    is_answered = hows == {"given"} and len(rates) == 1 and rates[0] > 0
    if not (is_answered or hows <= {"assumed", "sector"}):
        return

    answer = editing("Changed how many leave", lambda study, n: with_turnover(study, n and round(n / 100, 8)))

    usual = from_to(f"{rates[0]:.3g}", f"{rates[-1]:.3g}")
    if levels[0].origins.exit_rate.is_drawn:
        usual = f"about {usual}"
    st.number_input(
        "How many in 100 leave each year?",
        min_value=0.1,
        max_value=100.0,
        value=None,
        step=1.0,
        format="%g",
        width=260,
        placeholder=f"{usual} in the sector" if "sector" in hows else f"Assumed: {usual}",
        help="Levers act only as posts fall vacant, so their gain depends on this.",
        **bound("turnover", rates[0] if is_answered else None, answer),
    )


def _resend_if_renamed(options: Mapping[Any, str], key: str | None) -> None:
    """Resend a widget's value if its options were renamed, or the browser would report a label that is gone."""
    names = tuple(options.values())
    if key and key in st.session_state and st.session_state.get(f"{key}-names") != names:
        st.session_state[key] = st.session_state[key]
    st.session_state[f"{key}-names"] = names


def _set_tenths(typed: str, setter: Setter) -> None:
    try:
        numbers = [float(part) for part in typed.replace(",", " ").split()]
    except ValueError:
        visit().problem = "That change was not made. Type ten numbers from 0 to 1, with commas between them."
    else:
        setter(numbers)


@st.fragment
def search_box(
    label: str,
    key: str,
    index: Callable[[], Index],
    pick: Callable[[Entry], object],
    otherwise: Callable[[str], object] | None = None,
) -> None:
    """Draw the box and the best matches for what is typed. `otherwise` takes a name that is not among them."""

    def choose(action: Callable[[], object]) -> None:
        action()
        st.session_state[key] = ""
        st.rerun()

    asked = st.text_input(
        label,
        max_chars=NAME_LENGTH,
        key=key,
        type="search",
        placeholder=label,
        label_visibility="collapsed",
        live="150ms",
    ).strip()
    if not asked:
        return
    with st.container(key=f"matches-{key}", gap=None):
        found = index().find(asked)
        for entry in found:
            name, about = (re.sub(r"[^\w\s]|_", r"\\\g<0>", words) for words in (entry.name, entry.about))
            st.button(
                f"**{name}** {about}",
                f"{key}-{entry.key}",
                on_click=choose,
                args=(partial(pick, entry),),
                type="tertiary",
            )
        markup.remark("" if found else "No match.")
        if otherwise:
            button("Not listed? Type its pay gap return", choose, partial(otherwise, asked))


def benchmark_input(institution: Institution, key: str, setter: Setter) -> None:
    if institution.groups.are_genders:
        return
    proposed = benchmark_note(institution)
    given = "Hiring at entry level is judged against the parity that you set."
    with st.container(gap="xxsmall", key=f"guess-{key}"):
        markup.show("guess", sentence=proposed or given, tag="Proposed" if proposed else "Your answer")
        field(Institution.params(plain(institution.groups))["benchmark"], key, institution.benchmark, setter)
