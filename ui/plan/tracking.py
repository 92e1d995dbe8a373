"""Are we on track? The adopted plan, with what has happened since."""

import zlib
from collections.abc import Sequence
from itertools import product

import pandas as pd
import streamlit as st

from parity_lab.output.outline import Point, points
from parity_lab.planning.catching_up import catch_up
from parity_lab.planning.edits import (
    with_calendar,
    with_targets_of_plan,
    with_typed_figures,
    without_figures,
    without_plan,
)
from parity_lab.planning.figures import costs
from parity_lab.planning.search import USUAL_TRIALS
from parity_lab.planning.sentences import progress as plan_progress
from parity_lab.planning.sentences.answer import adopted, money
from parity_lab.planning.tracking import TargetProgress, progress
from parity_lab.running import limits
from parity_lab.study.errors import StudyError
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import Institution, PastYear, this_year
from parity_lab.study.plan import Plan, counted_years
from parity_lab.study.study import Study
from parity_lab.study.words import upper_first
from ui import markup, navigation, widgets
from ui.plan.actions import actions
from ui.plan.options import milestones, on_compare, people
from ui.state import edit, visit
from ui.work import working

_COLUMNS = {"people": "in post", "hires": "hired", "leavers": "who left", "promotions": "promoted"}
_LAST_YEAR = 2200


def year_form(baseline: Institution, plan: Plan) -> None:
    if plan.year is None or baseline.year is None:
        year = int(
            st.number_input("The plan counts from the year", 1800, 2199, baseline.year or this_year(), width=240)
        )
        st.button("Set the year", on_click=edit, args=(lambda study: with_calendar(study, year), "Dated the plan"))
        return
    markup.text(
        "Give each level's people in post at the year's end. With that year's hires and leavers too, you see which "
        "flow fell short. Promotions count at the level that they lead to, and can be left out."
    )
    known, following = counted_years(baseline), max(plan.year, baseline.year) + 1
    years = range(plan.year + 1, min(_LAST_YEAR, max(following, plan.year + plan.target.last_year)) + 1)
    if not years:
        return
    names = {year: f"{year} (entered)" if year in known else str(year) for year in years}
    start = min(following, years[-1]) - years[0]
    year = widgets.choose("Year", names, index=start, width=180, key=f"figures-year-{baseline.year}-{len(known)}")
    with st.form("new-year", border=False):
        typed = _table(baseline, year, known.get(year))
        submitted = st.form_submit_button(f"Correct {year}" if year in known else f"Add {year}", type="primary")
    if year in known and min(filter(None, known)) < year:
        st.button(f"Remove {year}", f"remove-year-{year}", on_click=_remove, args=(year,), type="tertiary")
    navigation.link("institution", "Or load a newer file, with the same levels →")
    if submitted:
        cells = typed.astype(object).where(typed.notna(), None)
        counts = {kind: cells.filter(like=kind).to_numpy().tolist() for kind in _COLUMNS}
        done = f"Corrected {year}" if year in known else f"Added {year}"
        edit(lambda study: with_typed_figures(study, year, counts), done, "Those figures were not taken.")
        st.rerun()


def _remove(year: int) -> None:
    if year in counted_years(visit().study.baseline):
        edit(lambda study: without_figures(study, year), f"Removed {year}")


def _table(baseline: Institution, year: int, entered: PastYear | None) -> pd.DataFrame:
    """Draw the grid, filled with what was entered for this year before, and return what it holds."""
    cells = pd.DataFrame(index=pd.Index(baseline.level_names, name="Level"))
    columns = {}
    for kind, group in product(_COLUMNS, BOTH):
        name, pairs = f"{kind}-{group}", getattr(entered, kind, None)
        cells[name] = pd.Series([f"{pair[group]:,}" for pair in pairs] if pairs else None, cells.index, dtype="str")
        heading = f"{baseline.groups.heading(group)} {_COLUMNS[kind]}"
        columns[name] = st.column_config.TextColumn(heading, alignment="right")  # a number column drops "2,490"
    return st.data_editor(
        cells,
        key=f"new-year-{year}-{zlib.crc32(cells.to_csv().encode())}",  # new figures need a new grid, without old edits
        column_config=columns,
        disabled=["_index"],
        height="content",
        placeholder="",
        alt=f"The figures for {year}",
    )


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
    said = []
    for now in tracked:
        if len(tracked) > 1:
            said.append(Point(plan_progress.standing(now), upper_first(now.planned.check.short)))
        said += points(*plan_progress.cause(now, plan).splitlines())
    markup.section(plan_progress.progress_headline(tracked), said, "text pl-answer pl-standing")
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
