"""The promotion ladder: the post's calculator. What is set is kept for the whole visit, whichever page is open."""

from functools import partial
from typing import Any

import streamlit as st

from parity_lab.paper.ladder import (
    EXAMPLES,
    chance_sentence,
    ladder_notes,
    ladder_table,
    pyramid,
    reverse_answer,
    snapshot,
)
from parity_lab.study.groups import FIRST, Groups
from parity_lab.study.institution import MOST_PEOPLE, Level
from ui import markup, widgets
from ui.charts import show_chart
from ui.state import visit

BIAS = Level.params()["promotion_bias"]
BIAS_RANGE = round(BIAS.low * 100), round(BIAS.high * 100)
kept = visit().ladder


def use_example(first: int, second: int, bias: float) -> None:
    kept.update(first=first, second=second, bias=round(bias * 100), levels=5, rate=10, each=False)


def bound(name: str, otherwise: Any = None) -> dict[str, Any]:
    return widgets.bound(f"ladder-{name}", kept.get(name, otherwise), partial(kept.__setitem__, name))


def share_slider(name: str, low: int, high: int, otherwise: Any = None, **labelled: Any) -> float:
    percent: int = st.slider(min_value=low, max_value=high, format="%d%%", **labelled, **bound(name, otherwise))
    return percent / 100


def named(groups: Groups, group: int, words: str) -> dict[str, Any]:
    """Return a widget's label arguments. A name that Markdown would change is drawn above the widget as text."""
    safe = widgets.plain(groups)[group]
    if safe == groups[group]:
        return {"label": f"{safe} {words}"}
    markup.text(f"{groups[group]} {words}", "small")
    return {"label": f"{safe} {words}", "label_visibility": "collapsed"}


if not kept:
    use_example(*list(EXAMPLES.values())[-1])

st.title("The promotion ladder", anchor=False)
st.markdown(
    "A small bias at each promotion adds up. This is the calculator from "
    "[*The Mathematics of Gender Bias*](https://agileroundup.blogspot.com/2017/06/) (2017)."
)
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    st.markdown("The blog post's examples:", width="content")
    for label, example in EXAMPLES.items():
        st.button(label, on_click=use_example, args=example, size="small")

controls, output = st.columns([1, 3], gap="large")
with controls:
    with st.expander("Rename the two groups"):
        markup.text("The same arithmetic fits any two groups.", "small")
        groups = Groups(
            st.text_input("Group that faces the bias", max_chars=30, **bound("name-1", "Women")).strip()
            or "First group",
            st.text_input("Other group", max_chars=30, **bound("name-2", "Men")).strip() or "Second group",
        )
    first, second = (
        st.number_input(
            **named(groups, group, "at entry"), min_value=1, max_value=MOST_PEOPLE, step=1000, **bound(name)
        )
        for group, name in enumerate(("first", "second"))
    )
    levels = st.slider("Levels", 2, 12, **bound("levels"))
    rate = share_slider("rate", 1, 100, label="Promoted from each level")
    bias = share_slider("bias", *BIAS_RANGE, label="Promotion bias", help=widgets.plain(groups).fill(BIAS.help))
    biases = [bias] * (levels - 1)
    if st.toggle("Set it level by level", **bound("each")):
        markup.text("A level follows the slider above until you move its own.", "small")
        biases = [
            share_slider(f"bias-{level}", *BIAS_RANGE, kept["bias"], label=f"Into level {level}")
            for level in range(2, levels + 1)
        ]
    as_it_is = snapshot(first, second, rate, biases)
    markup.text(chance_sentence(as_it_is[1], groups))
    removed = share_slider("fix", 0, 100, 50, label="Correction: share of the bias removed")
ladders = {"As it is": as_it_is, "Corrected": snapshot(first, second, rate, [b * (1 - removed) for b in biases])}

with output:
    show_chart(pyramid(ladders, groups), "pyramid")
    for note in ladder_notes(as_it_is):
        markup.text(note, "note")
    for tab, (name, steps) in zip(st.tabs(list(ladders)), ladders.items(), strict=True):
        with tab:
            markup.table(ladder_table(steps, groups), f"The ladder: {name}", "numeric")
    markup.text(
        "The blog post's “5% bias” counts all promotions: 5 in 100 go to the other group. With equal numbers, that is "
        "10% of the promotions due to the first, which is how this site counts promotion bias. Its “10% bias” is 20% "
        "here. Percentages come from unrounded counts, as in the post.",
        "small",
    )

    st.header("What bias would produce this share at the top?", anchor=False)
    top = share_slider("top", 1, 99, 10, **named(groups, FIRST, "at the top"))
    markup.text(reverse_answer(first, second, rate, levels, top, groups), "answer")
