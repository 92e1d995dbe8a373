"""A control for each question that a file can raise."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from parity_lab.editing.uploaded import Upload
from parity_lab.importer.answers import listed_answers
from parity_lab.importer.decisions import Decision, Ground
from parity_lab.importer.groups import OTHER
from parity_lab.importer.problems import Question
from parity_lab.importer.tally import latest
from parity_lab.study.groups import GENDERS
from parity_lab.study.institution import MOST_PEOPLE
from ui import markup, widgets
from ui.institution.group_picker import HEADINGS, pick_groups
from ui.institution.held_file import HeldFile
from ui.institution.levels_editor import levels_editor

Options = dict[str, Any]
_MOST_INPUTS = 60


def ask(held: HeldFile, rows: Upload, key: str) -> None:
    """Say why the file cannot be read yet and, if that is a question, draw the control that answers it."""
    question = rows.problem
    markup.text(str(question), "answer" if isinstance(question, Question) else "problem")
    key = f"{key}-question"
    if rows.proposal and not (isinstance(question, Question) and question.topic != "levels"):
        levels_editor(held, rows, key)
    elif not isinstance(question, Question):
        return
    elif question.topic == "groups" or (question.topic == "column" and question.subject in ("gender", *GENDERS)):
        in_headings = question.topic == "column" and question.subject in GENDERS
        pick_groups(held, rows, key, HEADINGS if in_headings else question.subject)
    elif question.topic in _FORMS:
        options = _FORMS[question.topic](question, held, rows, key)
        if st.button("Continue", f"{key}-answer", type="primary", disabled=not options):
            held.tell(**options)
            st.rerun()
    else:
        _one_of(question, held, rows, key)


def _one_of(question: Question, held: HeldFile, rows: Upload, key: str) -> None:
    """Draw answers that take one click. The file's own words go in a select box, as a button reads Markdown."""
    answers = listed_answers(question, rows.table.cells.columns if rows.table else [])
    without_candidates = str(question).partition(" It could be ")[0]
    decision = Decision(question.topic, Ground.TOLD, without_candidates, answers=answers)
    if question.topic in ("sheet", "column"):
        labels = {index: answer.label for index, answer in enumerate(answers)}
        tied = widgets.bound(key, None, partial(held.answer, decision))
        widgets.choose(question.topic.title(), labels, index=None, width=420, **tied)
        return
    with st.container(horizontal=True):
        for index, answer in enumerate(answers):
            st.button(answer.label, f"{key}-{index}", on_click=held.answer, args=(decision, index))


def _filter(question: Question, held: HeldFile, rows: Upload, key: str) -> Options:
    kept = st.multiselect("Count", question.options, key=key, width=600)
    return {"where": {**held.told.get("where", {}), question.subject: kept}} if kept else {}


def _left(question: Question, held: HeldFile, rows: Upload, key: str) -> Options:
    left = st.multiselect("Has left", question.options, key=key, placeholder="None of them", width=600)
    return {"left_value": left, "status": question.subject if left else ""}


def _export_date(question: Question, held: HeldFile, rows: Upload, key: str) -> Options:
    day = st.date_input("Date of the export", None, date(1950, 1, 1), "today", key=key, width=200)
    return {"as_of": day} if day else {}


def _people(title: str, key: str) -> int | None:
    with st.container(width=200, gap="xxsmall"):
        markup.text(title)
        return st.number_input("People", 0, MOST_PEOPLE, None, key=key, label_visibility="collapsed")


def _totals(question: Question, held: HeldFile, rows: Upload, key: str) -> Options:
    with st.container(horizontal=True):
        totals = {level: _people(level, f"{key}-{i}") for i, level in enumerate(question.options[:_MOST_INPUTS])}
    if st.checkbox("They are numbers of people, not percentages", key=f"{key}-people"):
        return {"unit": 1}
    return {} if None in totals.values() else {"level_total": totals}


def _counts(question: Question, held: HeldFile, rows: Upload, key: str) -> Options:
    assert rows.tally
    today = latest(rows.tally.counts)
    hidden = today.filter(today["headcount"].is_null(), today["group"] != OTHER).head(_MOST_INPUTS)
    with st.container(horizontal=True):
        typed = {
            (level, group): _people(f"{level}: {rows.tally.groups[group]}", f"{key}-{level}-{group}")
            for level, group in hidden.select("level", "group").rows()
        }
    given = {cell: people for cell, people in typed.items() if people is not None}
    return {"counts": {**held.told.get("counts", {}), **given}} if given else {}


_FORMS: dict[str, Callable[[Question, HeldFile, Upload, str], Options]] = {
    "filter": _filter,
    "left": _left,
    "as_of": _export_date,
    "totals": _totals,
    "counts": _counts,
}
"""The questions that take more than one click. Each form returns its options, or none while it is incomplete."""
