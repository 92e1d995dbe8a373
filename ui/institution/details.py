"""An institution's name, year and groups, and starting again from an example."""

from functools import partial

import streamlit as st

from parity_lab.analysis.diagnosis.opening_scenarios import with_institution
from parity_lab.editing.edits import Edit
from parity_lab.editing.typed.rows import OWN_NAME, with_group_names
from parity_lab.loading.presets import PRESETS
from parity_lab.study.institution import Institution
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.scenario_names import with_names_following
from parity_lab.study.study import Study
from parity_lab.study.words import exact_percent
from ui import widgets
from ui.institution.drafts import forget_drafts, start_empty
from ui.institution.upload import discard
from ui.state import edit, visit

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
