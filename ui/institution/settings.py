"""Changing how a file is read, where the importer saw no need to ask."""

from functools import partial

import streamlit as st

from parity_lab.importer.choices import ROLES, Choices
from parity_lab.importer.problems import Question
from parity_lab.importer.tables.stack import sheet_names
from parity_lab.reports.tables import records
from parity_lab.study.words import upper_first
from ui import markup, widgets
from ui.institution import questions
from ui.institution.held_file import HeldFile, HeldRows
from ui.institution.levels_editor import levels_editor

_OF_PEOPLE = ("level", "year", "id", "status", "hire-date", "exit-date", "pay", "fte")
_OF_COUNTS = ("level", "year", "count", "hires", "leavers", "promotions", "pay")
_AUTOMATIC = "\0automatic"


def settings(held: HeldFile, rows: HeldRows, key: str) -> None:
    panel = st.expander("Change how it is read", key="file-settings", on_change="rerun")
    if not panel.open:
        return
    asked = isinstance(rows.problem, Question) and rows.problem.topic == "levels"
    parts = {"levels": "Levels"} if rows.proposal and not asked else {}
    parts |= {"groups": "Groups", "rows": "Who is counted"} if rows.table else {}
    parts["columns"] = "Sheet and columns"
    with panel:
        part = widgets.switch(
            "What to change",
            parts,
            default=next(iter(parts)),
            key=f"file-part-{len(parts)}",
            label_visibility="collapsed",
        )
        key = f"{key}-{part}"
        if part == "levels":
            levels_editor(held, rows, key)
        elif part == "groups":
            column = held.choices.columns.get("gender") or (rows.tally.columns.get("gender") if rows.tally else None)
            questions.answer(held, questions.groups(held, rows, key, column), key, "Compare these groups")
        elif part == "rows":
            _who_is_counted(held, rows, key)
        else:
            _sheet_and_columns(held, rows, key)


def _who_is_counted(held: HeldFile, rows: HeldRows, key: str) -> None:
    assert rows.table
    where = dict(held.choices.where)

    def keep(column: str, widget: str) -> None:
        changed = {**where, column: st.session_state[widget]}
        held.choose(where={name: values for name, values in changed.items() if values})

    def values(column: str) -> None:
        known = questions.values_in(rows, column) if rows.table and column in rows.table.cells.columns else []
        options = list(dict.fromkeys([*known, *where.get(column, ()), ""]))
        widget = f"{key}-{column}"
        st.multiselect(
            "Keep", options, list(where.get(column, ())), lambda value: value or "(blank)", widget,
            on_change=keep, args=(column, widget), placeholder="Everyone", width=420,
        )  # fmt: skip

    for column in where:
        with st.container(horizontal=True):
            st.selectbox("Filter by", [column], key=f"{key}-by-{column}", disabled=True, width=280)
            values(column)
    with st.container(horizontal=True):
        rest = [name for name in rows.table.cells.columns if name not in where]
        label = "And by" if where else "Filter by"
        if added := st.selectbox(label, rest, None, key=f"{key}-add", placeholder="A company, a country…", width=280):
            values(added)
    if rows.tally and {"hire-date", "exit-date"} & set(rows.tally.columns):
        answers = questions.export_date(held, f"{key}-date")
        if answers and answers["as_of"] != held.choices.as_of:
            held.choose(**answers)
            st.rerun()


def _sheet_and_columns(held: HeldFile, rows: HeldRows, key: str) -> None:
    choices, table = held.choices, rows.table

    def set_role(role: str, name: str) -> None:
        columns = {**choices.columns, role: name}
        held.choose(columns={role: name for role, name in columns.items() if name != _AUTOMATIC})

    def set_sheet(name: str) -> None:
        held.choose(sheet=None if name == _AUTOMATIC else name, header_row=None)

    with st.container(horizontal=True):
        if len(rows.sheets) > 1:
            sheets = {_AUTOMATIC: "Automatic"} | {name: name for name in sheet_names(rows.sheets)}
            widgets.choose(
                "Sheet", sheets, width=250, **widgets.bound(f"{key}-sheet", choices.sheet or _AUTOMATIC, set_sheet)
            )
        header = min(table.header_row, 1000) if table else choices.header_row
        tied = widgets.bound(f"{key}-header", header, lambda row: held.choose(header_row=row))
        st.number_input("Header row (0: none)", 0, 1000, None, width=250, **tied)
        for role in (_OF_COUNTS if rows.tally and rows.tally.listed else _OF_PEOPLE) if table else ():
            found = rows.tally.columns.get(role) if rows.tally else None
            options = {_AUTOMATIC: f"{found} (automatic)" if found else "Automatic"} | (
                {} if role == "level" else {"": "None"}
            )
            options |= {
                name: name for name in [*(table.cells.columns if table else ()), choices.columns.get(role)] if name
            }
            tied = widgets.bound(f"{key}-{role}", choices.columns.get(role, _AUTOMATIC), partial(set_role, role))
            widgets.choose(upper_first(ROLES[role].removeprefix("the ")), options, width=250, **tied)
    if table:
        top = [[cell or "" for cell in row] for row in table.cells.head(4).rows()]
        markup.table(records(table.cells.columns, top), "The file's first rows")
    if choices != Choices(history=True):
        st.button("Forget my answers", on_click=held.choose, kwargs=vars(Choices(history=True)), size="small")
