"""How it works: three steps, and two that go beyond the paper. Each has one idea and one picture."""

from collections.abc import Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.paper.claims import side_by_side
from parity_lab.paper.story import (
    CLOSED_DOORS,
    OBJECTORS,
    SPEAKERS,
    Culture,
    chance_sentence,
    culture_chart,
    petrie_chart,
    pyramid,
    snapshot,
)
from ui import markup, navigation
from ui.charts import show_chart
from ui.state import open_study
from ui.work import working


def step(title: str, idea: str) -> list[DeltaGenerator]:
    """Draw a step's heading and text, and return its two columns: one for words and one for the picture."""
    st.divider()
    words, picture = st.columns([2, 3], gap="large")
    words.header(title, anchor=False)
    words.markdown(idea)
    return [words, picture]


def culture_step(title: str, idea: str, question: str, cultures: Mapping[str, Culture], key: str) -> DeltaGenerator:
    """Draw a step in which the visitor chooses among cultures, and return its column of words."""
    words, picture = step(title, idea)
    chosen = words.radio(question, list(cultures), 1, key=f"story-{key}", persist_state="session")
    with picture:
        with working("Simulating", 100_000 * len(cultures)) as sim:
            chart = culture_chart(sim, cultures, chosen)
        show_chart(chart, key)
    return words


def compare_objectors() -> None:
    open_study(side_by_side(), "Opened any 10% beside the best-connected 10%", chart="comments")
    navigation.go("compare")


st.title("How it works", anchor=False)
markup.text("Three small ideas drive every result on this site, and two more are optional. Try each one.", "lead")

control, picture = step(
    "1. Numbers alone make a difference",
    "Suppose women and men are **equally** biased. If men outnumber women *r* to 1, they make *r* times the "
    "remarks, and these land on *r* times fewer people. So each woman receives *r* × *r* times as many. "
    "This is the Petrie multiplier, after the computer scientist Karen Petrie.",
)
women = control.slider("Women among 100 people", 5, 50, 20, 5, key="story-women", persist_state="session")
with picture:
    show_chart(petrie_chart(women), "petrie")

culture_step(
    "2. Silence teaches, and so does objection",
    "The model plays out meetings of 2 to 8 people. Someone who is not outnumbered may make a biased comment: their "
    "chance of that is their **bias**. Its **targets** may object, and so may **allies** of the speaker's own gender. "
    "Silence makes the speaker's group a little more likely to comment next time, and an objection a little less.",
    "Who objects?",
    OBJECTORS,
    "culture",
)

control, picture = step(
    "3. A small bias compounds",
    "Start with equal numbers, and let a few of the promotions due to women go to men instead. Each level is "
    "drawn from the one below, so the loss is repeated at every promotion.",
)
bias = (
    control.slider(
        "Women's promotions that go to men", 0, 40, 10, format="%d%%", key="story-bias", persist_state="session"
    )
    / 100
)
ladder = snapshot(50_000, 50_000, 0.1, [bias] * 4)
control.markdown(chance_sentence(ladder[1]))
with picture:
    show_chart(pyramid({"Women": ladder}), "compound")

control = culture_step(
    "4. Who should speak up?",
    "Some people have more ties than others, and so sit in more meetings. Suppose you can train ten in a hundred to "
    "object. This goes beyond the paper: the spread of ties comes from one law firm, and yours may differ.",
    "Who speaks up?",
    SPEAKERS,
    "speakers",
)
control.button("Compare any 10% with the best-connected 10%", on_click=compare_objectors)

culture_step(
    "5. Behind closed doors",
    "Suppose people also comment when everyone in the room is of one gender. No target hears it, so only an ally can "
    "object, and the room learns as usual. This goes beyond the paper: nobody has measured how much is said there.",
    "How readily do people comment there?",
    CLOSED_DOORS,
    "doors",
)

st.divider()
st.header("Now put them together", anchor=False)
st.markdown("Promotions decide who is in the room, and the room decides what people hear and learn.")
navigation.link("compare", "Open Compare and try the levers →")
