"""Showing a chart with its title, its numbers and a way to save it."""

import streamlit as st

from parity_lab.reports.plotting import Chart, literal
from ui import markup


def show_chart(chart: Chart, key: str, large: bool = False) -> None:
    if large:
        font = {"font": {"size": 20}}
        chart.figure.update_layout(height=380, legend=font, **font)
        for update in (chart.figure.update_xaxes, chart.figure.update_yaxes):
            update(tickfont={"size": 20}, title=font)
    with st.container(key=f"chart-{key}", gap="xsmall"):
        markup.show("chart_title", chart=chart)
        config = {"displayModeBar": False, "scrollZoom": False}
        st.plotly_chart(chart.figure, key=key, config=config, alt=f"{chart.title} {chart.about}")
        markup.show("chart_saver", title=literal(chart.title), filename=markup.file_stem("chart"))
        numbers = st.expander("The numbers", key=f"numbers-{key}", on_change="rerun")
        if numbers.open:
            with numbers:
                markup.table(chart.numbers(), chart.about, "numeric tall")
