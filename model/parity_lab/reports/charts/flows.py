"""Who comes in, moves up and leaves at each level, against what would be even."""

from collections.abc import Sequence

import numpy as np

from parity_lab.analysis.leaks import Step, steps
from parity_lab.analysis.verdict import verdict
from parity_lab.fitting.flows import recent_flows
from parity_lab.reports.charts.diagnosis import STACKED, WHOLE, split_bars
from parity_lab.reports.charts.history import dots
from parity_lab.reports.palette import NEUTRAL
from parity_lab.reports.plotting import Chart, Spec, categories, figure, on_panel
from parity_lab.reports.tables import records
from parity_lab.study.institution import Institution
from parity_lab.study.units import PERCENT

FLOW_NAMES = {"hires": "In from outside", "promotions": "Up from below", "leavers": "Out"}
_READ_AS = {"against": "Loses ground", "for": "Gains ground", "even": "No clear difference", "few": "Too few to tell"}
_LOSS = "#c8481c"


def flows_chart(institution: Institution) -> Chart | None:
    """None where only headcounts are known."""
    found, flows = [step for step in steps(institution) if not step.pooled], recent_flows(institution.history)
    if not found or not flows:
        return None
    groups, names, answer = institution.groups, institution.level_names, verdict(institution)
    kinds, traces = list(dict.fromkeys(step.kind for step in found)), []
    for panel, kind in enumerate(kinds):
        own = [step for step in found if step.kind == kind]
        faint = [step.reading == "few" for step in own]
        traces += split_bars(groups, [step.counts for step in own], [step.level for step in own], faint, panel)
        traces.append(_even_marks([step for step in own if step.total], panel))
    ranks = [
        {"text": f"<b>{rank}</b>", "x": leak.step.even, "y": leak.step.level, "showarrow": False, "yshift": 15}
        | {
            "xref": on_panel(kinds.index(leak.step.kind))["xaxis"],
            "bgcolor": _LOSS,
            "font": {"color": "white", "size": 11},
        }
        for rank, leak in enumerate(answer.leaks, 1)
        if not leak.step.pooled
    ]
    losses = [
        {"type": "rect", "x0": step.share, "x1": step.even, "y0": step.level - 0.35, "y1": step.level + 0.35}
        | {
            "xref": on_panel(kinds.index(step.kind))["xaxis"],
            "fillcolor": _LOSS,
            "line": {"width": 0},
            "layer": "above",
        }
        for step in found
        if step.reading == "against"
    ]
    derived = "".join(f" {kind.capitalize()} are worked out from the other figures." for kind in flows.worked_out)
    layout = {"height": max(240, 38 * len(names) + 100), "annotations": ranks, "shapes": losses, **STACKED}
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
    drawn = figure(traces, WHOLE, categories(names, 16), [FLOW_NAMES[kind] for kind in kinds], **layout)
    return Chart(
        answer.headline,
        f"Who moved in {flows.period}. The colours would meet at the mark if moves were even. Red is a clear loss, "
        f"and pale is too few to tell.{derived}",
        drawn,
        lambda: records(columns, rows),
    )


def _even_marks(found: Sequence[Step], panel: int) -> Spec:
    marks = dots(
        "If even",
        NEUTRAL._replace(colour="#666d75"),
        np.array([step.even for step in found]),
        "line-ns-open",
        **on_panel(panel),
    )
    return marks | {"y": [step.level for step in found], "marker": marks["marker"] | {"size": 22}, "cliponaxis": False}
