"""The promotion ladder: the post's calculator. What is set is kept for the whole visit, whichever page is open."""

from functools import partial
from typing import Any

import streamlit as st

from parity_lab.paper.story import EXAMPLES, chance_sentence, ladder_notes, ladder_table, pyramid, snapshot
from parity_lab.study.institution import MOST_PEOPLE, Level
from ui import markup, widgets
from ui.charts import show_chart
from ui.state import visit

BIAS = Level.params()["promotion_bias"]
kept = visit().ladder


def use_example(first: int, second: int, bias: float) -> None:
    kept.update(first=first, second=second, bias=round(bias * 100), levels=5, rate=10, fix=50)


def bound(name: str) -> dict[str, Any]:
    return widgets.bound(f"ladder-{name}", kept.get(name, 0), partial(kept.__setitem__, name))


def share_slider(name: str, label: str, low: float, high: float, about: str | None = None) -> float:
    percent: int = st.slider(label, round(100 * low), round(100 * high), format="%d%%", help=about, **bound(name))
    return percent / 100


if not kept:
    use_example(*list(EXAMPLES.values())[-1])

st.title("The promotion ladder", anchor=False)
st.markdown(
    "A small bias at each promotion adds up. This is the calculator from "
    "[*The Mathematics of Gender Bias*](https://agileroundup.blogspot.com/2017/06/) (2017)."
)
with markup.row():
    st.markdown("The blog post's examples:", width="content")
    for label, example in EXAMPLES.items():
        st.button(label, on_click=use_example, args=example, size="small")

controls, output = st.columns([1, 3], gap="large")
with controls:
    women = st.number_input("Women at entry", 1, MOST_PEOPLE, step=1000, **bound("first"))
    men = st.number_input("Men at entry", 1, MOST_PEOPLE, step=1000, **bound("second"))
    levels = st.slider("Levels", 2, 12, **bound("levels"))
    rate = share_slider("rate", "Promoted from each level", 0.01, 1)
    bias = share_slider("bias", "Promotion bias", BIAS.low, BIAS.high, BIAS.help)
    as_it_is = snapshot(women, men, rate, [bias] * (levels - 1))
    markup.text(chance_sentence(as_it_is[1]))
    removed = share_slider("fix", "Correction: share of the bias removed", 0, 1)

with output:
    corrected = snapshot(women, men, rate, [bias * (1 - removed)] * (levels - 1))
    show_chart(pyramid({"As it is": as_it_is, "Corrected": corrected}), "pyramid")
    for note in ladder_notes(as_it_is):
        markup.text(note, "note")
    markup.table(ladder_table(as_it_is), "The ladder as it is", "numeric")
    markup.remark(
        "The blog post's “5% bias” counts all promotions: 5 in 100 go to the other group. With equal numbers, that is "
        "10% of the promotions due to the first, which is how this site counts promotion bias. Its “10% bias” is 20% "
        "here. Percentages come from unrounded counts, as in the post."
    )
