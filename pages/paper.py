"""The paper, re-run: its figures, and its claims under each rule set."""

import streamlit as st

from parity_lab.paper.claims import CLAIMS, verdicts
from parity_lab.paper.experiments import FULL_RUNS, QUICK_RUNS, Laboratory, as_study
from parity_lab.paper.method import rule_differences
from parity_lab.study import RULE_NAMES, Assumptions
from ui import markup, view, widgets
from ui.charts import show_chart
from ui.navigation import open_meetings
from ui.work import working

RUNS = {str(QUICK_RUNS): f"{QUICK_RUNS}", str(FULL_RUNS): f"{FULL_RUNS:,}, as in the paper"}


st.title("The paper, re-run", anchor=False)
st.markdown(
    "The model of meetings comes from [*Computational Justice*](https://doi.org/10.1101/776211), a paper by Ida "
    "Momennejad, Stacey Sinclair and Mina Cikara (2019). Here are its experiments, simulated afresh, with 100 people "
    "and 1,000 meetings."
)

with st.container(horizontal=True, gap="medium"):
    rules = widgets.switch("Research version", RULE_NAMES, **view.choice("rules", ["published", *RULE_NAMES]))
    runs = int(widgets.switch("Runs", RUNS, **view.choice("runs", RUNS)))
names = {key: claim.figure for key, claim in CLAIMS.items()}
claim = CLAIMS[widgets.switch("Figure", names, **view.choice("figure", names))]
experiments = claim.drawn or claim.compared
with working(futures=len(experiments)) as sim:
    charts = claim.charts(Laboratory(sim, Assumptions(rules=rules, replicates=runs)))
for i, chart in enumerate(charts, 1):
    show_chart(chart, f"{claim.figure}-{i}")
if claim.figure in ("Figure 6", "Figure 7"):
    with markup.row():
        opened = as_study(experiments, rules), f"Opened {claim.figure}"
        st.button(f"Open {claim.figure} as a study in Compare", on_click=open_meetings, args=opened)
        markup.remark("It takes the place of the study that is open. Undo brings yours back.")

markup.header("Why there are three versions")
st.markdown(
    "The authors published [their code](https://github.com/idamomen/CompJust), which is what makes this check "
    "possible. Its versions of December 2019 and December 2020 differ from the paper's text, and from each other, "
    "mainly in what an objection teaches. None is known to be the truth about people. This page opens on the 2019 "
    "code, which matches the authors' Figure 2. Compare opens on the text, in which every lever acts."
)
with st.expander("How they differ"):
    markup.table(rule_differences(), "How the versions differ")

markup.header("Which claims survive?")
markup.remark(
    f"From {runs:,} runs. “Above”, “falls” and the like mean beyond the noise: the 95% interval of the run-by-run "
    "difference leaves out 0. The paper's measure of an institution's cost is the average woman's cost plus the "
    "average man's, per mixed meeting; the total over all 100 people is shown beside it."
)
with working("Checking the claims", len(RULE_NAMES) * 2 * len(CLAIMS)) as sim:
    found = verdicts(sim, runs)
markup.show("claims", verdicts=found, rule_names=list(RULE_NAMES.values()))
