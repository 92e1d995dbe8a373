"""What would it take? The ways to the targets, side by side, and one of them in full."""

from collections.abc import Sequence

import streamlit as st

from parity_lab.editing.edits import plan_scenario
from parity_lab.output.outline import points
from parity_lab.planning.answer import caveat, effects, money, result, verdict
from parity_lab.planning.charts import milestones_chart
from parity_lab.planning.edits import with_plan_adopted, with_plan_compared
from parity_lab.planning.people import arrival_sentences, span_table, yearly_table
from parity_lab.planning.record import planned_targets
from parity_lab.planning.search import USUAL_TRIALS, SearchResult, Shortfall, find_plan
from parity_lab.planning.suggested_target import is_past_parity
from parity_lab.planning.tracking import TargetProgress
from parity_lab.running import limits
from parity_lab.study.institution import Institution
from parity_lab.study.plan import MAX_WAYS, Plan
from parity_lab.study.study import Study
from parity_lab.study.target import Target
from ui import markup, navigation, view, widgets
from ui.charts import show_chart
from ui.plan.asking import allowances, ask, open_target, set_target, suggest
from ui.state import edit
from ui.work import working


def proposal_shown(study: Study) -> int | None:
    """Return the number of the way that is shown in full, or None for the adopted plan. Downloads follow it."""
    if study.plan and st.query_params.get("question") != "target":
        return None
    return int(view.get("way", [str(number) for number in range(MAX_WAYS)]))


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
        if arrivals := arrival_sentences(plan, baseline):
            markup.section("In people", points(*arrivals), "arrivals")


def people(plan: Plan, baseline: Institution) -> None:
    """Draw the tables of a plan's people: over its whole span, and year by year."""
    if table := span_table(plan, baseline):
        markup.section(table.caption, [], "plan-heading")
        markup.table(table, table.caption, "numeric")
        with st.expander("Year by year"):
            yearly = yearly_table(plan, baseline)
            markup.text(f"{yearly.caption}.", "small")
            markup.table(yearly, "The plan by year and level", "numeric tall people")


def search(study: Study, target: Target) -> SearchResult:
    """Search, with a progress bar. Any change to the question stops it."""
    with working(
        "Trying mixes of levers", limits.meetings(study.assuming(years=target.last_year), USUAL_TRIALS)
    ) as sim:
        return find_plan(sim, study, target)


def target_question(study: Study) -> None:
    with st.container():
        target = open_target(study)
    with st.container(key="targets", gap="xsmall"):
        ask(study, target)
    allowances(study, target)
    if not study.target and is_past_parity(target, study.baseline):
        markup.text(
            "Parity is reached here anyway, so no target is suggested. Set one above to look for a plan.", "answer"
        )
        return
    with st.container(key="plan-answer"):
        answer = search(study, target)
        markup.text(verdict(answer), "answer")
        if not answer.ways:
            with st.container(horizontal=True, gap="xsmall"):
                _ways_out(target, answer.shortfall)
        if notes := caveat(answer, study.assumptions.replicates):
            markup.text(notes, "small")
    if answer.options:
        with st.container(key="plan-options"):
            _options(study, target, answer)


def _ways_out(target: Target, short: Shortfall | None) -> None:
    """Offer the nearest targets that can be reached or, where no plan is needed, a harder one."""
    if not short:
        st.button("Suggest a harder target", on_click=suggest, args=(target, 0, target.each[0]), size="small")
        return
    for label, nearer in ("Aim for that value", short.closest and short.easier), ("Aim for that year", short.later):
        if nearer:
            st.button(label, on_click=set_target, args=(target.with_each(nearer),), size="small")


def _options(study: Study, target: Target, answer: SearchResult) -> None:
    baseline, grid = study.baseline, st.grid(3, min_column_width=260)
    for number, plan in enumerate(answer.options):
        with grid.container(border=True, height="stretch", vertical_alignment="distribute", gap="xsmall"):
            said = points(*map(result, planned_targets(plan, baseline)), *effects(plan, baseline), money(plan, target))
            markup.section(plan.name, said, "way", [lever.describe(baseline) for lever in plan.interventions])
            _buttons(study, target, plan, number, adoptable=bool(answer.ways))
    if answer.ways:
        cautions = dict.fromkeys(lever.caution for plan in answer.ways for lever in plan.interventions)
        markup.text(" ".join(["Adopt a plan to give it actions, owners and dates.", *cautions]), "small")
    names = {str(number): plan.name for number, plan in enumerate(answer.options)}
    if len(names) > 1:
        widgets.switch("Show in full", names, **view.choice("way", names))
    shown = answer.options[int(view.get("way", names))]
    milestones(shown, baseline)
    people(shown, baseline)


def _buttons(study: Study, target: Target, plan: Plan, number: int, adoptable: bool) -> None:
    shown = on_compare(target, study.baseline)

    def adopt() -> None:
        looking = {**shown, "question": None, "way": None, "scenario": None}
        edit(lambda study: with_plan_adopted(study, plan, target), "Adopted a plan", looking=looking)

    def compare() -> None:
        edit(lambda study: with_plan_compared(study, plan, target), "Added a plan to Compare", looking=shown)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if adoptable:
            st.button("Adopt this plan", f"adopt-{number}", on_click=adopt, type="primary", size="small")
        if plan_scenario(plan, study) and (study.target, study.assumptions.years) == (target, target.last_year):
            navigation.link("compare", "See it in Compare →", **shown)
        else:
            st.button("Add to Compare", f"add-{number}", on_click=compare, size="small")
