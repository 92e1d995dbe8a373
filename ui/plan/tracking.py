"""Are we on track? The adopted plan, with what has happened since."""

from datetime import date
from itertools import product

import pandas as pd
import streamlit as st

from parity_lab.analysis.plan import tracking
from parity_lab.analysis.plan.adopting import with_calendar, with_target_of_plan
from parity_lab.analysis.plan.plan_figures import check_of
from parity_lab.reports.sentences import plan as words
from parity_lab.reports.sentences import plan_progress
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import MOST_PEOPLE
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from ui import markup, navigation
from ui.plan.details import details, on_compare
from ui.state import edit

_COLUMNS = {"people": "in post", "hires": "hired", "leavers": "who left", "promotions": "promoted"}


def track_question(study: Study) -> None:
    if not (plan := study.plan):
        return
    baseline = study.baseline
    markup.text(words.adopted(plan, baseline), "plain" if (now := tracking.progress(plan, baseline)) else "answer")
    if now:
        markup.text(
            f"{plan_progress.standing(plan, baseline, now)}\n{plan_progress.cause(plan, baseline, now)}", "answer"
        )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if baseline.year and plan.year and baseline.year > plan.year:
            st.button(f"Plan again from {baseline.year}", on_click=_plan_again, type="primary", size="small")
        st.button("Drop this plan", on_click=_drop, size="small")
        navigation.link("compare", "See Compare →", **on_compare(check_of(plan, baseline)))
    with st.expander("Add a new year's headcounts"):
        _new_year(study, plan)
    details(study, plan, now.actual if now else None)


def _plan_again() -> None:
    edit(with_target_of_plan, "Took up the plan's target again", looking={"question": "target"})


def _drop() -> None:
    edit(lambda study: study.replace(plan=None), "Dropped the adopted plan", looking={"question": None})


def _date(year: int) -> None:
    edit(lambda study: with_calendar(study, year), "Dated the plan")


def _new_year(study: Study, plan: Plan) -> None:
    baseline = study.baseline
    if plan.year is None or baseline.year is None:
        year = int(st.number_input("The plan counts from the year", 1800, 2199, date.today().year, width=240))
        st.button("Set the year", on_click=_date, args=(year,))
        return
    markup.text(
        "Give each level's people in post at the year's end. With that year's hires and leavers too, you see which "
        "flow fell short. Promotions count at the level that they lead to, and can be left out."
    )
    with st.form("new-year", border=False):
        year = int(st.number_input("Year", plan.year + 1, 2200, max(plan.year, baseline.year) + 1, width=140))
        typed = _table(study)
        added = st.form_submit_button("Add these figures", type="primary")
    navigation.link("institution", "Or load a newer file, with the same levels →")
    if added:
        counts = {
            kind: [[None if pd.isna(n) else int(n) for n in pair] for pair in typed.filter(like=kind).to_numpy()]
            for kind in _COLUMNS
        }
        edit(lambda study: tracking.with_figures(study, year, counts), f"Added {year}", "Those figures were not added.")
        st.rerun()


def _table(study: Study) -> pd.DataFrame:
    baseline = study.baseline
    columns = {
        f"{kind}-{group}": st.column_config.NumberColumn(
            f"{baseline.groups.heading(group)} {_COLUMNS[kind]}", min_value=0, max_value=MOST_PEOPLE, step=1
        )
        for kind, group in product(_COLUMNS, BOTH)
    }
    blank = pd.DataFrame(index=pd.Index(baseline.level_names, name="Level"), columns=list(columns), dtype=float)
    return st.data_editor(
        blank,
        key=f"new-year-{baseline.year}",
        column_config=columns,
        disabled=["_index"],
        height="content",
        placeholder="",
        alt="The new year's figures",
    )
