"""Choosing the two groups to compare, from any column of a file or from its headings."""

import streamlit as st

from parity_lab.editing.uploaded import Upload
from parity_lab.importer.cells import words
from parity_lab.study.groups import GENDERS
from parity_lab.study.params import NAME_LENGTH
from ui import widgets
from ui.institution.held_file import HeldFile

HEADINGS = "\0headings"


def pick_groups(held: HeldFile, rows: Upload, key: str, likely_column: str | None) -> None:
    assert rows.table
    columns = rows.table.cells.columns
    sources = {name: name for name in columns} | {HEADINGS: "The columns' headings"}
    index = list(sources).index(likely_column) if likely_column in sources else None
    column = widgets.choose("The groups are in", sources, index=index, key=f"{key}-column", width=280)
    if column is None:
        return
    values = columns if column == HEADINGS else rows.values_in(column)
    tally = rows.tally if rows.tally and rows.tally.columns.get("gender") == column else None
    groups: dict[str, list[str]] = {}
    for group, label in enumerate(("The group to follow", "Compared with")):
        before = [value for value in values if tally and tally.group_of.get(value) == group]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.multiselect(label, values, before, key=f"{key}-{column}-{group}", width=420)
            usual = tally.groups[group] if tally and chosen == before else _usual_name(column, chosen, group)
            name = st.text_input("Called", "", NAME_LENGTH, f"{key}-name-{group}", placeholder=usual, width=200)
        if chosen:
            name = name.strip() or usual
            groups[name.lower() if name.lower() in GENDERS else name] = chosen
    if st.button("Compare these groups", f"{key}-groups", type="primary", disabled=len(groups) < 2):
        held.benchmark = None
        held.tell(group=groups, gender=None if column == HEADINGS else column)
        st.rerun()


def _usual_name(column: str, values: list[str], group: int) -> str:
    """Return women or men for a gender's code or word, and otherwise the file's own words."""
    if words.GENDER.occur_in(column) and all(len(value) == 1 for value in values):
        return GENDERS[group]
    if values and all(map(words.is_woman_or_man, values)):
        return words.gender_in(values[0]) or GENDERS[group]
    return " and ".join(values)[:NAME_LENGTH]
