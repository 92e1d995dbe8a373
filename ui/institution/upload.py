"""Receiving staff files, and the panel that shows how far they have been read."""

from typing import Annotated

import streamlit as st
from pydantic import AfterValidator, PlainSerializer

from parity_lab.editing.typed.rows import own_name
from parity_lab.editing.uploaded import Upload, belong_together, read_upload
from parity_lab.importer.files.sheets import read_files
from parity_lab.importer.problems import MAX_BYTES, ImportProblem, Question
from parity_lab.study.words import listing
from ui import keeping, markup
from ui.hosting import tab
from ui.hosting.streamlit_internals import forget_upload
from ui.institution.held_file import KEPT_SECONDS, HeldFile, make_room
from ui.institution.held_totals import forget_totals
from ui.institution.preview import preview, size_words
from ui.institution.settings import settings
from ui.state import UPLOAD, visit
from ui.work import reading

_UPLOADS = "uploads"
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
    uploads = st.session_state.get(_UPLOADS, 0)
    files = st.file_uploader(
        "A staff list or a table of counts. For a history, give several years, or a file a year.",
        ["csv", "tsv", "txt", "xlsx", "xls", "ods"],
        accept_multiple_files=True,
        key=f"upload-{uploads}",
        max_upload_size=MAX_BYTES >> 20,
    )
    markup.text(
        f"Only totals are kept. The rows stay in this site's memory for {KEPT_SECONDS // 60} minutes after your last "
        "change to them, and never reach a disk, a log or a link.",
        "small",
    )
    if files:
        received: dict[str, bytes] = {}
        for number, file in enumerate(files, 1):
            received[f"{number} {file.name}" if file.name in received else file.name] = file.getvalue()
            forget_upload(file.file_id)
        st.session_state[_UPLOADS] = uploads + 1  # a new key empties the uploader
        if lost := tab.current().lost_uploads:
            visit().problem = (
                f"{lost} of the {lost + len(files)} files did not reach this site, so none was read. "
                "Wait a minute, and upload them all again."
            )
        else:
            with reading():
                _receive(received)
        st.rerun()


def _receive(files: dict[str, bytes]) -> None:
    """Hold and read new files. Another year's file joins those before it, with the answers given about them."""
    earlier: HeldFile | None = st.session_state.get(UPLOAD)
    if earlier and not (earlier.rows and earlier.rows.institution):
        earlier = earlier.earlier
    try:
        sheets = read_files(files)
    except ImportProblem as problem:
        visit().problem = f"{problem} Your study is unchanged."
        return
    held = HeldFile(list(files), Upload(sheets), earlier)
    if earlier and earlier.rows and not set(files) & set(earlier.names):
        together = [*earlier.rows.sheets, *sheets]
        if belong_together(together, earlier.told):
            held.rows, held.names = Upload(together), [*earlier.names, *files]
            held.told, held.arranged_levels, held.answered = (
                earlier.told,
                earlier.arranged_levels,
                list(earlier.answered),
            )
            held.name, held.benchmark = earlier.name, earlier.benchmark
            held.tell(as_of=None)
    rows = _read(held)
    if rows and rows.table is None and not isinstance(rows.problem, Question):
        visit().problem = f"{rows.problem} Your study is unchanged."
        return
    if earlier:
        earlier.earlier = None
    st.session_state[UPLOAD] = held


def _read(held: HeldFile) -> Upload | None:
    make_room(held)
    if rows := held.rows:
        held.rows = read_upload(rows.sheets, held.told, held.arranged_levels, visit().study.baseline)
    held.stale = False
    return held.rows


def _check_again(held: HeldFile) -> None:
    """Open the preview again. The file is read anew, so that it takes up what was set since it was confirmed."""
    baseline = visit().study.baseline
    if held.rows and held.rows.institution and held.rows.institution.level_names == baseline.level_names:
        held.name, held.benchmark = own_name(baseline), None
    held.in_preview = True
    held.tell()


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
    if held.stale:
        with reading():
            _read(held)
    rows, key = held.rows, f"file-{st.session_state.get(_UPLOADS, 0)}-{held.changes}"
    names = listing(held.names) if len(held.names) < 4 else f"{len(held.names)} files"
    with st.container(border=True, gap="xsmall", key="file"):
        with st.container(horizontal=True, vertical_alignment="center", key="file-title"):
            markup.text(f"{names}: {size_words(rows.institution)}" if rows and rows.institution else names, "lead")
            if rows and not held.in_preview:
                st.button("Check it again", on_click=_check_again, args=(held,), size="small")
            label = "Go back to the earlier file" if held.earlier else "Remove the file"
            st.button(label, f"remove-{key}", on_click=_remove, args=(held,), size="small")
        if rows is None:
            again = "To read it another way" if held.confirmed else "It was not confirmed. To use it"
            markup.text(f"The file's rows have been dropped. {again}, upload it again.", "small")
        elif held.in_preview:
            preview(held, rows, key)
            settings(held, rows, key)
    return bool(rows) and held.in_preview
