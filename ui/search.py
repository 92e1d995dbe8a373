"""A search box whose list stays on the server."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from parity_lab.baselines.search import Entry, Index
from parity_lab.study.params import NAME_LENGTH
from ui import markup


@st.fragment
def search_box(
    label: str,
    key: str,
    index: Callable[[], Index],
    pick: Callable[[Entry], object],
    otherwise: Callable[[str], object] | None = None,
) -> None:
    """Draw the box and the best matches for what is typed. `otherwise` takes a name that is not among them."""

    def choose(action: Callable[[], object]) -> None:
        action()
        st.session_state[key] = ""
        st.rerun()

    asked = st.text_input(
        label,
        max_chars=NAME_LENGTH,
        key=key,
        type="search",
        placeholder=label,
        label_visibility="collapsed",
        live="150ms",
    ).strip()
    if not asked:
        return
    with st.container(key=f"matches-{key}", gap=None):
        found = index().find(asked)
        for entry in found:
            name, about = (re.sub(r"[^\w\s]|_", r"\\\g<0>", words) for words in (entry.name, entry.about))
            st.button(
                f"**{name}** {about}",
                f"{key}-{entry.key}",
                on_click=choose,
                args=(partial(pick, entry),),
                type="tertiary",
            )
        markup.remark("" if found else "No match.")
        if otherwise:
            st.button(
                "Not listed? Type its pay gap return", on_click=choose, args=(partial(otherwise, asked),), size="small"
            )
