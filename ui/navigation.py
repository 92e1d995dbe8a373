"""The pages, and the frame around them."""

from pathlib import Path
from typing import Any

import streamlit as st

from parity_lab.study import links
from parity_lab.study.files import version_notice
from parity_lab.study.study import Study
from parity_lab.version import MODEL_VERSION
from ui import markup
from ui.hosting.address import anchored
from ui.state import STUDY_PARAM, UPLOAD, address_params, sync_address, visit

_HERE = Path(__file__).parent
_SCRIPT = f'<script class="pl-script">{(_HERE / "assets" / "site.js").read_text("utf-8")}</script>'
PAGES = {
    "compare": "Compare",
    "plan": "Plan",
    "institution": "Your institution",
    "story": "How it works",
    "ladder": "The ladder",
    "paper": "The paper",
    "method": "Method and limits",
}


def page(name: str) -> Any:
    script = _HERE.parent / "pages" / f"{name}.py"
    return st.Page(script, title=PAGES[name], url_path=name, default=name == "compare")


def link(name: str, label: str, study: Study | None = None, **params: str) -> None:
    """A link to a page that carries the open study, or opens `study`."""
    carried = {STUDY_PARAM: links.encode(study)} if study else address_params()
    st.page_link(anchored(page(name)), label=label, query_params=carried | params)


def presenting() -> bool:
    return st.query_params.get("view") == "present"


def present(on: bool) -> None:
    if on:
        st.query_params["view"] = "present"
    else:
        st.query_params.pop("view", None)


def run_site() -> None:
    # Streamlit's own menu drops the query string, and with it the study, so the site draws its own.
    pages = {name: page(name) for name in PAGES}
    current = st.navigation(list(pages.values()), position="hidden")
    st.set_page_config(f"{current.title} · Parity Lab", str(_HERE / "assets" / "icon.svg"), "wide")
    sync_address()
    if current.url_path != "institution":
        st.session_state.pop(UPLOAD, None)
    st.html(_HERE / "assets" / "cards.css")
    st.html(_HERE / "assets" / "site.css")
    st.html(_SCRIPT, unsafe_allow_javascript=True)
    if presenting() and not current.url_path:
        st.html(_HERE / "assets" / "present.css")
    elif not st.context.is_embedded:
        _menu(pages, current.title)
    with st.container(key="notices"):
        _notices()
    with st.container(key=f"page-{current.url_path or 'compare'}"):
        current.run()
    markup.show("footer", model_version=MODEL_VERSION)


def _menu(pages: dict[str, Any], title: str) -> None:
    params = address_params()
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key="menu"):
        st.html(markup.render("brand"), width="content")
        for name, label in PAGES.items():
            with st.container(key=f"menu-{'here' if label == title else name}", width="content"):
                st.page_link(anchored(pages[name]), query_params=params)


def _notices() -> None:
    current = visit()
    if current.problem:
        markup.text(current.problem, "problem")
        current.problem = None
    if notice := version_notice(current.study):
        markup.text(notice, "note")
