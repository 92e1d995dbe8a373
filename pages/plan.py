"""Plan: from a target to a plan, and on to whether it is being met. Lesser questions follow it."""

import streamlit as st

from parity_lab.baselines.descriptions import document_name
from parity_lab.study.errors import StudyError
from ui import markup, view, widgets
from ui.plan.questions import risks_question, split_question, target_question
from ui.plan.tracking import track_question
from ui.state import visit

FOLLOW_UPS = {
    "sure": ("How sure is this?", risks_question),
    "split": ("Which lever does the work?", split_question),
}
study = visit().study
main = {"track": ("Are we on track?", track_question)} if study.plan else {}
main["target"] = ("What would it take?", target_question)
questions = main | FOLLOW_UPS
asked = view.get("question", questions)
title, answer = questions[asked]

with st.container(horizontal=True, vertical_alignment="center", key="plan-title"):
    markup.show("plan_title", title=title, institution=document_name(study.baseline))
    if asked in FOLLOW_UPS:
        st.button("← Back to the plan", on_click=view.put, args=("question", None), size="small")
    elif study.plan:
        labels = {"track": "The adopted plan", "target": "Make a plan"}
        widgets.switch("Show", labels, label_visibility="collapsed", **view.choice("question", labels))

with st.container(key=f"question-{asked}"):
    try:
        answer(study)
    except StudyError as error:
        markup.text(str(error), "problem")

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="follow-ups"):
    markup.text("More questions:", "lead")
    for key, (label, _) in FOLLOW_UPS.items():
        st.button(label, f"ask-{key}", on_click=view.put, args=("question", key), size="small", disabled=key == asked)
