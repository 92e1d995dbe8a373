"""What a browser, a search engine or a link preview gets first: Streamlit's HTML with our tags, and its files."""

import gzip
import re
from functools import cache
from pathlib import Path
from threading import Lock

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from parity_lab.baselines.presets import Preset
from parity_lab.diagnosis.returns import returns_sentence
from parity_lab.loading.links import preset_named
from ui import markup
from ui.hosting.streamlit_internals import STATIC_FILES, index_page, scripts_needed_by, static_file
from ui.navigation import PAGES, base_path
from ui.view import STUDY_PARAM

FIRST_ELEMENTS = ("PlotlyChart", "Html", "PageLink", "Selectbox", "Button", "ButtonGroup", "MenuButton", "Slider")
PRELOADED = scripts_needed_by(FIRST_ELEMENTS)
"""The scripts of the first page's elements, which Streamlit would ask for only once the server has sent those."""
_HEADING_FONT = static_file("media/SourceSerifVariable-Roman")
_PLOTLY = static_file("js/PlotlyChart")

_ASSETS = Path(__file__).parents[1] / "assets"
_FIRST_SCRIPTS = "".join((_ASSETS / name).read_text("utf-8") for name in ("address.js", "tab.js", "loading.js"))
_NO_SCRIPT = (
    "<h1>Parity Lab</h1><p>This simulation of equality policies needs JavaScript. Switch it on, and reload.</p>"
)
_PAGE = re.compile(r"[\w-]*")  # Streamlit answers a name that it does not know with the first page

# The types are given, since on Windows a guess comes from the registry and may be wrong.
_PICTURES = {"icon.svg": "image/svg+xml", "preview.png": "image/png"}
_TYPES = {".js": "text/javascript", ".css": "text/css"}
_COMPRESSIBLE = {name: _TYPES[path.suffix] for name, path in STATIC_FILES.items() if path.suffix in _TYPES}
# A file's name holds a hash of its contents, so a browser may keep it for good.
_HEADERS = {
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    "Cache-Control": "public, immutable, max-age=31536000",
}
_COMPRESSING = Lock()  # so that visitors who arrive together do not each compress the same file


def middleware(app: ASGIApp) -> ASGIApp:
    """Answer requests for a page's HTML, the icon and the preview picture, and send scripts and styles gzipped."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope.get("method") in ("GET", "HEAD"):
            request, name = Request(scope), scope["path"].removeprefix(base_path())
            if name in _PICTURES:
                answer = FileResponse(_ASSETS / name, media_type=_PICTURES[name])
            elif name in _COMPRESSIBLE and "gzip" in request.headers.get("Accept-Encoding", ""):
                answer = Response(await run_in_threadpool(compressed, name), 200, _HEADERS, _COMPRESSIBLE[name])
            elif _PAGE.fullmatch(name):
                site = request.url.replace(path=base_path(), query="")
                named = await run_in_threadpool(preset_named, request.query_params.get(STUDY_PARAM, ""))
                answer = HTMLResponse(html(name, str(site), named), headers={"Cache-Control": "no-cache"})
        await answer(scope, receive, send)

    return serve


def html(page: str, site: str, named: Preset | None = None) -> str:
    """Return the HTML for a page of the site at address `site`. Its title and preview name a short link's preset."""
    name = PAGES.get(page) if page != "compare" else None
    about = named and (returns_sentence(named.institution) if named.institution.returns else named.source)
    head = markup.render(
        "head",
        page=named.label if named else name,
        about=about,
        site=site,
        preloaded=PRELOADED,
        plotly=_PLOTLY,
        font=_HEADING_FONT,
        script=_FIRST_SCRIPTS,
    )
    return index_page(head, _NO_SCRIPT)


def compressed(name: str) -> bytes:
    """Return the gzipped content of the file that is served under this path."""
    with _COMPRESSING:
        return _gzipped(name)


@cache
def _gzipped(name: str) -> bytes:
    return gzip.compress(STATIC_FILES[name].read_bytes(), 6)
