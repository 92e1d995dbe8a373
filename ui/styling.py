"""The site's style sheets and script. They come in the page's HTML, so nothing is ever drawn without them."""

from pathlib import Path

import streamlit as st

from ui.hosting import tab

_ASSETS = Path(__file__).with_name("assets")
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
