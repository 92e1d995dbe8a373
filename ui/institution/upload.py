"""Uploading a staff file: the proposal, its corrections, and forgetting the rows afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import polars as pl
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from parity_lab.importer import rows
from parity_lab.importer.files import read_sheets
from parity_lab.importer.headcounts import Count, Headcounts, count, merged, others_note, usable_sheets
from parity_lab.importer.layout import ROLES, SHAPES, Layout, propose
from parity_lab.importer.problems import MAX_BYTES, MAX_ROWS, ImportProblem
from parity_lab.importer.table import Table, find_table
from parity_lab.importer.words import Gender
from parity_lab.reports.tables import records
from parity_lab.study.institution import MAX_LEVELS
from parity_lab.study.params import NAME_LENGTH
from ui import markup, widgets
from ui.institution import draft
from ui.institution.draft_editor import replace_table
from ui.state import UPLOAD
from ui.work import reading

TEMPLATE = "Level,Women,Men\nStaff,120,140\nManager,24,41\nDirector,5,13\n"
_SHAPE_NAMES = {
    "people": "A row per person",
    "long": "Level, gender, count",
    "wide": "Level, women, men",
    "percent": "Level, total, % women",
}
_MEANINGS = {"women": "Women", "men": "Men", "other": "Other or undeclared", "total": "A total"}


@dataclass
class Upload:
    """Lives in one visitor's session, until its totals are used or they leave the page."""

    data: bytes
    sheets: dict[str, pl.DataFrame] | None = None
    usable: Sequence[str] = ()


def _key(*parts: object) -> str:
    """A widget's key, new for each upload and for each choice that the widget depends on."""
    return f"upload-{st.session_state.get('uploads', 0)}-{hash(parts)}"


def _receive(key: str) -> None:
    if (file := st.session_state[key]) is None:
        return
    st.session_state[UPLOAD] = Upload(file.getvalue())
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    # Streamlit would keep its own copy until the session ends.
    if (context := get_script_run_ctx()) and (remove := getattr(context.uploaded_file_mgr, "remove_file", None)):
        remove(context.session_id, file.file_id)


def _discard() -> None:
    st.session_state.pop(UPLOAD, None)


def _accept(levels: Sequence[Count], notes: list[str]) -> None:
    replace_table(draft.frame(level._asdict() for level in levels))
    st.session_state["import-notes"] = notes
    _discard()


def upload_panel() -> None:
    key = _key("file")
    label = f"A staff list or a table of counts, of up to {MAX_ROWS:,} rows"
    kinds = ["csv", "tsv", "txt", "xlsx", "ods"]
    st.file_uploader(label, kinds, key=key, on_change=_receive, args=(key,), max_upload_size=MAX_BYTES >> 20)
    st.download_button("Download a template", TEMPLATE, "parity-lab-template.csv", on_click="ignore", size="small")
    upload: Upload | None = st.session_state.get(UPLOAD)
    if upload is None:
        if notes := st.session_state.get("import-notes"):
            markup.text("\n".join(["The totals are in the table below, and the file is gone.", *notes]), "note")
        return
    if upload.sheets is None:
        try:
            with reading():
                sheets = read_sheets(upload.data)
                upload.usable = usable_sheets(sheets)
        except ImportProblem as error:
            _discard()
            markup.text(f"{error} Your study is unchanged.", "problem")
            return
        upload.sheets, upload.data = sheets, b""
    with st.container(border=True):
        st.subheader("Check what was read", anchor=False)
        try:
            _preview(_read(upload.sheets, upload.usable))
        except ImportProblem as error:
            markup.text(str(error), "problem")
        st.button("Discard the file", on_click=_discard, size="small")


def _pick(label: str, options: Sequence[str], proposed: str | None, key: str, **more: Any) -> Any:
    index = options.index(proposed) if proposed in options else None
    return st.selectbox(label, options, index, key=key, width=250, **more)


def _read(sheets: dict[str, pl.DataFrame], usable: Sequence[str]) -> Headcounts:
    sheet = next(iter(usable or sheets))
    first = st.container(horizontal=True)
    with first:
        if len(sheets) > 1:
            sheet = _pick("Sheet", list(sheets), sheet, _key("sheet"))
        proposed = find_table(sheets[sheet]).header_row
        header = st.number_input(
            "Header row (0: none)", 0, 1000, min(proposed, 1000), key=_key("header", sheet), width=170
        )
    table, at = find_table(sheets[sheet], header), (sheet, header)
    with st.expander("The first rows"):
        top = [[cell or "" for cell in row] for row in table.cells.head(5).rows()]
        markup.table(records(table.cells.columns, top), "The file's first rows")

    proposal = propose(table)
    with first:
        shapes = list(SHAPES)
        shape = widgets.choose(
            "Shape", _SHAPE_NAMES, index=shapes.index(proposal.shape), key=_key("shape", at), width=250
        )
    with st.container(horizontal=True):
        picked = {
            role: _pick(f"Column of {ROLES[role]}", table.cells.columns, proposal.columns.get(role), _key(role, at))
            for role in SHAPES[shape]
        }
    layout = Layout(shape, {role: name for role, name in picked.items() if name}, proposal.candidates)
    where = _filters(table, at)
    layout.check()
    return count(table, layout, where, _genders(table, layout, where, at) if "gender" in picked else {})


def _filters(table: Table, at: object) -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    while True:
        with st.container(horizontal=True):
            label, rest = "And by" if where else "Filter by", [c for c in table.cells.columns if c not in where]
            name = _pick(label, rest, None, _key("filter", at, *where), placeholder="A year, a company…")
            if name is None:
                return where
            values = list(dict.fromkeys(rows.values_of(table.cells[name]).values()))
            values += [""] * table.cells[name].has_nulls()
            kept = st.multiselect("Keep", values, format_func=lambda v: v or "(blank)", key=_key("keep", at, name))
        if not kept:
            return where
        where[name] = kept


def _genders(table: Table, layout: Layout, where: dict[str, list[str]], at: object) -> dict[str, Gender]:
    cells = rows.filtered(rows.without_furniture(table, layout, []), where).cells[layout.columns["gender"]]
    proposed, chosen = rows.gender_meanings(cells), {}
    with st.container(horizontal=True):
        for i, (value, meaning) in enumerate(proposed.items(), 1):
            with st.container(width=250, gap="xxsmall"):
                markup.text(f"“{value}” means")
                chosen[value] = widgets.choose(
                    f"Meaning of gender value {i}",
                    _MEANINGS,
                    index=list(_MEANINGS).index(meaning) if meaning else None,
                    key=_key("meaning", at, cells.name, value),
                    label_visibility="collapsed",
                )
    return {value: meaning for value, meaning in chosen.items() if meaning}


def _preview(found: Headcounts) -> None:
    markup.text(
        f"Levels are in order by {found.ordered_by}; the entry level should be first. Change a number to reorder, "
        "untick a level to drop it, or give several the same name to merge them.",
        "small",
    )
    many = len(found.levels) > MAX_LEVELS
    proposed = pd.DataFrame(
        [(not (many or c.doubt), i, c.name[:NAME_LENGTH], *c[1:4]) for i, c in enumerate(found.levels, 1)],
        columns=["Use", "Order", "Level", "Women", "Men", "Other"],
    ).astype({"Order": float})
    edited = st.data_editor(
        proposed,
        key=_key("levels", *found.levels),
        hide_index=True,
        disabled=["Women", "Men", "Other"],
        placeholder="not known",
        column_config={
            "Order": st.column_config.NumberColumn(required=True),
            "Level": st.column_config.TextColumn(required=True, max_chars=NAME_LENGTH),
        },
        alt="The levels found in the file",
    )
    used = edited[edited["Use"]].sort_values("Order", kind="stable")
    levels = merged(found.levels[i]._replace(name=name) for i, name in used["Level"].items())
    dropped = [level for i, level in enumerate(found.levels) if i not in used.index]
    notes = [*found.notes[1:], *others_note(levels)]
    notes += [f"{c.gap}, so you will need to type that number for {c.name}." for c in levels if None in c[1:3]]
    notes += [f"Levels that you left out: {len(dropped)}."] * bool(dropped)
    if notes:
        markup.text("\n".join(notes), "note")
    fits = 0 < len(levels) <= MAX_LEVELS
    if not fits:
        markup.text(f"Tick 1 to {MAX_LEVELS} levels to go on.", "problem")
    st.button("Use these totals", type="primary", disabled=not fits, on_click=_accept, args=(levels, notes))
