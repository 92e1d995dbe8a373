"""The paper, re-run: its figures, and its claims under each rule set."""

import streamlit as st

from parity_lab.analysis.manual import rule_differences
from parity_lab.analysis.paper import claims
from parity_lab.analysis.paper.experiments import (
    FIGURES,
    FULL_RUNS,
    MEETINGS,
    QUICK_RUNS,
    RESAMPLES,
    SHARES,
    Experiments,
    as_study,
)
from parity_lab.reports.charts.paper import distribution_chart
from parity_lab.reports.tables import records
from parity_lab.study.assumptions import RULE_NAMES
from ui import markup, navigation, widgets
from ui.charts import show_chart
from ui.state import open_study
from ui.work import working

st.title("The paper, re-run", anchor=False)
st.markdown(
    "The meetings come from [*Computational Justice*](https://doi.org/10.1101/776211) by Ida Momennejad, Stacey "
    "Sinclair and Mina Cikara (2019). Here are its experiments, simulated afresh, with 100 people and 1,000 meetings."
)

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    rules = widgets.switch("Rule set", RULE_NAMES, default="published", key="paper-rules")
    full = st.toggle(f"The paper's full {FULL_RUNS:,} runs, in place of {QUICK_RUNS}", key="paper-full")
name = widgets.switch("Figure", {name: name for name in FIGURES}, default="Figure 2", key="paper-figure")
runs, figure = FULL_RUNS if full else QUICK_RUNS, FIGURES[name]

st.header(figure.question, anchor=False)
with working("Simulating", figure.trials * MEETINGS * runs) as sim:
    lab = Experiments(sim, rules, runs)
    panels = figure.panels(lab)
    p_values = [lab.p_value(women) for women in SHARES if name == "Figure 2"]
for i, panel in enumerate(panels):
    show_chart(distribution_chart(panel), f"paper-{i}")
if p_values:
    markup.text(
        f"Could the gap between women and men be chance? A permutation test swaps their labels within each run "
        f"{RESAMPLES:,} times. A small p means that chance is a poor explanation."
    )
    shown = [f"{p:.2f}" if p >= 0.01 else f"{'≤ ' * (p == 1 / (RESAMPLES + 1))}{p:.4f}" for p in p_values]
    markup.table(records(["Women", *(f"{n}%" for n in SHARES)], [["p", *shown]]), "Permutation test", "numeric")
if (study := as_study(name, rules)) and st.button(f"Open {name} as a study in Compare"):
    open_study(study, chart="comments")
    navigation.go("compare")
    st.rerun()

st.header("Why there are three rule sets", anchor=False)
st.markdown(
    "The authors published [their code](https://github.com/idamomen/CompJust), which is what makes this check "
    "possible. Its versions of December 2019 and December 2020 differ from the paper's text, and from each other, "
    "mainly in what an objection teaches. None is known to be the truth about people. This page opens on the 2019 "
    "code, which matches the authors' Figure 2. Compare opens on the text, in which every lever acts."
)
markup.table(records(*rule_differences()), "How the rule sets differ")

st.header("Which claims survive?", anchor=False)
markup.text(
    f"From {runs:,} runs. “Above”, “falls” and the like mean beyond the noise: the 95% interval of the run-by-run "
    "difference leaves out 0. The paper's measure of an institution's cost is the average woman's cost plus the "
    "average man's, per mixed meeting; the total over all 100 people is shown beside it.",
    "small",
)
with working("Checking the claims", len(RULE_NAMES) * claims.TRIALS * MEETINGS * runs) as sim:
    found = claims.verdicts(sim, runs)
markup.show("claims", verdicts=found, rule_names=RULE_NAMES.values())
