"""The crossed groups in one picture. A click sets one of them against everyone else, as the baseline."""

import streamlit as st

from parity_lab.analysis.diagnosis.breakdown.crossed import CrossedGroup, Crossing
from parity_lab.analysis.diagnosis.splitting.kept import KeptTotals
from parity_lab.reports.documents.breakdown_columns import STANDINGS
from parity_lab.reports.sentences.crossed import RATIO, crossed_about, crossed_details, crossed_headline, crossed_notes
from parity_lab.study.units import AMOUNT, PEOPLE, PERCENT
from parity_lab.study.words import upper_first
from ui import markup
from ui.institution.opening_parts import back_to_whole_button, open_within
from ui.state import visit


def show_crossed(crossing: Crossing, totals: KeptTotals) -> None:
    baseline = visit().study.baseline
    opened = None if totals.is_whole(baseline) else crossing.followed_in(baseline)
    with st.container(key="crossed", gap="xsmall"):
        if opened:
            back_to_whole_button(totals.whole)
        markup.show(
            "crossed",
            crossing=crossing,
            opened=opened,
            headline=crossed_headline(crossing),
            details=crossed_details(crossing),
            about=crossed_about(crossing),
            notes=crossed_notes(crossing),
            ratio=RATIO,
            standings=STANDINGS,
            units={"share": PERCENT, "ratio": AMOUNT, "people": PEOPLE},
            upper_first=upper_first,
        )
        with st.container(key="crossed-buttons"):  # hidden: site.js presses one when a name in the picture is clicked
            for index, crossed in enumerate(crossing.crossed):
                st.button("Open", key=f"open-crossed-{index}", on_click=_open, args=(totals, crossing.by, crossed))


def _open(totals: KeptTotals, column: str, crossed: CrossedGroup) -> None:
    open_within(totals.whole, totals.crossed_baseline(column, crossed), "Made a crossed group the baseline")
