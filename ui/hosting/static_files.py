"""Streamlit's scripts and styles, compressed once for all visitors. Streamlit sends them as they are."""

import gzip
from functools import cache
from pathlib import Path
from threading import Lock

import streamlit
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ui.hosting.address import base_path

ROOT = Path(streamlit.__file__).with_name("static")
_TYPES = {".js": "text/javascript", ".css": "text/css"}
FILES = {path.relative_to(ROOT).as_posix(): path for path in ROOT.glob("static/*/*") if path.suffix in _TYPES}
# A file's name holds a hash of its contents, so a browser may keep it for good.
_HEADERS = {
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    "Cache-Control": "public, immutable, max-age=31536000",
}
_PACKING = Lock()  # or a roomful of first visitors would each compress the same file


@cache
def _gzipped(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


def packed(name: str) -> bytes:
    with _PACKING:
        return _gzipped(FILES[name])


def compressed_files(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope.get("method") in ("GET", "HEAD"):
            name = scope["path"].removeprefix(base_path())
            if name in FILES and "gzip" in Request(scope).headers.get("Accept-Encoding", ""):
                answer = Response(await run_in_threadpool(packed, name), 200, _HEADERS, _TYPES[FILES[name].suffix])
        await answer(scope, receive, send)

    return serve
