"""One plan in full: its milestones, its actions and its people."""

from collections.abc import Mapping

import streamlit as st

from parity_lab.analysis.plan import plan_figures
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.reports.charts.plan import milestones_chart
from parity_lab.reports.sentences import plan as words
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from ui import markup
from ui.charts import show_chart


def on_compare(check: TargetCheck) -> dict[str, str]:
    """The view in which Compare shows the target's figure."""
    level = {"level": str(check.outcome.scope)}
    return level | {"chart": "pay"} if check.target.measure == "pay_gap" else level


def details(study: Study, plan: Plan, actual: Mapping[int, float] | None = None) -> None:
    baseline, costs = study.baseline, plan_figures.costs(plan, study.target)
    with st.container(key="plan-details"):
        show_chart(milestones_chart(plan, baseline, actual), "milestones", baseline)
        money = words.money(costs, plan.target.year) if costs else ""
        markup.show("plan_actions", steps=plan_figures.steps(plan, baseline), money=money)
    markup.show(
        "plan_people",
        rows=list(plan_figures.people_rows(plan, baseline)),
        flows=plan_figures.FLOWS,
        known=[counts is not None for counts in plan_figures.last_year(plan, baseline)],
        people=baseline.groups.people(),
        when=plan.frame(baseline).when,
        last_year="Last year" if plan.year is None else f"Actual {plan.year}",
        show=plan_figures.show_people,
        levels=len(plan.levels),
    )
