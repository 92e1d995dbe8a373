"""Compare's chart alone, for somebody else's page, and the HTML that embeds it there."""

import math

from parity_lab.baselines.descriptions import captioned, published_name
from parity_lab.loading.files import version_notice
from parity_lab.output.text import fitted_lines
from parity_lab.study.study import Study
from ui import markup, view
from ui.charts import draw, page_width, shown_chart

# In pixels, as embed.css lays the page out on the narrowest screen that it is made for.
_PAGE_WIDTH, _CHART_HEIGHT, _SPACING = 300, 340, 70


def chart_alone(study: Study) -> None:
    """Draw the chosen chart with all that a stranger needs."""
    chart = captioned(shown_chart(study, view.chosen_charts(study)[0]), study.baseline)
    markup.show("finding", words=chart.title)
    markup.text(chart.subject, "subject")
    markup.text(chart.about, "small")
    draw(chart, "alone", page_width(), height=_CHART_HEIGHT)
    markup.text(chart.source, "small")


def embed_code(study: Study, address: str) -> str:
    """Return an iframe and a script that fits it to the chart. Without the script it is tall enough for a phone."""
    title = f"Parity Lab: {published_name(study.baseline)}"
    return markup.render("embed_code", address=address, title=title, height=_greatest_height(study))


def _greatest_height(study: Study) -> int:
    """Return a height that holds all of `chart_alone` on the narrowest screen, where it is tallest."""
    chart = captioned(shown_chart(study, view.chosen_charts(study)[0]), study.baseline)
    texts = [(chart.title, 18), (chart.subject, 15), (chart.about, 13), (chart.source, 13)]
    notices = filter(None, [study.baseline.caveat, version_notice(study)])
    return (
        _SPACING
        + _CHART_HEIGHT
        + sum(_text_height(text, _PAGE_WIDTH, size) for text, size in texts)
        + sum(_text_height(notice, _PAGE_WIDTH - 40, 17) + 50 for notice in notices)
    )


def _text_height(text: str, room: int, size: int) -> int:
    return math.ceil(len(fitted_lines(text, room, size)) * size * 1.4)
