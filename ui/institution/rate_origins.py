"""What a baseline rests on, and the two choices that its figures leave open: the reading and growth."""

import polars as pl
import streamlit as st

from parity_lab.editing.edits import dated, with_baseline
from parity_lab.fitting.history import observed_growth, with_growth
from parity_lab.fitting.remarks import fit_remarks
from parity_lab.fitting.steady import if_even, if_steady, levels_with
from parity_lab.reports.charts.diagnosis import READINGS, readings_chart
from parity_lab.reports.sentences.baseline import promotion_chances, promotion_sentence
from parity_lab.reports.sentences.rate_origins import basis, growth_sentence, most_helpful, origin_words
from parity_lab.reports.tables import records
from parity_lab.study.institution import Institution
from parity_lab.study.units import PERCENT
from parity_lab.study.words import MISSING, percent
from ui import markup, widgets
from ui.charts import show_chart
from ui.state import use_baseline, visit
from ui.work import study_results


def show_readings(institution: Institution) -> None:
    """Only where one year's headcounts leave the promotion gap open."""
    now = next((how for how in ("even", "steady") if levels_with(institution, how)), None)
    if now is None:
        return
    both = {"steady": if_steady(institution), "even": if_even(institution)}
    study = with_baseline(visit().study.replace(scenarios=()), dated(institution)).study
    results = [study_results(study.replace(baseline=dated(reading)), meetings=False)[0] for reading in both.values()]
    st.header("If nothing changes", anchor=False)
    show_chart(readings_chart(study.baseline, results), "readings", institution)
    tied = widgets.bound("own-reading", now, lambda how: use_baseline(both[how], "Changed the reading"))
    widgets.switch("The baseline on every page", READINGS, **tied)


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


def _rates(institution: Institution) -> pl.DataFrame:
    groups, chances, rows = institution.groups, promotion_chances(institution), []
    for i, level in enumerate(institution.levels):
        shown = {
            "exit_rate": " / ".join(map(PERCENT.show, level.exit_rate)),
            "hire_share": PERCENT.show(level.numbers.hire_share),
            "outside_hires": PERCENT.show(level.outside_hires) if i else None,
            "promotion_bias": percent(chances[i]) if i in chances else None,
        }
        cells = [f"{v} ({origin_words(n, getattr(level.origins, n))})" if v else MISSING for n, v in shown.items()]
        rows.append([level.name, *cells, PERCENT.show(level.growth)])
    columns = [
        "Exit rate, {first} / {second}",
        "{First} among hires",
        "Posts filled from outside",
        "Chance of promotion into it, {first} against {second}",
    ]
    return records(["Level", *map(groups.fill, columns), "Yearly growth"], rows[::-1])
