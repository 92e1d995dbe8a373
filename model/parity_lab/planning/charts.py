"""A plan's charts: its milestones, its risks, and each lever's part."""

from collections.abc import Mapping

import numpy as np

from parity_lab.baselines.descriptions import no_plan
from parity_lab.compare.outcomes import Outcome
from parity_lab.compare.target_check import TargetCheck, in_hundred, odds, times
from parity_lab.engine.runs import Spread
from parity_lab.output.palette import INK, NEUTRAL, TARGET_COLOUR, Look, look
from parity_lab.output.plotting import (
    BANDS,
    Chart,
    Spec,
    banded,
    bars,
    categories,
    figure,
    line,
    literal,
    values,
    wrapped,
)
from parity_lab.output.tables import Table
from parity_lab.planning.attribution import Split
from parity_lab.planning.figures import PlannedTarget
from parity_lab.planning.risks import Sensitivity, Swing
from parity_lab.planning.sentences.answer import measure_label
from parity_lab.planning.sentences.follow_ups import split_headline
from parity_lab.study.institution import this_year
from parity_lab.study.study import Study
from parity_lab.study.words import listing, lower_first, upper_first

PLAN_LOOK, _ACTUAL_LOOK = look(3), look(4)


def milestones_chart(planned: PlannedTarget, actual: Mapping[int, float]) -> Chart:
    """Return one target's milestones. `actual` is what has happened since, by the plan's year."""
    check, rows = planned.check, planned.rows
    unit, start = check.measure.unit, check.institution.year or 0
    years, form = [start + row.year for row in rows], f",.{unit.digits}f"
    _, mean, low, high, unaided = np.array(rows, float).T * unit.scale
    unaided_name = upper_first(no_plan(check.institution))
    target = {years[-1]: check.target.value * unit.scale}
    traces = [
        *banded("Plan", PLAN_LOOK, years, Spread(mean, low, high), form),
        line(unaided_name, NEUTRAL, years, unaided, form),
        _marks(f"Target: {check.shown_value}", target, form, INK, "circle-open-dot"),
    ]
    if 0 < (today := check.institution.years_until(this_year())) < len(years):
        traces.append(_marks(f"Today, {this_year()}", {this_year(): unaided[today]}, form, TARGET_COLOUR, "line-ns"))
    if actual:
        happened = {start + year: value * unit.scale for year, value in actual.items()}
        traces.append(_marks("What happened", happened, form, _ACTUAL_LOOK.colour, "diamond"))
    last, columns = rows[-1], ["Year", "Plan", "From", "To", unaided_name]

    def numbers(year: int) -> list[str]:
        shown = [check.institution.when(year), *map(check.show, rows[year][1:])]
        return [*shown, check.show(actual.get(year))] if actual else shown

    return Chart(
        f"Milestones: {check.show(last.plan)} in {check.when} on average, "
        f"against {check.show(last.no_change)} with {no_plan(check.institution)}.",
        f"{measure_label(check)}, simulated. {BANDS}",
        figure(
            traces,
            _year_axis(check, len(years)),
            {"ticksuffix": unit.suffix if unit.suffix == "%" else ""},
            hovermode="x unified",
            height=340,
        ),
        lambda: Table([*columns, "What happened"] if actual else columns, [numbers(row.year) for row in rows]),
    )


def _year_axis(check: TargetCheck, years: int) -> Spec:
    title = "Year" if check.institution.year is None else ""
    return {"title": title, "showgrid": False, "tickformat": "d", **({"dtick": 1} if years < 7 else {})}


def _marks(name: str, points: Mapping[int, float], form: str, colour: str, symbol: str) -> Spec:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": literal(name),
        "x": list(points),
        "y": list(points.values()),
        "cliponaxis": False,
        "marker": {"color": colour, "symbol": symbol, "size": 13, "line": {"width": 2, "color": colour}},
        "hovertemplate": f"%{{y:{form}}}",
    }


def _subject(study: Study, outcome: Outcome) -> str:
    basis = " on a research paper's assumptions" if outcome.is_relative else ""
    return f"{outcome.label(study.baseline)} in {study.baseline.when(study.assumptions.years)}, simulated{basis}"


def _fewer(study: Study, runs: int, what: str) -> str:
    if runs == study.assumptions.replicates:
        return ""
    return f" To be quick, {what} measured on {runs} simulated futures, as differences from Compare's figure."


def waterfall(study: Study, name: str, style: Look, found: Split) -> Chart:
    """Return the chart that steps from the baseline's figure to the scenario's, one lever at a time."""
    outcome, parts = found.outcome, found.shown
    unit, labels = outcome.unit, ["Baseline", *parts, name]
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
        lambda: Table(
            ["Lever", "Part", "More than chance"],
            [
                *([title, outcome.show_change(part), clear[title]] for title, part in parts.items()),
                ["All together", outcome.show_change(found.whole), ""],
            ],
        ),
    )


_ROOM_FOR_LABELS = 22  # along the axis, beyond 0 and 100


def sensitivity_chart(name: str, found: Sensitivity, study: Study) -> Chart:
    """Return a bar for each assumption that moves the chance. `name` is that of the plan or scenario."""
    check, centre = found.check, in_hundred(found.centre.with_levers)
    moving = [swing for swing in found.swings if _ends(found, swing) != (centre, centre)]
    spans = [_ends(found, swing) for swing in moving]
    more: Spec = {
        "base": [low for low, _ in spans],
        "hovertext": [*map(_tried, moving)],
        "hoverinfo": "text",
        "width": 0.6,
    }
    trace = bars(name, PLAN_LOOK, [high - low for low, high in spans], range(len(spans)), orientation="h", **more)
    rules = [_rule(centre, NEUTRAL.colour, "dot"), _rule(100 * check.needed, INK, "solid")]
    ends = [centre, *(end for span in spans for end in span)]
    moves = f"goes from {min(ends)} to {max(ends)}" if moving else "does not change"
    return Chart(
        f"The chance is {centre} in 100, and {moves} as assumptions move.",
        f"The chance that “{name}” reaches {check.words}. Each bar moves one assumption across its plausible range. "
        f"The dotted line is this study, and the solid one {odds(check.needed)}.{_remarks(found, moving, study)}",
        figure(
            [trace],
            {
                "title": "Times in 100",
                "range": [-_ROOM_FOR_LABELS, 100 + _ROOM_FOR_LABELS],
                "tickvals": [0, 25, 50, 75, 100],
            },
            {
                "tickvals": list(range(len(moving))),
                "ticktext": [wrapped(swing.label, 16) for swing in moving],
                "autorange": "reversed",
                "showgrid": False,
            },
            height=130 + 52 * len(spans),
            shapes=rules,
            annotations=[label for row, swing in enumerate(moving) for label in _end_labels(found, swing, row)],
        ),
        lambda: Table(
            ["Assumption", "Set to", "Reached", "Without the levers"],
            [
                [swing.label, setting, *map(times, chances)]
                for swing in found.swings
                for setting, chances in swing.settings.items()
            ],
        ),
    )


def _ends(found: Sensitivity, swing: Swing) -> tuple[int, int]:
    low, high = found.span(swing)
    return in_hundred(low), in_hundred(high)


def _tried(swing: Swing) -> str:
    return "<br>".join(f"{literal(name)}: {times(chances.with_levers)}" for name, chances in swing.settings.items())


def _rule(x: float, colour: str, dash: str) -> Spec:
    line = {"color": colour, "width": 1.5, "dash": dash}
    return {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": x, "x1": x, "line": line}


def _end_labels(found: Sensitivity, swing: Swing, row: int) -> list[Spec]:
    """Return the setting that gives each end of a bar. An end that is the study itself needs none."""
    settings = {in_hundred(chances.with_levers): name for name, chances in reversed(swing.settings.items())}
    return [
        {
            "x": x,
            "y": row,
            "xanchor": anchor,
            "text": wrapped(settings[x], 13),
            "showarrow": False,
            "font": {"size": 11},
        }
        for x, anchor in zip(_ends(found, swing), ("right", "left"), strict=True)
        if x != in_hundred(found.centre.with_levers)
    ]


def _remarks(found: Sensitivity, moving: list[Swing], study: Study) -> str:
    idle = [lower_first(swing.label) for swing in found.swings if swing not in moving]
    remarks = f" No clear effect: {listing(idle)}." if idle else ""
    if found.runs < study.assumptions.replicates:
        remarks += f" To be quick, effects through the meetings are measured on {found.runs} simulated futures."
    return remarks
