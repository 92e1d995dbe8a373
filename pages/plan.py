"""Plan: the questions that a meeting asks of the open study, one at a time."""

import streamlit as st

from parity_lab.study.errors import StudyError
from ui import markup, view, widgets
from ui.plan.effects import map_question, split_question, tornado_question
from ui.plan.target import target_question
from ui.state import visit

QUESTIONS = {
    "target": ("What would it take?", target_question),
    "split": ("Which lever does the work?", split_question),
    "map": ("Two levers together", map_question),
    "sure": ("How sure is this?", tornado_question),
}
study = visit().study

st.title("Plan", anchor=False)
markup.text(f"Questions about {study.baseline.name} and the scenarios that are open in Compare.", "lead")
labels = {key: label for key, (label, _) in QUESTIONS.items()}
asked = widgets.switch("Question", labels, label_visibility="collapsed", **view.choice("question", list(labels)))

label, answer = QUESTIONS[asked]
with st.container(key=f"question-{asked}"):
    st.header(label, anchor=False)
    try:
        answer(study)
    except StudyError as error:
        markup.text(str(error), "problem")
