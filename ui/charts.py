"""Showing a chart with its title, its numbers and a way to save it."""

import streamlit as st

from parity_lab.baselines.descriptions import captioned, file_stem
from parity_lab.compare.charts import CHARTS
from parity_lab.output import Chart
from parity_lab.output.to_plotly import NARROW, WIDE, image, to_plotly
from parity_lab.study import Institution, Study
from ui import keeping, markup
from ui.work import comparing


def page_width() -> int:
    """Return about how many pixels wide the page's content is in the visitor's browser."""
    return min(1520, max(300, round(0.95 * keeping.tab().width) - 16))


def draw(chart: Chart, key: str, room: int = 0, text: int = 13, height: int = 0) -> None:
    """Draw a chart that is `room` pixels wide. By default it has half of a wide page, or all of a narrow one."""
    figure = to_plotly(chart, room or min(page_width(), 520), text, height)
    st.plotly_chart(
        figure,
        key=key,
        theme=None,
        config={"displayModeBar": False, "scrollZoom": False},
        alt=f"{chart.title} {chart.about}",
    )


def save_buttons(chart: Chart, name: str, institution: Institution | None, what: str = "the chart") -> None:
    """Draw buttons that save the chart as an image that stands alone."""
    narrow, wide = (image(captioned(chart, institution), width).to_json(validate=False) for width in (NARROW, WIDE))
    markup.show(
        "chart_saver",
        what=what,
        narrow=narrow,
        wide=wide,
        filename=file_stem(institution.name if institution else "", name),
    )


def show_chart(chart: Chart, key: str, institution: Institution | None = None) -> None:
    """Draw a chart with its title, save buttons and table. A saved image names the `institution`, if given."""
    with markup.block(f"chart-{key}"):
        markup.show("chart_title", chart=chart)
        draw(chart, key)
        save_buttons(chart, key, institution)
        numbers = st.expander("The numbers", key=f"numbers-{key}", on_change="rerun")
        if numbers.open:
            with numbers:
                markup.table(chart.table, chart.about, "numeric tall")


def shown_chart(study: Study, name: str) -> Chart:
    """Return one of the charts as the address describes it, after simulating what it needs."""
    with comparing(study, CHARTS[name].needs_meetings) as shown:
        return CHARTS[name].build(shown)
