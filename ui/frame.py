"""The frame around every page: the styles, the menu, Undo, Share and notices."""

from pathlib import Path

import streamlit as st

from parity_lab.baselines.presets import is_published, preset_of
from parity_lab.loading.files import version_notice
from parity_lab.version import MODEL_VERSION
from ui import keeping, markup, navigation, view, widgets
from ui.institution.returns import drop_unfinished
from ui.navigation import LEARN, OTHER_ADDRESSES, PAGES
from ui.sharing import share_menu, site_link
from ui.state import UPLOAD, undo, visit

_ASSETS = Path(__file__).with_name("assets")
_SHEETS = {path.stem: f"<style>{path.read_text('utf-8')}</style>" for path in sorted(_ASSETS.glob("*.css"))}
_PRESENTING = _SHEETS.pop("present")
_STYLE = "".join(_SHEETS.values())
_SCRIPT = f'<script class="pl-script">{(_ASSETS / "site.js").read_text("utf-8")}</script>'
_INTRODUCTION = "Simulate equality policies: find an employer, move a slider."


def run_site() -> None:
    # Streamlit's own menu drops the query string, and with it the study, so the site draws its own.
    pages = {name: navigation.page(name) for name in PAGES | OTHER_ADDRESSES}
    current = st.navigation(list(pages.values()), position="hidden")
    here = OTHER_ADDRESSES.get(current.url_path, current.url_path or "compare")
    st.set_page_config(f"{current.title} · Parity Lab", str(_ASSETS / "icon.svg"), "wide")
    st.html(_STYLE)  # a browser that has it is sent only its hash
    st.html(_SCRIPT, unsafe_allow_javascript=True)
    navigation.sync_address(keeping.restore())
    if is_published(baseline := visit().baseline) and preset_of(baseline) and here not in LEARN:
        st.set_page_config(f"{baseline.name} · Parity Lab")
    if (going := st.session_state.pop(navigation.GOING, here)) != here:
        st.switch_page(pages[going], query_params=navigation.carried())
    if here != "institution":
        drop_unfinished()
        if (held := st.session_state.pop(UPLOAD, None)) and not held.confirmed:
            visit().side_effects = ["Your file was not confirmed, so it is not in use. To use it, upload it again."]
    if visit().problem:  # on a phone, the open menu would hide it
        st.session_state["share-menu"] = False
    st.session_state[widgets.PROBLEM] = visit().problem
    mode = view.mode() if here == "compare" else "page"
    if mode == "present":
        st.html(_PRESENTING)
    with markup.block(f"site-{mode}"), keeping.drawing():
        if mode != "chart":
            _top(here, mode)
        with markup.block("notices"):
            _notices(here)
        with st.container(key=f"page-{here}"):
            current.run()
        markup.show("footer", model_version=MODEL_VERSION)


def _top(here: str, mode: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key="menu"):
        markup.text("Parity Lab", "brand", inline=True)
        if mode == "page" and not st.context.is_embedded:
            entries = {name: title for name, title in PAGES.items() if name not in LEARN} | {LEARN[0]: "Learn"}
            _entries("menu", entries, LEARN[0] if here in LEARN else here)
            if here == "compare":
                markup.text(_INTRODUCTION, "intro", inline=True)
        with markup.row("tools", horizontal_alignment="right"):
            _tools(here, mode)
    if here in LEARN and not st.context.is_embedded:
        _entries("learn", {name: PAGES[name] for name in LEARN}, here)


def _entries(menu: str, entries: dict[str, str], here: str) -> None:
    with st.container(horizontal=True, gap="xxsmall", key=f"entries-{menu}", width="content"):
        for name, title in entries.items():
            with st.container(key=f"{menu}-{'here' if name == here else name}", width="content"):
                navigation.link(name, title)


def _tools(here: str, mode: str) -> None:
    steps = visit().steps
    markup.text(steps[-1].done if steps else "", "done", inline=True)
    widgets.button("Undo", undo, key="undo", disabled=not steps)
    if st.context.is_embedded:
        if link := site_link():
            st.link_button("Open in Parity Lab", link, size="small")
    elif mode == "present":
        widgets.button("Stop presenting", view.put, "view", None, key="stop-presenting")
    elif here not in LEARN:
        if here == "compare":
            widgets.button("Present", view.put, "view", "present", key="present")
        share_menu(here)


def _notices(here: str) -> None:
    current = visit()
    markup.remark(current.problem, "problem")
    markup.remark(" ".join(current.side_effects), "note")
    current.problem, current.side_effects = None, ()
    if here == "institution" or view.UNSAVED_PARAM in st.query_params:
        keeping.warn_if_not_kept()
    if here not in LEARN:  # those pages do not show the open study's figures
        markup.remark(current.study.baseline.caveat, "note")
        markup.remark(version_notice(current.study), "note")
