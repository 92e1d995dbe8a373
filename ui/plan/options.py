"""What would it take? The ways to the targets, side by side, and one of them in full."""

from collections.abc import Callable, Sequence

import streamlit as st

from parity_lab.compare.target_check import needs_meetings
from parity_lab.editing.edits import Edit, plan_scenario
from parity_lab.output.outline import points
from parity_lab.planning.chapters import in_people, yearly_people_table
from parity_lab.planning.charts import milestones_chart
from parity_lab.planning.edits import with_plan_adopted, with_plan_compared
from parity_lab.planning.figures import costs, planned_targets
from parity_lab.planning.search import USUAL_TRIALS, SearchResult, find_plan
from parity_lab.planning.sentences import actions as plan_people
from parity_lab.planning.sentences import answer as words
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

_STOPPED = "search-stopped"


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
        if arrivals := plan_people.arrival_sentences(plan, baseline):
            markup.section("In people", points(*arrivals), "arrivals")


def people(plan: Plan, baseline: Institution) -> None:
    """Draw the tables of a plan's people: over its whole span, and year by year."""
    if not (chapter := in_people(plan, baseline)) or not chapter.table:
        return
    markup.section(chapter.table.caption, [], "plan-heading")
    markup.table(chapter.table, chapter.table.caption, "numeric")
    with st.expander("Year by year"):
        yearly = yearly_people_table(plan, baseline)
        markup.text(f"{yearly.caption}.", "small")
        markup.table(yearly, "The plan by year and level", "numeric tall people")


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
        if st.session_state.pop(_STOPPED, False):
            markup.text("The search was stopped. Fewer levers, or a nearer year, make it quicker.", "note")
            st.button("Go on searching", size="small")
            return
        answer = _search(study, target)
    if answer.options:
        with st.container(key="plan-options"):
            _options(study, target, answer)


def _options(study: Study, target: Target, answer: SearchResult) -> None:
    grid = st.grid(3, min_column_width=260)
    for number, plan in enumerate(answer.options):
        with grid.container(border=True, height="stretch", vertical_alignment="distribute", gap="xsmall"):
            _card(study, target, plan)
            _buttons(study, target, plan, number, adoptable=bool(answer.ways))
    notes = dict.fromkeys(lever.caution for plan in answer.options for lever in plan.interventions)
    if answer.ways:
        markup.text(" ".join(["Adopt a plan to give it actions, owners and dates.", *filter(None, notes)]), "small")
    names = {str(number): plan.name for number, plan in enumerate(answer.options)}
    if len(names) > 1:
        widgets.switch("Show in full", names, **view.choice("way", names))
    shown = answer.options[int(view.get("way", names))]
    milestones(shown, study.baseline)
    people(shown, study.baseline)


def _search(study: Study, target: Target) -> SearchResult:
    """Search and show the verdict. Where meetings make that slow, show the best so far, and a button that stops it."""
    verdict, stopper = st.empty(), st.empty()
    shown: list[Plan] = []

    def early(plan: Plan) -> None:
        if not limits.holds_meetings(study, needs_meetings(target)):
            return
        with verdict:
            markup.text(words.so_far(plan, study.baseline), "note")
        if not shown:
            stopper.button("Stop searching", "stop-search", on_click=_stop, size="small")
        shown.append(plan)

    expected = limits.meetings(study.assuming(years=target.last_year), USUAL_TRIALS)
    with working("Trying mixes of levers", expected) as sim:
        answer = find_plan(sim, study, target, early)
    stopper.empty()
    with verdict:
        markup.text(words.verdict(answer), "answer")
    if not answer.ways:
        with st.container(horizontal=True, gap="xsmall"):
            _ways_out(target, answer)
    if caveat := words.caveat(answer, study.assumptions.replicates):
        markup.text(caveat, "small")
    return answer


def _stop() -> None:
    st.session_state[_STOPPED] = True


def _ways_out(target: Target, answer: SearchResult) -> None:
    """Offer the nearest targets that can be reached or, where no plan is needed, a harder one."""
    if not (short := answer.shortfall):
        st.button("Suggest a harder target", on_click=suggest, args=(target, 0, target.each[0]), size="small")
        return
    if short.closest and short.values:
        eased = [single.replace(value=value) for single, value in zip(target.each, short.values, strict=True)]
        label = f"Make it {words.eased_values(answer.checks, short.values)}"
        st.button(label, "ease-target", on_click=set_target, args=(target.with_each(eased),), size="small")
    if short.years and (later := words.later_years(answer.checks, short.years)):
        delayed = [single.replace(year=year) for single, year in zip(target.each, short.years, strict=True)]
        st.button(
            f"Make it {later}", "delay-target", on_click=set_target, args=(target.with_each(delayed),), size="small"
        )


def _card(study: Study, target: Target, plan: Plan) -> None:
    priced = costs(plan, target)
    said = points(
        *words.results(plan, study.baseline),
        *words.effects(plan.way, plan, study.baseline),
        priced and words.money(priced),
    )
    levers = [lever.describe(study.baseline) for lever in plan.interventions]
    markup.section(plan.name, said, "way", levers)


def _buttons(study: Study, target: Target, plan: Plan, number: int, adoptable: bool) -> None:
    shown = on_compare(target, study.baseline)

    def take(change: Callable[[Study, Plan, Target], Edit], done: str, looking: dict[str, str | None]) -> None:
        edit(lambda study: change(study, plan, target), done, looking={**shown, **looking})

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if adoptable:
            adopt = (with_plan_adopted, "Adopted a plan", {"question": None, "way": None, "scenario": None})
            st.button("Adopt this plan", f"adopt-{number}", on_click=take, args=adopt, type="primary", size="small")
        if plan_scenario(plan, study) and (study.target, study.assumptions.years) == (target, target.last_year):
            navigation.link("compare", "See it in Compare →", **shown)
        else:
            add = (with_plan_compared, "Added a plan to Compare", {"question": "target"} if study.plan else {})
            st.button("Add to Compare", f"add-{number}", on_click=take, args=add, size="small")
