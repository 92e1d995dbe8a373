"""The visitor's work, copied to their browser tab so that it outlasts a session. See ui/hosting/tab.py."""

import base64
import importlib
import json
import pkgutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any

import streamlit as st
from pydantic import TypeAdapter

from parity_lab.running import limits
from ui import markup, view
from ui.hosting import tab
from ui.state import Visit, visit

_STEPS = 10
_MOST_BYTES = 5_000_000
_KINDS: dict[str, TypeAdapter[Any]] = {"visit": TypeAdapter(Visit)}


def keep_entry(key: str, kind: Any) -> None:
    """Include this entry of session state in the tab's copy. Call it at the top level of a module under ui/."""
    _KINDS[key] = TypeAdapter(kind)


def import_all_pages() -> None:
    for module in pkgutil.walk_packages(importlib.import_module("ui").__path__, "ui."):
        importlib.import_module(module.name)


def restore() -> bool:
    """Fill a new session from the tab's copy, and return whether there was one."""
    browser = tab.current()
    if "visit" in st.session_state or not browser.work:
        return False
    import_all_pages()
    try:
        st.session_state.update(_unpacked(browser.work))
    except (ValueError, TypeError, LookupError, RecursionError, zlib.error):
        visit().problem = "The work kept in this tab could not be read. If you saved the study, open its file."
        return False
    st.session_state[view.RESEND] = 2  # this run resets a slider whose move is waiting, and the next puts it back
    browser.restored()
    return True


def keep() -> None:
    """Send the visitor's work to their tab, compressed, with only the latest steps of Undo."""
    current = visit()
    lasting = replace(current, steps=current.steps[-_STEPS:], edited=False, problem=None, side_effects=())
    entries = {key: st.session_state[key] for key in tuple(_KINDS) if key in st.session_state} | {"visit": lasting}
    text = b",".join(b'"%s":%s' % (key.encode(), _KINDS[key].dump_json(value)) for key, value in entries.items())
    tab.current().warn_on_closing(current.has_unsaved_work)
    tab.current().keep(base64.b64encode(zlib.compress(b"{%s}" % text, 1)).decode())


@contextmanager
def drawing() -> Iterator[None]:
    """Wrap the drawing of a page, and copy the visitor's work to their tab before and after it."""
    browser = tab.current()
    try:
        keep()
        _redraw_on_reconnection()
        yield
        keep()
        st.session_state[view.RESEND] = max(st.session_state.get(view.RESEND, 0) - 1, 0)
    finally:
        browser.drawn()


def warn_if_not_kept() -> None:
    if not tab.current().stores:
        markup.text(
            "This browser does not let the site store anything, so your work is not kept: a reload would lose it. "
            "Save the study from the Share menu.",
            "note",
        )


@st.fragment(run_every=timedelta(days=7))
def _redraw_on_reconnection() -> None:
    """Do nothing, on a timer.

    Streamlit reruns a page when it reconnects only if the page has a timer. Without a rerun its buttons are dead.
    """


def _unpacked(work: str) -> dict[str, Any]:
    """Return the session entries in a tab's copy. It comes from a browser, so it is validated as a file would be."""
    data = dict(json.loads(zlib.decompressobj().decompress(base64.b64decode(work), _MOST_BYTES)))
    entries = {key: kind.validate_json(json.dumps(data[key])) for key, kind in _KINDS.items() if key in data}
    for study in (entries["visit"].study, *(step.study for step in entries["visit"].steps)):
        limits.check(study, limits.APP)
    return entries
