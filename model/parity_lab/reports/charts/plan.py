"""The charts of the Plan page."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np

from parity_lab.analysis.outcomes import Outcome
from parity_lab.analysis.plan.attribution import LeverMap, Split
from parity_lab.analysis.plan.search import Outlook, Target
from parity_lab.analysis.plan.sensitivity import Tornado
from parity_lab.reports.palette import NEUTRAL, Look, look
from parity_lab.reports.plotting import Chart, Spec, bars, categories, figure, line, literal, values
from parity_lab.reports.tables import records
from parity_lab.study.study import Study
from parity_lab.study.words import lower_first

_RULE = {"type": "line", "line": {"color": NEUTRAL.colour, "width": 2}}


def _scale(outcome: Outcome) -> Spec:
    return {"tickformat": ".0%"} if outcome.metric.unit.suffix == "%" else {}


def paths_chart(study: Study, target: Target, outlooks: Sequence[Outlook]) -> Chart:
    years = range(len(outlooks[0].runs.figures["share"]))
    paths = np.array([[target.measure(item.runs, year) for year in years] for item in outlooks])
    paths[np.isinf(paths)] = np.nan
    form, axis = (".1%", "Share of women") if target.kind == "share" else (".2f", "Times a man's comments")
    traces = [line(item.name, look(i), years, paths[i], form) for i, item in enumerate(outlooks)]
    goal = {**_RULE, "xref": "paper", "x0": 0, "x1": 1, "y0": target.value, "y1": target.value}
    label = {"text": "Target", "xref": "paper", "x": 0, "y": target.value, "yanchor": "bottom", "showarrow": False}
    first = min(
        ((o.first_year, o.name) for o in outlooks if o.first_year is not None), default=None, key=lambda f: f[0]
    )
    return Chart(
        f"{first[1]} gets there first, in year {first[0]}." if first else f"None gets there within {years[-1]} years.",
        f"The average of the runs, against the target of {target.words(study.baseline)}.",
        figure(
            traces,
            {"title": "Year", "showgrid": False},
            {"title": axis, "rangemode": "tozero", **_scale(target.outcome)},
            shapes=[goal],
            annotations=[label],
            hovermode="x unified",
            height=360,
        ),
        lambda: records(["Year", *(o.name for o in outlooks)], [[y, *map(target.show, paths[:, y])] for y in years]),
    )


def waterfall(study: Study, name: str, style: Look, outcome: Outcome, found: Split) -> Chart:
    parts = {lever: part.mean for lever, part in found.parts.items()}
    end = found.baseline + found.whole.mean
    labels = ["Baseline", *parts, name]
    shown = [outcome.show(found.baseline), *map(outcome.show_change, parts.values()), outcome.show(end)]
    trace = {
        "type": "waterfall",
        "orientation": "h",
        "y": list(range(len(labels))),
        "x": values([found.baseline, *parts.values(), 0]),
        "measure": ["absolute", *["relative"] * len(parts), "total"],
        "text": shown,
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "totals": {"marker": {"color": NEUTRAL.colour}},
        **{way: {"marker": {"color": style.colour}} for way in ("increasing", "decreasing")},
        "connector": {"line": {"color": NEUTRAL.colour, "width": 1}},
    }
    top = max(np.cumsum([found.baseline, *parts.values()])) or 1
    most = max(parts, key=lambda lever: abs(parts[lever]))
    return Chart(
        f"{most} does the most: {outcome.show_change(parts[most])}, of {outcome.show_change(found.whole.mean)} in all."
        if any(part.direction for part in found.parts.values())
        else "No lever moves this figure beyond the noise.",
        f"{outcome.label(study.baseline)}, in year {study.assumptions.years}. Each lever's part is its average "
        "contribution over every order of adding them (its Shapley value), so the parts add up to the whole.",
        figure(
            [trace],
            {"range": [0, 1.3 * top], **_scale(outcome)},
            {**categories(labels), "autorange": "reversed"},
            height=90 + 56 * len(labels),
        ),
        lambda: records(
            ["Lever", "Part", "95% interval"],
            [
                [lever, outcome.show_change(p.mean), f"{outcome.show_change(p.low)} to {outcome.show_change(p.high)}"]
                for lever, p in [*found.parts.items(), ("All together", found.whole)]
            ],
        ),
    )


def heat_map(study: Study, outcome: Outcome, found: LeverMap) -> Chart:
    across, up = ([f"{setting}%" for setting in settings] for settings in (found.across, found.up))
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
    return Chart(
        f"{outcome.label(study.baseline)} runs from {outcome.show(min(known))} to {outcome.show(max(known))}.",
        f"The average in year {study.assumptions.years}, with only these two levers on. Darker is higher.",
        figure([trace], categories(across) | {"title": found.labels[0]}, categories(up) | {"title": found.labels[1]}),
        lambda: records(
            [f"{found.labels[1]} ↓, {lower_first(found.labels[0])} →", *across],
            [[name, *map(outcome.show, row)] for name, row in zip(up, found.means, strict=True)],
        ),
    )


def _end_labels(found: Tornado, scale: int) -> list[Spec]:
    """The value that gives each end of each bar. An end that is the study itself needs none."""
    labels = []
    for row, swing in enumerate(found.swings):
        low, high = found.span(swing)
        names = {end.mean: value for value, end in swing.ends.items() if end.mean != found.centre.mean}
        sides = [(low, "right", ""), (high, "left", "")] if names else [(high, "left", "no effect")]
        labels += [
            {"x": x * scale, "y": row, "xanchor": side, "text": literal(text), "showarrow": False, "font": {"size": 11}}
            for x, side, otherwise in sides
            if math.isfinite(x) and (text := names.get(x, otherwise))
        ]
    return labels


def tornado_chart(study: Study, name: str, style: Look, outcome: Outcome, found: Tornado) -> Chart:
    scale = 100 if outcome.metric.unit.suffix == "%" else 1
    spans = np.array([found.span(swing) for swing in found.swings]).reshape(-1, 2) * scale
    tried = [
        "<br>".join(f"{literal(value)}: {outcome.show_change(end.mean)}" for value, end in swing.ends.items())
        for swing in found.swings
    ]
    more: Spec = {"base": values(spans[:, 0]), "hovertext": tried, "hoverinfo": "text", "width": 0.6}
    trace = bars(name, style, spans[:, 1] - spans[:, 0], range(len(spans)), orientation="h", **more)
    labels = ["<br>".join(textwrap.wrap(swing.label, 22)) for swing in found.swings]
    centre = found.centre.mean * scale
    rules = [
        {**_RULE, "yref": "paper", "y0": 0, "y1": 1, "x0": x, "x1": x, "line": {**style_of, "color": NEUTRAL.colour}}
        for x, style_of in ((centre, {"width": 1.5, "dash": "dot"}), (0, {"width": 1}))
    ]
    low, high = spans.min(initial=centre) / scale, spans.max(initial=centre) / scale
    return Chart(
        f"The difference from the baseline is {outcome.show_change(found.centre.mean)}, and runs from "
        f"{outcome.show_change(low)} to {outcome.show_change(high)} as assumptions move.",
        f"{outcome.label(study.baseline)} in year {study.assumptions.years}: {name} minus the baseline, from "
        f"{found.runs} runs. Each bar moves one assumption across its plausible range, to the values named. "
        "The dotted line is this study.",
        figure(
            [trace],
            {"title": "Difference from the baseline" + ", in points" * (scale == 100), "showgrid": True},
            {"tickvals": list(range(len(labels))), "ticktext": labels, "autorange": "reversed", "showgrid": False},
            height=110 + 40 * len(spans),
            shapes=rules,
            annotations=_end_labels(found, scale),
        ),
        lambda: records(
            ["Assumption", "Set to", "Difference", "Beyond the noise"],
            [
                [swing.label, value, outcome.show_change(end.mean), "yes" if end.direction else "no"]
                for swing in found.swings
                for value, end in swing.ends.items()
            ],
        ),
    )
