"""Making a part or a crossed group the baseline, and going back to the whole with nothing lost."""

import streamlit as st

from parity_lab.analysis.diagnosis.breakdown.partition import same_staff
from parity_lab.analysis.diagnosis.opening_scenarios import with_institution
from parity_lab.editing.edits import Edit, with_baseline
from parity_lab.study.institution import Institution
from parity_lab.study.study import Study
from ui.state import edit, visit


def open_within(whole: Institution, part: Institution, done: str) -> None:
    """Make `part` the baseline: one of the whole's parts, or the whole with a crossed group followed."""
    if same_staff(whole, visit().study.baseline):
        visit().whole = visit().study

    visit().part = part

    def on_part(study: Study) -> Edit:
        moved, side_effects = with_institution(study.replace(plan=None), part)
        set_aside = ["The adopted plan was not made for this part, so it is set aside."] if study.plan else []
        return Edit(moved, [*set_aside, *side_effects])

    edit(on_part, done)


def back_to_whole_button(whole: Institution) -> None:
    st.button("Back to the whole", key="back-to-whole", on_click=_open_whole, args=(whole,))


def _open_whole(whole: Institution) -> None:
    before = visit().whole
    if before is None or not same_staff(whole, before.baseline):
        edit(lambda study: with_institution(study, whole), "Went back to the whole")
        return

    def on_whole(study: Study) -> Edit:
        moved, side_effects = with_institution(study.replace(plan=None), before.baseline)
        as_opened = with_institution(before.replace(plan=None), study.baseline).study
        if study.scenarios == as_opened.scenarios:  # the visitor has not changed them since
            moved, side_effects = with_baseline(study.replace(plan=None, scenarios=()), before.baseline)
            moved = moved.replace(scenarios=before.scenarios)
        set_aside = ["The part's adopted plan was taken away. Undo brings it back."] if study.plan else []
        return Edit(moved.replace(plan=before.plan), [*set_aside, *side_effects])

    edit(on_whole, "Went back to the whole")
