"""The paper, re-run: its figures, and its claims under each rule set."""

import streamlit as st

from parity_lab.output.tables import Table
from parity_lab.paper import claims
from parity_lab.paper.experiments import FULL_RUNS, MEETINGS, QUICK_RUNS, SHARES, Experiments, as_study
from parity_lab.paper.figures import FIGURES
from parity_lab.paper.method import rule_differences
from parity_lab.study.assumptions import RULE_NAMES
from parity_lab.study.study import Study
from ui import markup, navigation, view, widgets
from ui.charts import show_chart
from ui.state import open_study
from ui.work import working

RUNS = {str(QUICK_RUNS): f"{QUICK_RUNS}", str(FULL_RUNS): f"{FULL_RUNS:,}, as in the paper"}


def open_in_compare(study: Study, name: str) -> None:
    open_study(study, f"Opened {name}", chart="comments")
    navigation.go("compare")


st.title("The paper, re-run", anchor=False)
st.markdown(
    "The model of meetings comes from [*Computational Justice*](https://doi.org/10.1101/776211), a paper by Ida "
    "Momennejad, Stacey Sinclair and Mina Cikara (2019). Here are its experiments, simulated afresh, with 100 people "
    "and 1,000 meetings."
)

with st.container(horizontal=True, gap="medium"):
    rules = widgets.switch("Research version", RULE_NAMES, **view.choice("rules", ["published", *RULE_NAMES]))
    runs = int(widgets.switch("Runs", RUNS, **view.choice("runs", RUNS)))
names = {key: figure.name for key, figure in FIGURES.items()}
figure = FIGURES[widgets.switch("Figure", names, **view.choice("figure", names))]

with working("Simulating", len(SHARES) * MEETINGS * runs) as sim:
    charts = figure.charts(Experiments(sim, rules, runs))
for i, chart in enumerate(charts, 1):
    show_chart(chart, f"{figure.name}-{i}")

if study := as_study(figure.name, rules):
    with markup.row():
        st.button(f"Open {figure.name} as a study in Compare", on_click=open_in_compare, args=(study, figure.name))
        markup.remark("It takes the place of the study that is open. Undo brings yours back.")

st.header("Why there are three versions", anchor=False)
st.markdown(
    "The authors published [their code](https://github.com/idamomen/CompJust), which is what makes this check "
    "possible. Its versions of December 2019 and December 2020 differ from the paper's text, and from each other, "
    "mainly in what an objection teaches. None is known to be the truth about people. This page opens on the 2019 "
    "code, which matches the authors' Figure 2. Compare opens on the text, in which every lever acts."
)
with st.expander("How they differ"):
    markup.table(Table(*rule_differences()), "How the versions differ")

st.header("Which claims survive?", anchor=False)
markup.remark(
    f"From {runs:,} runs. “Above”, “falls” and the like mean beyond the noise: the 95% interval of the run-by-run "
    "difference leaves out 0. The paper's measure of an institution's cost is the average woman's cost plus the "
    "average man's, per mixed meeting; the total over all 100 people is shown beside it."
)
with working("Checking the claims", len(RULE_NAMES) * claims.TRIALS * MEETINGS * runs) as sim:
    found = claims.verdicts(sim, runs)
markup.show("claims", verdicts=found, rule_names=list(RULE_NAMES.values()))
