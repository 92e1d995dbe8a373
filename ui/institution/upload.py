"""Receiving staff files, and the preview of one: its open questions, its ladder, its first rows and how it is read."""

from functools import partial
from typing import Annotated

import streamlit as st
from pydantic import AfterValidator, PlainSerializer

from parity_lab.diagnosis.charts import shares_chart
from parity_lab.diagnosis.scenarios import with_institution
from parity_lab.diagnosis.splitting import keep_totals
from parity_lab.diagnosis.verdict import pay_sentence
from parity_lab.editing.uploaded import Upload, adds_to, own_name, proposed_name, read_upload
from parity_lab.importer.files import MAX_BYTES, read_files
from parity_lab.importer.reading import Question, Reading, parsed
from parity_lab.importer.service import is_from_the_service, service_returns
from parity_lab.importer.steps import Import
from parity_lab.importer.tally import STAFF
from parity_lab.output import Table
from parity_lab.study import MOST_PEOPLE, NAME_LENGTH, Institution, StudyError, listing, plural
from ui import charts, keeping, markup, widgets
from ui.hosting.streamlit_internals import forget_upload
from ui.institution.held_file import KEPT_SECONDS, HeldFile, forget_totals, hold_totals, make_room
from ui.institution.reading_form import ReadingForm
from ui.institution.returns import drop_unfinished, receive_download
from ui.state import UPLOAD, edit, visit
from ui.widgets import benchmark_input
from ui.work import reading

_UPLOADS = "uploads"
_FIRST_ROWS, _MOST_BLANKS = 4, 40
keeping.keep_entry(_UPLOADS, int)
# Of a file, the tab keeps only the name and whether it was confirmed, so that the page can say what became of it.
keeping.keep_entry(
    UPLOAD,
    Annotated[
        tuple[list[str], bool] | None,
        PlainSerializer(lambda held: held and (held.names, held.confirmed)),
        AfterValidator(lambda kept: kept and HeldFile(kept[0], None, confirmed=kept[1])),
    ],
)


def uploader() -> None:
    uploads, received = st.session_state.get(_UPLOADS, 0), {}
    files = st.file_uploader(
        "A staff list, a table of counts, or the gender pay gap service's download. "
        "Add other years' files, a list of leavers, or a saved reading.",
        ["csv", "tsv", "txt", "xlsx", "xls", "ods", "json"],
        accept_multiple_files=True,
        key=f"upload-{uploads}",
        max_upload_size=MAX_BYTES >> 20,
    )
    with markup.row():
        with st.popover("Paste a table", type="tertiary", key=f"paste-{uploads}"), st.form("paste", border=False):
            pasted = st.text_area("Rows from a spreadsheet, with their headings", key=f"pasted-{uploads}", width=420)
            if st.form_submit_button("Read it", type="primary") and pasted:
                received["Pasted table"] = pasted.encode()
        markup.remark(
            f"Only totals are kept. The rows stay in this site's memory for {KEPT_SECONDS // 60} minutes after your "
            "last change to them, and never reach a disk, a log or a link."
        )
    for number, file in enumerate(files, 1):
        received[f"{number} {file.name}" if file.name in received else file.name] = file.getvalue()
        forget_upload(file.file_id)
    if received:
        st.session_state[_UPLOADS] = uploads + 1  # a new key empties the uploader
        if files and (lost := keeping.tab().lost_uploads):
            visit().problem = (
                f"{lost} of the {lost + len(files)} files did not reach this site, so none was read. "
                "Wait a minute, and upload them all again."
            )
        else:
            with reading():
                _receive(received)
        st.rerun()


def _receive(files: dict[str, bytes]) -> None:
    """Hold and read new files. One that adds a year or the leavers joins those before it, with their answers."""
    earlier: HeldFile | None = st.session_state.get(UPLOAD)
    readings = [files.pop(name) for name in list(files) if name.lower().endswith(".json")]
    try:
        told = parsed(readings[-1]) if readings else Reading()
        if not files:
            if not (earlier and earlier.rows):
                raise StudyError("A saved reading needs its file. Upload the two together.")
            earlier.in_preview = True
            earlier.tell(told)
            return
        if is_from_the_service(sheets := read_files(files)):
            receive_download(service_returns(sheets))
            return
        rows = read_upload(sheets, told, visit().baseline)
        if rows.found.table is None and not rows.found.questions[-1].other:
            raise StudyError(rows.found.questions[-1].text)
    except StudyError as problem:
        visit().problem = f"{problem} Your study is unchanged."
        return
    drop_unfinished()
    if earlier and not (earlier.rows and earlier.rows.institution):  # there is nothing to go back to in that one
        earlier = earlier.earlier
    held = st.session_state[UPLOAD] = HeldFile(list(files), rows, earlier, told=told, stale=False)
    if earlier and earlier.rows and not readings and not set(files) & set(earlier.names):
        told = earlier.told.without("as_of", "cell")
        together = read_upload([*earlier.rows.sheets, *rows.sheets], told, visit().baseline)
        if adds_to(earlier.rows.found, together.found):
            held.rows, held.names, held.told = together, [*earlier.names, *files], told
            held.name, held.benchmark = earlier.name, earlier.benchmark
    if earlier:
        earlier.earlier = None
    make_room(held)


def _check_again(held: HeldFile) -> None:
    """Open the preview again. The file is read anew, so that it takes up what was set since it was confirmed."""
    baseline = visit().baseline
    if held.rows and held.rows.institution and held.rows.institution.level_names == baseline.level_names:
        held.name, held.benchmark = own_name(baseline), None
    held.in_preview = True
    held.tell(held.told)


def _remove(held: HeldFile) -> None:
    st.session_state[UPLOAD] = held.earlier
    if held.confirmed:
        forget_totals()


def discard() -> None:
    """Drop the uploaded file and its totals from the session."""
    st.session_state.pop(UPLOAD, None)
    forget_totals()


def upload_panel() -> bool:
    """Draw the uploaded file, if there is one. Return whether it is waiting for an answer or to be confirmed."""
    held: HeldFile | None = st.session_state.get(UPLOAD)
    if held is None:
        return False
    if held.stale and (rows := held.rows):
        with reading():
            held.rows, held.stale = read_upload(rows.sheets, held.told, visit().baseline), False
    rows, key = held.rows, f"file-{st.session_state.get(_UPLOADS, 0)}-{held.changes}"
    title = listing(held.names) if len(held.names) < 4 else f"{len(held.names)} files"
    if rows and rows.institution and not rows.found.questions:
        title += f": {_size(rows.institution)}"
    with markup.block("file", border=True):
        with markup.row("file-title"):
            markup.text(title, "lead")
            if rows and not held.in_preview:
                widgets.button("Check it again", _check_again, held)
            label = "Go back to the earlier file" if held.earlier else "Remove the file"
            widgets.button(label, _remove, held, key=f"remove-{key}")
        if rows is None:
            again = "To read it another way" if held.confirmed else "It was not confirmed. To use it"
            markup.remark(f"The file's rows have been dropped. {again}, upload it again.")
        elif held.in_preview:
            _preview(held, rows, key)
    return bool(rows) and held.in_preview


def _size(institution: Institution) -> str:
    people = plural(sum(institution.people), "person", "people")
    years = f", {institution.history[0].year} to {institution.year}" if institution.has_several_years else ""
    return f"{people} at {plural(len(institution.levels), 'level')}{years}"


def _preview(held: HeldFile, rows: Upload, key: str) -> None:
    found, institution = rows.found, rows.institution
    questions = found.questions
    for number, question in enumerate(questions):
        with st.container(gap="xxsmall", key=f"question-{number}"):
            _ask(question, ReadingForm(held, f"{key}-question-{number}"))
    if institution and held.benchmark is not None and not institution.groups.are_genders:
        institution = institution.replace(benchmark=held.benchmark)

    result, form = st.columns(2, gap="medium")
    with result, markup.block():
        if institution:
            _ladder(found, institution)
        if institution and not questions:
            benchmark_input(institution, "file-benchmark", partial(setattr, held, "benchmark"))
            name = held.name or proposed_name(held.names, institution, visit().baseline)
            with markup.fields("confirming"):
                tied = widgets.bound("file-name", name, lambda typed: setattr(held, "name", " ".join(typed.split())))
                st.text_input("Your institution's name", max_chars=NAME_LENGTH, **tied)
                st.button("Confirm", "confirm", type="primary", on_click=_confirm, args=(held, institution, name))
        if notes := [*(sentence for sentence, _ in found.guesses), *found.notes]:
            markup.show("worth_checking", notes=notes)
        _first_rows(rows)
    with form, markup.block("reading"):
        ReadingForm(held, key).draw()
        with st.container(horizontal=True):
            widgets.button("Take back my last answer", held.take_back, disabled=not held.earlier_told)
            st.download_button(
                "Save this reading",
                found.reading.saved(),
                "reading.json",
                help="Upload it with the next export, and that is read in the same way.",
                on_click="ignore",
                disabled=bool(questions),
                size="small",
            )


def _ask(question: Question, form: ReadingForm) -> None:
    """Draw a question with its likely answers. They go in a select box, as a button would read them as Markdown."""
    markup.show("guess", sentence=question.text, tag="Question")
    with markup.fields():
        if question.answers:
            tied = widgets.bound(form.key, None, lambda label: form.held.answer(question.answers[label]))
            widgets.choose_name(
                "Answer", question.answers, "Choose an answer", label_visibility="collapsed", width=420, **tied
            )
        if question.blanks:
            _numbers_for(question, form)
        elif question.other and question.other not in ("levels", "where", "subtotal"):
            form.field(question.other, is_blank=True)


def _numbers_for(question: Question, form: ReadingForm) -> None:
    with st.form(f"{form.key}-numbers", border=False), markup.fields():
        typed = {}
        for number, name in enumerate(question.blanks[:_MOST_BLANKS]):
            with st.container(width=200, gap="xxsmall"):
                markup.remark(name)
                key = f"{form.key}-{number}"
                typed[name] = st.number_input("People", 0, MOST_PEOPLE, None, key=key, label_visibility="collapsed")
        if st.form_submit_button("Use these numbers"):
            form.held.answer({question.other: {name: people for name, people in typed.items() if people is not None}})
            st.rerun()


def _ladder(found: Import, institution: Institution) -> None:
    if found.questions:
        markup.remark("With the first answer to each question, it would be:")
    charts.draw(shares_chart(institution), "file-ladder")
    markup.show("row_account", total=plural(sum(found.account.values()), "row"), account=found.account, staff=STAFF)
    markup.remark(pay_sentence(institution))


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


def _confirm(held: HeldFile, institution: Institution, name: str) -> None:
    """Make the file's institution the baseline. A name typed just before the click has reached `held` by now."""
    if edit("Confirmed a file", lambda study: with_institution(study, institution.replace(name=held.name or name))):
        held.confirmed, held.in_preview, held.earlier = True, False, None
        hold_totals(keep_totals(held.rows.found, visit().baseline) if held.rows else None)
