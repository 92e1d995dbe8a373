"""How it works: four steps, and two that go beyond the paper. Each has one idea and one picture."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.paper.claims import side_by_side
from parity_lab.paper.ladder import chance_sentence, pyramid, snapshot
from parity_lab.paper.replays import MEETINGS_SHOWN, one_meeting
from parity_lab.paper.story import (
    CULTURES,
    SPEAKERS,
    STAGES,
    closed_doors_chart,
    culture_chart,
    meeting_chart,
    network_chart,
    petrie_chart,
)
from parity_lab.study.groups import GENDERS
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


def compare_objectors() -> None:
    open_study(side_by_side(), "Opened any 10% beside the best-connected 10%", chart="comments")
    navigation.go("compare")


st.title("How it works", anchor=False)
markup.text("Four small ideas drive every result on this site, and two more are optional. Try each one.", "lead")

control, picture = step(
    "1. Numbers alone make a difference",
    "Suppose women and men are **equally** biased. If men outnumber women *r* to 1, they make *r* times the "
    "remarks, and these land on *r* times fewer people. So each woman receives *r* × *r* times as many. "
    "This is the Petrie multiplier, after the computer scientist Karen Petrie.",
)
women = control.slider("Women among 100 people", 5, 50, 20, 5, key="story-women", persist_state="session")
with picture:
    show_chart(petrie_chart(women), "petrie")

control, picture = step(
    "2. One meeting",
    "The model plays out meetings of 2 to 8 people. Someone who is not outnumbered may make a biased comment. "
    "Its **targets** may object, and so may **allies** of the speaker's own gender. This is one simulated "
    "meeting, picked from those with exactly one comment.",
)
clicks = st.session_state.setdefault("story-clicks", 0)
meeting, stage = divmod(clicks, len(STAGES))
control.button(
    f"Next: {STAGES[stage + 1]}" if stage + 1 < len(STAGES) else "Another meeting",
    key="story-next",
    type="primary",
    on_click=lambda: st.session_state.update({"story-clicks": clicks + 1}),
)
with picture:
    show_chart(meeting_chart(one_meeting(30, meeting), stage), "meeting")

control, picture = step(
    "3. Silence teaches, and so does objection",
    "A comment that goes unchallenged makes the speaker's group a little more likely to comment next time. An "
    "objection makes them a little less likely. Over many meetings, these small steps add up.",
)
culture = control.radio("Who objects?", list(CULTURES), 1, key="story-culture", persist_state="session")
with picture:
    with working("Simulating", 100_000) as sim:
        chart = culture_chart(sim, culture)
    show_chart(chart, "culture")

control, picture = step(
    "4. A small bias compounds",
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
control.markdown(chance_sentence(ladder[1], GENDERS))
with picture:
    show_chart(pyramid({"Women": ladder}, GENDERS), "compound")

control, picture = step(
    "5. Who should speak up?",
    "Some people have more ties than others, and so sit in more meetings. Suppose you can train ten in a hundred "
    "to object as targets, and ten as allies. Some may be both. Choose whom, and move through the meetings to watch "
    "bias spread or fade.",
)
with control:
    markup.text("Beyond the paper. The spread of ties comes from one law firm, and yours may differ.", "note")
    speakers = st.radio("Who speaks up?", list(SPEAKERS), 3, key="story-speakers", persist_state="session")
    held = st.select_slider("Meetings held", MEETINGS_SHOWN, 500, key="story-meetings", persist_state="session")
    st.button(
        "Compare any 10% with the best-connected 10%",
        on_click=compare_objectors,
    )
with picture:
    with working("Simulating", 200_000) as sim:
        chart = network_chart(sim, speakers, held)
    show_chart(chart, "network")

control, picture = step(
    "6. Behind closed doors",
    "In the paper, nothing happens when everyone in the room is of one gender. Suppose people comment there too. "
    "No target hears it, so only an ally can object, and the room learns as usual.",
)
with control:
    markup.text("Beyond the paper. Nobody has measured how much is said there.", "note")
    label = "Readiness to comment there, against a mixed meeting"
    readiness = st.slider(label, 0, 100, 100, 25, format="%d%%", key="story-doors", persist_state="session") / 100
with picture:
    with working("Simulating", 200_000) as sim:
        chart = closed_doors_chart(sim, readiness)
    show_chart(chart, "closed-doors")

st.divider()
st.header("Now put them together", anchor=False)
st.markdown("Promotions decide who is in the room, and the room decides what people hear and learn.")
navigation.link("compare", "Open Compare and try the levers →")
