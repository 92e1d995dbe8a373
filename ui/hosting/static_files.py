"""Streamlit's scripts and styles, compressed once for all visitors. Streamlit itself sends them uncompressed."""

import gzip
from functools import cache
from pathlib import Path
from threading import Lock

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ui.hosting.address import base_path
from ui.hosting.streamlit_internals import STATIC_FILES

_TYPES = {".js": "text/javascript", ".css": "text/css"}
_FILES = {name: path for name, path in STATIC_FILES.items() if path.suffix in _TYPES}
# A file's name holds a hash of its contents, so a browser may keep it for good.
_HEADERS = {
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    "Cache-Control": "public, immutable, max-age=31536000",
}
_COMPRESSING = Lock()  # so that visitors who arrive together do not each compress the same file


@cache
def _gzipped(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


def compressed(name: str) -> bytes:
    """Return the gzipped content of the file that is served under this path."""
    with _COMPRESSING:
        return _gzipped(_FILES[name])


def compressed_files(app: ASGIApp) -> ASGIApp:
    """Middleware that sends scripts and styles gzipped to browsers that accept it."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope.get("method") in ("GET", "HEAD"):
            name = scope["path"].removeprefix(base_path())
            if name in _FILES and "gzip" in Request(scope).headers.get("Accept-Encoding", ""):
                answer = Response(await run_in_threadpool(compressed, name), 200, _HEADERS, _TYPES[_FILES[name].suffix])
        await answer(scope, receive, send)

    return serve
