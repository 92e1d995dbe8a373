"""Ordering, merging and leaving out the levels that a file has."""

import pandas as pd
import streamlit as st

from parity_lab.editing.uploaded import Upload
from parity_lab.importer import arrangement
from parity_lab.importer.arrangement import ArrangedLevel
from parity_lab.importer.decisions import Decision, Ground
from parity_lab.study.institution import MAX_LEVELS
from parity_lab.study.params import NAME_LENGTH
from ui import markup
from ui.institution.held_file import HeldFile

_EDITING = "file-levels"


def level_order(held: HeldFile, rows: Upload, order: Decision, key: str) -> None:
    """Say which way up the ladder stands and on what ground, with the controls that change it."""
    assert rows.proposal
    arranged_levels = arrangement.arranged(rows.proposal, held.arranged_levels)
    used = [row.name for row in arranged_levels if row.used]
    ends = f'The entry level is "{used[0]}" and the top is "{used[-1]}"'
    tag, sentence = {
        Ground.GUESSED: ("Guessed", order.sentence),
        Ground.PROVED: ("From the file", f"{ends}, going by {rows.proposal.order.basis}."),
        Ground.TOLD: ("Your answer", f"{ends}."),
    }[order.ground]
    with st.container(gap="xxsmall", key="guess-order"):
        markup.show("guess", sentence=sentence, tag=tag)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Turn it over", on_click=held.arrange, args=(arranged_levels[::-1],), size="small")
            editing = st.toggle("Move, merge or leave out levels", key=_EDITING)
        if editing:
            levels_editor(held, rows, key)


def levels_editor(held: HeldFile, rows: Upload, key: str) -> None:
    """Draw the levels in a table that can be edited, with the top level first, as in the picture."""
    assert rows.proposal
    arranged_levels = arrangement.arranged(rows.proposal, held.arranged_levels)
    sizes = {level.name: level.size for level in [*rows.proposal.levels, *rows.proposal.spare]}
    cells = [(row.used, i, row.name, sizes[row.level], row.level) for i, row in enumerate(arranged_levels, 1)]
    markup.text("Type a number to move a level: 1 is the entry level. To merge levels, name them alike.", "small")
    config = st.column_config
    st.data_editor(
        pd.DataFrame(cells[::-1], columns=["used", "number", "name", "people", "level"]),
        key=f"{key}-levels",
        on_change=_edited,
        args=(held, arranged_levels, f"{key}-levels"),
        hide_index=True,
        height="content" if len(arranged_levels) <= MAX_LEVELS else "auto",  # an edit would scroll it back to the top
        disabled=["level", "people"],
        column_config={
            "used": config.CheckboxColumn("Use"),
            "number": config.NumberColumn("No.", required=True, step=1),
            "name": config.TextColumn("Name", required=True, max_chars=NAME_LENGTH),
            "people": config.NumberColumn("People", format="localized"),
            "level": config.TextColumn("In the file"),
        },
        alt="The levels found in the file",
    )
    if len({row.name for row in arranged_levels if row.used}) > MAX_LEVELS:
        fewer = arrangement.merged_to(arranged_levels, rows.proposal, MAX_LEVELS)
        label = f"Merge the smallest neighbours down to {MAX_LEVELS}"
        st.button(label, type="primary", on_click=held.arrange, args=(fewer,))
    elif rows.problem:
        st.button("Use these levels", type="primary", on_click=held.arrange, args=(arranged_levels,))


def _edited(held: HeldFile, arranged_levels: list[ArrangedLevel], key: str) -> None:
    edits = {len(arranged_levels) - 1 - int(row): cells for row, cells in st.session_state[key]["edited_rows"].items()}
    for at, cells in edits.items():
        name = " ".join((cells.get("name") or "").split()) or arranged_levels[at].name
        arranged_levels[at] = ArrangedLevel(
            arranged_levels[at].level, name, bool(cells.get("used", arranged_levels[at].used))
        )
    for row, to in [
        (arranged_levels[at], cells["number"]) for at, cells in edits.items() if cells.get("number") is not None
    ]:
        arranged_levels = arrangement.moved(arranged_levels, arranged_levels.index(row), int(to) - 1)
    held.arrange(arranged_levels)
    st.session_state[_EDITING] = True  # an edit may settle a question, and the table should stay in view
