"""Changing how a file is read, where the importer made no guess and asked no question."""

from datetime import date
from functools import partial

import streamlit as st

from parity_lab.editing.uploaded import Upload
from parity_lab.importer.choices import ROLES
from parity_lab.importer.tables.stack import sheet_names
from parity_lab.reports.tables import records
from parity_lab.study.words import upper_first
from ui import markup, widgets
from ui.institution.group_picker import pick_groups
from ui.institution.held_file import HeldFile

_OF_PEOPLE = ("level", "year", "id", "status", "hire-date", "exit-date", "pay", "fte")
_OF_COUNTS = ("level", "year", "count", "hires", "leavers", "promotions", "pay")
_AUTOMATIC = "\0automatic"


def settings(held: HeldFile, rows: Upload, key: str) -> None:
    """Draw the expander in which the user changes the file's columns, its groups or who is counted."""
    panel = st.expander("Change the columns, the groups or who is counted", key="file-settings", on_change="rerun")
    if not panel.open:
        return
    tabs = {"columns": "Columns"} | ({"groups": "Groups", "rows": "Who is counted"} if rows.table else {})
    with panel:
        tab = widgets.switch("Change", tabs, default="columns", key=f"file-{len(tabs)}", label_visibility="collapsed")
        if tab == "groups":
            pick_groups(held, rows, f"{key}-groups", rows.tally.columns.get("gender") if rows.tally else None)
        elif tab == "rows":
            _who_is_counted(held, rows, key)
        else:
            _columns(held, rows, key)
        if held.told or held.arranged_levels:
            st.button("Forget my answers", on_click=held.forget_answers, size="small")


def _who_is_counted(held: HeldFile, rows: Upload, key: str) -> None:
    assert rows.table
    where: dict[str, list[str]] = held.told.get("where", {})

    def keep(column: str, values: list[str]) -> None:
        held.tell(where={name: kept for name, kept in (where | {column: values}).items() if kept} or None)

    unfiltered = [name for name in rows.table.cells.columns if name not in where]
    added = st.selectbox("Filter by", unfiltered, None, key=f"{key}-add", placeholder="A site, a country…", width=280)
    for column in [*where, *filter(None, [added])]:
        markup.text(f"In “{column}”, keep", "small")
        options = list(dict.fromkeys([*rows.values_in(column), *where.get(column, []), ""]))
        tied = widgets.bound(f"{key}-keep-{column}", where.get(column, []), partial(keep, column))
        st.multiselect("Keep", options, None, lambda value: value or "(blank)", label_visibility="collapsed", **tied)
    if "as_of" in held.told or (rows.tally and {"hire-date", "exit-date"} & set(rows.tally.columns)):
        tied = widgets.bound(f"{key}-date", rows.record.choices.as_of, lambda day: held.tell(as_of=day))
        st.date_input("Date of the export", None, date(1950, 1, 1), width=200, **tied)


def _columns(held: HeldFile, rows: Upload, key: str) -> None:
    def choose(label: str, option: str, automatic: str, names: dict[str, str]) -> None:
        told = held.told.get(option, _AUTOMATIC)
        options = {_AUTOMATIC: automatic} | names
        options.setdefault(told, told)
        tied = widgets.bound(f"{key}-{option}", told, lambda n: held.tell(**{option: None if n == _AUTOMATIC else n}))
        widgets.choose(label, options, width=250, **tied)

    table, tally = rows.table, rows.tally
    with st.container(horizontal=True):
        if len(rows.sheets) > 1:
            choose("Sheet", "sheet", "Automatic", {name: name for name in sheet_names(rows.sheets)})
        header = min(table.header_row, 1000) if table else held.told.get("header_row")
        tied = widgets.bound(f"{key}-header", header, lambda row: held.tell(header_row=row))
        st.number_input("Header row (0: none)", 0, 1000, None, width=250, **tied)
        if table is None:
            return
        for role in _OF_COUNTS if tally and tally.listed else _OF_PEOPLE:
            found = tally.columns.get(role) if tally and role not in rows.record.choices.columns else None
            names = ({} if role == "level" else {"": "None"}) | {name: name for name in table.cells.columns}
            label = upper_first(ROLES[role].removeprefix("the ").partition(":")[0])
            choose(label, role.replace("-", "_"), f"{found} (automatic)" if found else "Automatic", names)
    top = [[cell or "" for cell in row] for row in table.cells.head(4).rows()]
    markup.table(records(table.cells.columns, top), "The file's first rows")
