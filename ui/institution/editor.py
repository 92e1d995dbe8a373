"""The tables that edit the open study's institution."""

import pandas as pd
import streamlit as st

from parity_lab.editing.typed import headcounts
from parity_lab.study.params import NAME_LENGTH
from ui import markup, widgets
from ui.institution.drafts import EARLIER_YEAR, KINDS, apply, draft_of, earlier_year, edited, turn_over
from ui.state import visit

TEMPLATE = (
    "Year,Level,Gender,Headcount,Hires,Leavers\n"
    "2024,Staff,Women,118,,\n2024,Staff,Men,141,,\n2024,Manager,Women,23,,\n2024,Manager,Men,41,,\n"
    "2025,Staff,Women,120,20,16\n2025,Staff,Men,140,18,16\n2025,Manager,Women,24,2,3\n2025,Manager,Men,41,2,5\n"
)


def tables() -> None:
    institution = visit().study.baseline
    titles = {name: kind.title for name, kind in KINDS.items() if name != "earlier" or institution.year}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = widgets.switch(
            "Figures", titles, default="headcounts", key="institution-table", label_visibility="collapsed"
        )
        if name == "earlier":
            tied = widgets.bound(
                "earlier-year", earlier_year(), lambda year: st.session_state.update({EARLIER_YEAR: year})
            )
            st.number_input(
                "Earlier year", 1800, (institution.year or 2000) - 1, width=150, label_visibility="collapsed", **tied
            )
    kind, draft = KINDS[name], draft_of(name)
    markup.text(institution.groups.fill(kind.advice), "small")

    if (key := f"table-{name}-{draft.edition}") not in st.session_state:
        draft.start, draft.edits = draft.latest, {}
    labels, text = kind.labels(institution), st.column_config.TextColumn
    columns = {str(i): text(label, alignment="right") for i, label in enumerate(labels)}
    st.data_editor(
        pd.DataFrame(draft.start, columns=list(columns), dtype="str"),
        key=key,
        on_change=edited,
        args=(name, key),
        num_rows="dynamic" if name == "headcounts" else "fixed",
        disabled=[] if name == "headcounts" else ["0"],
        hide_index=True,
        height="content",
        width=600 if len(labels) == 3 else "stretch",
        placeholder="",
        column_config=columns | {"0": text("Level", max_chars=NAME_LENGTH)},
        alt=f"Your institution's levels: {kind.title}",
    )
    if draft.problem:
        markup.text(
            f"{draft.problem} Until then the study keeps its last figures.",
            "note" if draft.is_doubt else "problem",
        )
    if draft.is_doubt:
        with st.container(horizontal=True):
            if draft.problem == headcounts.UPSIDE_DOWN:
                st.button("Turn it over", type="primary", on_click=turn_over)
            st.button("It is right as it is", on_click=apply, args=(name,), kwargs={"confirmed": True})
    if draft.notes:
        markup.text("\n".join(draft.notes), "note")
