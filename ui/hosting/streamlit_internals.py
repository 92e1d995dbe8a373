"""Everything that relies on Streamlit's internals, and what it costs if a new release changes them.

No supported feature does any of these. pyproject.toml holds Streamlit to one minor version: go through this list
before raising it.

Held here, and checked by tests/ui/hosting/test_streamlit_internals.py:

    What is relied on                           If it changes
    The names of the script chunks and fonts    The first page loads more slowly.
    The folder of scripts and styles            They are sent uncompressed.
    The tags in index.html                      The page lacks its title and preview, and a reload loses the work.
    The functions that look up our addresses    A warning at the start, since Streamlit may ask an outside host.
    Starlette's limit for uploads in memory     A warning at the start, since an upload may pass through the disk.
    The manager of uploaded files               An upload fails, so that its rows are never kept unnoticed.
    The store of disconnected sessions          A closed tab's totals stay in memory until another tab closes.
    How st.page_link reads a page's address     A link that is copied or opened in a new tab may lead nowhere.

In the browser. The same tests look for each test id and class name in Streamlit's scripts, and the browser tests
check the rest. The classes `st-key-…` are supported, and are to be preferred.

    ui/assets/*.css and *.js,    Every `data-testid`, every class such as `.stApp`, `#root`, and how they nest
      ui/templates/head.html
    ui/assets/site.js            `window.Plotly`, which Streamlit's chart sets, the uploader's file input, a
                                 slider's labels, and that the address is written with `history.pushState`
    ui/assets/tab.js             The paths of the socket and of uploads; that the socket carries no text messages;
                                 that uploads use XMLHttpRequest; `data-test-script-state`

Behaviour that Streamlit does not promise:

    ui/keeping.py        `st.context.headers` holds a header that middleware added to the socket's request.
    ui/keeping.py        A page with a timed fragment is rerun when it reconnects.
    ui/view.py           Assigning to a widget's key sends its value again, even if unchanged (ui/widgets.py too).
    ui/compare/board.py  A run that ends in `st.rerun` leaves on the page what it did not draw again.
    ui/work.py           Reading session state stops a run whose visitor has moved on (checked by benchmarks.load).
    ui/frame.py          `st.html` drops a whole style or script that holds anything like a tag, even in a comment.

Outside the site:

    benchmarks/visitor.py    The socket's protobuf messages
    benchmarks/harness.py    `data-test-script-state`; the browser tests also find elements by test id
    deploy/nginx.conf        The paths of the socket and of uploads
"""

import logging
import re
from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name

import streamlit as st

_STATIC = Path(st.__file__).with_name("static")
_IMPORT = re.compile(r'(?:from|import)"\./([\w.-]+\.js)"')
_log = logging.getLogger(__name__)

STATIC_FILES = {path.relative_to(_STATIC).as_posix(): path for path in _STATIC.glob("static/*/*")}
"""Streamlit's scripts, styles and fonts, by the path under which it serves them."""


def static_file(stem: str) -> str | None:
    """Return the path of a file such as "js/Slider", whose full name holds a hash, or None if there is none."""
    return next((name for name in STATIC_FILES if name.startswith(f"static/{stem}.")), None)


def scripts_needed_by(elements: Iterable[str]) -> list[str]:
    """Return the paths of the elements' scripts and of all that those import. Any that is not found is left out."""
    scripts = [script for element in elements if (script := static_file(f"js/{element}"))]
    for script in scripts:  # the list grows as imports are found
        for name in _IMPORT.findall(STATIC_FILES[script].read_text("utf-8")):
            imported = f"static/js/{name}"
            if imported in STATIC_FILES and imported not in scripts:
                scripts.append(imported)
    return scripts


def index_page(head: str, no_script: str) -> str:
    """Return Streamlit's index.html, with `head` in place of its title, and our words for a browser with no scripts."""
    page = (_STATIC / "index.html").read_text("utf-8")
    page = re.sub(r'<link rel="(shortcut icon|service-desc)"[^>]*>', "", page)
    page = re.sub(r"<title>.*</title>", lambda _: head, page)
    return re.sub(r"(?<=<noscript>).*(?=</noscript>)", no_script, page, flags=re.DOTALL)


def forbid_lookups() -> None:
    """Stop Streamlit from looking up this machine's addresses, as it would for a request with a foreign Origin."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        _override("streamlit.net_util", lookup, lambda: None, "Streamlit may contact an outside host")


def keep_uploads_in_memory(max_bytes: int) -> None:
    """Stop uploads up to this size from passing through a temporary file, as those over 1 MB otherwise do."""
    _override("starlette.formparsers.MultiPartParser", "spool_max_size", max_bytes, "uploads may pass through the disk")


def forget_upload(file_id: str) -> None:
    """Drop Streamlit's own copy of an upload, which it would keep until the session ends. Raises if it cannot."""
    context = resolve_name("streamlit.runtime.scriptrunner.get_script_run_ctx")()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def drop_expired_sessions() -> None:
    """Free the sessions whose time is up. Streamlit's store hides them, but frees them only on its next write."""
    store = resolve_name("streamlit.runtime.get_instance")()._session_mgr._session_storage._cache
    # Each is emptied, since Streamlit's own loop holds on to the last session that it served.
    for session in [info.session for _, info in store.expire()]:
        session.shutdown()
        session._session_state = type(session._session_state)()
        session._fragment_storage.clear()


class LinkedPage(st.Page):
    """A copy of a page, for which `st.page_link` writes the given path into the link."""

    def __init__(self, page: st.Page, path: str) -> None:
        vars(self).update(vars(page))
        self._link_path = path

    @property
    def url_path(self) -> str:
        return self._link_path


def _override(owner_name: str, attribute: str, value: object, consequence: str) -> None:
    """Replace an attribute of a module or class. If it no longer exists, log the consequence and carry on."""
    try:
        owner = resolve_name(owner_name)
        getattr(owner, attribute)
    except (ImportError, AttributeError):
        _log.warning("%s.%s was not found in the installed version, so %s.", owner_name, attribute, consequence)
    else:
        setattr(owner, attribute, value)
