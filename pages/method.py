"""Method and limits."""

from importlib.metadata import version

import streamlit as st

from parity_lab.paper.method import LIMITS, MEETING_LIMITS, held_out_chart, lever_table, parameter_table, sections
from parity_lab.study import ADDED_EVENTS, Assumptions
from parity_lab.version import MODEL_VERSION
from ui import markup, navigation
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

markup.header("Its track record")
markup.text("This tests the careers only: the meetings have no such record.")
show_chart(held_out_chart(), "track-record")

markup.header("In detail")
details = markup.block()

with details.expander("Careers, growth and pay"):
    st.markdown("""
**Flows.** Each level has an exit rate for each group, a share of vacancies that is filled from outside, and a share of
women among those hires. People are whole, and nobody is promoted who does not exist.

**The promotion gap** (promotion bias, in the file format) is the share of the promotions due to women that go to men.
Pages show it as a woman's chance of promotion against a man's, among those who stay in the level below.

**Pay** is each group's mean at each level, in today's money. The pay gap has two parts: who is at which level, and
unequal pay within levels. Levers move only the first.

**“Senior”** is the upper half of the levels, unless you choose others.
""")

with details.expander("How a baseline is fitted to your figures"):
    st.markdown(f"""
**With hires and leavers**, each level's exit rates, hires and promotion gap are measured, from the last three years.
Promotions that are not given follow from the rest. These rates say who moved, and not why.

**With headcounts alone**, a course is fitted. By default each level moves as in similar organisations, and partly on
its own trend. It can also hold today's picture or trend, or have even promotion. A course says where shares are likely
to go, and is no evidence of bias.

Small counts are pulled towards no difference, by adding {ADDED_EVENTS} neutral events to each. Every rate says how it
was got: measured, fitted or assumed.

**Ranges** hold the middle 80% of runs. Where flows were counted, each run also draws its own rates from the counts,
and lets the share of women among hires and promotions drift from year to year. Where only headcounts are known, each
run has its own pace, as real organisations did.
""")

with details.expander("The meetings"):
    st.markdown(
        "Both groups start with the same traits, which are under “Every parameter”. "
        "Hearing a comment, objecting and being confronted each have a cost, "
        "which is not money: other pages call it strain. If the exit threshold is on, people also leave once their "
        "costs since joining pass it."
    )

with details.expander("The levers, and the usual actions behind them"):
    markup.text(
        "A lever is an outcome that an organisation aims for. The model does not know which action achieves it, or how "
        "far. Each can start later, end, or be phased in, and those on careers can be limited to some levels."
    )
    markup.table(lever_table(), "The levers", "prose")


with details.expander("Every parameter"):
    markup.remark(
        "“Measured” comes from a study of that behaviour, “estimated” is derived from a study of something related, "
        "and “assumed” has no data behind it. The plausible ranges are our own judgement."
    )
    for title, params in sections().items():
        if params:
            st.subheader(title, anchor=False)
            markup.table(parameter_table(params), title, "prose")

with details.expander("References, version and citation"):
    st.markdown(f"""
This is **version {MODEL_VERSION}** of the model. The number changes whenever the same study would give different
results. To cite a result, give its link, the sources below, and:

*Parity Lab*, release {version("parity-lab")}, model version {MODEL_VERSION}. Software under the MIT licence.
""")
    markup.show("references")
