"""A control for each question that a file can raise."""

from collections.abc import Callable
from datetime import date
from typing import Any

import streamlit as st

from parity_lab.importer.cells import words
from parity_lab.importer.cells.labels import MAX_LABELS, distinct, labels
from parity_lab.importer.groups import OTHER
from parity_lab.importer.problems import Question
from parity_lab.importer.tally import latest
from parity_lab.study.groups import GENDERS
from parity_lab.study.institution import MOST_PEOPLE
from parity_lab.study.params import NAME_LENGTH
from ui import markup, widgets
from ui.institution.held_file import HeldFile, HeldRows
from ui.institution.levels_editor import levels_editor

Answers = dict[str, Any]
_HEADINGS = "\0headings"
_OPTIONAL = {"year", "id", "exit-date"}
_UNITS = {"1000": "In thousands", "1": "People, or full-time equivalents"}


def answer(held: HeldFile, answers: Answers | None, key: str, label: str = "Continue") -> None:
    """The button below a control. Nothing happens to the file until it is pressed."""
    if st.button(label, type="primary", key=f"{key}-answer", disabled=answers is None):
        held.choose(**(answers or {}))
        st.rerun()


def ask(question: Question, held: HeldFile, rows: HeldRows, key: str) -> None:
    key = f"{key}-question"
    if question.topic == "levels":
        levels_editor(held, rows, key, asking=True)
    elif question.topic == "groups" or (question.topic == "column" and question.subject in ("gender", *GENDERS)):
        in_column = (
            question.subject if question.topic == "groups" else None if question.subject == "gender" else _HEADINGS
        )
        answer(held, groups(held, rows, key, in_column), key)
    else:
        answer(held, _CONTROLS[question.topic](question, held, rows, key), key)


def values_in(rows: HeldRows, column: str) -> list[str]:
    assert rows.table
    cells = rows.table.cells[column]
    return distinct(labels(cells)) if cells.n_unique() <= MAX_LABELS else []


def groups(held: HeldFile, rows: HeldRows, key: str, in_column: str | None) -> Answers | None:
    assert rows.table
    columns = rows.table.cells.columns
    places = {name: name for name in columns} | {_HEADINGS: "The columns' headings"}
    index = list(places).index(in_column) if in_column in places else None
    column = widgets.choose("The groups are in", places, index=index, key=f"{key}-column", width=280)
    if column is None:
        return None
    values = columns if column == _HEADINGS else values_in(rows, column)
    gendered = column == _HEADINGS or words.GENDER.occur_in(column) or any(map(words.is_woman_or_man, values))
    told: dict[str, list[str]] = {}
    for i, label in enumerate(("The group to follow", "Compared with")):
        name, default = GENDERS[i] if gendered else "", list[str]()
        if rows.tally and rows.tally.columns.get("gender") == column:
            name, default = rows.tally.groups[i], [value for value in values if rows.tally.group_of.get(value) == i]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.multiselect(label, values, list(default), key=f"{key}-{column}-{i}", width=420)
            name = st.text_input(
                "Called", name, NAME_LENGTH, f"{key}-{column}-name-{i}", placeholder="A name", width=200
            )
        if chosen:
            told[name.strip() or " and ".join(chosen)[:NAME_LENGTH]] = chosen
    if {name.lower() for name in told} == set(GENDERS):
        told = {name.lower(): chosen for name, chosen in told.items()}
    roles = {role: name for role, name in held.choices.columns.items() if role != "gender"}
    return (
        {"groups": told, "columns": roles | ({} if column == _HEADINGS else {"gender": column})}
        if len(told) == 2
        else None
    )


def _sheet(question: Question, held: HeldFile, rows: HeldRows, key: str) -> Answers | None:
    sheet = st.selectbox("Sheet", question.options, None, key=key, width=420)
    return None if sheet is None else {"sheet": sheet}


def _column(question: Question, held: HeldFile, rows: HeldRows, key: str) -> Answers | None:
    assert rows.table
    options = {name: name for name in [*question.options, *rows.table.cells.columns]}
    if question.subject in _OPTIONAL:
        options[""] = "None of them"
    elif question.subject == "count":
        options[""] = "None: each row is one person"
    column = widgets.choose("Column", options, index=None, key=key, width=420)
    return None if column is None else {"columns": {**held.choices.columns, question.subject: column}}


def _filter(question: Question, held: HeldFile, rows: HeldRows, key: str) -> Answers | None:
    kept = st.multiselect("Count", question.options, key=key, width=600)
    return {"where": {**held.choices.where, question.subject: kept}} if kept else None


def _left(question: Question, held: HeldFile, rows: HeldRows, key: str) -> Answers:
    left = st.multiselect("Has left", question.options, key=key, placeholder="None of them", width=600)
    return {"left": left, "columns": {**held.choices.columns, "status": question.subject if left else ""}}


def _day_first(question: Question, held: HeldFile, rows: HeldRows, key: str) -> Answers | None:
    meanings = {"3 April (day first)": "day-first", "March 4 (month first)": "month-first"}
    meaning = st.radio("03/04 means", list(meanings), None, key=key, horizontal=True)
    return None if meaning is None else {"dates": meanings[meaning]}


def export_date(held: HeldFile, key: str) -> Answers | None:
    day = st.date_input("Date of the export", held.choices.as_of, date(1950, 1, 1), "today", key=key, width=200)
    return None if day is None else {"as_of": day}


def _unit(question: Question, held: HeldFile, rows: HeldRows, key: str) -> Answers | None:
    unit = st.radio("The figures are", question.options, None, _UNITS.__getitem__, key=key, horizontal=True)
    return None if unit is None else {"unit": int(unit)}


def _people(title: str, key: str) -> int | None:
    with st.container(width=200, gap="xxsmall"):
        markup.text(title)
        return st.number_input("People", 0, MOST_PEOPLE, None, key=key, label_visibility="collapsed")


def _totals(question: Question, held: HeldFile, rows: HeldRows, key: str) -> Answers | None:
    with st.container(horizontal=True):
        totals = {level: _people(level, f"{key}-{i}") for i, level in enumerate(question.options[:60])}
    if st.checkbox("They are numbers of people, not percentages", key=f"{key}-people"):
        return {"unit": 1}
    return None if None in totals.values() else {"totals": totals}


def _counts(question: Question, held: HeldFile, rows: HeldRows, key: str) -> Answers | None:
    assert rows.tally
    today = latest(rows.tally.counts)
    hidden = today.filter(today["headcount"].is_null(), today["group"] != OTHER).select("level", "group").head(60)
    with st.container(horizontal=True):
        typed = {
            (level, side): _people(f"{level}: {rows.tally.groups[side]}", f"{key}-{level}-{side}")
            for level, side in hidden.rows()
        }
    given = {cell: people for cell, people in typed.items() if people is not None}
    return {"counts": {**held.choices.counts, **given}} if given else None


_CONTROLS: dict[str, Callable[[Question, HeldFile, HeldRows, str], Answers | None]] = {
    "sheet": _sheet,
    "column": _column,
    "filter": _filter,
    "left": _left,
    "dates": _day_first,
    "bad_dates": lambda question, held, rows, key: {"bad_dates": "skip"},
    "as_of": lambda question, held, rows, key: export_date(held, key),
    "unit": _unit,
    "totals": _totals,
    "counts": _counts,
}
