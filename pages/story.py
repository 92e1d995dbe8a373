"""How it works: three steps, and two that go beyond the paper. Each has one idea and one picture."""

from collections.abc import Mapping
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.paper.experiments import ANYONE, BEST_CONNECTED, as_study
from parity_lab.paper.story import CLOSED_DOORS, OBJECTORS, SPEAKERS, Culture, culture_chart, ladder_chart, petrie_chart
from ui import markup, navigation
from ui.charts import show_chart
from ui.navigation import open_meetings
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
        with working(futures=len(cultures)) as sim:
            chart = culture_chart(sim, cultures, chosen)
        show_chart(chart, key)
    return words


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
    "Let a few of the promotions due to women go to men instead. Each level is "
    "drawn from the one below, so the loss is repeated at every promotion. This is the calculator from "
    "[*The Mathematics of Gender Bias*](https://agileroundup.blogspot.com/2017/06/) (2017). That post counts all "
    "promotions, so its “5% bias” is 10% here.",
)
percentage = partial(control.slider, format="%d%%", persist_state="session")
bias = percentage("Women's promotions that go to men", 0, 40, 10, key="story-bias")
entry = percentage("Women at entry", 5, 90, 50, 5, key="story-entry")
with picture:
    show_chart(ladder_chart(entry / 100, bias / 100), "compound")

control = culture_step(
    "4. Who should speak up?",
    "Some people have more ties than others, and so sit in more meetings. Suppose you can train ten in a hundred to "
    "object. This goes beyond the paper: the spread of ties comes from one law firm, and yours may differ.",
    "Who speaks up?",
    SPEAKERS,
    "speakers",
)
control.button(
    "Compare any 10% with the best-connected 10%",
    on_click=open_meetings,
    args=(as_study([ANYONE, BEST_CONNECTED]), "Opened any 10% beside the best-connected 10%"),
)

culture_step(
    "5. Behind closed doors",
    "Suppose people also comment when everyone in the room is of one gender. No target hears it, so only an ally can "
    "object, and the room learns as usual. This goes beyond the paper: nobody has measured how much is said there.",
    "How readily do people comment there?",
    CLOSED_DOORS,
    "doors",
)

st.divider()
markup.header("Now put them together")
st.markdown("Promotions decide who is in the room, and the room decides what people hear and learn.")
navigation.link("compare", "Open Compare and try the levers →")
