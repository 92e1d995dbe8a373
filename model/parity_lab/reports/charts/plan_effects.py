"""The charts of Plan's follow-up questions: the split between levers, and the map of two."""

import numpy as np

from parity_lab.analysis.comparison.differences import Outcome
from parity_lab.analysis.plan.attribution import Split
from parity_lab.reports.palette import NEUTRAL, Look
from parity_lab.reports.plotting import Chart, categories, figure, values
from parity_lab.reports.sentences.plan_effects import split_headline
from parity_lab.reports.tables import records
from parity_lab.study.study import Study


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
        lambda: records(
            ["Lever", "Part", "More than chance"],
            [
                *([title, outcome.show_change(part), clear[title]] for title, part in parts.items()),
                ["All together", outcome.show_change(found.whole), ""],
            ],
        ),
    )
