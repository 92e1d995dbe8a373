"""The visitor's work, copied to their browser tab so that it outlasts a session.

The copy travels as text messages on Streamlit's socket, and ui/assets/tab.js is the other end. The tab sends its copy
first, so a new session has it before drawing.
"""

import asyncio
import base64
import importlib
import json
import pkgutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from secrets import token_hex
from typing import Any

import streamlit as st
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from parity_lab.running import limits
from parity_lab.study import Record
from ui import markup, view
from ui.state import Visit, visit

_STEPS = 10
_MOST_BYTES = 5_000_000
_MOST_CHARACTERS = 2_000_000  # browsers store about five million
_HEADER = "x-parity-tab"
_OPEN: dict[str, "Tab"] = {}
_KINDS: dict[str, TypeAdapter[Any]] = {"visit": TypeAdapter(Visit)}


class _Report(BaseModel):
    """What a tab sends."""

    site: str = Field(default="", pattern=r"^https?://[^\s\"<>]+/$", max_length=500)
    """The site's address as the browser knows it, whatever proxies stand between."""
    work: str = Field(default="", max_length=_MOST_CHARACTERS)
    """The tab's copy of the visitor's work."""
    stores: bool = True
    """Whether the browser lets the tab store that copy, so that it survives a reload."""
    lost_uploads: int = 0
    """How many of the files that were last chosen did not arrive."""
    width: int = Field(default=1440, ge=0, le=100_000)
    height: int = Field(default=900, ge=0, le=100_000)
    """The window's size in pixels, which charts are laid out for."""


class Tab(_Report):
    """One browser tab's connection, with its last report. Nothing is sent to it before its first."""

    warns: bool | None = None
    post: Callable[[str], object] = lambda _: None

    def keep(self, work: str) -> None:
        """Have the tab store this work, unless it already has."""
        if work != self.work:
            self.work = work
            self.tell(work=work)

    def warn_on_closing(self, warns: bool) -> None:
        """Have the browser ask, or stop asking, before the tab is closed."""
        if warns != self.warns:
            self.warns = warns
            self.tell(warns=warns)

    def tell(self, **news: object) -> None:
        if self.site:
            self.post(json.dumps(news))


def tab() -> Tab:
    """Return this session's tab, or a blank one if no browser is connected."""
    return _OPEN.get(st.context.headers.get(_HEADER, "")) or Tab()


def middleware(app: ASGIApp) -> ASGIApp:
    """Take the tab's text messages off the socket, and pass the binary ones to Streamlit."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await app(scope, receive, send)
        loop = asyncio.get_running_loop()

        async def say(text: str) -> None:
            with suppress(OSError, RuntimeError):  # the tab has gone
                await send({"type": "websocket.send", "text": text})

        async def streamlit_only() -> Message:
            while (text := (message := await receive()).get("text")) is not None:
                with suppress(ValidationError):
                    vars(opened).update(_Report.model_validate_json(text))
            return message

        name = token_hex()
        _OPEN[name] = opened = Tab(stores=False, post=lambda text: asyncio.run_coroutine_threadsafe(say(text), loop))
        headers = [header for header in scope["headers"] if header[0] != _HEADER.encode()]
        try:
            await app({**scope, "headers": [*headers, (_HEADER.encode(), name.encode())]}, streamlit_only, send)
        finally:
            del _OPEN[name]

    return serve


def keep_entry(key: str, kind: Any) -> None:
    """Include this entry of session state in the tab's copy. Call it at the top level of a module under ui/."""
    _KINDS[key] = TypeAdapter(kind)


def import_all_pages() -> None:
    for module in pkgutil.walk_packages(importlib.import_module("ui").__path__, "ui."):
        importlib.import_module(module.name)


def restore() -> bool:
    """Fill a new session from the tab's copy, and return whether there was one."""
    browser = tab()
    if "visit" in st.session_state or not browser.work:
        return False
    import_all_pages()
    try:
        st.session_state.update(_unpacked(browser.work))
    except (ValueError, TypeError, LookupError, RecursionError, zlib.error):
        visit().problem = "The work kept in this tab could not be read. If you saved the study, open its file."
        return False
    st.session_state[view.RESEND] = 2  # this run resets a slider whose move is waiting, and the next puts it back
    browser.tell(restored=True)  # so that it resends a click that got no answer
    return True


def keep() -> None:
    """Send the visitor's work to their tab, compressed, with only the latest steps of Undo."""
    current = visit()
    lasting = replace(current, steps=current.steps[-_STEPS:], edited=False, problem=None, side_effects=())
    entries = {key: st.session_state[key] for key in tuple(_KINDS) if key in st.session_state} | {"visit": lasting}
    text = b",".join(b'"%s":%s' % (key.encode(), _KINDS[key].dump_json(value)) for key, value in entries.items())
    tab().warn_on_closing(current.has_unsaved_work)
    tab().keep(base64.b64encode(zlib.compress(b"{%s}" % text, 1)).decode())


@contextmanager
def drawing() -> Iterator[None]:
    """Wrap the drawing of a page, and copy the visitor's work to their tab before and after it."""
    browser = tab()
    try:
        keep()
        _redraw_on_reconnection()
        st.button("Redraw", key="redraw")  # unseen: the tab presses it when its window has another size
        yield
        keep()
        st.session_state[view.RESEND] = max(st.session_state.get(view.RESEND, 0) - 1, 0)
    finally:
        browser.tell(drawn=True)  # so that it sends the clicks that it has held back since it reconnected


def warn_if_not_kept() -> None:
    if not tab().stores:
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


def _unpacked(work: str) -> Record:
    """Return the session entries in a tab's copy. It comes from a browser, so it is validated as a file would be."""
    data = dict(json.loads(zlib.decompressobj().decompress(base64.b64decode(work), _MOST_BYTES)))
    entries = {key: kind.validate_json(json.dumps(data[key])) for key, kind in _KINDS.items() if key in data}
    for study in (entries["visit"].study, *(step.study for step in entries["visit"].steps)):
        limits.check(study, limits.APP)
    return entries
