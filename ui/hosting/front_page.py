"""The HTML that a browser, a search engine or a chat's preview gets: Streamlit's, with this site's name on it."""

import re
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ui import markup
from ui.hosting.address import base_path
from ui.hosting.static_files import FILES, ROOT
from ui.navigation import PAGES

_ASSETS = Path(__file__).parents[1] / "assets"
_PICTURES = {"icon.svg", "preview.png"}
_PAGE = re.compile(r"[\w-]*")  # Streamlit answers a name that it does not know with the first page
_STREAMLIT = (ROOT / "index.html").read_text("utf-8")
_SCRIPT = (_ASSETS / "tab.js").read_text("utf-8")


@cache
def _needed(script: str) -> list[str]:
    """A script, and all that it imports at once."""
    imported = re.findall(r'(?:from|import)"\./([\w.-]+\.js)"', FILES[script].read_text("utf-8"))
    return list(dict.fromkeys([script, *(other for name in imported for other in _needed(f"static/js/{name}"))]))


# The first page's elements. Streamlit would ask for their scripts only once the server has sent them.
_ELEMENTS = ("PlotlyChart", "Html", "PageLink", "Selectbox", "Button", "ButtonGroup", "MenuButton", "Slider")
_SCRIPTS = {path.name.split(".")[0]: name for name, path in FILES.items() if path.suffix == ".js"}
EARLY = list(dict.fromkeys(script for element in _ELEMENTS for script in _needed(_SCRIPTS[element])))


def html(page: str, site: str) -> str:
    name = PAGES.get(page) if page != "compare" else None
    head = markup.render("head", page=name, site=site, early=EARLY, plotly=_SCRIPTS["PlotlyChart"], script=_SCRIPT)
    body = markup.render("noscript")
    text = re.sub(r'<link rel="(shortcut icon|service-desc)"[^>]*>', "", _STREAMLIT)
    text = re.sub(r"<title>.*</title>", lambda _: head, text)
    return re.sub(r"<noscript>.*</noscript>", lambda _: body, text, flags=re.DOTALL)


def front_page(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope.get("method") in ("GET", "HEAD"):
            name = scope["path"].removeprefix(base_path())
            if name in _PICTURES:
                answer = FileResponse(_ASSETS / name)
            elif _PAGE.fullmatch(name):
                site = Request(scope).url.replace(path=base_path(), query="")
                answer = HTMLResponse(html(name, str(site)), headers={"Cache-Control": "no-cache"})
        await answer(scope, receive, send)

    return serve
