"""The top of the Share menu: a warning of small counts, the edit that removes them, and consent to a link."""

from functools import lru_cache

import streamlit as st

from parity_lab.analysis.diagnosis.breakdown.crossed import Crossing
from parity_lab.analysis.diagnosis.breakdown.partition import Partition
from parity_lab.editing.edits import Edit
from parity_lab.editing.fewer_small_counts import with_fewer_small_counts
from parity_lab.reports.sentences.sharing import readable_contents, small_counts_warning
from parity_lab.study.study import Study
from ui import markup, widgets
from ui.institution.held_totals import shown_crossing, shown_partition
from ui.state import edit, visit

_WITHOUT_BREAKDOWN = "share-without-breakdown"
_with_fewer_small_counts = lru_cache(maxsize=16)(with_fewer_small_counts)


def link_offer() -> bool:
    """Say what sharing the open study would tell, and ask before anything of the visitor's own goes into a link.

    Return whether it may be downloaded. With small counts, that is asked once too.
    """
    current = visit()
    study = current.study
    warning = small_counts_warning(study.baseline)
    if warning:
        markup.text(warning, "note")
        _offer_merging(study)
    if current.private:
        markup.text(readable_contents(study), "small")
        st.button(
            "Make a link with these small counts" if warning else "Make a link",
            key="make-link",
            on_click=current.allow_link,
            args=(study,),
            type="secondary" if warning else "primary",
            width="stretch",
        )
    if not warning or current.may_download:
        return True
    st.button("Download with these small counts", "allow-download", on_click=current.allow_download, width="stretch")
    return False


def breakdown_offer() -> tuple[Partition | None, Crossing | None]:
    """Return the visitor's parts and crossed groups if the documents are to hold them."""
    partition, crossing = shown_partition(), shown_crossing()
    if not (partition or crossing):
        return None, None
    tied = widgets.bound("with-breakdown", not st.session_state.get(_WITHOUT_BREAKDOWN), _include_breakdown)
    if not st.checkbox("Put the breakdown in the slides, brief and workbook", **tied):
        return None, None
    return partition, crossing


def _include_breakdown(included: bool) -> None:
    st.session_state[_WITHOUT_BREAKDOWN] = not included


def _offer_merging(study: Study) -> None:
    merged = _with_fewer_small_counts(study).study
    if merged == study:
        markup.text("Merging levels cannot remove them.", "small")
        return
    merges = len(merged.baseline.levels) < len(study.baseline.levels)
    label, done = (
        ("Merge small levels, leave out detail", "Merged small levels")
        if merges
        else ("Leave out the small counts", "Left out small counts")
    )
    if study.plan and not merged.plan:
        markup.text("Merging drops the adopted plan, which was made for today's levels.", "problem")
    st.button(label, key="merge-small", on_click=_apply, args=(done,), type="primary", width="stretch")
    with st.expander("What this would change"):
        markup.text(" ".join(_merge(study).side_effects), "small")


def _apply(done: str) -> None:
    edit(_merge, done)


def _merge(study: Study) -> Edit:
    """Return the edit, with a last sentence on what is still small."""
    merged, side_effects = _with_fewer_small_counts(study)
    left = small_counts_warning(merged.baseline, still=True) or "No small count is left."
    return Edit(merged, [*side_effects, left])
