"""Addresses: the site's, its pages', and the address bar, which is kept in step with the open study.

A user's own figures enter an address only once they ask for a link.
"""

from functools import lru_cache
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import streamlit as st

from parity_lab.editing.edits import Edit, home_study
from parity_lab.loading import links
from parity_lab.study import Study, StudyError
from ui import keeping, view
from ui.hosting.streamlit_internals import LinkedPage
from ui.state import edit, visit
from ui.view import STUDY_PARAM, UNSAVED_PARAM

PAGES = {
    "compare": "Compare",
    "plan": "Plan",
    "institution": "Your institution",
    "story": "How it works",
    "paper": "The paper",
    "method": "Method and limits",
}
LEARN = ("story", "paper", "method")
"""The pages behind the menu's last entry."""
OTHER_ADDRESSES = {"ladder": "story"}
GOING = "going-to"
_NOT_OPENED = "This link could not be opened, so another study is shown."
_token = lru_cache(maxsize=64)(links.encode)


def page(name: str) -> st.Page:
    own = OTHER_ADDRESSES.get(name, name)
    return st.Page(
        Path(__file__).parents[1] / "pages" / f"{own}.py", title=PAGES[own], url_path=name, default=name == "compare"
    )


def link(name: str, label: str, **looking: str) -> None:
    """Draw a link to another page that carries the open study and view. `looking` overrides parts of the view."""
    # Streamlit's own links are relative: copied, the first page's leads nowhere, and the others lose a sub-path.
    linked = page(name)
    path = urlsplit(site_address(linked.url_path)).path
    st.page_link(LinkedPage(linked, path), label=label, query_params=carried() | looking)


def go(name: str) -> None:
    """Open this page on the next run. For use in a widget's callback."""
    st.session_state[GOING] = name


def open_meetings(study: Study, done: str) -> None:
    """Open another study on Compare, at the chart of its meetings."""
    replaced = Edit(study, ["This replaced the study that was open. Undo brings it back."])
    edit(done, lambda _: replaced, looking={"level": None, "front": None, "chart": "comments"})
    go("compare")


def base_path() -> str:
    """Return the path under which this process serves the site, such as "/" or "/equality-plan/"."""
    path = str(st.get_option("server.baseUrlPath")).strip("/")
    return f"/{path}/" if path else "/"


def site_address(page: str = "", /, **params: str) -> str:
    """Return the full address of a page ("" for the first), as this visitor reaches it.

    It needs the session, so it cannot be called from a download button's callable. `st.context.url` will not do:
    it cuts a page's name off "/equality-plan", and in a frame it names the page around it.
    """
    site = keeping.tab().site or st.context.headers.get("Origin", "") + base_path()
    return f"{site}{page}?{urlencode(params)}" if params else f"{site}{page}"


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

    params = _study_params()
    current.token = params.get(STUDY_PARAM)
    if current.token is None:
        current.unsaved = current.study
    others = {name: value for name, value in st.query_params.items() if name not in (STUDY_PARAM, UNSAVED_PARAM)}
    if st.query_params.to_dict() != others | params:
        st.query_params.from_dict(others | params)


def carried() -> dict[str, str]:
    """Return the query parameters that take the open study and the current view to another page."""
    return view.choices() | _study_params()  # the token comes last, as it can bear a full stop after it


def _study_params() -> dict[str, str]:
    """Return the query parameter that holds the open study, or that marks it as unsaved."""
    current = visit()
    try:
        return {UNSAVED_PARAM: "1"} if current.private else {STUDY_PARAM: _token(current.study)}
    except StudyError:  # too long: the Share menu says so, and offers the file
        return {UNSAVED_PARAM: "1"}


def _follow(study: Study, done: str) -> bool:
    """Open a study that the address asks for, and return whether that worked. On arrival there is nothing to undo."""
    current = visit()
    arriving = current.token is None and current.unsaved is None
    looking = {name: st.query_params.get(name, saved) for name, saved in view.saved_choices(study).items()}
    opened = edit(done, lambda _: study.replace(view=None), refusal=_NOT_OPENED, looking=looking)
    if opened and arriving:
        current.steps.clear()
    return opened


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
