"""Checking the findings under all three rule sets. It triples the work, so it waits for a click unless cached."""

from typing import Any

import streamlit as st

from parity_lab.analysis.robustness import Agreement, agreements, is_ready
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.study import Study
from ui.work import CACHE, working


def request_button(study: Study, label: str, key: str, **more: Any) -> None:
    st.button(label, key=key, on_click=lambda: st.session_state.update({"check-rules": study}), **more)


def checked(study: Study) -> list[list[Agreement]] | None:
    """Each scenario's agreements, if they are at hand or were asked for."""
    wanted = st.session_state.get("check-rules") == study or is_ready(Simulator(CACHE), study)
    with working("Checking the other rule sets", 2 * limits.meetings(study, len(study.cases))) as sim:
        return agreements(sim, study) if wanted else None
