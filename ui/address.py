"""Keeping the address bar and the open study in step. A user's own figures enter it only once they ask for a link."""

from functools import lru_cache

import streamlit as st

from parity_lab.editing.edits import home_study
from parity_lab.loading import links
from parity_lab.study.errors import StudyError
from parity_lab.study.study import Study
from ui import view
from ui.state import edit, visit
from ui.view import saved_choices

STUDY_PARAM = "s"
UNSAVED_PARAM = "unsaved"


def sync_address(restored: bool) -> None:
    """Open the study in the address bar if it is news, then make the address bar hold the open study.

    A link that cannot be opened stays there, to be mended, until the visitor changes the study.
    """
    current, token = visit(), st.query_params.get(STUDY_PARAM)
    if not current.edited:
        if token is not None and token != current.token:
            if not _open_link(token):
                return
        elif token is None and UNSAVED_PARAM in st.query_params:
            _return_to_unsaved()
        elif token is None and restored:
            _follow(home_study(), "Opened the example")
    current.edited = False

    params = study_params()
    current.token = params.get(STUDY_PARAM)
    if current.token is None:
        current.unsaved = current.study
    others = {k: v for k, v in st.query_params.items() if k not in (STUDY_PARAM, UNSAVED_PARAM)}
    if st.query_params.to_dict() != others | params:
        st.query_params.from_dict(others | params)


def study_params() -> dict[str, str]:
    """Return the query parameter that holds the open study, or that marks it as unsaved."""
    current = visit()
    try:
        return {UNSAVED_PARAM: "1"} if current.private else {STUDY_PARAM: _token(current.study)}
    except StudyError:  # too long: the Share menu says so, and offers the file
        return {UNSAVED_PARAM: "1"}


def carried() -> dict[str, str]:
    """Return the query parameters that take the open study and the current view to another page."""
    return view.choices() | study_params()  # the token comes last, as it can bear a full stop after it


_token = lru_cache(maxsize=64)(links.encode)


def _follow(study: Study, done: str) -> bool:
    """Open a study that the address asks for, and return whether that worked. On arrival there is nothing to undo."""
    current = visit()
    arriving = current.token is None and current.unsaved is None
    looking = {name: st.query_params.get(name, saved) for name, saved in saved_choices(study).items()}
    opened = edit(lambda _: study.replace(view=None), done, _NOT_OPENED, looking=looking)
    if opened and arriving:
        current.steps.clear()
    return opened


_NOT_OPENED = "This link could not be opened, so another study is shown."


def _open_link(token: str) -> bool:
    try:
        study = links.decode(token)
    except StudyError as error:
        visit().problem = f"{_NOT_OPENED} {error}"
        return False
    visit().allow_link(study)
    return _follow(study, "Opened the study in the address")


def _return_to_unsaved() -> None:
    current = visit()
    if current.unsaved:
        _follow(current.unsaved, "Returned to your own study")
    else:
        current.problem = (
            "This address was for a study that was kept out of links, so an example is shown. "
            "Open your saved study file, or enter your institution again."
        )
