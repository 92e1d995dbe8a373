"""The charts of Plan's follow-up questions: the split, the map of two levers, and the assumptions."""

import math

import numpy as np

from parity_lab.analysis.comparison.differences import Change, Outcome
from parity_lab.analysis.plan.attribution import Split
from parity_lab.analysis.plan.lever_map import LeverMap
from parity_lab.analysis.plan.sensitivity import Tornado
from parity_lab.reports.palette import NEUTRAL, Look
from parity_lab.reports.plotting import Chart, Spec, bars, categories, figure, literal, values, wrapped
from parity_lab.reports.sentences.plan_effects import (
    split_headline,
)
from parity_lab.reports.tables import records
from parity_lab.study.study import Study
from parity_lab.study.words import lower_first

_UNMOVED = "no clear effect"


def _subject(study: Study, outcome: Outcome) -> str:
    return f"{outcome.label(study.baseline)} in {study.baseline.when(study.assumptions.years)}, simulated"


def _fewer(study: Study, runs: int, what: str) -> str:
    if runs == study.assumptions.replicates:
        return ""
    return f" To be quick, {what} measured on {runs} simulated futures, as differences from Compare's figure."


def waterfall(study: Study, name: str, style: Look, found: Split) -> Chart:
    outcome, parts = found.outcome, found.shown
    unit, labels = outcome.metric.unit, ["Baseline", *parts, name]
    steps = np.array([unit.rounded(found.baseline), *(part * unit.scale for part in parts.values())])
    trace = {
        "type": "waterfall",
        "orientation": "h",
        "y": list(range(len(labels))),
        "x": values([*steps, 0]),
        "measure": ["absolute", *["relative"] * len(parts), "total"],
        "text": [outcome.show(found.baseline), *map(outcome.show_change, parts.values()), outcome.show(found.scenario)],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "totals": {"marker": {"color": NEUTRAL.colour}},
        **{way: {"marker": {"color": style.colour}} for way in ("increasing", "decreasing")},
        "connector": {"line": {"color": NEUTRAL.colour, "width": 1}},
    }
    reached = np.cumsum([0, *steps])
    room = 0.35 * (np.ptp(reached) or 1)
    span = [reached.min() - room if reached.min() < 0 else 0, reached.max() + room]
    clear = {title: "yes" if part.direction else "no" for title, part in found.parts.items()}
    return Chart(
        split_headline(found),
        f"{_subject(study, outcome)}. Each lever's part is what it adds, averaged over every order of adding them."
        + _fewer(study, found.runs, "the parts are"),
        figure(
            [trace],
            {"range": values(span), "ticksuffix": unit.suffix},
            {**categories(labels), "autorange": "reversed"},
            height=90 + 56 * len(labels),
        ),
        lambda: records(
            ["Lever", "Part", "More than chance"],
            [
                *([title, outcome.show_change(part), clear[title]] for title, part in parts.items()),
                ["All together", outcome.show_change(found.whole), ""],
            ],
        ),
    )


def heat_map(study: Study, outcome: Outcome, found: LeverMap) -> Chart:
    trace = {
        "type": "heatmap",
        "z": [values(row) for row in found.means],
        "text": [[outcome.show(value) for value in row] for row in found.means],
        "texttemplate": "%{text}",
        "colorscale": [[0, "#eef5f0"], [1, "#3fa894"]],
        "textfont": {"color": "#12171a"},
        "showscale": False,
        "hoverinfo": "skip",
        "xgap": 2,
        "ygap": 2,
    }
    known = [value for value in found.means.ravel() if not math.isnan(value)] or [math.nan]
    across, up = found.titles
    return Chart(
        f"With these two levers the figure goes from {outcome.show(min(known))} to {outcome.show(max(known))}.",
        f"{_subject(study, outcome)}, with no other lever on. Darker is higher."
        + _fewer(study, found.runs, "the cells are"),
        figure([trace], categories(found.across) | {"title": across}, categories(found.up) | {"title": up}),
        lambda: records(
            [f"{up} ↓, {lower_first(across)} →", *found.across],
            [[name, *map(outcome.show, row)] for name, row in zip(found.up, found.means, strict=True)],
        ),
    )


def _end_labels(found: Tornado, scale: int) -> list[Spec]:
    """The value that gives each end of each bar. An end that is the study itself needs none."""
    labels = []
    for row, swing in enumerate(found.swings):
        low, high = found.span(swing)
        names = {end.mean: value for value, end in swing.ends.items() if end.mean != found.centre.mean}
        sides = [(low, "right", ""), (high, "left", "")] if names else [(high, "left", _UNMOVED)]
        labels += [
            {"x": x * scale, "y": row, "xanchor": side, "text": literal(text), "showarrow": False, "font": {"size": 11}}
            for x, side, otherwise in sides
            if math.isfinite(x) and (text := names.get(x, otherwise))
        ]
    return labels


def tornado_chart(study: Study, name: str, style: Look, outcome: Outcome, found: Tornado) -> Chart:
    unit, centre = outcome.metric.unit, found.centre.mean

    def show(end: Change) -> str:
        return _UNMOVED if end.mean == centre else outcome.show_change(end.mean)

    spans = np.array([found.span(swing) for swing in found.swings]).reshape(-1, 2)
    tried = ["<br>".join(f"{literal(v)}: {show(end)}" for v, end in swing.ends.items()) for swing in found.swings]
    more: Spec = {"base": values(spans[:, 0] * unit.scale), "hovertext": tried, "hoverinfo": "text", "width": 0.6}
    trace = bars(name, style, np.ptp(spans, axis=1) * unit.scale, range(len(spans)), orientation="h", **more)
    labels = [wrapped(swing.label, 22) for swing in found.swings]
    rules = [
        {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": x, "x1": x, "line": {**look, "color": NEUTRAL.colour}}
        for x, look in ((centre * unit.scale, {"width": 1.5, "dash": "dot"}), (0, {"width": 1}))
    ]
    low, high = (outcome.show_change(end(spans, initial=centre)) for end in (np.min, np.max))
    moves = f"goes from {low} to {high}" if found.moving else "does not clearly change"
    return Chart(
        f"The difference from the baseline is {outcome.show_change(centre)}, and {moves} as assumptions move.",
        f"{_subject(study, outcome)}: “{name}” minus the baseline. Each bar moves one assumption across its plausible "
        "range, to the values named. The dotted line is this study." + _fewer(study, found.runs, "some bars are"),
        figure(
            [trace],
            {"title": "Difference from the baseline" + (f", in{unit.step}" if unit.step else ""), "showgrid": True},
            {"tickvals": list(range(len(labels))), "ticktext": labels, "autorange": "reversed", "showgrid": False},
            height=110 + 40 * len(spans),
            shapes=rules,
            annotations=_end_labels(found, unit.scale),
        ),
        lambda: records(
            ["Assumption", "Set to", "Difference"],
            [[swing.label, value, show(end)] for swing in found.swings for value, end in swing.ends.items()],
        ),
    )
