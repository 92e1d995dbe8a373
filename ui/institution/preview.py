"""A file before it becomes the baseline: the open questions, its first rows, its ladder, and how it is read."""

from functools import partial

import streamlit as st

from parity_lab.diagnosis.charts import shares_chart
from parity_lab.diagnosis.parts.splitting import keep_totals
from parity_lab.diagnosis.scenarios import with_institution
from parity_lab.diagnosis.today import pay_sentence
from parity_lab.editing.uploaded import Upload, proposed_name
from parity_lab.importer.reading import Question
from parity_lab.importer.steps import Import
from parity_lab.importer.tally import STAFF
from parity_lab.output.tables import Table
from parity_lab.study.institution import MOST_PEOPLE, Institution
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.words import plural
from ui import charts, markup, widgets
from ui.institution.benchmark import benchmark_input
from ui.institution.held_file import HeldFile, hold_totals
from ui.institution.reading_form import ReadingForm
from ui.state import edit, visit

_FIRST_ROWS, _MOST_BLANKS = 4, 40


def preview(held: HeldFile, rows: Upload, key: str) -> None:
    found, institution = rows.found, rows.institution
    questions = found.questions
    for number, question in enumerate(questions):
        with st.container(gap="xxsmall", key=f"question-{number}"):
            _ask(question, ReadingForm(held, f"{key}-question-{number}"))
    if institution and held.benchmark is not None and not institution.groups.are_genders:
        institution = institution.replace(benchmark=held.benchmark)

    result, form = st.columns(2, gap="medium")
    with result, st.container(gap="xsmall"):
        if institution:
            _ladder(found, institution)
        if institution and not questions:
            benchmark_input(institution, "file-benchmark", partial(setattr, held, "benchmark"))
            name = held.name or proposed_name(held.names, institution, visit().study.baseline)
            with st.container(horizontal=True, vertical_alignment="bottom", key="confirming"):
                tied = widgets.bound("file-name", name, lambda typed: setattr(held, "name", " ".join(typed.split())))
                st.text_input("Your institution's name", max_chars=NAME_LENGTH, **tied)
                st.button("Confirm", "confirm", type="primary", on_click=confirm, args=(held, institution, name))
        if notes := [*(sentence for sentence, _ in found.guesses), *found.notes]:
            markup.show("worth_checking", notes=notes)
        _first_rows(rows)
    with form, st.container(gap="xsmall", key="reading"):
        ReadingForm(held, key).draw()
        with st.container(horizontal=True):
            st.button("Take back my last answer", on_click=held.take_back, disabled=not held.earlier_told, size="small")
            about = "Upload it with the next export, and that is read in the same way."
            saved = found.reading.saved()
            st.download_button(
                "Save this reading",
                saved,
                "reading.json",
                help=about,
                on_click="ignore",
                disabled=bool(questions),
                size="small",
            )


def _ask(question: Question, form: ReadingForm) -> None:
    """Draw a question with its likely answers. They go in a select box, as a button would read them as Markdown."""
    markup.show("guess", sentence=question.text, tag="Question")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if question.answers:
            tied = widgets.bound(form.key, None, lambda label: form.held.answer(question.answers[label]))
            labels = {label: label for label in question.answers}
            widgets.choose(
                "Answer",
                labels,
                index=None,
                placeholder="Choose an answer",
                label_visibility="collapsed",
                width=420,
                **tied,
            )
        if question.blanks:
            _numbers_for(question, form)
        elif question.other and question.other not in ("levels", "where", "subtotal"):
            form.field(question.other, is_blank=True)


def _numbers_for(question: Question, form: ReadingForm) -> None:
    with st.form(f"{form.key}-numbers", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = {}
        for number, name in enumerate(question.blanks[:_MOST_BLANKS]):
            with st.container(width=200, gap="xxsmall"):
                markup.text(name, "small")
                key = f"{form.key}-{number}"
                typed[name] = st.number_input("People", 0, MOST_PEOPLE, None, key=key, label_visibility="collapsed")
        if st.form_submit_button("Use these numbers"):
            form.held.answer({question.other: {name: people for name, people in typed.items() if people is not None}})
            st.rerun()


def _ladder(found: Import, institution: Institution) -> None:
    if found.questions:
        markup.text("With the first answer to each question, it would be:", "small")
    chart = shares_chart(institution)
    charts.draw(chart.figure, "file-ladder", f"{chart.title} {chart.about}")
    markup.show("row_account", total=plural(sum(found.account.values()), "row"), account=found.account, staff=STAFF)
    if pay := pay_sentence(institution):
        markup.text(pay, "small")


def _first_rows(rows: Upload) -> None:
    """Draw the table's first rows or, until it is found, the sheet's."""
    if table := rows.found.table:
        header, columns = list(table.columns), [column.cells.head(_FIRST_ROWS) for column in table]
        numbers = table.facts["row"].head(_FIRST_ROWS).to_list()
    else:
        columns = rows.sheets[0].cells.head(3 * _FIRST_ROWS).get_columns()
        header, numbers = [""] * len(columns), list(range(1, len(columns[0]) + 1))
    cells = [[str(number), *(cell or "" for cell in row)] for number, *row in zip(numbers, *columns, strict=True)]
    markup.table(Table(["Row", *header], cells), "The file's first rows", "sheet")


def confirm(held: HeldFile, institution: Institution, name: str) -> None:
    """Make the file's institution the baseline. A name typed just before the click has reached `held` by now."""
    if edit(lambda study: with_institution(study, institution.replace(name=held.name or name)), "Confirmed a file"):
        held.confirmed, held.in_preview, held.earlier = True, False, None
        hold_totals(keep_totals(held.rows.found, visit().study.baseline) if held.rows else None)
