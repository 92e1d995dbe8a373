"""The form for a year's figures: a new year, or one that was entered before and needs correcting."""

import zlib
from itertools import product

import pandas as pd
import streamlit as st

from parity_lab.editing.adopting import with_calendar
from parity_lab.editing.new_year import with_typed_figures, without_figures
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import Institution, PastYear, this_year
from parity_lab.study.plan import Plan
from parity_lab.study.plan_basis import counted_years
from ui import markup, navigation, widgets
from ui.state import edit, visit

_COLUMNS = {"people": "in post", "hires": "hired", "leavers": "who left", "promotions": "promoted"}
_LAST_YEAR = 2200


def year_form(baseline: Institution, plan: Plan) -> None:
    if plan.year is None or baseline.year is None:
        year = int(
            st.number_input("The plan counts from the year", 1800, 2199, baseline.year or this_year(), width=240)
        )
        st.button("Set the year", on_click=_date, args=(year,))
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


def _date(year: int) -> None:
    edit(lambda study: with_calendar(study, year), "Dated the plan")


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
