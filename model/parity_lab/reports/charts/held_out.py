"""Projected against actual, for real organisations that the typical course was not fitted to."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from parity_lab.loading.organisations import SECTORS
from parity_lab.reports.charts.compare.panels import rule
from parity_lab.reports.palette import GROUP_LOOKS, INK, NEUTRAL
from parity_lab.reports.plotting import Chart, Spec, figure, on_panel, values
from parity_lab.reports.tables import records
from parity_lab.study.groups import FIRST
from parity_lab.study.words import number, percent

_YEARS = 10
_COURSES = {"steady": ("Assuming no change", NEUTRAL), "typical": ("The model", GROUP_LOOKS[FIRST])}
_TOP = 0.65


@cache
def held_out_chart() -> Chart:
    """Return the chart of the cases that `benchmarks.accuracy` last saved."""
    saved = json.loads(files("parity_lab.reports").joinpath("held_out.json").read_bytes())
    points = {name: np.array(column) for name, column in saved["points"].items()}
    drawn, errors = points["horizon"] == _YEARS, saved["errors"]
    traces: list[Spec] = []
    for panel, (course, (_, style)) in enumerate(_COURSES.items()):
        dots = {
            "type": "scatter",
            "mode": "markers",
            "x": values(points[course][drawn]),
            "y": values(points["actual"][drawn]),
            "marker": {"color": style.faded(0.45), "size": 5},
            "hovertemplate": "Projected %{x:.0%}, actual %{y:.0%}<extra></extra>",
        }
        traces += [dots | on_panel(panel), rule([0, _TOP], [0, _TOP], INK, "solid") | on_panel(panel)]
    axis = {"tickformat": ".0%", "range": [0, _TOP], "tickvals": [0.2, 0.4, 0.6]}
    ten = errors[str(_YEARS)]
    return Chart(
        f"Ten years ahead, the model missed a level's share of women by {_points(ten['typical'])} points on "
        f"average. Assuming no change missed by {_points(ten['steady'])}.",
        "Each dot is one level of a real police force or university, projected from one year's headcounts. A dot on "
        "the line was exactly right, and one above it was projected too low. Each country is projected from what was "
        f"learnt in the other. Figures from {' and from '.join(sector.credit for sector in SECTORS.values())}.",
        figure(
            traces,
            axis | {"title": "Projected"},
            axis | {"title": "What happened"},
            [name for name, _ in _COURSES.values()],
            showlegend=False,
            height=420,
        ),
        lambda: records(
            ["Years ahead", "Mean miss, the model", "Mean miss, no change", "Inside the 80% band"],
            [[years, _points(e["typical"]), _points(e["steady"]), percent(e["inside"])] for years, e in errors.items()],
        ),
    )


def _points(share: float) -> str:
    return number(100 * share, 1)
