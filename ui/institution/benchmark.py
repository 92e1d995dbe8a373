"""The benchmark for groups other than women and men, for whom a half means nothing."""

import streamlit as st

from parity_lab.baselines.history import benchmark_note
from parity_lab.study.institution import Institution
from ui import markup, widgets


def benchmark_input(institution: Institution, key: str, setter: widgets.Setter) -> None:
    if institution.groups.are_genders:
        return
    proposed = benchmark_note(institution)
    given = "Hiring at entry level is judged against the parity that you set."
    with st.container(gap="xxsmall", key=f"guess-{key}"):
        markup.show("guess", sentence=proposed or given, tag="Proposed" if proposed else "Your answer")
        tied = widgets.bound(key, round(100 * institution.benchmark, 4), lambda new: setter(round(new / 100, 6)))
        st.number_input("Parity (%)", 0.0, 100.0, step=1.0, format="%g", width=160, **tied)
