"""The paper's figures, as rows of histograms."""

import textwrap

import numpy as np

from parity_lab.analysis.paper.experiments import Panel
from parity_lab.reports.palette import GROUP_LOOKS
from parity_lab.reports.plotting import Chart, Spec, categories, figure, line, values
from parity_lab.reports.tables import records

_BINS = 70


def _show(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.{2 if value >= 0.2 else 3}f}"


def distribution_chart(panel: Panel) -> Chart:
    top = max(float(sample.max()) for row in panel.rows.values() for sample in row)
    edges = np.linspace(0, top, _BINS + 1)
    traces, summary = [], []
    for place, (label, row) in enumerate(panel.rows.items()):
        for name, look, sample in zip(panel.series, GROUP_LOOKS, row, strict=False):
            counts = np.histogram(sample, edges)[0]
            first, last = np.flatnonzero(counts)[[0, -1]]
            heights = np.concatenate([[0], np.repeat(counts[first : last + 1], 2), [0]]) / counts.max()
            outline = np.repeat(edges[first : last + 2], 2)
            mean, (low, high) = float(sample.mean()), np.percentile(sample, [10, 90])
            span = f"{_show(low)} to {_show(high)}"
            shape: Spec = {"mode": "lines", "fill": "toself", "fillcolor": look.faded(0.3), "hoverinfo": "skip"}
            edge = {"color": look.colour, "width": 1.2, "dash": "solid" if look.dash == "solid" else "dot"}
            traces += [
                line(name, look, values(outline), place - 0.72 * heights, "", showlegend=False, line=edge, **shape)
                | {"hovertemplate": None},
                line(name, look, [mean], [place + 0.08], "", mode="markers", showlegend=place == 0)
                | {"hovertemplate": f"{name}, {label}<br>Mean {_show(mean)}<br>Middle 80%: {span}<extra></extra>"},
            ]
            summary.append([label, name, _show(mean), span])
    rows = {**categories(list(panel.rows)), "autorange": "reversed", "showgrid": True}
    drawn = figure(
        traces,
        {"title": "<br>".join(textwrap.wrap(panel.axis, 32)), "rangemode": "tozero"},
        rows,
        height=130 + 66 * len(panel.rows),
    )
    start, end = summary[0], summary[-len(panel.series)]
    return Chart(
        f"{panel.axis}. {start[1]}: {start[2]} ({start[0].lower()}), {end[2]} ({end[0].lower()}).",
        f"Each shape is the distribution over {panel.over}, scaled to its own peak. Markers are means.",
        drawn,
        lambda: records(["Condition", "Group", "Mean", f"Middle 80% of {panel.over}"], summary),
    )
