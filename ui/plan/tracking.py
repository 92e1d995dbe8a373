"""Are we on track? The adopted plan, with what has happened since."""

from collections.abc import Sequence

import streamlit as st

from parity_lab.analysis.plan.catching_up import catch_up
from parity_lab.analysis.plan.plan_figures import costs
from parity_lab.analysis.plan.search import USUAL_TRIALS
from parity_lab.analysis.plan.tracking import TargetProgress, progress
from parity_lab.editing.adopting import with_targets_of_plan, without_plan
from parity_lab.reports.sentences import plan_progress
from parity_lab.reports.sentences.plan import adopted, money
from parity_lab.running import limits
from parity_lab.study.errors import StudyError
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from ui import markup, navigation
from ui.plan.actions import actions
from ui.plan.details import milestones, on_compare, people
from ui.plan.new_year import year_form
from ui.state import edit
from ui.work import working


def track_question(study: Study) -> None:
    if not (plan := study.plan):
        return
    baseline, tracked = study.baseline, progress(plan, study.baseline)
    priced = costs(plan, study.target)
    markup.text(
        f"{adopted(plan, baseline)} {money(priced) if priced else ''}".strip(), "plain" if tracked else "answer"
    )
    # Containers keep what follows in its place, and so the form open, as these sentences come and go.
    with st.container(gap="xsmall"):
        if tracked:
            _standing(study, plan, tracked)
        if notice := plan_progress.basis_notice(plan, study):
            markup.text(notice, "problem")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if tracked or notice:
            label = f"Plan again from {baseline.year}" if tracked else "Plan again"
            st.button(label, on_click=_plan_again, type="primary", size="small")
        st.button("Drop this plan", on_click=_drop, size="small")
        navigation.link("compare", "See Compare →", **on_compare(plan.target, plan.frame(baseline)))
    with st.expander("Add or correct a year's headcounts"):
        year_form(baseline, plan)
    milestones(plan, baseline, tracked)
    actions(study, plan)
    people(plan, baseline)


def _standing(study: Study, plan: Plan, tracked: Sequence[TargetProgress]) -> None:
    markup.show(
        "plan_standing",
        headline=plan_progress.progress_headline(tracked),
        targets=[
            (now.planned.check.short, plan_progress.standing(now), plan_progress.cause(now, plan)) for now in tracked
        ],
    )
    try:
        with working("Working out what it now takes", limits.meetings(study, USUAL_TRIALS)) as sim:
            found = catch_up(sim, study)
    except StudyError as error:
        markup.text(f"What it now takes could not be worked out. {error}", "note")
        return
    if found:
        markup.text(plan_progress.what_it_now_takes(found, study), "note")


def _plan_again() -> None:
    edit(with_targets_of_plan, "Took up the plan's targets again", looking={"question": "target"})


def _drop() -> None:
    edit(without_plan, "Dropped the adopted plan", looking={"question": None})
