"""The question on turnover, which Compare and Plan both ask where nobody has counted the leavers."""

import streamlit as st

from parity_lab.editing.edits import with_turnover
from parity_lab.study.study import Study
from ui import widgets
from ui.state import edit


def turnover_question(study: Study) -> None:
    """Draw the question, unless the exit rates were measured, or typed level by level."""
    levels = study.baseline.levels
    rates = sorted({round(100 * rate, 6) for level in levels for rate in level.exit_rate})
    hows = {level.origins.exit_rate.how for level in levels}
    is_answered = hows == {"given"} and len(rates) == 1 and rates[0] > 0
    if not (is_answered or hows <= {"assumed", "sector"}):
        return

    def answer(leavers: float | None) -> None:
        edit(lambda study: with_turnover(study, leavers and round(leavers / 100, 8)), "Changed how many leave")

    usual = " to ".join(dict.fromkeys(f"{rate:.3g}" for rate in (rates[0], rates[-1])))
    if levels[0].origins.exit_rate.is_drawn:
        usual = f"about {usual}"
    st.number_input(
        "How many in 100 leave each year?",
        min_value=0.1,
        max_value=100.0,
        value=None,
        step=1.0,
        format="%g",
        width=260,
        placeholder=f"{usual} in the sector" if "sector" in hows else f"Assumed: {usual}",
        help="Levers act only as posts fall vacant, so their gain depends on this.",
        **widgets.bound("turnover", rates[0] if is_answered else None, answer),
    )
