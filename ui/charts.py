"""Showing a chart with its title, its numbers and a way to save it."""

import json

import plotly.graph_objects as go
import streamlit as st

from parity_lab.reports.images import file_stem, image_layout
from parity_lab.reports.plotting import Chart
from parity_lab.study.institution import Institution
from ui import markup


def draw(figure: go.Figure, key: str, alt: str) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False, "scrollZoom": False}, alt=alt)


def saver(chart: Chart, name: str, institution: Institution | None, whole: bool = False) -> None:
    """Draw buttons that save the chart above them as an image. With `whole`, they carry their own copy of it."""
    markup.show(
        "chart_saver",
        layout=json.dumps(image_layout(chart, institution)),
        figure=chart.figure.to_json(validate=False) if whole else "",
        filename=file_stem(institution.name if institution else "", name),
    )


def show_chart(chart: Chart, key: str, institution: Institution | None = None) -> None:
    """Draw a chart with its title, save buttons and table. A saved image names the `institution`, if given."""
    with st.container(key=f"chart-{key}", gap="xsmall"):
        markup.show("chart_title", chart=chart)
        draw(chart.figure, key, f"{chart.title} {chart.about}")
        saver(chart, key, institution)
        numbers = st.expander("The numbers", key=f"numbers-{key}", on_change="rerun")
        if numbers.open:
            with numbers:
                markup.table(chart.numbers(), chart.about, "numeric tall")
