"""A chart in panels, one for each scenario, and the marks that such charts share."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import plotly.graph_objects as go

from parity_lab.compare.target_check import TargetCheck, checks_of
from parity_lab.engine.metrics import Metric
from parity_lab.engine.runs import Spread
from parity_lab.output.palette import INK, NEUTRAL, TARGET_COLOUR
from parity_lab.output.plotting import Spec, figure
from parity_lab.output.tables import Table
from parity_lab.study.institution import Institution
from parity_lab.study.study import Study
from parity_lab.study.words import MISSING, Unit, exact_percent, upper_first

HEIGHT = 210
TEXT_SIZE = 13
# Copying the default template is a third of a panel's cost, and a panel sets its own colours.
_BARE_TEMPLATE = {"layout": {"colorway": [INK]}}


class LegendEntry(NamedTuple):
    """An entry of the legend."""

    label: str
    shape: Literal["fill", "tick", "dash", "dot", "line", "ring", "diamond"]
    colour: str


class Comparison(NamedTuple):
    """One chart of all scenarios: a panel of Plotly traces for each, and the axes and legend that they share."""

    title: str
    about: str
    names: Sequence[str]
    panels: Sequence[Sequence[Spec]]
    x: Spec
    y: Spec
    key: Sequence[LegendEntry]
    numbers: Callable[[], Table]
    height: int = HEIGHT
    right_margin: int = 0
    """The pixels that labels need to the right of each panel's axes."""
    endings: Sequence[str] = ()
    """Each panel's last figure in words, where its marks have no labels. Shown wherever the chart stands alone."""

    def panel(self, case: int) -> go.Figure:
        """Return one scenario's panel as a figure of its own."""
        margin = {
            "l": 1,
            "r": 1 + self.right_margin,
            "t": 8 if self.y.get("visible", True) else 4,
            "b": 2,
        }  # the top tick label needs room
        layout: Spec = {"height": self.height + 6, "margin": margin, "showlegend": False, "barmode": "overlay"}
        return figure(self.panels[case], self.x, self.y, template=_BARE_TEMPLATE, **layout)


def rule(x: Sequence[float], y: Sequence[float], colour: str, dash: str) -> Spec:
    """Return a plain reference line through these points."""
    line = {"color": colour, "dash": dash, "width": 1.5}
    return {"type": "scatter", "mode": "lines", "x": list(x), "y": list(y), "line": line, "hoverinfo": "skip"}


def labels(x: Sequence[float], y: Sequence[float], texts: Sequence[str], position: str, size: int) -> Spec:
    """Return a trace that writes `texts` at these points."""
    return {
        "type": "scatter",
        "mode": "text",
        "x": list(x),
        "y": list(y),
        "text": list(texts),
        "textposition": position,
        "textfont": {"size": size},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def today_key(institution: Institution) -> LegendEntry:
    return LegendEntry(upper_first(institution.now), "tick", INK)


def benchmark_key(institution: Institution) -> LegendEntry:
    return LegendEntry(f"Parity, {exact_percent(institution.benchmark)}", "dot", NEUTRAL.colour)


def target_on(study: Study, metric: Metric, scope: int | None = None, year: int | None = None) -> TargetCheck | None:
    """Return the study's first target that a chart of this metric can mark: at `scope` and in `year`, if given."""
    for check in checks_of(study.target, study.baseline) if study.target else ():
        drawn = check.metric is metric and not check.measure.relative and check.target.year <= study.assumptions.years
        if drawn and check.scope is not None and scope in (None, check.scope) and year in (None, check.target.year):
            return check
    return None


def target_key(check: TargetCheck) -> LegendEntry:
    return LegendEntry(f"Target, {check.shown_value}", "diamond", TARGET_COLOUR)


def target_mark(x: float, y: float) -> Spec:
    marker = {"symbol": "diamond", "size": 11, "color": TARGET_COLOUR, "line": {"color": "white", "width": 1}}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [x],
        "y": [y],
        "marker": marker,
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def round_up(value: float) -> float:
    """Return a round upper end for an axis, coarse enough that it seldom moves with a lever."""
    if not value > 0:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 1.5, 2, 3, 4, 6, 8, 10) if step * power >= value)


def with_range(figures: Spread, at: int | tuple[int, ...], unit: Unit) -> str:
    """Return one figure as text with its range in brackets, such as "30% (25% to 35%)"."""
    mean, low, high = (float(column[at]) for column in figures)
    return MISSING if math.isnan(mean) else f"{unit.show(mean)} ({unit.show(low)} to {unit.show(high)})"
