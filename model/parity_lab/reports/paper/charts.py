"""The paper's figures, as rows of histograms."""

import textwrap

import numpy as np
import polars as pl

from parity_lab.analysis.paper.experiments import RESAMPLES, SHARES, Experiments
from parity_lab.reports.palette import GROUP_LOOKS, NEUTRAL, look
from parity_lab.reports.paper.panels import GROUP_SERIES, Panel, shown
from parity_lab.reports.plotting import Chart, Spec, categories, figure, line, values
from parity_lab.reports.tables import records

_BINS = 70
_OTHER_LOOKS = (look(3), NEUTRAL)
"""For series that are not the two groups, whose colours mean only them."""


def _p_value(p: float) -> str:
    if p <= 2 / (RESAMPLES + 1):
        return f"≤ {p:.4f}"
    return f"{p:.2f}" if p >= 0.01 else f"{p:.4f}"


def permutation_table(lab: Experiments) -> pl.DataFrame:
    return records(["Women", "p"], [[f"{women}%", _p_value(lab.p_value(women))] for women in SHARES])


def distribution_chart(answer: str, panel: Panel) -> Chart:
    top = max(float(sample.max()) for row in panel.rows.values() for sample in row)
    edges = np.linspace(0, top, _BINS + 1)
    by_group = panel.series == GROUP_SERIES
    styles = GROUP_LOOKS if by_group else _OTHER_LOOKS
    traces, summary = [], []
    for at, (label, row) in enumerate(panel.rows.items()):
        for name, style, sample in zip(panel.series, styles, row, strict=False):
            counts = np.histogram(sample, edges)[0]
            first, last = np.flatnonzero(counts)[[0, -1]]
            heights = np.concatenate([[0], np.repeat(counts[first : last + 1], 2), [0]]) / counts.max()
            outline = np.repeat(edges[first : last + 2], 2)
            mean, (low, high) = float(sample.mean()), np.percentile(sample, [10, 90])
            span = f"{shown(low)} to {shown(high)}"
            shape: Spec = {"mode": "lines", "fill": "toself", "fillcolor": style.faded(0.3), "hoverinfo": "skip"}
            edge = {"color": style.colour, "width": 1.2, "dash": "solid" if style.dash == "solid" else "dot"}
            traces += [
                line(name, style, values(outline), at - 0.72 * heights, "", showlegend=False, line=edge, **shape)
                | {"hovertemplate": None},
                line(name, style, [mean], [at + 0.08], "", mode="markers", showlegend=at == 0)
                | {"hovertemplate": f"{name}, {label}<br>Mean {shown(mean)}<br>Middle 80%: {span}<extra></extra>"},
            ]
            summary.append([label, name, shown(mean), span])
    rows = {**categories(list(panel.rows)), "autorange": "reversed", "showgrid": True}
    drawn = figure(
        traces,
        {"title": "<br>".join(textwrap.wrap(panel.axis, 32)), "rangemode": "tozero"},
        rows,
        height=130 + 66 * len(panel.rows),
    )
    return Chart(
        answer,
        f"Simulated. Each shape is the distribution over {panel.over}, scaled to its own peak. Markers are means.",
        drawn,
        lambda: records(
            ["Condition", "Group" if by_group else "Series", "Mean", f"Middle 80% of {panel.over}"], summary
        ),
    )
