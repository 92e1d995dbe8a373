"""The HTML that a browser, a search engine or a link preview gets: Streamlit's, with this site's title and tags."""

import gzip
import re
from functools import cache
from pathlib import Path
from threading import Lock

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ui import markup
from ui.hosting import tab
from ui.hosting.address import base_path
from ui.hosting.streamlit_internals import STATIC_FILES, font_file, index_page, script_of, scripts_needed_by
from ui.navigation import PAGES

_ASSETS = Path(__file__).parents[1] / "assets"
_SHEETS = {path.stem: f"<style>{path.read_text('utf-8')}</style>" for path in sorted(_ASSETS.glob("*.css"))}
_PRESENTING = _SHEETS.pop("present")
_STYLE = "".join(_SHEETS.values())
_SCRIPT = f'<script class="pl-script">{(_ASSETS / "site.js").read_text("utf-8")}</script>'

STYLE_AND_SCRIPT = _STYLE + _SCRIPT


def add_styling(presenting: bool) -> None:
    """Send what the page's HTML lacks: the sheet for a projector, and all else if a host served HTML of its own."""
    if presenting:
        st.html(_PRESENTING)
    if not tab.current().site:
        st.html(_STYLE)
        st.html(_SCRIPT, unsafe_allow_javascript=True)


# The types are given, since on Windows a guess comes from the registry and may be wrong.
_PICTURES = {"icon.svg": "image/svg+xml", "preview.png": "image/png"}
_PAGE = re.compile(r"[\w-]*")  # Streamlit answers a name that it does not know with the first page
_FIRST_SCRIPTS = "".join((_ASSETS / name).read_text("utf-8") for name in ("address.js", "tab.js", "loading.js"))

FIRST_ELEMENTS = ("PlotlyChart", "Html", "PageLink", "Selectbox", "Button", "ButtonGroup", "MenuButton", "Slider")
PRELOADED = scripts_needed_by(FIRST_ELEMENTS)
"""The scripts of the first page's elements, which Streamlit would ask for only once the server has sent those."""
_HEADING_FONT = font_file("SourceSerifVariable-Roman")
_PLOTLY = script_of("PlotlyChart")


def html(page: str, site: str) -> str | None:
    """Return the HTML for a page of the site at address `site`, or None to let Streamlit send its own."""
    name = PAGES.get(page) if page != "compare" else None
    head = markup.render(
        "head", page=name, site=site, preloaded=PRELOADED, plotly=_PLOTLY, font=_HEADING_FONT, script=_FIRST_SCRIPTS
    )
    # Streamlit adds its styles to the head as it goes. Ours are in the body, so that they come later and win.
    return index_page(head, markup.render("noscript") + STYLE_AND_SCRIPT)


def front_page(app: ASGIApp) -> ASGIApp:
    """Middleware that answers requests for a page's HTML, the icon and the preview picture."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope.get("method") in ("GET", "HEAD"):
            name = scope["path"].removeprefix(base_path())
            if name in _PICTURES:
                answer = FileResponse(_ASSETS / name, media_type=_PICTURES[name])
            elif _PAGE.fullmatch(name):
                site = Request(scope).url.replace(path=base_path(), query="")
                if page := html(name, str(site)):
                    answer = HTMLResponse(page, headers={"Cache-Control": "no-cache"})
        await answer(scope, receive, send)

    return serve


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
