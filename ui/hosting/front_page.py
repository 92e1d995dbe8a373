"""The HTML that a browser, a search engine or a link preview gets: Streamlit's, with this site's title and tags."""

import re
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ui import markup
from ui.hosting.address import base_path
from ui.hosting.streamlit_internals import font_file, index_page, script_of, scripts_needed_by
from ui.navigation import PAGES
from ui.styling import STYLE_AND_SCRIPT

_ASSETS = Path(__file__).parents[1] / "assets"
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
