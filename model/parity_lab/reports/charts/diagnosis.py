"""An institution today: its shares, its pay, and the two readings of one year's headcounts."""

from collections.abc import Sequence

import numpy as np

from parity_lab.engine.metrics import SHARE
from parity_lab.engine.runs import Runs, Spread, spread
from parity_lab.reports.charts.history import dots, ladder_height, projected, share_axis, whiskers
from parity_lab.reports.palette import GROUP_LOOKS, NEUTRAL, Look, look
from parity_lab.reports.plotting import Chart, Spec, categories, figure, literal, on_panel, values
from parity_lab.reports.sentences.headcounts import ceiling_sentence, pay_sentence, shares_sentence
from parity_lab.reports.tables import records
from parity_lab.study.groups import BOTH, FIRST, Groups
from parity_lab.study.institution import AT_SENIOR, Institution
from parity_lab.study.units import PERCENT

READINGS = {"steady": "If today's picture holds", "even": "If promotion is already even"}
NOT_STATUTORY = "This is not a statutory return, which has its own rules on whose pay counts and how."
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
    return _counts_chart(shares_sentence(institution), about.strip(), "Level", institution.groups, rows)


def pay_chart(institution: Institution) -> Chart | None:
    if not institution.pay_today or not (quartiles := institution.pay_today.quartiles):
        return None
    about = f"Pay at full time. The bars are the four pay quartiles. {NOT_STATUTORY}"
    rows = list(zip(_QUARTERS, quartiles, strict=True))
    return _counts_chart(pay_sentence(institution) or "", about, "Quartile", institution.groups, rows)


def readings_chart(institution: Institution, results: Sequence[Runs]) -> Chart:
    """`results` are the baseline's, under each of `READINGS`."""
    names, when = institution.level_names, institution.when(len(results[0][SHARE]) - 1)
    today = np.array([level.share for level in institution.levels])
    ends = [spread(runs[SHARE][-1, : len(names), FIRST]) for runs in results]
    traces = [dots("Today", NEUTRAL, today, "line-ns-open")]
    for label, end, style, shift in zip(READINGS.values(), ends, (GROUP_LOOKS[0], look(3)), (0.16, -0.16), strict=True):
        rows = (np.arange(len(names)) + shift).tolist()
        traces.append(dots(label, style, end.mean, style.marker, error_x=whiskers(end), y=rows))
    steady, even = (PERCENT.show(float(runs[SHARE][-1, AT_SENIOR, FIRST].mean())) for runs in results)
    cells = zip(names, map(PERCENT.show, today), *(map(projected, map(Spread, *end)) for end in ends), strict=True)
    table = [list(row) for row in cells][::-1]
    return Chart(
        f"Two readings for {when}: {steady} {institution.groups.people()} in senior posts if today's picture holds, "
        f"and {even} if promotion is already even.",
        "One year cannot tell a gap that persists from one inherited from past hiring. Both are simulated, and they "
        "are no bounds: the truth has often fallen outside both.",
        figure(traces, share_axis(institution), categories(names, 20), height=ladder_height(institution)),
        lambda: records(["Level", "Today", *READINGS.values()], table),
    )
