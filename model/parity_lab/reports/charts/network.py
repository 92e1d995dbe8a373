"""A team drawn as a network, with size for ties and colour for bias."""

import math

import numpy as np

from parity_lab.analysis.paper.best_connected import TENTH, more_objectors
from parity_lab.engine.chance import Array
from parity_lab.engine.meetings.one_team import MEETINGS_SHOWN, REPLAYS, WOMEN, TeamStory, follow_team
from parity_lab.reports.palette import GROUP_LOOKS, NEUTRAL, look
from parity_lab.reports.plotting import Chart, Spec, figure, values
from parity_lab.reports.tables import records
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import TEAM_SIZE
from parity_lab.study.levers.base import Lever
from parity_lab.study.levers.no_objection import NoObjection
from parity_lab.study.units import AMOUNT

USUAL, ANY_TENTH, BEST_TENTH = "The usual few", "Any 10% more", "The best-connected 10% more"
SPEAKERS: dict[str, Lever] = {
    "Nobody": NoObjection(),
    USUAL: more_objectors(0),
    ANY_TENTH: more_objectors(TENTH),
    BEST_TENTH: more_objectors(TENTH, "best_connected"),
}
_BIAS_COLOURS = [[0, "#cfd8dc"], [0.4, "#f08a7a"], [1, "#b3123f"]]
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_LINES_PER_TIE = 2


def network_chart(sim: Simulator, speakers: str, meetings: int) -> Chart:
    """Return the team after so many meetings, in which `speakers`, one of SPEAKERS, object."""
    team, moment = _story(sim, speakers), MEETINGS_SHOWN.index(meetings)
    bias, points = team.bias[moment], _spiral(team.ties)
    women = np.arange(TEAM_SIZE) < WOMEN
    traces = [
        _lines(team, points),
        _people("Women", GROUP_LOOKS[0].marker, points[women], team.ties[women], bias[women]),
        _people("Men", "circle", points[~women], team.ties[~women], bias[~women]),
        _key("Woman", GROUP_LOOKS[0].marker),
        _key("Man", "circle"),
    ]
    if team.recruited.any():
        traces.append(_rings(points[team.recruited], team.ties[team.recruited]))
    hidden = {"visible": False, "range": [-1.06, 1.06]}
    colours = {"colorscale": _BIAS_COLOURS, "cmin": 0, "cmax": 1}
    colours["colorbar"] = {"title": {"text": "Bias"}, "thickness": 10, "len": 0.6, "outlinewidth": 0, "xpad": 0}
    return Chart(
        _finding(sim, speakers, meetings),
        f"One team of {WOMEN} women and {TEAM_SIZE - WOMEN} men, averaged over {REPLAYS} replays of its meetings. "
        "Larger marks have more ties, spread as in one law firm. Lines join people to those whom they meet most.",
        figure(traces, hidden, hidden, height=440, coloraxis=colours),
        lambda: records(
            ["Person", "Ties", "Newly objects", "Bias at the start", f"Bias after {meetings:,} meetings"],
            [
                [
                    "Woman" if women[person] else "Man",
                    AMOUNT.show(team.ties[person]),
                    "yes" if team.recruited[person] else "no",
                    AMOUNT.show(team.bias[0, person]),
                    AMOUNT.show(bias[person]),
                ]
                for person in np.argsort(-team.ties, kind="stable")
            ],
        ),
    )


def _story(sim: Simulator, speakers: str) -> TeamStory:
    conditions = SPEAKERS[speakers].effect(1, (0,))
    return sim.remember(("one team", conditions), lambda: follow_team(conditions))


def _finding(sim: Simulator, speakers: str, meetings: int) -> str:
    def mens_bias(who: str, held: int) -> str:
        return AMOUNT.show(float(_story(sim, who).bias[MEETINGS_SHOWN.index(held), WOMEN:].mean()))

    start = mens_bias(speakers, 0)
    if not meetings:
        return f"Before the first meeting, men's average bias is {start}."
    other = {USUAL: ANY_TENTH, ANY_TENTH: BEST_TENTH, BEST_TENTH: ANY_TENTH}.get(speakers, USUAL)
    return (
        f"In {meetings:,} meetings, men's average bias goes from {start} to {mens_bias(speakers, meetings)}. "
        f"With {other.lower()}, it goes to {mens_bias(other, meetings)}."
    )


def _spiral(ties: Array) -> Array:
    """Return each person's (x, y) on a sunflower spiral, with the best connected in the middle."""
    mixed_seats = np.arange(TEAM_SIZE) * 37 % TEAM_SIZE  # a team is seated by bias, which must not shape the picture
    order = np.lexsort((mixed_seats, -ties))
    step = np.argsort(order)
    radius, angle = np.sqrt((ties[order].cumsum()[step] / ties.sum() + step / TEAM_SIZE) / 2), step * _GOLDEN_ANGLE
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)


def _diameters(ties: Array) -> Array:
    diameters: Array = 13 * np.sqrt(ties)
    return diameters


def _scatter(points: Array, **more: object) -> Spec:
    return {"type": "scatter", "mode": "markers", "x": values(points[:, 0]), "y": values(points[:, 1]), **more}


def _lines(team: TeamStory, points: Array) -> Spec:
    path = []
    for person, met in enumerate(team.met):
        for partner in np.argsort(-met, kind="stable")[: round(_LINES_PER_TIE * team.ties[person])]:
            path += [points[person], points[partner], (math.nan, math.nan)]
    line = {"color": NEUTRAL.faded(0.22), "width": 0.7}
    return _scatter(np.array(path), mode="lines", line=line, hoverinfo="skip", showlegend=False)


def _people(name: str, symbol: str, points: Array, ties: Array, bias: Array) -> Spec:
    marker: Spec = {"symbol": symbol, "size": values(_diameters(ties)), "color": values(bias), "coloraxis": "coloraxis"}
    marker |= {"opacity": 1, "line": {"color": NEUTRAL.colour, "width": 0.8}}
    hover = "Bias %{marker.color:.2f}<br>%{customdata:.2f} times the average ties<extra></extra>"
    return _scatter(points, name=name, marker=marker, customdata=values(ties), hovertemplate=hover, showlegend=False)


def _key(name: str, symbol: str) -> Spec:
    """Return a legend entry in a colour that does not stand for any bias."""
    marker = {"symbol": f"{symbol}-open", "size": 10, "color": NEUTRAL.colour}
    return _scatter(np.full((1, 2), math.nan), name=name, marker=marker)


def _rings(points: Array, ties: Array) -> Spec:
    marker = {"symbol": "circle-open", "size": values(_diameters(ties) + 9), "color": look(3).colour, "opacity": 1}
    return _scatter(points, name="Newly objects", marker=marker | {"line": {"width": 2.5}}, hoverinfo="skip")
