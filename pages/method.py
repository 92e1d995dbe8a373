"""Method and limits."""

from importlib.metadata import PackageNotFoundError, version

import streamlit as st

from parity_lab.analysis.manual import LIMITS, plausible, sections
from parity_lab.reports.charts.story import traits_chart
from parity_lab.reports.tables import records
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.presets import PRESETS
from parity_lab.version import MODEL_VERSION
from ui import markup, navigation
from ui.charts import show_chart

given = Assumptions()

st.title("Method and limits", anchor=False)
markup.text("What the model does, where its numbers come from, and what it cannot tell you.", "lead")

rules, limits = st.columns(2, gap="large")
rules.header("The rules", anchor=False)
rules.markdown(f"""
An institution is a ladder of levels with fixed numbers of seats. Each year:

1. **Interventions** that are due take effect.
2. **People leave**, at each level's exit rate.
3. **Vacancies are filled** from the top down, by promotion or from outside. Promotion bias sends some of the
   promotions due to women to men.
4. **A sample team** of 100 for each level holds {given.meetings_per_year} meetings of {given.meeting_min} to
   {given.meeting_max} people. Anyone whose gender is not outnumbered may make a biased comment.
5. **People react.** Targets and allies may object. Hearing a comment, objecting and being confronted each have a
   cost. Silence raises the bias of the speaker's side, and objection can lower it.

If the **exit threshold** is on, people also leave once their costs since joining pass it.

Women and men start with the same traits. Every scenario is run {given.replicates} times on the same luck as the
baseline, so a difference between them comes from the interventions. “Senior” is the upper half of the levels.
""")
limits.header("What it leaves out", anchor=False)
limits.markdown("\n".join(f"- **{heading}.** {words}" for heading, words in LIMITS.items()))
with limits:
    navigation.link("paper", "See which of the paper's claims survive →")

st.header("Where people start", anchor=False)
show_chart(traits_chart(), "traits")

st.header("Every parameter", anchor=False)
markup.text(
    "“Measured” comes from a study of that behaviour, “estimated” is derived from a study of something related, "
    "and “assumed” has no data behind it. The plausible ranges are our own judgement.",
    "small",
)
for section in sections():
    st.subheader(section.title, anchor=False)
    rows = [
        [p.label, p.help, f"{p.show(p.default)} {p.unit * (p.default is not None)}", plausible(p), p.evidence, p.source]
        for p in section.params.values()
    ]
    columns = ["Parameter", "Meaning", "Default", "Plausible", "Basis", "Source"]
    markup.table(records(columns, rows), section.title, "prose")

st.header("The ready-made institutions", anchor=False)
sources = [[preset.institution.name, preset.source] for preset in PRESETS.values()]
markup.table(records(["Institution", "Source"], sources), "Presets and their sources", "prose")

st.header("Version and citation", anchor=False)
try:
    release = f"release {version('parity-lab')}, "
except PackageNotFoundError:  # run from a checkout that was never installed
    release = ""
st.markdown(f"""
This is **version {MODEL_VERSION}** of the model. The number changes whenever the same study would give different
results. To cite a result, give its link and the sources:

- Parity Lab, {release}model version {MODEL_VERSION}. Software under the MIT licence.
- Momennejad, I., Sinclair, S. and Cikara, M. (2019). *Computational Justice: Simulating Structural Bias and
  Interventions.* [doi:10.1101/776211](https://doi.org/10.1101/776211)
- [*The Mathematics of Gender Bias*](https://agileroundup.blogspot.com/2017/06/) (2017).
""")
