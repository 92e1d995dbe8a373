"""How it works: four steps, each with one idea, one control and one picture."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.analysis.paper.post_ladder import snapshot
from parity_lab.engine.meetings.one_meeting import one_meeting
from parity_lab.reports.charts.ladder import chance_sentence, pyramid
from parity_lab.reports.charts.story import CULTURES, STAGES, culture_chart, meeting_chart, petrie_chart
from parity_lab.study.groups import GENDERS
from ui import markup, navigation
from ui.charts import show_chart
from ui.work import working


def step(title: str, idea: str) -> list[DeltaGenerator]:
    st.divider()
    words, picture = st.columns([2, 3], gap="large")
    words.header(title, anchor=False)
    words.markdown(idea)
    return [words, picture]


st.title("How it works", anchor=False)
markup.text("Four small ideas drive every result on this site. Try each one: it takes about three minutes.", "lead")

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
    "Its **targets** may object, and so may **allies** of the speaker's own gender. This is a real simulated "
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
    "A comment that goes unchallenged makes the speaker's side a little more likely to comment next time. An "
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

st.divider()
st.header("Now put them together", anchor=False)
st.markdown("Promotions decide who is in the room, and the room decides what people hear and learn.")
navigation.link("compare", "Open Compare and try the levers →")
