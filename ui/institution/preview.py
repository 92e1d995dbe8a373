"""A file before it becomes the baseline: its ladder, what became of its rows, the guesses, and one click to confirm."""

from functools import partial

import streamlit as st

from parity_lab.analysis.diagnosis.opening_scenarios import with_institution
from parity_lab.analysis.diagnosis.splitting.kept import keep_totals
from parity_lab.editing.uploaded import Upload, proposed_name
from parity_lab.importer.decisions import FATE_WORDS, Decision, Fate, Ground
from parity_lab.reports.charts.diagnosis import shares_chart
from parity_lab.reports.sentences.headcounts import pay_sentence
from parity_lab.study.institution import Institution
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.words import plural
from ui import charts, markup, widgets
from ui.institution.benchmark import benchmark_input
from ui.institution.held_file import HeldFile
from ui.institution.held_totals import hold_totals
from ui.institution.levels_editor import level_order
from ui.institution.questions import ask
from ui.state import edit, visit


def size_words(institution: Institution) -> str:
    people = plural(sum(sum(level.people) for level in institution.levels), "person", "people")
    years = f", {institution.history[0].year} to {institution.year}" if len(institution.history) > 1 else ""
    return f"{people} at {plural(len(institution.levels), 'level')}{years}"


def preview(held: HeldFile, rows: Upload, key: str) -> None:
    """Draw the file's ladder, the guesses and the Confirm button, or else the question that holds up the import."""
    if (institution := rows.institution) is None:
        ask(held, rows, key)
        _guesses(held, [], key)
        return
    if held.benchmark is not None and not institution.groups.are_genders:
        institution = institution.replace(benchmark=held.benchmark)
    order = [decision for decision in rows.record.decisions if decision.topic == "order"]
    picture, checks = st.columns([5, 4], gap="medium")
    with picture, st.container(gap="xsmall"):
        chart = shares_chart(institution)
        charts.draw(chart.figure, "file-ladder", f"{chart.title} {chart.about}")
        account = [(count, FATE_WORDS[fate], fate == Fate.STAFF) for fate, count in rows.record.account.items()]
        markup.show("row_account", total=plural(len(rows.record.fates), "row"), account=account)
        if pay := pay_sentence(institution):
            markup.text(pay, "small")
    with checks, st.container(gap="xsmall", key="checks"):
        markup.text("Is this right? Nothing is used until you confirm.", "asked")
        if order:
            level_order(held, rows, order[0], key)
        _guesses(held, [guess for guess in rows.record.guesses if guess not in order], key)
        benchmark_input(institution, "file-benchmark", partial(setattr, held, "benchmark"))
        name = held.name or proposed_name(held.names, institution, visit().study.baseline)
        with st.container(horizontal=True, vertical_alignment="bottom", key="confirming"):
            tied = widgets.bound("file-name", name, lambda typed: setattr(held, "name", " ".join(typed.split())))
            st.text_input("Your institution's name", max_chars=NAME_LENGTH, **tied)
            st.button("Confirm", "confirm", type="primary", on_click=confirm, args=(held, institution, name))
    shown = {decision.sentence for decision in [*held.answered, *order]}
    if notes := [note for note in rows.record.notes if note not in shown]:
        markup.show("remarks_list", heading="Also noted", notes=notes)


def _guesses(held: HeldFile, guesses: list[Decision], key: str) -> None:
    """Draw each guess, and each that the visitor has settled, with its answers. The order stays as they change."""
    sentences = {decision.sentence: decision for decision in [*guesses, *held.answered]}
    for i, decision in enumerate(sorted(sentences.values(), key=lambda own: (own.topic, own.sentence))):
        given = held.given_answer(decision) if decision in held.answered else None
        is_overruled = given and decision.ground == Ground.GUESSED
        tag = "Guessed" if given is None else "Changed" if is_overruled else "Your answer"
        with st.container(gap="xxsmall", key=f"guess-{i}"):
            markup.show("guess", sentence=decision.sentence, tag=tag)
            if len(decision.answers) > 1:
                labels = {index: answer.label for index, answer in enumerate(decision.answers)}
                tied = widgets.bound(f"{key}-guess-{i}", given or 0, partial(held.answer, decision))
                widgets.choose("Read it as", labels, label_visibility="collapsed", width=420, **tied)


def confirm(held: HeldFile, institution: Institution, name: str) -> None:
    """Make the file's institution the baseline. A name typed just before the click has reached `held` by now."""
    if edit(lambda study: with_institution(study, institution.replace(name=held.name or name)), "Confirmed a file"):
        held.confirmed, held.in_preview, held.earlier = True, False, None
        hold_totals(keep_totals(held.rows, visit().study.baseline) if held.rows else None)
