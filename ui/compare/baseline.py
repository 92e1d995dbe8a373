"""What stands under the baseline's chart, where the scenarios have their levers."""

import streamlit as st

from parity_lab.baselines.courses import other_courses
from parity_lab.baselines.descriptions import course_notes, course_summary, other_courses_sentence
from parity_lab.baselines.presets import organisation_of, paper_team, preset_of
from parity_lab.baselines.rate_origins import promotion_sentence
from parity_lab.compare.outcomes import Outcome
from parity_lab.editing.edits import with_baseline
from parity_lab.engine.metrics import SHARE
from parity_lab.study.groups import FIRST
from parity_lab.study.study import Study
from ui import markup, navigation, widgets
from ui.state import use_baseline
from ui.work import study_results


def about_baseline(study: Study, scope: int, full: bool) -> None:
    """Say what the baseline stands for, and where the other courses would end."""
    baseline = study.baseline
    said = [
        "" if baseline.course and study.assumptions.exit_threshold is None else f"{course_summary(study)}.",
        course_notes(baseline)[0] if baseline.course else "",
        f"The figures are from {baseline.year}, and levers start in {study.made_in}." if study.age > 1 else "",
        promotion_sentence(baseline),
    ]
    markup.text(" ".join(filter(None, said)), "small")
    share, ends = Outcome(SHARE, scope), {}
    for course, other in other_courses(baseline).items():
        (runs,) = study_results(with_baseline(study.replace(scenarios=()), other).study, meetings=False)
        ends[course] = share.show(share.mean(runs))
    if ends:
        markup.text(other_courses_sentence(baseline, ends), "small")
    if preset_of(baseline) == "paper":
        women = baseline.levels[0].people[FIRST]
        tied = widgets.bound("paper-share", women, lambda women: use_baseline(paper_team(women)))
        st.slider("Women today", 0, 100, format="%d%%", **tied)
    elif full and organisation_of(baseline):
        navigation.link("institution", "Its peers and track record →")
    elif full and preset_of(baseline):
        navigation.link("institution", "Use your own figures →")
