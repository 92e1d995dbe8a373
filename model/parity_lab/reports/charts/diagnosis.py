"""An institution today: its shares and its pay."""

from collections.abc import Sequence

import numpy as np

from parity_lab.reports.palette import GROUP_LOOKS, Look
from parity_lab.reports.plotting import Chart, Spec, categories, figure, literal, on_panel, values
from parity_lab.reports.sentences.headcounts import ceiling_sentence, pay_sentence, shares_sentence
from parity_lab.reports.tables import records
from parity_lab.study.groups import BOTH, FIRST, Groups
from parity_lab.study.institution import Institution
from parity_lab.study.units import PERCENT

NOT_STATUTORY = (
    "Pay is brought to full time only where working time was given. This is not a statutory return, which has its own "
    "rules on whose pay counts and how."
)
_QUARTERS = ("Lowest paid", "Lower middle", "Upper middle", "Highest paid")
_LEGEND: Spec = {"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "title": {"text": ""}, "traceorder": "normal"}
STACKED: Spec = {"legend": _LEGEND, "barmode": "stack", "bargap": 0.3, "uniformtext": {"minsize": 11, "mode": "hide"}}
WHOLE: Spec = {"range": [0, 1], "showticklabels": False, "showgrid": False}


def _tint(style: Look, strength: float) -> str:
    """Return the colour mixed with white. It is opaque, so dark text on it is legible in either theme."""
    return "#" + bytes(round(255 - (255 - part) * strength) for part in bytes.fromhex(style.colour[1:])).hex()


def split_bars(
    groups: Groups, pairs: Sequence[Sequence[int]], rows: Sequence[int], faint: Sequence[bool] = (), panel: int = 0
) -> list[Spec]:
    """Return a full-width bar for each pair of counts, split in the groups' colours and labelled at both ends."""
    counts = np.array(pairs)
    parts = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return [
        {
            "type": "bar",
            "orientation": "h",
            "name": literal(groups.heading(group)),
            "legendgroup": str(group),
            "legendrank": group,
            "x": values(parts[:, group]),
            "y": list(rows),
            "marker": {"color": [_tint(style, 0.2 if pale else 0.5) for pale in faint or [False] * len(rows)]},
            "text": [f"{count:,}" for count in counts[:, group]],
            "textfont": {"color": "#1d2528"},
            "textposition": "inside",
            "insidetextanchor": "start" if group == FIRST else "end",
            "textangle": 0,
            "hovertemplate": "%{text} (%{x:.1%})",
            **on_panel(panel),
        }
        for group, style in zip(BOTH, GROUP_LOOKS, strict=True)
    ]


def _count_table(heading: str, groups: Groups, rows: Sequence[tuple[str, Sequence[int]]]) -> list[list[str]]:
    columns = [heading, groups.heading(0), groups.heading(1), f"Share of {groups.people()}"]
    cells = [[name, f"{a:,}", f"{b:,}", PERCENT.show(a / (a + b) if a + b else np.nan)] for name, (a, b) in rows]
    return [columns, *cells[::-1]]


def _counts_chart(
    title: str, about: str, heading: str, groups: Groups, rows: Sequence[tuple[str, Sequence[int]]]
) -> Chart:
    columns, *cells = _count_table(heading, groups, rows)
    traces = split_bars(groups, [pair for _, pair in rows], range(len(rows)))
    shares = [
        {"text": row[-1], "x": 1, "y": i, "xanchor": "left", "xshift": 4, "showarrow": False}
        for i, row in enumerate(cells[::-1])
    ]
    corner = {"x": 1, "y": 1, "yref": "paper", "xanchor": "right", "yanchor": "bottom", "xshift": 50}
    shares.append({"text": literal(f"Share of {groups.people()}"), "showarrow": False, **corner})
    layout = {"height": max(220, 32 * len(rows) + 110), "margin": {"l": 8, "r": 56, "t": 30, "b": 8}, **STACKED}
    drawn = figure(traces, WHOLE, categories([name for name, _ in rows], 20), annotations=shares, **layout)
    return Chart(title, about, drawn, lambda: records(columns, cells), simulated=False)


def shares_chart(institution: Institution) -> Chart:
    about = f"People at each level, and the share of {institution.groups.people()}. {ceiling_sentence(institution)}"
    rows = [(level.name, level.people) for level in institution.levels]
    chart = _counts_chart(shares_sentence(institution), about.strip(), "Level", institution.groups, rows)
    return chart._replace(covers=str(institution.year or ""))


def pay_chart(institution: Institution) -> Chart | None:
    if not institution.measured_pay or not (quartiles := institution.measured_pay.quartiles):
        return None
    about = f"The bars are the four pay quartiles. {NOT_STATUTORY}"
    rows = list(zip(_QUARTERS, quartiles, strict=True))
    return _counts_chart(pay_sentence(institution) or "", about, "Quartile", institution.groups, rows)
