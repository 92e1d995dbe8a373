"""The method as data, for the Method page and the manual: its limits, parameters and track record."""

import json
from collections.abc import Mapping
from functools import cache

import numpy as np

from parity_lab.baselines.presets import SECTORS
from parity_lab.output import INK, NEUTRAL, VIOLET, Axis, Chart, Look, Series, Table
from parity_lab.saving import packaged
from parity_lab.study import (
    GENDERS,
    LEVERS,
    PERCENT,
    RULE_NAMES,
    Assumptions,
    CareerLever,
    Institution,
    Level,
    Param,
    number,
    percent,
)

LIMITS = {
    "Two groups only": "People in neither group, or who have not said, are outside the model.",
    "One comparison at a time": "A crossed group is simulated only against everyone else.",
    "Few measured numbers": "Most are assumed, or borrowed from small studies of other settings.",
    "No backlash, care work or labour market": "A lever is an outcome, and any size of it is taken to be achievable.",
    "Ranges can be too narrow": "They cover chance and uncertain rates, but not the model being wrong.",
}
MEETING_LIMITS = {
    "A simple network at most": "People meet at random within a level or, with the network on, in proportion to ties "
    "taken from one law firm. There are no friends, bosses or cliques.",
    "Talk behind closed doors is unmeasured": "It is left out unless you turn it on, and then its size is your guess.",
    "The pace is a guess": "The number of meetings a year sets the speed of all cultural change.",
    "The rules are uncertain": "The paper's text and its code differ, and some findings differ with them.",
}


def sections() -> dict[str, Mapping[str, Param]]:
    """Return every declared parameter, under a heading."""
    shared = CareerLever.params()
    found = {"Assumptions": Assumptions.params(), "An institution": Institution.params(), "Each level": Level.params()}
    levers = {
        kind.title: {name: param for name, param in kind.params().items() if name not in shared}
        for kind in LEVERS.values()
    }
    return found | {"Every lever": shared} | levers


def lever_table() -> Table:
    rows = [[kind.title, GENDERS.fill(kind.summary), "; ".join(kind.actions)] for kind in LEVERS.values()]
    return Table(["Lever", "What it does", "Usual actions"], rows)


def parameter_table(params: Mapping[str, Param]) -> Table:
    def default(param: Param) -> str:
        return param.show(None) if param.default is None else f"{param.show(param.default)} {param.unit}".strip()

    rows = [[p.label, p.help, default(p), plausible(p), p.evidence, p.source] for p in params.values()]
    return Table(["Parameter", "Meaning", "Default", "Plausible", "Basis", "Source"], rows)


def plausible(param: Param) -> str:
    """Return a parameter's plausible range in words."""
    if param.plausible and (param.kind == "tenths" or param in Level.params().values()):
        return "half to one and a half times"
    return (", " if param.kind in ("choice", "switch") else " to ").join(map(param.show, param.plausible))


def rule_differences() -> Table:
    """Return the switches on which the rule sets differ."""
    sets = [Assumptions(rules=rules) for rules in RULE_NAMES]
    rows = [
        [param.label, *(param.show(getattr(one, name)) for one in sets)]
        for name, param in Assumptions.params().items()
        if name != "rules" and len({getattr(one, name) for one in sets}) > 1
    ]
    return Table(["Rule", *RULE_NAMES.values()], rows)


_YEARS = 10
_COURSES = {"steady": ("Assuming no change", NEUTRAL), "typical": ("The model", VIOLET)}
_TOP = 0.65


@cache
def held_out_chart() -> Chart:
    """Return the chart of the cases that `benchmarks.accuracy` last saved."""
    saved = json.loads(packaged("paper/held_out.json"))
    points = {name: np.array(column) for name, column in saved["points"].items()}
    drawn, errors = points["horizon"] == _YEARS, saved["errors"]
    actual, series = points["actual"][drawn], []
    for panel, (course, (_, style)) in enumerate(_COURSES.items()):
        dots = Series("", actual, Look(style.faded(0.45), "circle"), "dots", points[course][drawn], panel=panel)
        series += [dots._replace(sizes=[5] * len(actual)), Series("", [0, _TOP], INK, at=[0, _TOP], panel=panel)]
    rows = [[years, _points(e["typical"]), _points(e["steady"]), percent(e["inside"])] for years, e in errors.items()]
    ten = errors[str(_YEARS)]
    return Chart(
        f"Ten years ahead, the model missed a level's share of women by {_points(ten['typical'])} points on "
        f"average. Assuming no change missed by {_points(ten['steady'])}.",
        "Each dot is one level of a real police force or university, projected from one year's headcounts. A dot on "
        "the line was exactly right, and one above it was projected too low. Each country is projected from what was "
        f"learnt in the other. Figures from {' and from '.join(sector.credit for sector in SECTORS.values())}.",
        series,
        Axis(PERCENT, "What happened", (0, _TOP)),
        Axis(PERCENT, "Projected", (0, _TOP)),
        panels=[name for name, _ in _COURSES.values()],
        numbers=Table(["Years ahead", "Mean miss, the model", "Mean miss, no change", "Inside the 80% band"], rows),
    )


def _points(share: float) -> str:
    return number(100 * share, 1)
