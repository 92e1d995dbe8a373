"""One plan in full: its milestones and its people."""

from collections.abc import Sequence

import streamlit as st

from parity_lab.analysis.plan.people import last_year, people_rows
from parity_lab.analysis.plan.plan_figures import planned_targets
from parity_lab.analysis.plan.tracking import TargetProgress
from parity_lab.reports.charts.plan import milestones_chart
from parity_lab.reports.sentences import plan_people
from parity_lab.reports.sentences.plan_terms import no_plan
from parity_lab.reports.tables import records
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Plan
from parity_lab.study.target import Target
from parity_lab.study.words import upper_first
from ui import markup
from ui.charts import show_chart


def on_compare(target: Target, institution: Institution) -> dict[str, str]:
    """Return the view in which Compare shows the first target's figure."""
    scope = target.scope(institution)
    level = {"level": str(target.named_scope(institution) if scope is None else scope)}
    return level | {"chart": "pay"} if target.measure == "pay_gap" else level


def milestones(plan: Plan, baseline: Institution, tracked: Sequence[TargetProgress] = ()) -> None:
    """Draw a chart for each target and, beside them, who comes into the targets' levels."""
    with st.container(key="plan-details"):
        for position, planned in enumerate(planned_targets(plan, baseline)):
            chart = milestones_chart(planned, tracked[position].actual if tracked else {})
            show_chart(chart, f"milestones-{position + 1}" if position else "milestones", baseline)
        if arrivals := plan_people.arrival_sentences(plan, baseline):
            markup.show("plan_arrivals", sentences=arrivals)


def people(plan: Plan, baseline: Institution) -> None:
    """Draw the tables of a plan's people: over its whole span, and year by year."""
    header, rows = plan_people.span_cells(plan, baseline)
    if len(header) == 1:
        return
    caption = plan_people.span_caption(plan, baseline)
    markup.show("plan_heading", title=caption, about="Simulated averages, rounded to whole people.")
    markup.table(records(header, rows), caption, "numeric")
    with st.expander("Year by year"):
        markup.show(
            "plan_people",
            rows=list(people_rows(plan, baseline)),
            flows=plan_people.YEARLY_FLOWS,
            known=[counts is not None for counts in last_year(plan, baseline)],
            people=baseline.groups.people(),
            when=plan.frame(baseline).when,
            last_year="Last year" if plan.year is None else f"Actual {plan.year}",
            show=plan_people.show_people,
            unaided=upper_first(no_plan(plan.frame(baseline))),
            levels=len(plan.levels),
        )
