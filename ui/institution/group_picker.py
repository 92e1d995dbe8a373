"""Choosing the two groups to compare, from any column of a file or from its headings."""

import streamlit as st

from parity_lab.editing.uploaded import Upload
from parity_lab.importer.cells import words
from parity_lab.study.groups import GENDERS
from parity_lab.study.params import NAME_LENGTH
from ui import widgets
from ui.institution.held_file import HeldFile

_HEADINGS = "\0headings"


def pick_groups(held: HeldFile, rows: Upload, key: str, likely_column: str | None) -> None:
    assert rows.table
    columns = rows.table.cells.columns
    sources = {name: name for name in columns} | {_HEADINGS: "The columns' headings"}
    index = list(sources).index(likely_column) if likely_column in sources else None
    column = widgets.choose("The groups are in", sources, index=index, key=f"{key}-column", width=280)
    if column is None:
        return
    values = columns if column == _HEADINGS else rows.values_in(column)
    gendered = words.GENDER.occur_in(column) or any(map(words.is_woman_or_man, values))
    groups: dict[str, list[str]] = {}
    for group, label in enumerate(("The group to follow", "Compared with")):
        name, chosen = GENDERS[group] if gendered else "", list[str]()
        if (tally := rows.tally) and tally.columns.get("gender") == column:
            name, chosen = tally.groups[group], [value for value in values if tally.group_of.get(value) == group]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.multiselect(label, values, chosen, key=f"{key}-{column}-{group}", width=420)
            name = st.text_input(
                "Called", name, NAME_LENGTH, f"{key}-{column}-name-{group}", placeholder="As in the file", width=200
            )
        if chosen:
            name = name.strip() or " and ".join(chosen)[:NAME_LENGTH]
            groups[name.lower() if name.lower() in GENDERS else name] = chosen
    if st.button("Compare these groups", f"{key}-groups", type="primary", disabled=len(groups) < 2):
        held.benchmark = None
        held.tell(group=groups, gender=None if column == _HEADINGS else column)
        st.rerun()
