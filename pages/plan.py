"""Plan: from a target to a plan, and on to whether it is being met. "How sure is this?" follows either."""

import streamlit as st

from parity_lab.baselines.descriptions import document_name
from parity_lab.study import StudyError
from ui import markup, view, widgets
from ui.plan.questions import risks_question, target_question
from ui.plan.statutory import statutory_question
from ui.plan.tracking import track_question
from ui.state import visit

study = visit().study
questions = {"track": ("Are we on track?", track_question)} if study.plan else {}
questions |= {"target": ("What would it take?", target_question), "sure": ("How sure is this?", risks_question)}
if study.baseline.returns:
    questions["statutory"] = ("The statutory action plan", statutory_question)
asked = view.get("question", questions)
title, answer = questions[asked]

with markup.row("plan-title"):
    markup.show("plan_title", title=title, institution=document_name(study.baseline))
    if asked == "sure":
        widgets.button("← Back to the plan", view.put, "question", None)
    elif len(questions) > 2:
        labels = {"track": "The adopted plan", "target": "Make a plan", "statutory": "Statutory plan"}
        labels = {name: label for name, label in labels.items() if name in questions}
        widgets.switch("Show", labels, label_visibility="collapsed", **view.choice("question", labels))

with st.container(key=f"question-{asked}"):
    try:
        answer(study)
    except StudyError as error:
        markup.text(str(error), "problem")

if asked in ("track", "target"):
    st.button("How sure is this?", "ask-sure", on_click=view.put, args=("question", "sure"))
