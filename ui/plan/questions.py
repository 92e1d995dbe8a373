"""What would it take? The ways to the targets, and then how sure they are and which lever does the work."""

import math
from collections.abc import Sequence

import streamlit as st

from parity_lab.compare.attribution import levers_of, split, split_chart
from parity_lab.compare.leads import NO_FIGURE
from parity_lab.compare.outcomes import headlines
from parity_lab.compare.target_check import needs_meetings
from parity_lab.editing.edits import plan_scenario
from parity_lab.output.outline import points
from parity_lab.planning.answer import caveat, effects, money, result, verdict
from parity_lab.planning.charts import milestones_chart, risks_chart
from parity_lab.planning.edits import targets_ahead, with_plan_adopted, with_plan_compared
from parity_lab.planning.people import arrival_sentences, span_table, yearly_table
from parity_lab.planning.record import planned_targets
from parity_lab.planning.risks import sensitivities, variations
from parity_lab.planning.search import USUAL_TRIALS, SearchResult, Shortfall, find_plan
from parity_lab.planning.suggested_target import is_past_parity
from parity_lab.running import limits
from parity_lab.study.institution import Institution
from parity_lab.study.plan import MAX_WAYS, Plan
from parity_lab.study.study import Study
from parity_lab.study.target import Target
from ui import markup, navigation, view, widgets
from ui.charts import show_chart
from ui.plan.asking import allowances, ask, open_target, set_target, suggest
from ui.state import edit
from ui.work import study_results, working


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


def milestones(plan: Plan, baseline: Institution) -> None:
    """Draw a chart for each target and, beside them, who comes into the targets' levels."""
    with st.container(key="plan-details"):
        for position, planned in enumerate(planned_targets(plan, baseline)):
            chart = milestones_chart(planned, baseline)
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


def _search(study: Study, target: Target) -> SearchResult:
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
        answer = _search(study, target)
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


def risks_question(study: Study) -> None:
    """Ask for a plan or a scenario, and draw each target's chance as one assumption at a time is moved."""
    ahead = targets_ahead(study)
    target = study.target or ahead or open_target(study)
    if study.plan and ahead:
        subjects = [("The adopted plan", study.plan.levers_for(study.baseline), ahead)]
    else:
        ways = _search(study, target).options
        shown_first = sorted(enumerate(ways), key=lambda way: way[0] != proposal_shown(study))
        subjects = [(f"Proposed: {way.name}", way.interventions, target) for _, way in shown_first]
    subjects += [(case.name, case.interventions, target) for case in reversed(study.cases)]
    name, levers, target = subjects[_choose("For", "scenario", [subject[0] for subject in subjects])]
    varied = variations(study.assuming(years=target.last_year), needs_meetings(target))
    with working("Moving each assumption", sum(limits.meetings(each, 2) for each in varied.values())) as sim:
        found = sensitivities(sim, study, levers, target)
    for position, each in enumerate(found):
        show_chart(risks_chart(name, each), f"risks-{position + 1}", study.baseline)
        markup.text(" ".join(each.remarks), "note")
    navigation.link("method", "See the plausible range of each assumption →")


def split_question(study: Study) -> None:
    """Ask for a scenario, the newest first, and an outcome, and draw each lever's part in it."""
    baseline, scenarios = study.baseline, [case for case in reversed(study.scenarios) if case.interventions]
    if not scenarios:
        markup.text("This needs a scenario with at least one lever switched on.", "note")
        navigation.link("compare", "Set one up in Compare →")
        return
    outcomes = headlines(baseline, view.focus(study))
    with st.container(horizontal=True, gap="xsmall"):
        scenario = scenarios[_choose("Scenario", "scenario", [case.name for case in scenarios])]
        outcome = outcomes[_choose("Outcome", "outcome", [each.label(baseline) for each in outcomes])]
    if outcome.is_unmeasured(baseline):
        outcome = outcome.as_shown(baseline, study_results(study.replace(scenarios=()))[0])
    with working("Trying every mix of levers", limits.meetings(study, 2 ** len(levers_of(scenario)))) as sim:
        found = split(sim, study, scenario, outcome)
    if math.isnan(sum(found.shown.values())):
        markup.text(NO_FIGURE, "note")
        return
    show_chart(split_chart(study, scenario.name, found), "split", baseline)
    if not limits.holds_meetings(study, outcome.needs_meetings):
        markup.text(
            "Meetings do not affect headcounts in this study. Choose comments to see what objecting does.", "small"
        )


def _choose(label: str, name: str, choices: Sequence[str]) -> int:
    """Draw a list whose choice is kept in the address as `name`, and return the position that is chosen."""
    options = {str(position): choice for position, choice in enumerate(choices)}
    return int(widgets.choose(label, options, width=480, **view.choice(name, options)))
