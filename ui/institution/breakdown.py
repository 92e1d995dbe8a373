"""The parts of an institution, or its peers, in one sorted picture. A click makes one of them the baseline."""

import math

import streamlit as st

from parity_lab.analysis.diagnosis.breakdown.figures import Breakdown, breakdown
from parity_lab.analysis.diagnosis.breakdown.partition import Partition
from parity_lab.analysis.diagnosis.breakdown.peers import peers
from parity_lab.editing.edits import dated
from parity_lab.reports.documents.breakdown_columns import STANDINGS, part_columns
from parity_lab.reports.sentences.breakdown import (
    breakdown_about,
    breakdown_details,
    breakdown_headline,
    breakdown_notes,
)
from parity_lab.study.institution import Institution
from parity_lab.study.scopes import scope_names
from parity_lab.study.study import Study
from parity_lab.study.units import PERCENT
from ui import markup, view, widgets
from ui.institution.opening_parts import back_to_whole_button, open_within
from ui.state import use_baseline, visit


def show_breakdown(partition: Partition) -> None:
    """Draw the breakdown. The baseline must be the partition's whole or one of its parts."""
    study = visit().study
    found = breakdown(partition, study.baseline, view.focus(study))
    with st.container(key="breakdown", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            _level_in_focus(study)
            if found.opened and not partition.of_peers:
                back_to_whole_button(found.partition.whole)
        _picture(found)
        with st.container(key="part-buttons"):  # hidden: site.js presses one when a name in the picture is clicked
            for index, part in enumerate(partition.parts.values()):
                st.button("Open", key=f"open-part-{index}", on_click=_open_part, args=(found.partition, part))


def show_peers() -> None:
    """Draw the baseline among its kind, if it is a real organisation."""
    if partition := peers(visit().study.baseline):
        st.header("Among its peers", anchor=False)
        show_breakdown(partition)


def _level_in_focus(study: Study) -> None:
    if len(study.baseline.levels) > 1:
        tied = widgets.bound("breakdown-focus", view.focus(study), lambda scope: view.put("level", str(scope)))
        widgets.choose("Level", scope_names(study.baseline), label_visibility="collapsed", width=270, **tied)


def _picture(found: Breakdown) -> None:
    intervals = [part.interval for part in (found.whole, *found.ranked)]
    first_tenth = math.floor(10 * min(low for low, _ in intervals))
    last_tenth = math.ceil(10 * max(high for _, high in intervals))

    def across(share: float) -> str:
        return f"{(10 * share - first_tenth) / (last_tenth - first_tenth):.1%}"

    tenths = range(first_tenth, last_tenth + 1, 1 if last_tenth - first_tenth <= 5 else 2)
    markup.show(
        "breakdown",
        found=found,
        open=found.opened or found.whole,
        names=list(found.partition.parts),
        headline=breakdown_headline(found),
        details=breakdown_details(found),
        about=breakdown_about(found),
        notes=breakdown_notes(found),
        columns=part_columns(found),
        standings=STANDINGS,
        ticks=[tenth / 10 for tenth in tenths],
        across=across,
        show=PERCENT.show,
    )


def _open_part(partition: Partition, clicked: Institution) -> None:
    part = dated(partition.matching(clicked))
    if partition.of_peers:
        use_baseline(part)
    else:
        open_within(partition.whole, part, "Made a part the baseline")
