"""Break it down: an institution's parts, its peers and its crossed groups. A click makes one of them the baseline."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from parity_lab.diagnosis.breakdown import Partition, breakdown, parts_picture, peers, same_staff
from parity_lab.diagnosis.crossed import CrossedGroup, Crossing
from parity_lab.diagnosis.picture import STANDINGS, Picture
from parity_lab.diagnosis.scenarios import with_institution
from parity_lab.diagnosis.splitting import CROSSED_BY, PARTS_BY, KeptTotals, crossed_baseline, example_totals
from parity_lab.editing.edits import Edit, with_baseline
from parity_lab.importer.steps import transfers_note
from parity_lab.importer.suggest.words import TRAIT
from parity_lab.loading.defaults import dated
from parity_lab.output import round_step
from parity_lab.study import Institution, Study
from ui import markup, view, widgets
from ui.institution.editor import open_example
from ui.institution.held_file import (
    HeldTotals,
    forget_totals,
    held_totals,
    hold_totals,
    shown_crossing,
    shown_partition,
)
from ui.state import edit, use_baseline, visit


def open_within(whole: Institution, part: Institution, done: str) -> None:
    """Make `part` the baseline: one of the whole's parts, or the whole with a crossed group followed."""
    if same_staff(whole, visit().baseline):
        visit().whole = visit().study

    visit().part = part

    def on_part(study: Study) -> Edit:
        moved, side_effects = with_institution(study.replace(plan=None), part)
        set_aside = ["The adopted plan was not made for this part, so it is set aside."] if study.plan else []
        return Edit(moved, [*set_aside, *side_effects])

    edit(done, on_part)


def back_to_whole_button(whole: Institution) -> None:
    st.button("Back to the whole", key="back-to-whole", on_click=_open_whole, args=(whole,))


def _open_whole(whole: Institution) -> None:
    before = visit().whole
    if before is None or not same_staff(whole, before.baseline):
        edit("Went back to the whole", with_institution, whole)
        return

    def on_whole(study: Study) -> Edit:
        moved, side_effects = with_institution(study.replace(plan=None), before.baseline)
        as_opened = with_institution(before.replace(plan=None), study.baseline).study
        if study.scenarios == as_opened.scenarios:  # the visitor has not changed them since
            moved, side_effects = with_baseline(study.replace(plan=None, scenarios=()), before.baseline)
            moved = moved.replace(scenarios=before.scenarios)
        set_aside = ["The part's adopted plan was taken away. Undo brings it back."] if study.plan else []
        return Edit(moved.replace(plan=before.plan), [*set_aside, *side_effects])

    edit("Went back to the whole", on_whole)


def show_breakdown(partition: Partition) -> None:
    """Draw the breakdown. The baseline must be the partition's whole or one of its parts."""
    study = visit().study
    found = breakdown(partition, study.baseline, view.focus(study))
    with markup.block("breakdown"):
        with markup.row():
            if study.baseline.has_several_levels:
                tied = widgets.bound("breakdown-focus", view.focus(study), lambda scope: view.put("level", str(scope)))
                widgets.choose("Level", study.baseline.scope_labels, label_visibility="collapsed", width=270, **tied)
            if found.opened and not partition.of_peers:
                back_to_whole_button(found.partition.whole)
        _draw(parts_picture(found), "part", partition.parts.values(), partial(_open_part, found.partition))


def show_peers() -> None:
    """Draw the baseline among its kind, if it is a real organisation."""
    if partition := peers(visit().baseline):
        markup.header("Among its peers")
        show_breakdown(partition)


def _draw(picture: Picture, kind: str, choices: Iterable[Any], open_choice: Callable[[Any], None]) -> None:
    """Draw a picture, and a hidden button for each of the `choices`. site.js presses one when its name is clicked."""
    plotted = [picture.reference]
    for row in picture.rows:
        if row.value is not None:
            plotted += [row.value, *row.interval]
    low, high = min(plotted), max(plotted)
    step = round_step(max(high - low, 0.2))
    first = math.floor(low / step)
    steps = max(1, math.ceil(high / step) - first)
    markup.show(
        "picture",
        picture=picture,
        kind=kind,
        standings=STANDINGS,
        ticks=[(first + tick) * step for tick in range(steps + 1)],
        across=lambda value: f"{(value / step - first) / steps:.1%}",
    )
    with st.container(key=f"{kind}-buttons"):
        for index, choice in enumerate(choices):
            st.button("Open", key=f"open-{kind}-{index}", on_click=open_choice, args=(choice,))


def _open_part(partition: Partition, clicked: Institution) -> None:
    part = dated(partition.matching(clicked))
    if partition.of_peers:
        use_baseline(part)
    else:
        open_within(partition.whole, part, "Made a part the baseline")


def show_crossed(crossing: Crossing, totals: KeptTotals) -> None:
    baseline = visit().baseline
    is_whole = totals.is_whole(baseline)

    def follow(crossed: CrossedGroup) -> None:
        followed = crossed_baseline(totals.by_column[crossing.by], totals.whole, crossed)
        open_within(totals.whole, followed, "Made a crossed group the baseline")

    with markup.block("crossed"):
        if not is_whole:
            back_to_whole_button(totals.whole)
        _draw(crossing.picture(None if is_whole else baseline), "crossed", crossing.crossed, follow)


def open_example_staff() -> None:
    """Make the made-up staff list the baseline, with both views open."""
    totals = example_totals()
    open_example(totals.whole)
    hold_totals(totals, PARTS_BY, CROSSED_BY)


def show_splitting() -> None:
    """Draw the choice of columns and their pictures, if the visitor has a file's totals."""
    held, baseline = held_totals(), visit().baseline
    if held is None:
        before, part = visit().whole, visit().part
        if before and part and same_staff(part, baseline):  # a reload drops the totals, but not the way back
            _offer_the_whole(before.baseline, f"The baseline was taken from {before.baseline.name}.")
        return
    partition, crossing, whole = shown_partition(), shown_crossing(), held.totals.whole
    is_whole = held.totals.is_whole(baseline)
    if not (is_whole or partition or crossing):
        why = f"The totals by column are those of {whole.name}, whose headcounts the baseline no longer has."
        _offer_the_whole(whole, why)
        return

    markup.header("Break it down")
    _column_choices(held, is_whole)
    if partition:
        show_breakdown(partition)
        markup.remark(transfers_note(held.totals.by_column[partition.by], partition.by))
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
    with markup.fields("splitting"):
        for field, (label, placeholder, names) in choices.items():
            tied = widgets.bound(field.replace("_", "-"), getattr(held, field), partial(setattr, held, field))
            widgets.choose_name(label, names, placeholder, width=260, disabled=not is_whole, **tied)
        if is_whole:
            _forget_button()


def _offer_the_whole(whole: Institution, why: str) -> None:
    with markup.row("totals-aside"):
        markup.remark(why)
        back_to_whole_button(whole)
        if held_totals():
            _forget_button()


def _forget_button() -> None:
    about = "The totals by these columns are kept for this visit only. The baseline stays."
    st.button("Forget the totals", key="forget-totals", on_click=forget_totals, type="tertiary", help=about)
