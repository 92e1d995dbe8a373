"""The site's own address, at the root of its host or under a sub-path.

`st.context.url` will not do: it cuts a page's name off "/equality-plan", and in a frame it names the page around it.
"""

from urllib.parse import urlencode, urlsplit

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from ui.hosting import tab


def base_path() -> str:
    """Where this process serves the site: "/", or such as "/equality-plan/"."""
    path = str(st.get_option("server.baseUrlPath")).strip("/")
    return f"/{path}/" if path else "/"


def site_address(page: str = "", /, **params: str) -> str:
    """The whole address of a page ("" is the first), as this visitor reaches it. Not for a download's callable."""
    site = tab.current().site or st.context.headers.get("Origin", "") + base_path()
    return f"{site}{page}?{urlencode(params)}" if params else f"{site}{page}"


class _Anchored(StreamlitPage):
    def __init__(self, page: StreamlitPage) -> None:
        vars(self).update(vars(page))

    @property
    def url_path(self) -> str:
        return urlsplit(site_address(super().url_path)).path


def anchored(page: StreamlitPage) -> StreamlitPage:
    """A page for `st.page_link`, whose link is also right when it is copied or opened in a new tab.

    Streamlit's own links are relative: the first page's leads nowhere, and the others lose a sub-path.
    """
    return _Anchored(page)
