"""What a baseline rests on, and the choice of whether it grows."""

import streamlit as st

from parity_lab.fitting.history import observed_growth, with_growth
from parity_lab.fitting.remarks import fit_remarks
from parity_lab.reports.sentences.baseline import promotion_sentence
from parity_lab.reports.sentences.counted import PULLED
from parity_lab.reports.sentences.rate_origins import basis, growth_sentence, most_helpful, rates_by_level
from parity_lab.study.institution import Institution
from ui import markup, widgets
from ui.state import use_baseline


def show_basis(institution: Institution) -> None:
    st.header("What this rests on", anchor=False)
    markup.show("basis", basis=basis(institution))
    for remark in fit_remarks(institution):
        markup.text(remark, "small")
    markup.text(f"{most_helpful(institution)} Add figures at the top of this page.", "note")
    _growth(institution)
    rates = st.expander("The rates, level by level", key="rates", on_change="rerun")
    if rates.open:
        with rates:
            markup.text(promotion_sentence(institution) or "", "small")
            if any(origin.share is not None for level in institution.levels for _, origin in level.origins):
                markup.text(PULLED, "small")
            markup.table(rates_by_level(institution), "Each level's rates, and how they were got", "prose")


def _growth(institution: Institution) -> None:
    if sentence := growth_sentence(institution):
        markup.text(sentence)
    if (growth := observed_growth(institution)) and any(growth[1]):

        def grow(on: bool) -> None:
            rates = growth[1] if on else [0.0] * len(growth[1])
            use_baseline(with_growth(institution, rates), "Changed the growth")

        on = [level.growth for level in institution.levels] == growth[1]
        st.toggle("Let each level grow or shrink as it has of late", **widgets.bound("own-growth", on, grow))
