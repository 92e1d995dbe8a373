"""The promotion ladder: the post's calculator."""

import re

import streamlit as st

from parity_lab.analysis.snapshot import bias_for_top_share, snapshot
from parity_lab.reports.charts.ladder import ladder_table, pyramid, rate
from parity_lab.study.institution import Level
from parity_lab.study.levers.promotion_correction import PromotionCorrection
from ui import markup
from ui.charts import show_chart

BIAS, COUNT = Level.params()["promotion_bias"], Level.params()["people"]
EXAMPLES = {
    "No bias": (50_000, 50_000, 0),
    "“5% bias”": (50_000, 50_000, 10),
    "“10% bias”": (50_000, 50_000, 20),
    "“10% bias”, 30% women": (30_000, 70_000, 20),
}


def use_example(first: int, second: int, bias: int) -> None:
    settings = {"first": first, "second": second, "bias": bias, "levels": 5, "rate": 10, "each": False}
    st.session_state.update({f"ladder-{name}": value for name, value in settings.items()})


def bias_slider(label: str, key: str) -> float:
    ends = round(BIAS.low * 100), round(BIAS.high * 100)
    return st.slider(label, *ends, format="%d%%", key=key, help=BIAS.help) / 100


if "ladder-levels" not in st.session_state:
    use_example(*EXAMPLES["“10% bias”, 30% women"])

st.title("The promotion ladder", anchor=False)
st.markdown(
    "A small bias at each promotion adds up. This is the calculator from "
    "[*The Mathematics of Gender Bias*](https://agileroundup.blogspot.com/2017/06/) (2017)."
)
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    st.markdown("The post's examples:", width="content")
    for label, example in EXAMPLES.items():
        st.button(label, on_click=use_example, args=example, size="small")

controls, output = st.columns([1, 3], gap="large")
with controls:
    with st.expander("Rename the two groups"):
        markup.text("The same arithmetic fits any two groups.", "small")
        groups = (
            st.text_input("Group that faces the bias", "Women", 30, key="ladder-name-1").strip() or "First group",
            st.text_input("Other group", "Men", 30, key="ladder-name-2").strip() or "Second group",
        )
    # Labels are Markdown, so only plain words may go into them.
    one, other = (
        name if re.fullmatch(r"(?:[^\W_]| )+", name) else fallback
        for name, fallback in zip(groups, ("First group", "Second group"), strict=True)
    )
    first = st.number_input(f"{one} at entry", 1, int(COUNT.high), step=1000, key="ladder-first")
    second = st.number_input(f"{other} at entry", 1, int(COUNT.high), step=1000, key="ladder-second")
    levels = st.slider("Levels", 2, 12, key="ladder-levels")
    promoted = st.slider("Promoted from each level", 1, 100, format="%d%%", key="ladder-rate") / 100
    biases = [bias_slider(BIAS.label, "ladder-bias")] * (levels - 1)
    if st.toggle("Set it level by level", key="ladder-each"):
        for i in range(levels - 1):
            key = f"ladder-bias-{i}-from-{biases[i]}"
            st.session_state.setdefault(key, round(biases[i] * 100))
            biases[i] = bias_slider(f"Into level {i + 2}", key)
    entry = first / (first + second)
    markup.text(f"{groups[0]} promoted per 100 {groups[1].lower()}, at the first rung: {rate(biases[0], entry)}.")
    correction = PromotionCorrection.params()["removed"]
    removed = st.slider(f"Correction: {correction.label.lower()}", 0, 100, 50, format="%d%%", key="ladder-fix") / 100

corrected = [bias * (1 - removed) for bias in biases]
options = {"As it is": biases, "Corrected": corrected}
ladders = {name: snapshot(first, second, promoted, each) for name, each in options.items()}

with output:
    show_chart(pyramid(ladders, groups), "pyramid")
    if ladders["As it is"][-1].size < 1:
        markup.text("The top has less than one person. Its shares still hold, but try a higher promotion rate.", "note")
    for tab, name in zip(st.tabs(list(ladders)), ladders, strict=True):
        with tab:
            markup.table(ladder_table(ladders[name], options[name], groups), f"The ladder: {name}", "numeric")
    markup.text(
        "The post's “5% bias” counts all promotions: 5 in 100 go to a man instead of a woman. With equal numbers, "
        "that is 10% of the promotions due to women, which is how this site counts promotion bias. Its “10% bias” "
        "is 20% here. Percentages come from unrounded counts, as in the post.",
        "small",
    )

    st.header("What bias would produce this share at the top?", anchor=False)
    top = st.slider(f"{one} at the top", 1, 99, 10, format="%d%%", key="ladder-top") / 100
    needed = bias_for_top_share(entry, top, levels)
    markup.text(
        f"Going from {entry:.0%} to {top:.0%} over {levels} levels takes a promotion bias of {needed:.1%} at every "
        f"rung{', which favours this group' * (needed < 0)}. At the first, that is {rate(needed, entry)} "
        f"{groups[0].lower()} promoted per 100 {groups[1].lower()}. Past hiring can produce the same picture, so this "
        "is no evidence of bias.",
        "answer",
    )
