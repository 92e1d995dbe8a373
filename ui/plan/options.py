"""What would it take? The ways to the target, side by side, and one of them in full."""

from collections.abc import Callable

import streamlit as st

from parity_lab.analysis.plan import plan_figures
from parity_lab.analysis.plan.adopting import in_compare, with_plan_adopted, with_plan_compared
from parity_lab.analysis.plan.search import USUAL_TRIALS, Answer, find_plan
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.editing.edits import Edit
from parity_lab.reports.sentences import plan as words
from parity_lab.running import limits
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from parity_lab.study.target import Target
from ui import markup, navigation, view, widgets
from ui.plan.asking import ask, open_target, set_target, suggest
from ui.plan.details import details, on_compare
from ui.state import edit
from ui.work import working

_STOPPED = "search-stopped"


def target_question(study: Study) -> None:
    with st.container():
        target = open_target(study)
    ask(study, target)
    with st.container(key="plan-answer"):
        if st.session_state.pop(_STOPPED, False):
            markup.text("The search was stopped. Fewer levers, or a nearer year, make it quicker.", "note")
            st.button("Go on searching", size="small")
            return
        answer = _search(study, target)
    if answer.options:
        with st.container(key="plan-options"):
            _options(study, target, answer)


def _options(study: Study, target: Target, answer: Answer) -> None:
    grid = st.grid(3, min_column_width=260)
    for number, plan in enumerate(answer.options):
        with grid.container(border=True, height="stretch", vertical_alignment="distribute", gap="xsmall"):
            _card(study, target, plan)
            _buttons(study, target, plan, number, adoptable=bool(answer.ways))
    names = {str(number): plan.name for number, plan in enumerate(answer.options)}
    if len(names) > 1:
        widgets.switch("Show in full", names, **view.choice("way", names))
    details(study, answer.options[int(view.get("way", names))])


def _search(study: Study, target: Target) -> Answer:
    """Where meetings make it slow, the best so far is shown, with a button that stops it."""
    check, verdict, stopper = TargetCheck(target, study.baseline), st.empty(), st.empty()
    shown: list[Plan] = []

    def early(plan: Plan) -> None:
        if not limits.holds_meetings(study, check.outcome.needs_meetings):
            return
        with verdict:
            markup.text(words.so_far(check, plan), "note")
        if not shown:
            stopper.button("Stop searching", "stop-search", on_click=_stop, size="small")
        shown.append(plan)

    with working("Trying mixes of levers", limits.meetings(study.assuming(years=target.year), USUAL_TRIALS)) as sim:
        answer = find_plan(sim, study, target, early)
    stopper.empty()
    with verdict:
        markup.text(words.verdict(answer), "answer")
    if not answer.ways:
        _ways_out(check, answer)
    if caveat := words.caveat(answer, study.assumptions.replicates):
        markup.text(caveat, "small")
    return answer


def _stop() -> None:
    st.session_state[_STOPPED] = True


def _ways_out(check: TargetCheck, answer: Answer) -> None:
    target, short = check.target, answer.shortfall
    with st.container(horizontal=True, gap="xsmall"):
        if not short:
            st.button("Suggest a harder target", on_click=suggest, args=(target,), size="small")
        if short and short.closest and short.value is not None:
            nearer = check.at(short.value)
            st.button(f"Aim for {nearer.value}", on_click=set_target, args=(nearer.target,), size="small")
        if short and short.earliest:
            later = target.replace(year=short.earliest)
            st.button(f"Aim for {check.institution.when(later.year)}", on_click=set_target, args=(later,), size="small")


def _card(study: Study, target: Target, plan: Plan) -> None:
    costs = plan_figures.costs(plan, target)
    markup.show(
        "plan_way",
        name=plan.name,
        steps=plan_figures.steps(plan, study.baseline),
        result=words.result(plan_figures.check_of(plan, study.baseline), plan.course),
        money=words.money(costs, plan.target.year) if costs else "",
    )


def _buttons(study: Study, target: Target, plan: Plan, number: int, adoptable: bool) -> None:
    shown = on_compare(TargetCheck(target, study.baseline))

    def take(change: Callable[[Study, Plan, Target], Edit], done: str, looking: dict[str, str | None]) -> None:
        edit(lambda study: change(study, plan, target), done, looking={**shown, **looking})

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if adoptable:
            adopt = (with_plan_adopted, "Adopted a plan", {"question": None, "way": None})
            st.button("Adopt this plan", f"adopt-{number}", on_click=take, args=adopt, type="primary", size="small")
        if in_compare(plan, study) and (study.target, study.assumptions.years) == (target, target.year):
            navigation.link("compare", "See it in Compare →", **shown)
        else:
            add = (with_plan_compared, "Added a plan to Compare", {"question": "target"} if study.plan else {})
            st.button("Add to Compare", f"add-{number}", on_click=take, args=add, size="small")
