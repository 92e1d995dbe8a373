"""Where an institution that is fitted to headcounts is heading, on each course."""

import streamlit as st

from parity_lab.editing.edits import dated, with_baseline
from parity_lab.fitting.courses import with_course
from parity_lab.reports.charts.courses import courses_chart
from parity_lab.reports.sentences.courses import course_names
from parity_lab.study.course import COURSES
from parity_lab.study.institution import Institution
from ui import widgets
from ui.charts import show_chart
from ui.state import use_baseline, visit
from ui.work import study_results


def show_courses(institution: Institution) -> None:
    """Draw the chart of the courses, and the choice between them. An institution with no course gets neither."""
    if institution.course is None:
        return
    study = with_baseline(visit().study.replace(scenarios=()), dated(institution)).study
    results = {
        course: study_results(with_baseline(study, with_course(study.baseline, course)).study, meetings=False)[0]
        for course in COURSES
    }
    st.header("Where it is heading", anchor=False)
    show_chart(courses_chart(study.baseline, results), "courses", institution)
    tied = widgets.bound(
        "own-course",
        institution.course,
        lambda course: use_baseline(with_course(institution, course), "Changed the baseline"),
    )
    widgets.switch("The baseline on every page", course_names(institution), **tied)
