"""Who comes in, moves up and leaves at each level, against what would be even."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from parity_lab.analysis.diagnosis.leaks import FlowTest, flow_tests
from parity_lab.fitting.flows import recent_flows
from parity_lab.reports.charts.diagnosis import STACKED, WHOLE, split_bars
from parity_lab.reports.charts.history import dots
from parity_lab.reports.palette import NEUTRAL
from parity_lab.reports.plotting import Chart, Spec, categories, figure, on_panel
from parity_lab.reports.sentences.diagnosis import verdict
from parity_lab.reports.tables import records
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import Institution
from parity_lab.study.units import PERCENT

FLOW_NAMES = {"hires": "In from outside", "promotions": "Up from below", "leavers": "Out"}
READ_AS = {"against": "Loses ground", "for": "Gains ground", "even": "No clear difference", "few": "Too few to tell"}
_LOSS = "#c8481c"
_BADGE: Spec = {"yshift": 15, "bgcolor": _LOSS, "font": {"color": "white", "size": 11}}


def flows_chart(institution: Institution) -> Chart | None:
    """Return the chart of hires, promotions and leavers by level, or None if only headcounts are known."""
    found, flows = [step for step in flow_tests(institution) if not step.pooled], recent_flows(institution.history)
    if not found or not flows:
        return None
    groups, names, answer = institution.groups, institution.level_names, verdict(institution)
    kinds, traces = list(dict.fromkeys(step.kind for step in found)), []
    for panel, kind in enumerate(kinds):
        own = [step for step in found if step.kind == kind]
        faint = [step.result == "few" for step in own]
        traces += split_bars(groups, [step.counts for step in own], [step.level for step in own], faint, panel)
        traces.append(_even_marks([step for step in own if step.total], panel))
    axis = {kind: {"xref": on_panel(panel)["xaxis"]} for panel, kind in enumerate(kinds)}
    ranked = [(rank, leak.step) for rank, leak in enumerate(answer.leaks, 1) if not leak.step.pooled]
    labels = [_label(f"<b>{rank}</b>", step.even, step) | _BADGE | axis[step.kind] for rank, step in ranked]
    labels += [_label("Nobody", 0.5, step) | axis[step.kind] for step in found if not step.total]
    losses = [_loss(step) | axis[step.kind] for step in found if step.result == "against"]
    layout = {"height": max(240, 38 * len(names) + 100), "annotations": labels, "shapes": losses, **STACKED}
    derived = "".join(f" {kind.capitalize()} are worked out from the other figures." for kind in flows.worked_out)
    return Chart(
        answer.headline,
        f"Who moved in {flows.period}. The colours would meet at the mark if moves were even. Red is a clear loss, "
        f"and pale is too few to tell.{derived}",
        figure(traces, WHOLE, categories(names, 16), [FLOW_NAMES[kind] for kind in kinds], **layout),
        lambda: _numbers(found, institution),
        simulated=False,
    )


def _label(text: str, x: float, step: FlowTest) -> Spec:
    return {"text": text, "x": x, "y": step.level, "showarrow": False}


def _loss(step: FlowTest) -> Spec:
    corners = {"x0": step.share, "x1": step.even, "y0": step.level - 0.35, "y1": step.level + 0.35}
    return {"type": "rect", "fillcolor": _LOSS, "line": {"width": 0}, **corners}


def _even_marks(found: Sequence[FlowTest], panel: int) -> Spec:
    grey = NEUTRAL._replace(colour="#666d75")  # shows on the bars, and in the legend of either theme
    marks = dots("If even", grey, np.array([step.even for step in found]), "line-ns-open", **on_panel(panel))
    return marks | {"y": [step.level for step in found], "marker": marks["marker"] | {"size": 22}, "cliponaxis": False}


def _numbers(found: Sequence[FlowTest], institution: Institution) -> pl.DataFrame:
    groups, rows = institution.groups, []
    for step in sorted(found, key=lambda step: -step.level):
        figures = [*(f"{count:,}" for count in step.counts), PERCENT.show(step.share), PERCENT.show(step.even)]
        rows.append([institution.level_names[step.level], FLOW_NAMES[step.kind], *figures, READ_AS[step.result]])
    headings = [*map(groups.heading, BOTH), f"Share of {groups.people()}", "If even"]
    return records(["Level", "Flow", *headings, "Verdict"], rows)
