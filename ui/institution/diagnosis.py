"""The diagnosis of an institution, beside an example."""

import streamlit as st

from parity_lab.analysis.baseline import baseline_notes, promotion_sentence
from parity_lab.analysis.diagnosis import glass_ceiling_index, largest_drop, overall_share
from parity_lab.reports.palette import NEUTRAL, Look, look
from parity_lab.reports.plotting import Chart, Spec, bars, categories, figure
from parity_lab.reports.tables import records
from parity_lab.study.institution import Institution
from parity_lab.study.words import percent
from ui import markup
from ui.charts import show_chart


def _drop_words(institution: Institution) -> tuple[str, str]:
    """Where the share drops most, and whether that could be chance."""
    if (drop := largest_drop(institution.ladder)) is None:
        return "The share of women does not drop at any step.", "–"
    below, above = institution.levels[drop.into - 1 : drop.into + 1]
    odds = "less than 0.1%" if drop.p < 0.001 else f"up to {percent(drop.p, int(drop.p < 0.1))}"
    return (
        f"The share drops most from {below.name} ({percent(below.rung.share)}) to {above.name} "
        f"({percent(above.rung.share)}).",
        f"{'Unlikely' if drop.p < 0.05 else 'Yes, it could'}. At these headcounts, chance alone gives such a drop "
        f"{odds} of the time.",
    )


def _chart(institution: Institution, style: Look) -> Chart:
    shares = [rung.share for rung in institution.ladder]
    labels: Spec = {"text": [percent(share) for share in shares], "textposition": "outside", "cliponaxis": False}
    trace = bars("Women", style, shares, range(len(shares)), orientation="h", hoverinfo="skip", **labels)
    across = {"title": "Share of women", "tickformat": ".0%", "range": [0, 1.1]}
    return Chart(
        f"{institution.name}: women are {percent(overall_share(institution.ladder))} overall and "
        f"{percent(shares[-1])} at the top.",
        "Women at each level today.",
        figure([trace], across, categories(institution.level_names, 20), height=max(280, 28 * len(shares) + 90)),
        lambda: records(
            ["Level", "Women", "Men", "Share of women"],
            [[lv.name, *(f"{n:,}" for n in lv.people), percent(lv.rung.share, 1)] for lv in institution.levels],
        ),
    )


def show_diagnosis(own: Institution, example: Institution) -> None:
    both = (own, example)
    for column, institution, style, key in zip(st.columns(2), both, (look(3), NEUTRAL), ("own", "peer"), strict=True):
        with column:
            show_chart(_chart(institution, style), key)
    drops, chances = zip(*map(_drop_words, both), strict=True)
    indices = [glass_ceiling_index(institution.ladder) for institution in both]
    rows = [
        ["The steepest step", *drops],
        ["Could that be chance?", *chances],
        ["Glass Ceiling Index", *("No women at the top" if index is None else f"{index:.2f}" for index in indices)],
        ["Promotion", *(promotion_sentence(institution) or "–" for institution in both)],
    ]
    markup.table(records(["Question", own.name, example.name], rows), "The diagnosis", "prose")
    index = "The index is women's share overall ÷ their share at the top: above 1, they thin out on the way up."
    markup.text(" ".join([index, *baseline_notes(own)]), "small")
