"""The tables that edit the open study's institution, and what has been typed into each."""

from dataclasses import dataclass, field
from typing import Annotated, Self

import streamlit as st
from pydantic import AfterValidator

from parity_lab.baselines.flows import KINDS
from parity_lab.baselines.presets import OWN_NAME, PRESETS
from parity_lab.diagnosis.scenarios import with_institution
from parity_lab.editing.typed import (
    HeadcountTable,
    RateTable,
    TypedRows,
    YearTable,
    in_year,
    with_group_name,
)
from parity_lab.study import NAME_LENGTH, Institution, StudyError, explained
from ui import keeping, markup, widgets
from ui.institution.upload import discard
from ui.state import edit, editing, use_baseline, visit

TEMPLATE = (
    "Year,Level,Gender,Headcount,Hires,Leavers\n"
    "2024,Staff,Women,118,,\n2024,Staff,Men,141,,\n2024,Manager,Women,23,,\n2024,Manager,Men,41,,\n"
    "2025,Staff,Women,120,20,16\n2025,Staff,Men,140,18,16\n2025,Manager,Women,24,2,3\n2025,Manager,Men,41,2,5\n"
)
DRAFTS = "institution-drafts"
EARLIER_YEAR = "institution-earlier-year"


_EMPTY = "empty"
_BLANK_ROW: list[str | None] = [None] * 3
"""Of the headcounts, which is the only table that takes new rows."""
_TITLES = {
    "headcounts": "Headcounts",
    "flows": "Joiners and leavers",
    "earlier": "An earlier year",
    "rates": "Rates and pay",
}
_ADVICE = {
    "headcounts": "Entry level first. Type, add and delete rows. A table that you paste is read like a file.",
    "flows": "In the twelve months up to the headcounts. Any pair of columns helps.",
    "earlier": "Headcounts at the same levels in an earlier year show the trend.",
    "rates": "Figures in brackets are the model's: type over one to set it, and clear yours to go back. "
    "“The rates, level by level” below has the raw counts of those that were measured. "
    "Leaving is the yearly exit rate. Promotion is the chance of {first} against that of {second}, so 100 is even. "
    "Outside hires are a share of vacancies, and {first} hired a share of those. Pay is yearly, at full time.",
}


@dataclass
class Draft:
    """One table as typed. It outlives the grid, which Streamlit forgets on a page switch."""

    saved: TypedRows
    """The institution's own rows. When they change from elsewhere, the draft starts again."""
    start: TypedRows
    """What the grid was given. Its edits are relative to this, and giving it other rows would reset its cursor."""
    latest: TypedRows
    edition: int = 0
    anew: bool = False
    """Whether these rows replace the table, and do not edit it."""
    problem: str = ""
    notes: list[str] = field(default_factory=list)

    def restart(self, rows: TypedRows) -> Self:
        """Start again from these rows in a new grid, and return the draft."""
        self.start = self.latest = rows
        self.edition += 1
        return self


# After a reconnection the browser still holds the old grid's edits, and would apply them twice.
keeping.keep_entry(DRAFTS, dict[str, Annotated[Draft, AfterValidator(lambda draft: draft.restart(draft.latest))]])
keeping.keep_entry(EARLIER_YEAR, int)


def _earlier_year() -> int:
    today = visit().baseline.year or 2000
    year: int = st.session_state.get(EARLIER_YEAR, today - 3)
    return min(year, today - 1)


def _table(name: str, anew: bool = False) -> YearTable | RateTable:
    if name == "headcounts":
        return HeadcountTable(anew=anew)
    if name == "rates":
        return RateTable()
    return YearTable(KINDS) if name == "flows" else YearTable(year=_earlier_year())


def _draft(name: str) -> Draft:
    drafts: dict[str, Draft] = st.session_state.setdefault(DRAFTS, {})
    rows = _table(name).rows(visit().baseline)
    if name not in drafts or drafts[name].saved != rows:
        drafts[name] = Draft(rows, rows, rows, drafts[name].edition + 1 if name in drafts else 0)
    return drafts[name]


def _take_edits(name: str, key: str) -> None:
    """Take a grid's edits into its draft, and make that an edit of the study, or keep the problem that prevents it."""
    draft, edits = _draft(name), st.session_state[key]
    written = {int(at): cells for at, cells in edits["edited_rows"].items()}
    written |= enumerate(edits["added_rows"], len(draft.start))
    rows = draft.start + [_BLANK_ROW] * len(edits["added_rows"])
    draft.latest = [
        [written.get(at, {}).get(str(i), cell) or None for i, cell in enumerate(row)]
        for at, row in enumerate(rows)
        if at not in edits["deleted_rows"]
    ]
    table, base = _table(name, draft.anew), visit().baseline
    draft.problem, draft.notes = "", []
    try:
        with explained(base.groups):
            institution, draft.notes = table.read(base, draft.latest)
    except StudyError as error:
        draft.problem = f"{error} Until then the study keeps its last figures."
        return
    if use_baseline(institution, "Edited the table"):
        draft.saved, draft.anew = table.rows(visit().baseline), False
        if name == "rates" and not all(all(cells.values()) for cells in written.values()):
            draft.restart(draft.saved)  # only a new grid shows the model's figure again in a cell that was cleared
        elif name != "headcounts":  # a grid with fixed rows takes new figures without losing its cursor
            draft.start = draft.latest = draft.saved


def tables() -> None:
    institution = visit().baseline
    titles = {name: title for name, title in _TITLES.items() if name != "earlier" or institution.year}
    if institution.returns:  # its headcounts and pay are derived, so they can only be replaced
        if not _draft("headcounts").anew:
            return
        titles = {"headcounts": _TITLES["headcounts"]}
    with markup.fields():
        name = widgets.switch(
            "Figures", titles, default="headcounts", key="institution-table", label_visibility="collapsed"
        )
        if name == "earlier":
            tied = widgets.bound(
                "earlier-year", _earlier_year(), lambda year: st.session_state.update({EARLIER_YEAR: year})
            )
            st.number_input(
                "Earlier year", 1800, (institution.year or 2000) - 1, width=150, label_visibility="collapsed", **tied
            )
    draft = _draft(name)
    markup.remark(institution.groups.fill(_ADVICE[name]))

    if (key := f"table-{name}-{draft.edition}") not in st.session_state:
        draft.start = draft.latest
    widgets.grid(
        _table(name).labels(institution),
        draft.start,
        adds_rows=name == "headcounts",
        key=key,
        on_change=_take_edits,
        args=(name, key),
        alt=f"Your institution's levels: {_TITLES[name]}",
    )
    markup.remark(draft.problem, "problem")
    markup.remark("\n".join(dict.fromkeys(draft.notes)), "note")


def open_example(example: Institution) -> None:
    discard()
    for draft in st.session_state.get(DRAFTS, {}).values():
        draft.saved = []
    edit("Opened an example", with_institution, example)


def _start_again() -> None:
    if (start := st.session_state["start-again"]) == _EMPTY:
        discard()
        st.session_state["institution-table"] = "headcounts"
        draft = _draft("headcounts").restart([_BLANK_ROW] * 3)
        draft.anew, draft.problem, draft.notes = True, "", []
    elif start:
        open_example(PRESETS[start].institution)
    st.session_state["start-again"] = None


rename_institution = editing(
    "Renamed the institution", lambda study, name: study.with_details(name=name.strip() or OWN_NAME)
)


def details() -> None:
    """Draw the inputs for the institution's name, year and groups, and the menu to start again."""
    institution = visit().baseline
    with markup.fields():
        st.text_input(
            "Name", max_chars=NAME_LENGTH, width=260, **widgets.bound("own-name", institution.name, rename_institution)
        )
        if institution.year and not institution.returns:
            tied = widgets.bound("own-year", institution.year, editing("Changed the year", in_year))
            st.number_input("Year", 1801, 2200, width=130, disabled=institution.has_several_years, **tied)
        for group, label in enumerate(() if institution.returns else ("Group to follow", "Compared with")):
            tied = widgets.bound(
                f"own-group-{group}", institution.groups[group], editing("Renamed a group", with_group_name, group)
            )
            st.text_input(label, max_chars=NAME_LENGTH, width=170, **tied)
        starts = {_EMPTY: "An empty table"} | {key: preset.label for key, preset in PRESETS.items()}
        widgets.choose(
            "Start again from",
            starts,
            index=None,
            placeholder="Choose",
            width=240,
            key="start-again",
            on_change=_start_again,
        )
