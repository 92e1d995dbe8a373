"""An own institution stays out of the address bar until its owner asks for a link."""

import streamlit as st

from parity_lab.analysis.diagnosis import SMALL_COUNT, levels_with_small_counts, rounded
from parity_lab.study.words import listing
from ui import markup
from ui.state import edit, visit


def link_offer() -> None:
    current = visit()
    if not current.private:
        return
    small = levels_with_small_counts(current.study.baseline)
    with st.container(border=True, gap="xsmall"):
        markup.text(
            "Not saved yet. Your institution stays out of the address bar until you ask for a link, so a reload "
            "would lose it. Anyone with the link can read the totals for each level."
        )
        if small:
            markup.text(
                f"There are counts under {SMALL_COUNT} at {listing(small)}, which could identify people.", "note"
            )
        with st.container(horizontal=True, gap="xsmall"):
            if small:
                st.button(f"Round to the nearest {SMALL_COUNT} and make a link", on_click=_allow, args=(True,))
            st.button("Make a link with the exact counts" if small else "Make a link", on_click=_allow, args=(False,))


def _allow(round_first: bool) -> None:
    if edit(lambda study: study.but(baseline=rounded(study.baseline)) if round_first else study):
        visit().linkable.add(visit().study.baseline)
        st.toast("The address bar now holds the link.")
