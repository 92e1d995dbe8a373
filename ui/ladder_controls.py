"""The ladder's controls. What is set is kept for the whole visit, whichever page is open."""

from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from parity_lab.paper.ladder import EXAMPLES
from parity_lab.study.groups import Groups
from parity_lab.study.institution import MOST_PEOPLE, Level
from ui import keeping, markup, widgets

_BIAS = Level.params()["promotion_bias"]
_PEOPLE_RANGE: dict[str, Any] = {"min_value": 1, "max_value": MOST_PEOPLE, "step": 1000}
_NAMES = Groups("Women", "Men")
keeping.keep_entry("ladder", dict[str, bool | int | str])


class Settings(NamedTuple):
    groups: Groups
    first: int
    second: int
    rate: float
    biases: list[float]


def _kept() -> dict[str, Any]:
    opening = {"name-1": _NAMES.first, "name-2": _NAMES.second, "fix": 50, "top": 10}
    kept: dict[str, Any] = st.session_state.setdefault("ladder", opening | _example(*list(EXAMPLES.values())[-1]))
    return kept


def _example(first: int, second: int, bias: float) -> dict[str, Any]:
    return {"first": first, "second": second, "bias": round(bias * 100), "levels": 5, "rate": 10, "each": False}


def _bound(name: str, otherwise: Any = None) -> dict[str, Any]:
    kept = _kept()
    return widgets.bound(f"ladder-{name}", kept.get(name, otherwise), partial(kept.__setitem__, name))


def label(groups: Groups, group: int, words: str) -> dict[str, Any]:
    """Return a widget's label arguments. A label that Markdown would change is drawn above the widget as text."""
    safe = widgets.plain(groups)[group]
    if safe != groups[group]:
        markup.text(f"{groups[group]} {words}", "small")
    return {"label": f"{safe} {words}", "label_visibility": "visible" if safe == groups[group] else "collapsed"}


def percent_slider(name: str, low: int, high: int, otherwise: int | None = None, **labelled: Any) -> float:
    percent: int = st.slider(min_value=low, max_value=high, format="%d%%", **labelled, **_bound(name, otherwise))
    return percent / 100


def _bias_slider(title: str, name: str, **more: Any) -> float:
    """Draw one level's bias slider, which follows the main one until it is moved itself."""
    return percent_slider(name, round(_BIAS.low * 100), round(_BIAS.high * 100), _kept()["bias"], label=title, **more)


def examples() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("The blog post's examples:", width="content")
        for label, example in EXAMPLES.items():
            st.button(label, on_click=_kept().update, args=[_example(*example)], size="small")


def settings() -> Settings:
    """Draw the ladder's controls, and return what they are set to."""
    with st.expander("Rename the two groups"):
        markup.text("The same arithmetic fits any two groups.", "small")
        groups = Groups(
            st.text_input("Group that faces the bias", max_chars=30, **_bound("name-1")).strip() or "First group",
            st.text_input("Other group", max_chars=30, **_bound("name-2")).strip() or "Second group",
        )
    first, second = (
        st.number_input(**label(groups, group, "at entry"), **_PEOPLE_RANGE, **_bound(name))
        for group, name in enumerate(("first", "second"))
    )
    levels = st.slider("Levels", 2, 12, **_bound("levels"))
    rate = percent_slider("rate", 1, 100, label="Promoted from each level")
    biases = [_bias_slider("Promotion bias", "bias", help=widgets.plain(groups).fill(_BIAS.help))] * (levels - 1)
    if st.toggle("Set it level by level", **_bound("each")):
        markup.text("A level follows the slider above until you move its own.", "small")
        biases = [_bias_slider(f"Into level {level}", f"bias-{level}") for level in range(2, levels + 1)]
    return Settings(groups, first, second, rate, biases)
