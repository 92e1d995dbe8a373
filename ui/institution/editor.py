"""The tables that edit the open study's institution."""

from functools import partial

import pandas as pd
import streamlit as st

from parity_lab.baselines.presets import OWN_NAME, PRESETS
from parity_lab.diagnosis.scenarios import with_institution
from parity_lab.editing.edits import Edit
from parity_lab.editing.typed import headcounts
from parity_lab.editing.typed.rows import with_group_names
from parity_lab.study.institution import Institution
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.study import Study, with_names_following
from parity_lab.study.words import exact_percent
from ui import markup, widgets
from ui.institution.drafts import (
    EARLIER_YEAR,
    KINDS,
    apply,
    draft_of,
    earlier_year,
    edited,
    forget_drafts,
    start_empty,
    turn_over,
)
from ui.institution.upload import discard
from ui.state import edit, visit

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


_EMPTY = "empty"


def open_example(preset: str) -> None:
    discard()
    forget_drafts()
    edit(lambda study: with_institution(study, PRESETS[preset].institution), "Opened an example")


def _start_again() -> None:
    if (start := st.session_state["start-again"]) == _EMPTY:
        discard()
        st.session_state["institution-table"] = "headcounts"
        start_empty()
    elif start:
        open_example(start)
    st.session_state["start-again"] = None


def rename_institution(name: str) -> None:
    edit(
        lambda study: study.replace(baseline=study.baseline.replace(name=name.strip() or OWN_NAME)),
        "Renamed the institution",
    )


def _rename_group(group: int, name: str) -> None:
    names = [name if i == group else old for i, old in enumerate(visit().study.baseline.groups)]

    def renamed(study: Study) -> Edit:
        baseline = with_group_names(study.baseline, names)
        moved = baseline.benchmark != study.baseline.benchmark
        side_effects = [f"Parity is now taken to be {exact_percent(baseline.benchmark)}."] if moved else []
        return Edit(with_names_following(study, study.replace(baseline=baseline)), side_effects)

    edit(renamed, "Renamed a group")


def _in_year(institution: Institution, year: int) -> Institution:
    return institution.replace(
        year=year, history=[past.replace(year=past.year and year) for past in institution.history]
    )


def details() -> None:
    """Draw the inputs for the institution's name, year and groups, and the menu to start again."""
    institution = visit().study.baseline
    with st.container(horizontal=True):
        st.text_input(
            "Name", max_chars=NAME_LENGTH, width=260, **widgets.bound("own-name", institution.name, rename_institution)
        )
        if institution.year:
            tied = widgets.bound(
                "own-year",
                institution.year,
                lambda year: edit(
                    lambda study: study.replace(baseline=_in_year(study.baseline, year)), "Changed the year"
                ),
            )
            st.number_input("Year", 1801, 2200, width=130, disabled=len(institution.history) > 1, **tied)
        for group, label in enumerate(("Group to follow", "Compared with")):
            tied = widgets.bound(f"own-group-{group}", institution.groups[group], partial(_rename_group, group))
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
