"""A channel to the visitor's browser tab, as text messages on Streamlit's socket.

ui/assets/tab.js is the other end. The tab sends its saved work first, so a new session has it before drawing.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from secrets import token_hex

import streamlit as st
from pydantic import BaseModel, Field, ValidationError
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_WORK = 2_000_000  # characters; browsers store about five million
_HEADER = "x-parity-tab"


class _Report(BaseModel):
    """What a tab sends. The fields are those of `Tab`."""

    site: str = Field(pattern=r"^https?://[^\s\"<>]+/$", max_length=500)
    work: str = Field(max_length=MAX_WORK)
    stores: bool
    lost_uploads: int = 0


@dataclass
class Tab:
    """One browser tab's connection. Nothing is sent to it until it has sent its first report."""

    site: str = ""
    """The site's address as the browser knows it, whatever proxies stand between."""
    work: str = ""
    """The tab's copy of the visitor's work."""
    stores: bool = True
    """Whether the browser lets the tab store that copy, so that it survives a reload."""
    lost_uploads: int = 0
    """How many of the files that were last chosen did not arrive."""
    warns: bool | None = None
    post: Callable[[str], object] = lambda _: None

    def keep(self, work: str) -> None:
        """Have the tab store this work, unless it already has."""
        if work != self.work:
            self.work = work
            self._tell(work=work)

    def warn_on_closing(self, warns: bool) -> None:
        """Have the browser ask, or stop asking, before the tab is closed."""
        if warns != self.warns:
            self.warns = warns
            self._tell(warns=warns)

    def restored(self) -> None:
        """Tell the tab that this session began from its copy, so that it resends a click that got no answer."""
        self._tell(restored=True)

    def drawn(self) -> None:
        """Let the tab send the clicks that it has held back since it reconnected."""
        self._tell(drawn=True)

    def _tell(self, **news: object) -> None:
        if self.site:
            self.post(json.dumps(news))


_OPEN: dict[str, Tab] = {}


def current() -> Tab:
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
                    vars(tab).update(_Report.model_validate_json(text))
            return message

        name = token_hex()
        _OPEN[name] = tab = Tab(stores=False, post=lambda text: asyncio.run_coroutine_threadsafe(say(text), loop))
        headers = [header for header in scope["headers"] if header[0] != _HEADER.encode()]
        try:
            await app({**scope, "headers": [*headers, (_HEADER.encode(), name.encode())]}, streamlit_only, send)
        finally:
            del _OPEN[name]

    return serve
