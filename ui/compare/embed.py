"""Compare's chart alone, for somebody else's page, and the HTML that embeds it there."""

import math

from parity_lab.baselines.descriptions import captioned, published_name
from parity_lab.loading.files import version_notice
from parity_lab.output.text import fitted_lines
from parity_lab.study import Study
from ui import markup, view
from ui.charts import draw, page_width, shown_chart

# In pixels, as embed.css lays the page out on the narrowest screen that it is made for.
_PAGE_WIDTH, _CHART_HEIGHT, _SPACING = 300, 340, 70


def chart_alone(study: Study) -> None:
    """Draw the chosen chart with all that a stranger needs."""
    chart = captioned(shown_chart(study, view.chosen_charts(study)[0]), study.baseline)
    markup.show("finding", words=chart.title)
    markup.text(chart.subject, "subject")
    markup.remark(chart.about)
    draw(chart, "alone", page_width(), height=_CHART_HEIGHT)
    markup.remark(chart.source)


def embed_code(study: Study, address: str) -> str:
    """Return an iframe and a script that fits it to the chart. Without the script it is tall enough for a phone."""
    chart = captioned(shown_chart(study, view.chosen_charts(study)[0]), study.baseline)
    notices = f"{study.baseline.caveat} {version_notice(study) or ''}"
    sizes = {chart.title: 18, chart.subject: 15, chart.about: 13, chart.source: 13, notices: 23}
    text = sum(1.4 * size * len(fitted_lines(words, _PAGE_WIDTH, size)) for words, size in sizes.items())
    title = f"Parity Lab: {published_name(study.baseline)}"
    return markup.render("embed_code", address=address, title=title, height=_SPACING + _CHART_HEIGHT + math.ceil(text))
