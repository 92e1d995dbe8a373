"""The pages, and links between them that carry the open study."""

from pathlib import Path
from typing import Any

import streamlit as st

from ui.address import carried
from ui.hosting.address import anchored

PAGES = {
    "compare": "Compare",
    "plan": "Plan",
    "institution": "Your institution",
    "story": "How it works",
    "ladder": "The ladder",
    "paper": "The paper",
    "method": "Method and limits",
}
LEARN = ("story", "ladder", "paper", "method")
"""The pages behind the menu's last entry."""
GOING = "going-to"


def page(name: str) -> Any:
    script = Path(__file__).parents[1] / "pages" / f"{name}.py"
    return st.Page(script, title=PAGES[name], url_path=name, default=name == "compare")


def link(name: str, label: str, **looking: str) -> None:
    """Draw a link to another page that carries the open study and view. `looking` overrides parts of the view."""
    st.page_link(anchored(page(name)), label=label, query_params=carried() | looking)


def go(name: str) -> None:
    """Open this page on the next run. For use in a widget's callback."""
    st.session_state[GOING] = name
