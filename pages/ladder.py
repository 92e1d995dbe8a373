"""The promotion ladder: the post's calculator."""

import streamlit as st

from parity_lab.paper.ladder import chance_sentence, ladder_notes, ladder_table, pyramid, reverse_answer, snapshot
from parity_lab.study.groups import FIRST
from ui import markup
from ui.charts import show_chart
from ui.ladder_controls import examples, label, percent_slider, settings

st.title("The promotion ladder", anchor=False)
st.markdown(
    "A small bias at each promotion adds up. This is the calculator from "
    "[*The Mathematics of Gender Bias*](https://agileroundup.blogspot.com/2017/06/) (2017)."
)
examples()

controls, output = st.columns([1, 3], gap="large")
with controls:
    groups, first, second, rate, biases = settings()
    as_it_is = snapshot(first, second, rate, biases)
    markup.text(chance_sentence(as_it_is[1], groups))
    removed = percent_slider("fix", 0, 100, label="Correction: share of the bias removed")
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
    top = percent_slider("top", 1, 99, **label(groups, FIRST, "at the top"))
    markup.text(reverse_answer(first, second, rate, len(as_it_is), top, groups), "answer")
