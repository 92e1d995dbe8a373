"""Showing a chart with its title, its numbers and a way to save it."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st
from plotly.io.json import to_json_plotly

from parity_lab.compare.images import NARROW, WIDE, file_stem, image, image_layout
from parity_lab.output.plotting import Chart, Spec
from parity_lab.study.institution import Institution
from ui import markup


def draw(figure: go.Figure, key: str, alt: str) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False, "scrollZoom": False}, alt=alt)


def saver(chart: Chart, name: str, institution: Institution | None) -> None:
    """Draw buttons that save the chart above them as an image."""
    _buttons(lambda width: {"layout": image_layout(chart, institution, width)}, name, institution)


def unseen_saver(build: Callable[[int], Chart], name: str, institution: Institution) -> None:
    """Draw buttons that save a chart that is not on the page. `build` makes it for an image's width."""
    _buttons(lambda width: image(build(width), institution, width), name, institution)


def _buttons(spec: Callable[[int], Spec], name: str, institution: Institution | None) -> None:
    markup.show(
        "chart_saver",
        narrow=to_json_plotly(spec(NARROW)),
        wide=to_json_plotly(spec(WIDE)),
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
