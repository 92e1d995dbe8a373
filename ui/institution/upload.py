"""Uploading staff files. A file that leaves nothing open becomes the baseline at once."""

from dataclasses import replace
from typing import Annotated

import streamlit as st
from pydantic import AfterValidator, PlainSerializer

from parity_lab.editing.typed.rates import with_given_rates
from parity_lab.importer.decisions import Record
from parity_lab.importer.files.sheets import read_files
from parity_lab.importer.problems import MAX_BYTES, ImportProblem, Question
from parity_lab.importer.tables.stack import one_table
from parity_lab.study.institution import Institution
from parity_lab.study.words import listing, plural
from ui import keeping, markup
from ui.hosting.streamlit_internals import forget_upload
from ui.institution import questions, settings
from ui.institution.held_file import KEPT_SECONDS, HeldFile, HeldRows
from ui.state import UPLOAD, use_baseline, visit
from ui.work import reading

TEMPLATE = (
    "Year,Level,Gender,Headcount,Hires,Leavers\n"
    "2024,Staff,Women,118,,\n2024,Staff,Men,141,,\n2024,Manager,Women,23,,\n2024,Manager,Men,41,,\n"
    "2025,Staff,Women,120,20,16\n2025,Staff,Men,140,18,16\n2025,Manager,Women,24,2,3\n2025,Manager,Men,41,2,5\n"
)
_UPLOADS = "uploads"
keeping.keep_entry(_UPLOADS, int)
# Of a file, the tab keeps only the name, so that the page can say that its rows are gone.
keeping.keep_entry(
    UPLOAD,
    Annotated[
        list[str] | None,
        PlainSerializer(lambda held: held and held.names),
        AfterValidator(lambda names: HeldFile(names, None) if names else None),
    ],
)


def uploader() -> None:
    key = f"upload-{st.session_state.get(_UPLOADS, 0)}"
    st.file_uploader(
        "A staff list or a table of counts. For a history, give several years, or a file a year.",
        ["csv", "tsv", "txt", "xlsx", "xls", "ods"],
        accept_multiple_files=True,
        key=key,
        on_change=_receive,
        args=(key,),
        max_upload_size=MAX_BYTES >> 20,
    )
    markup.text(
        f"Only totals are kept. The rows stay in this site's memory for {KEPT_SECONDS // 60} minutes after your last "
        "change to them, and never reach a disk, a log or a link.",
        "small",
    )


def _receive(key: str) -> None:
    if not (files := st.session_state[key]):
        return
    received: dict[str, bytes] = {}
    for number, file in enumerate(files, 1):
        received[f"{number} {file.name}" if file.name in received else file.name] = file.getvalue()
        forget_upload(file.file_id)
    earlier: HeldFile | None = st.session_state.get(UPLOAD)
    st.session_state[UPLOAD] = HeldFile(list(received), HeldRows(received), earlier and (earlier.earlier or earlier))
    st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1


def discard() -> None:
    st.session_state.pop(UPLOAD, None)


def _go_back(held: HeldFile) -> None:
    st.session_state[UPLOAD] = held.earlier


def upload_panel() -> bool:
    """Show how far the file has been read. Returns whether it is waiting for an answer."""
    held: HeldFile | None = st.session_state.get(UPLOAD)
    if held is None:
        return False
    rows = held.rows
    if rows and held.stale:
        with reading():
            _read(held, rows)
        st.rerun()  # the frame around the page shows the study too
    key = f"file-{st.session_state.get(_UPLOADS, 0)}-{held.changes}"
    with st.container(border=True, gap="xsmall", key="file"):
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            markup.text(_summary(held), "lead")
            if rows:
                back = held.earlier is not None
                label = "Go back to the earlier file" if back else "Remove the file"
                st.button(label, on_click=_go_back, args=(held,), size="small")
        if rows is None:
            markup.text("The file's rows have been dropped. To read it another way, upload it again.", "small")
        elif rows.problem:
            markup.text(str(rows.problem), "answer" if isinstance(rows.problem, Question) else "problem")
            if isinstance(rows.problem, Question):
                questions.ask(rows.problem, held, rows, key)
        if held.institution:
            if not _is_open(held.institution):
                st.button("Use this file's figures again", on_click=_use, args=(held,))
            markup.text("\n".join(held.notes), "notes")
        if rows:
            settings.settings(held, rows, key)
    return bool(rows and rows.problem)


def _read(held: HeldFile, rows: HeldRows) -> None:
    is_new = bool(rows.received)
    try:
        if is_new:
            rows.sheets, rows.received = read_files(rows.received), {}
            _add_to_earlier(held, rows)
        held.read(rows)
    except ImportProblem as error:
        rows.problem = ImportProblem(str(error))
    if is_new and rows.table is None and not isinstance(rows.problem, Question):  # there is nothing to work on
        visit().problem = f"{rows.problem} Your study is unchanged."
        _go_back(held)
    elif held.institution:
        held.earlier = None
        _use(held)


def _add_to_earlier(held: HeldFile, rows: HeldRows) -> None:
    """Another year's file joins those before it, with the answers that were given about them."""
    earlier = held.earlier
    if not (earlier and earlier.rows and earlier.institution) or set(held.names) & set(earlier.names):
        return
    sheets = [*earlier.rows.sheets, *rows.sheets]
    try:
        table = one_table(sheets, Record(earlier.choices))
    except ImportProblem:
        return
    if table.origins["sheet"].n_unique() > 1:
        rows.sheets, held.names = sheets, [*earlier.names, *held.names]
        held.choices, held.places = replace(earlier.choices, as_of=None), earlier.places


def _use(held: HeldFile) -> None:
    if held.institution:
        institution, notes = with_given_rates(held.institution, visit().study.baseline)
        use_baseline(institution, "Read a file")
        held.notes = list(dict.fromkeys([*held.notes, *notes]))


def _is_open(read: Institution) -> bool:
    return [level.people for level in read.levels] == [level.people for level in visit().study.baseline.levels]


def _summary(held: HeldFile) -> str:
    names = listing(held.names) if len(held.names) < 4 else f"{len(held.names)} files"
    if (read := held.institution) is None:
        return names
    people = plural(sum(sum(level.people) for level in read.levels), "person", "people")
    years = f", {read.history[0].year} to {read.year}" if len(read.history) > 1 else ""
    return f"{names}: {people} at {plural(len(read.levels), 'level', 'levels')}{years}"
