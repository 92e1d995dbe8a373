"""What a hundred meetings are like: a pile of the comments that one person of each group hears."""

import math
from collections.abc import Sequence

import numpy as np

from parity_lab.baselines.presets import is_real
from parity_lab.compare.charts.bars import meeting_changes
from parity_lab.compare.charts.panels import HEIGHT, TEXT_SIZE, Comparison, LegendEntry, labels, with_range
from parity_lab.compare.leads import comments_lead
from parity_lab.engine.metrics import RECEIVED
from parity_lab.engine.runs import Runs, spread
from parity_lab.output.palette import NEUTRAL, look
from parity_lab.output.plotting import Spec
from parity_lab.output.tables import Table
from parity_lab.output.text import LINE_HEIGHT, fitted_lines, label
from parity_lab.study.groups import BOTH
from parity_lab.study.study import Study
from parity_lab.study.words import upper_first

_ACROSS, _GAP, _MOST_DOTS = 10, 2, 120


def comments_heard(study: Study, results: Sequence[Runs], scope: int, width: int) -> Comparison:
    title = comments_lead(study, results, scope)
    if is_real(study.baseline):
        return meeting_changes(
            study, results, scope, width, title, "the biased comments that one person hears", [RECEIVED]
        )
    unit, cases = RECEIVED.unit, [case.name for case in study.cases]
    people = [upper_first(study.baseline.groups.one(group)) for group in BOTH]
    heard = [spread(runs[RECEIVED][-1, scope]) for runs in results]
    counts = np.nan_to_num([[unit.rounded(float(mean)) for mean in figures.mean] for figures in heard])
    each = max(1, math.ceil(counts.max() / _MOST_DOTS))
    dots = np.rint(counts / each).astype(int)
    size = min(10, width // (2 * _ACROSS + _GAP))
    names = [fitted_lines(person, width / 2 - 4, TEXT_SIZE) for person in people]

    def pile(group: int, numbers: range, marker: Spec, hover: str) -> Spec:
        x = [group * (_ACROSS + _GAP) + n % _ACROSS for n in numbers]
        shown = {"hovertext": hover, "hoverinfo": "text"}
        return {
            "type": "scatter",
            "mode": "markers",
            "x": x,
            "y": [n // _ACROSS for n in numbers],
            "marker": marker,
            **shown,
        }

    middles = [group * (_ACROSS + _GAP) + (_ACROSS - 1) / 2 for group in BOTH]

    def panel(case: int) -> list[Spec]:
        solid = {"size": size, "color": look(case).colour}
        spared = {"size": size - 2, "color": NEUTRAL.faded(0.55), "symbol": "circle-open"}
        tops = [math.ceil(max(dots[case, group], dots[0, group]) / _ACROSS) - 0.5 for group in BOTH]
        figures = [f"<b>{unit.show(mean)}</b>" for mean in heard[case].mean]
        return [
            *(pile(g, range(dots[case, g]), solid, with_range(heard[case], g, unit)) for g in BOTH),
            *(pile(g, range(dots[case, g], dots[0, g]), spared, "Heard only in the baseline") for g in BOTH),
            labels(middles, tops, figures, "top center", 18),
        ]

    key = [LegendEntry("One comment" if each == 1 else f"{each} comments", "fill", NEUTRAL.colour)]
    return Comparison(
        title,
        f"The biased comments about their group that one person hears in 100 meetings, in "
        f"{study.baseline.when(study.assumptions.years)}.",
        cases,
        [panel(case) for case in range(len(cases))],
        {
            "tickvals": middles,
            "ticktext": [label(lines) for lines in names],
            "tickangle": 0,
            "range": [-0.8, 2 * _ACROSS + _GAP - 0.2],
            "showgrid": False,
        },
        {"visible": False, "range": [-0.7, max(10, math.ceil(dots.max() / _ACROSS)) + 1.8]},
        [*key, LegendEntry("No longer heard", "ring", NEUTRAL.colour)] if study.scenarios else key,
        lambda: Table(
            ["Scenario", *people],
            [[name, *(with_range(heard[case], g, unit) for g in BOTH)] for case, name in enumerate(cases)],
        ),
        HEIGHT + round(TEXT_SIZE * LINE_HEIGHT * (max(map(len, names)) - 1)),
    )
