"""What stands under the baseline's chart, where the scenarios have their levers."""

import streamlit as st

from parity_lab.analysis.comparison.differences import Outcome
from parity_lab.engine.metrics import SHARE
from parity_lab.loading.presets import paper_team, preset_of
from parity_lab.reports.sentences.baseline import other_reading, promotion_sentence
from parity_lab.study.groups import FIRST
from parity_lab.study.study import Study
from ui import markup, navigation, widgets
from ui.state import use_baseline
from ui.work import study_results


def about_baseline(study: Study, scope: int, full: bool) -> None:
    baseline = study.baseline
    markup.text(" ".join(filter(None, ["No change: things go on as today.", promotion_sentence(baseline)])), "small")
    if reading := other_reading(baseline):
        words, other = reading
        share = Outcome(SHARE, scope)
        (runs,) = study_results(study.replace(baseline=other, scenarios=[]), meetings=False)
        markup.text(f"{words}, the share would be {share.show(share.mean(runs))}.", "small")
        st.button(
            "Make that the baseline",
            "other-reading",
            on_click=use_baseline,
            args=(other, "Changed the baseline's reading"),
            size="small",
        )
    if preset_of(baseline) == "paper":
        women = baseline.levels[0].people[FIRST]
        tied = widgets.bound("paper-share", women, lambda women: use_baseline(paper_team(women)))
        st.slider("Women today", 0, 100, format="%d%%", **tied)
    elif full and preset_of(baseline):
        navigation.link("institution", "Use your own figures →")
