"""Method and limits."""

import streamlit as st

from parity_lab.paper.method import LIMITS, MEETING_LIMITS, held_out_chart
from parity_lab.study.assumptions import Assumptions
from ui import markup, method_details, navigation
from ui.charts import show_chart

given = Assumptions()

st.title("Method and limits", anchor=False)
markup.text("What the model does, how well it has done, and what it cannot tell you.", "lead")

rules, limits = st.columns(2, gap="large")
rules.header("The rules", anchor=False)
rules.markdown(f"""
An institution is a ladder of levels, with two groups of people: women and men, or any other two. Each year:

1. **Levers** that are due take effect.
2. **People leave**, at their level's rate, which may differ between the groups.
3. **Vacancies are filled** from the top down, by promotion or from outside. A growing level adds posts, and a
   shrinking one leaves some unfilled.
4. **A sample team** of 100 for each level holds {given.meetings_per_year} meetings. Anyone whose group is not
   outnumbered may make a biased comment.
5. **People react.** Targets and allies may object. Silence raises the bias of the speaker's group, and objection
   can lower it.

Every scenario is run {given.replicates} times on the same chance events as the baseline, so a difference between them
comes from the levers.
""")
limits.header("What it leaves out", anchor=False)
limits.markdown("\n".join(f"- **{heading}.** {words}" for heading, words in (LIMITS | MEETING_LIMITS).items()))
with limits:
    navigation.link("paper", "See which of the paper's claims survive →")

st.header("Its track record", anchor=False)
markup.text("This tests the careers only: the meetings have no such record.")
show_chart(held_out_chart(), "track-record")

st.header("In detail", anchor=False)
method_details.show()
