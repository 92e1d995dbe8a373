"""What a baseline rests on, and the choice of whether it grows."""

import polars as pl
import streamlit as st

from parity_lab.fitting.history import observed_growth, with_growth
from parity_lab.fitting.remarks import fit_remarks
from parity_lab.reports.sentences.baseline import promotion_chances, promotion_sentence
from parity_lab.reports.sentences.rate_origins import basis, growth_sentence, most_helpful, origin_words
from parity_lab.reports.tables import records
from parity_lab.study.institution import Institution
from parity_lab.study.origins import Origin
from parity_lab.study.units import PERCENT
from parity_lab.study.words import MISSING, percent
from ui import markup, widgets
from ui.state import use_baseline


def show_basis(institution: Institution) -> None:
    st.header("What this rests on", anchor=False)
    markup.show("basis", basis=basis(institution))
    for remark in fit_remarks(institution):
        markup.text(remark, "small")
    markup.text(f"{most_helpful(institution)} Add figures at the top of this page.", "note")
    _growth(institution)
    rates = st.expander("The rates, level by level", key="rates", on_change="rerun")
    if rates.open:
        with rates:
            markup.text(promotion_sentence(institution) or "", "small")
            markup.table(_rates(institution), "Each level's rates, and how they were got", "prose")


def _growth(institution: Institution) -> None:
    if sentence := growth_sentence(institution):
        markup.text(sentence)
    if (growth := observed_growth(institution)) and any(growth[1]):

        def grow(on: bool) -> None:
            rates = growth[1] if on else [0.0] * len(growth[1])
            use_baseline(with_growth(institution, rates), "Changed the growth")

        on = [level.growth for level in institution.levels] == growth[1]
        st.toggle("Let each level grow or shrink as it has of late", **widgets.bound("own-growth", on, grow))


def _rate_cell(rate: str, origin: Origin, value: str | None) -> str:
    if origin.is_solved:
        return f"Not known ({origin.words})"
    return f"{value} ({origin_words(rate, origin)})" if value else MISSING


def _rates(institution: Institution) -> pl.DataFrame:
    groups, chances, rows = institution.groups, promotion_chances(institution), []
    for i, level in enumerate(institution.levels):
        shown = {
            "exit_rate": " / ".join(map(PERCENT.show, level.exit_rate)),
            "hire_share": PERCENT.show(level.numbers.hire_share),
            "outside_hires": PERCENT.show(level.outside_hires) if i else None,
            "promotion_bias": percent(chances[i]) if i in chances else None,
        }
        cells = [_rate_cell(rate, getattr(level.origins, rate), value) for rate, value in shown.items()]
        rows.append([level.name, *cells, PERCENT.show(level.growth)])
    columns = [
        "Exit rate, {first} / {second}",
        "{First} among hires",
        "Posts filled from outside",
        "Chance of promotion into it, {first} against {second}",
    ]
    return records(["Level", *map(groups.fill, columns), "Yearly growth"], rows[::-1])
