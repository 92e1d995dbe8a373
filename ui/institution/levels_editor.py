"""Ordering, merging and leaving out the levels that a file has."""

import pandas as pd
import streamlit as st

from parity_lab.importer import arrangement
from parity_lab.importer.arrangement import Place
from parity_lab.study.institution import MAX_LEVELS
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.words import upper_first
from ui import markup
from ui.institution.held_file import HeldFile, HeldRows


def levels_editor(held: HeldFile, rows: HeldRows, key: str, asking: bool = False) -> None:
    assert rows.proposal
    assert rows.tally
    places = arrangement.arranged(rows.proposal, held.places)
    people = {level.name: level.people for level in [*rows.proposal.levels, *rows.proposal.spare]}
    markup.text(
        "The entry level comes first. Type a place to move a level, untick it to leave it out, or give several the "
        "same name to merge them.",
        "small",
    )
    config = st.column_config
    st.data_editor(
        pd.DataFrame(
            [(p.used, i, p.level, p.name, *people[p.level]) for i, p in enumerate(places, 1)],
            columns=["used", "place", "level", "name", "first", "second"],
        ),
        key=f"{key}-levels",
        on_change=_edited,
        args=(held, places, f"{key}-levels", asking),
        hide_index=True,
        disabled=["level", "first", "second"],
        placeholder="not known",
        column_config={
            "used": config.CheckboxColumn("Use"),
            "place": config.NumberColumn("Place", required=True, step=1),
            "level": config.TextColumn("In the file"),
            "name": config.TextColumn("Name", required=True, max_chars=NAME_LENGTH),
            "first": config.NumberColumn(upper_first(rows.tally.groups[0]), format="localized"),
            "second": config.NumberColumn(upper_first(rows.tally.groups[1]), format="localized"),
        },
        alt="The levels found in the file",
    )
    with st.container(horizontal=True):
        if len({place.name for place in places if place.used}) > MAX_LEVELS:
            fewer = arrangement.merged_to(places, rows.proposal, MAX_LEVELS)
            st.button(
                f"Merge the smallest neighbours down to {MAX_LEVELS}",
                type="primary",
                on_click=held.arrange,
                args=(fewer,),
            )
        elif asking:
            st.button("Use these levels", type="primary", on_click=held.arrange, args=(places,))
        st.button("Turn the order over", on_click=_change, args=(held, places[::-1], asking))


def _edited(held: HeldFile, places: list[Place], key: str, asking: bool) -> None:
    edits = {int(at): cells for at, cells in st.session_state[key]["edited_rows"].items()}
    for at, cells in edits.items():
        name = " ".join((cells.get("name") or "").split()) or places[at].name
        places[at] = Place(places[at].level, name, bool(cells.get("used", places[at].used)))
    for place, to in [(places[at], cells["place"]) for at, cells in edits.items() if cells.get("place") is not None]:
        places = arrangement.moved(places, places.index(place), int(to) - 1)
    _change(held, places, asking)


def _change(held: HeldFile, places: list[Place], asking: bool) -> None:
    held.arrange(places)
    held.stale = not asking  # a question stays open until its button is pressed
