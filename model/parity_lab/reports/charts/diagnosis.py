"""An institution today: its shares, its flows, its pay, and the two readings of one year's headcounts."""

from collections.abc import Sequence

import numpy as np

from parity_lab.analysis.diagnosis import ceiling_sentence, pay_sentence, shares_sentence
from parity_lab.analysis.leaks import Step, steps
from parity_lab.analysis.verdict import verdict
from parity_lab.engine.metrics import SHARE
from parity_lab.engine.runs import Runs, Spread, spread
from parity_lab.fitting.flows import recent_flows
from parity_lab.reports.charts.history import dots, ladder_height, projected, share_axis, whiskers
from parity_lab.reports.palette import GROUP_LOOKS, INK, NEUTRAL, look
from parity_lab.reports.plotting import Chart, Spec, categories, figure, literal, on_panel, values
from parity_lab.reports.tables import records
from parity_lab.study.groups import BOTH, FIRST, Groups
from parity_lab.study.institution import Institution
from parity_lab.study.units import PERCENT

FLOW_NAMES = {"hires": "In from outside", "promotions": "Up from below", "leavers": "Out"}
READINGS = {"steady": "If today's picture holds", "even": "If promotion is already even"}
NOT_STATUTORY = "This is not a statutory return, which has its own rules on whose pay counts and how."
_READ_AS = {"against": "Loses ground", "for": "Gains ground", "even": "No clear difference", "few": "Too few to tell"}
_QUARTERS = ("Lowest paid", "Lower middle", "Upper middle", "Highest paid")
_LOSS = "#c8481c"
_STACKED: Spec = {"barmode": "stack", "bargap": 0.3, "uniformtext": {"minsize": 11, "mode": "hide"}}
_WHOLE: Spec = {"range": [0, 1], "showticklabels": False, "showgrid": False}


def _split_bars(
    groups: Groups, pairs: Sequence[Sequence[int]], rows: Sequence[int], faint: Sequence[bool] = (), panel: int = 0
) -> list[Spec]:
    """Each pair as one full bar in the groups' colours, with its counts at the two ends."""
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
            "marker": {"color": [style.faded(0.18 if pale else 0.5) for pale in faint or [False] * len(rows)]},
            "text": [f"{count:,}" for count in counts[:, group]],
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
    traces = _split_bars(groups, [pair for _, pair in rows], range(len(rows)))
    shares = [
        {"text": row[-1], "x": 1, "y": i, "xanchor": "left", "xshift": 4, "showarrow": False}
        for i, row in enumerate(cells[::-1])
    ]
    layout = {"height": max(220, 32 * len(rows) + 110), "margin": {"l": 8, "r": 56, "t": 30, "b": 8}, **_STACKED}
    drawn = figure(traces, _WHOLE, categories([name for name, _ in rows], 20), annotations=shares, **layout)
    return Chart(title, about, drawn, lambda: records(columns, cells))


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


def flows_chart(institution: Institution) -> Chart | None:
    """None where only headcounts are known."""
    if not (found := steps(institution)) or not (flows := recent_flows(institution.history)):
        return None
    groups, names, answer = institution.groups, institution.level_names, verdict(institution)
    kinds, traces = list(dict.fromkeys(step.kind for step in found)), []
    for panel, kind in enumerate(kinds):
        own = [step for step in found if step.kind == kind]
        faint = [step.reading == "few" for step in own]
        traces += _split_bars(groups, [step.counts for step in own], [step.level for step in own], faint, panel)
        traces.append(_even_marks([step for step in own if step.total], panel))
    ranks = [
        {"text": f"<b>{rank}</b>", "x": leak.step.even, "y": leak.step.level, "showarrow": False, "yshift": 15}
        | {
            "xref": on_panel(kinds.index(leak.step.kind))["xaxis"],
            "bgcolor": _LOSS,
            "font": {"color": "white", "size": 11},
        }
        for rank, leak in enumerate(answer.leaks, 1)
    ]
    losses = [
        {"type": "rect", "x0": step.share, "x1": step.even, "y0": step.level - 0.35, "y1": step.level + 0.35}
        | {
            "xref": on_panel(kinds.index(step.kind))["xaxis"],
            "fillcolor": _LOSS,
            "line": {"width": 0},
            "layer": "between",
        }
        for step in found
        if step.reading == "against"
    ]
    derived = "".join(f" {kind.capitalize()} are worked out from the other figures." for kind in flows.worked_out)
    layout = {"height": max(240, 38 * len(names) + 100), "annotations": ranks, "shapes": losses, **_STACKED}
    columns = [
        "Level",
        "Flow",
        groups.heading(0),
        groups.heading(1),
        f"Share of {groups.people()}",
        "If even",
        "Verdict",
    ]
    rows = [
        [
            names[s.level],
            FLOW_NAMES[s.kind],
            *(f"{n:,}" for n in s.counts),
            *map(PERCENT.show, (s.share, s.even)),
            _READ_AS[s.reading],
        ]
        for s in sorted(found, key=lambda step: -step.level)
    ]
    return Chart(
        answer.headline,
        f"Who moved in {flows.period}. The colours would meet at the mark if moves were even. Red is a clear loss, "
        f"and pale is too few to tell.{derived}",
        figure(traces, _WHOLE, categories(names, 16), [FLOW_NAMES[kind] for kind in kinds], **layout),
        lambda: records(columns, rows),
    )


def _even_marks(found: Sequence[Step], panel: int) -> Spec:
    marks = dots("If even", NEUTRAL._replace(colour=INK), np.array([step.even for step in found]), "line-ns-open", **on_panel(panel))
    return marks | {"y": [step.level for step in found], "marker": marks["marker"] | {"size": 22}, "cliponaxis": False}


def readings_chart(institution: Institution, results: Sequence[Runs]) -> Chart:
    """`results` are the baseline's, under each of `READINGS`."""
    names, when = institution.level_names, institution.when(len(results[0][SHARE]) - 1)
    today = np.array([level.share for level in institution.levels])
    ends = [spread(runs[SHARE][-1, : len(names), FIRST]) for runs in results]
    traces = [dots("Today", NEUTRAL, today, "line-ns-open")]
    for label, end, style, shift in zip(READINGS.values(), ends, (GROUP_LOOKS[0], look(3)), (0.16, -0.16), strict=True):
        rows = (np.arange(len(names)) + shift).tolist()
        traces.append(dots(label, style, end.mean, style.marker, error_x=whiskers(end), y=rows))
    steady, even = (PERCENT.show(float(end.mean[-1])) for end in ends)
    cells = zip(names, map(PERCENT.show, today), *(map(projected, map(Spread, *end)) for end in ends), strict=True)
    table = [list(row) for row in cells][::-1]
    return Chart(
        f"Two readings for {when}: {steady} {institution.groups.people()} at the top if today's picture holds, and "
        f"{even} if promotion is already even.",
        "One year cannot tell a gap that persists from one inherited from past hiring. Both are simulated, and they "
        "are no bounds: the truth has often fallen outside both.",
        figure(traces, share_axis(institution), categories(names, 20), height=ladder_height(institution)),
        lambda: records(["Level", "Today", *READINGS.values()], table),
    )
