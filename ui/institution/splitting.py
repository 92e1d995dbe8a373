"""Break it down: the choice of a column to split the staff by, and of one to cross the groups with."""

from functools import partial

import streamlit as st

from parity_lab.analysis.diagnosis.breakdown.partition import same_staff
from parity_lab.analysis.diagnosis.opening_scenarios import with_institution
from parity_lab.analysis.diagnosis.splitting.example import CROSSED_BY, PARTS_BY, example_totals
from parity_lab.importer.parts import transfers_note
from parity_lab.importer.suggest.words import TRAIT
from parity_lab.study.institution import Institution
from ui import markup, widgets
from ui.institution.breakdown import show_breakdown
from ui.institution.crossed import show_crossed
from ui.institution.drafts import forget_drafts
from ui.institution.held_totals import (
    HeldTotals,
    forget_totals,
    held_totals,
    hold_totals,
    shown_crossing,
    shown_partition,
)
from ui.institution.opening_parts import back_to_whole_button
from ui.institution.upload import discard
from ui.state import edit, visit


def open_example_staff() -> None:
    """Make the made-up staff list the baseline, with both views open."""
    totals = example_totals()
    if edit(lambda study: with_institution(study, totals.whole), "Opened an example"):
        discard()
        forget_drafts()
        hold_totals(totals, PARTS_BY, CROSSED_BY)


def show_splitting() -> None:
    """Draw the choice of columns and their pictures, if the visitor has a file's totals."""
    held, baseline = held_totals(), visit().study.baseline
    if held is None:
        before, part = visit().whole, visit().part
        if before and part and same_staff(part, baseline):  # a reload drops the totals, but not the way back
            with st.container(horizontal=True, vertical_alignment="center", key="totals-aside"):
                markup.text(f"The baseline was taken from {before.baseline.name}.", "small")
                back_to_whole_button(before.baseline)
        return
    partition, crossing, whole = shown_partition(), shown_crossing(), held.totals.whole
    is_whole = held.totals.is_whole(baseline)
    if not (is_whole or partition or crossing):
        _offer_the_whole(whole)
        return

    st.header("Break it down", anchor=False)
    _column_choices(held, is_whole)
    if partition:
        show_breakdown(partition)
        if note := transfers_note(held.totals.by_column[partition.by], partition.by):
            markup.text(note, "small")
    if crossing:
        show_crossed(crossing, held.totals)
    if not is_whole:
        markup.text(f"From here on, and on every other page, the baseline is {baseline.name}.", "note")


def _column_choices(held: HeldTotals, is_whole: bool) -> None:
    """Draw the choices of a column to split by and one to cross with.

    They are disabled while a part is the baseline.
    """
    columns = list(held.totals.by_column)
    traits_first = sorted(columns, key=lambda column: not TRAIT.occur_in(column))
    people = widgets.plain(held.totals.whole.groups).people()
    choices = {
        "parts_by": ("Where in the organisation?", "Split by a column", columns),
        "crossed_by": (f"Is it true of all {people}?", "Cross with a column", traits_first),
    }
    with st.container(horizontal=True, vertical_alignment="bottom", key="splitting"):
        for field, (label, placeholder, names) in choices.items():
            tied = widgets.bound(field.replace("_", "-"), getattr(held, field), partial(setattr, held, field))
            options = {name: name for name in names}
            widgets.choose(
                label, options, index=None, placeholder=placeholder, width=260, disabled=not is_whole, **tied
            )
        if is_whole:
            _forget_button()


def _offer_the_whole(whole: Institution) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="totals-aside"):
        markup.text(
            f"The totals by column are those of {whole.name}, whose headcounts the baseline no longer has.", "small"
        )
        back_to_whole_button(whole)
        _forget_button()


def _forget_button() -> None:
    about = "The totals by these columns are kept for this visit only. The baseline stays."
    st.button("Forget the totals", key="forget-totals", on_click=forget_totals, type="tertiary", help=about)
