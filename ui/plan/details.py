"""One plan in full: its milestones, its actions and its people."""

from collections.abc import Mapping

import streamlit as st

from parity_lab.analysis.plan import tables, words
from parity_lab.analysis.plan.goal import Goal
from parity_lab.reports.charts.plan import milestones_chart
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from ui import markup
from ui.charts import show_chart


def on_compare(goal: Goal) -> dict[str, str]:
    """The view in which Compare shows the target's figure."""
    level = {"level": str(goal.outcome.scope)}
    return level | {"chart": "pay"} if goal.target.measure == "pay_gap" else level


def details(study: Study, plan: Plan, actual: Mapping[int, float] | None = None) -> None:
    baseline, costs = study.baseline, tables.costs(plan, study.target)
    with st.container(key="plan-details"):
        show_chart(milestones_chart(plan, baseline, actual), "milestones", baseline)
        money = words.money(costs, plan.target.year) if costs else ""
        markup.show("plan_actions", steps=tables.steps(plan, baseline), money=money)
    markup.show(
        "plan_people",
        rows=list(tables.people_rows(plan, baseline)),
        flows=tables.FLOWS,
        known=[counts is not None for counts in tables.last_year(plan, baseline)],
        people=baseline.groups.people(),
        when=plan.frame(baseline).when,
        last_year="Last year" if plan.year is None else f"Actual {plan.year}",
        show=tables.show_people,
        levels=len(plan.levels),
    )
