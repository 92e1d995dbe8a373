"""Which plan the Plan page is showing, so that its downloads can show the same one."""

import streamlit as st

from parity_lab.study.study import Study


def proposal_shown(study: Study) -> int | None:
    """Return the number of the way to the target that is shown in full, or None if it is the adopted plan."""
    if study.plan and st.query_params.get("question") != "target":
        return None
    way = st.query_params.get("way", "")
    return int(way) if len(way) == 1 and way.isdecimal() else 0
