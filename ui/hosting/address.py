"""The site's own address, at the root of its host or under a sub-path.

`st.context.url` will not do: it cuts a page's name off "/equality-plan", and in a frame it names the page around it.
"""

from urllib.parse import urlencode, urlsplit

import streamlit as st

from ui.hosting import tab
from ui.hosting.streamlit_internals import LinkedPage


def base_path() -> str:
    """Return the path under which this process serves the site, such as "/" or "/equality-plan/"."""
    path = str(st.get_option("server.baseUrlPath")).strip("/")
    return f"/{path}/" if path else "/"


def site_address(page: str = "", /, **params: str) -> str:
    """Return the full address of a page ("" for the first), as this visitor reaches it.

    It needs the session, so it cannot be called from a download button's callable.
    """
    site = tab.current().site or st.context.headers.get("Origin", "") + base_path()
    return f"{site}{page}?{urlencode(params)}" if params else f"{site}{page}"


def anchored(page: st.Page) -> st.Page:
    """Return the page with an absolute path, so that its link also works when copied or opened in a new tab.

    Streamlit's own links are relative: the first page's leads nowhere, and the others lose a sub-path.
    """
    return LinkedPage(page, urlsplit(site_address(page.url_path)).path)
