"""The pictures that explain the model's rules."""

import math
from collections.abc import Sequence

import numpy as np

from parity_lab.baselines.presets import paper_team
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import BIAS
from parity_lab.engine.runs import Runs, Spread, spread
from parity_lab.loading.defaults import opening_study
from parity_lab.output.palette import GROUP_LOOKS, NEUTRAL, look
from parity_lab.output.plotting import BANDS, Chart, Spec, banded, bars, categories, figure, line, values
from parity_lab.output.tables import Table
from parity_lab.paper.claims import TENTH, more_objectors
from parity_lab.paper.replays import MEETINGS_SHOWN, REPLAYS, WOMEN, Attendee, TeamStory, follow_team
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import TEAM_SIZE, Assumptions
from parity_lab.study.groups import SECOND
from parity_lab.study.levers.base import Lever
from parity_lab.study.levers.objection import ExtraObjection, NoObjection
from parity_lab.study.words import AMOUNT, exact_percent, plural

STAGES = ("who is in the room", "who speaks", "who objects", "who pays", "who learns")
CULTURES: dict[str, Sequence[Lever]] = {
    "Nobody": [NoObjection()],
    "A few, as in studies": [],
    "10% more": [ExtraObjection(targets=0.1, allies=0.1)],
    "30% more": [ExtraObjection(targets=0.3, allies=0.3)],
}
CULTURE_STUDY = opening_study(paper_team()).assuming(history_years=0)


def petrie_chart(women: int) -> Chart:
    """Return the chart of the Petrie multiplier: the remarks that each woman and each man receives.

    Everyone makes one remark about the other gender, so each group's remarks are shared out among the other.
    """
    men = 100 - women
    received = {f"Each of {women} women": men / women, f"Each of {men} men": women / men}
    traces = [
        bars(name, style, [count], [i], orientation="h", text=[AMOUNT.show(count)], hoverinfo="skip")
        | {"textposition": "outside", "cliponaxis": False}
        for i, ((name, count), style) in enumerate(zip(received.items(), GROUP_LOOKS, strict=True))
    ]
    across = {"title": "Remarks received", "range": [0, 1.2 * max(4, men / women)]}
    odds, times = f"{men / women:.3g}", f"{(men / women) ** 2:.3g}"
    return Chart(
        "With equal numbers, women and men receive the same."
        if women == men
        else f"With {odds} men to each woman, a woman receives {times} times as many remarks as a man.",
        "100 people, who each make one remark to someone of the other gender.",
        figure(traces, across, {**categories(list(received)), "autorange": "reversed"}, height=230, showlegend=False),
        lambda: Table(["Who", "Remarks received"], [[name, AMOUNT.show(count)] for name, count in received.items()]),
    )


def _doings(person: Attendee) -> list[str]:
    """Return what to say beside a person at each stage."""
    bias = f"bias {person.bias:.2f}"
    as_ally = "<b>objects as an ally</b>" if person.objected_as_ally else ""
    return [
        bias,
        "<b>comments</b>" if person.spoke else "" if person.may_speak else "outnumbered",
        "<b>objects</b>" if person.objected_as_target else as_ally,
        f"<b>pays {person.cost:.2g}</b>" if person.cost else "",
        bias if person.bias_after == person.bias else f"<b>{person.bias:.2f} → {person.bias_after:.2f}</b>",
    ]


def _narration(room: Sequence[Attendee]) -> list[str]:
    women = sum(person.woman for person in room)
    speaker = next(person for person in room if person.spoke)
    who, group, other = ("woman", "women", "men") if speaker.woman else ("man", "men", "women")
    targets, allies = sum(p.objected_as_target for p in room), sum(p.objected_as_ally for p in room)
    objecting = [
        plural(n, role, roles) for n, role, roles in ((targets, "target", ""), (allies, "ally", "allies")) if n
    ]
    paid = {woman: sum(p.cost for p in room if p.woman == woman) for woman in (True, False)}
    moved = speaker.bias_after - speaker.bias
    lesson = "falls" if moved < 0 else "rises, where it is not already 0 or 1"
    return [
        f"{plural(women, 'woman', 'women')} and {plural(len(room) - women, 'man', 'men')} meet. "
        "Bias is each one's chance of making a comment.",
        f"Only those who are not outnumbered may comment. One {who} says something about {other}.",
        f"{' and '.join(objecting)} {'objects' if targets + allies == 1 else 'object'}."
        if objecting
        else "Nobody objects.",
        f"Hearing it has a cost, as do objecting and being confronted. Women pay {paid[True]:.2g}, "
        f"men {paid[False]:.2g}.",
        f"The {group} in the room learn from the reaction: their bias {lesson}.",
    ]


def meeting_chart(room: Sequence[Attendee], stage: int) -> Chart:
    angles = [2 * math.pi * seat / len(room) for seat in range(len(room))]
    traces = []
    for name, style, woman in zip(("Woman", "Man"), GROUP_LOOKS, (True, False), strict=True):
        seats = [seat for seat, person in enumerate(room) if person.woman == woman]
        labels = [_doings(room[seat])[stage] for seat in seats]
        sizes = [40 if "<b>" in label else 28 for label in labels]
        x, y = ([turn(angles[seat]) for seat in seats] for turn in (math.sin, math.cos))
        traces.append(
            line(name, style, x, y, "", mode="markers+text", text=labels, cliponaxis=False, hoverinfo="skip")
            | {"hovertemplate": None, "textfont": {"size": 14}}
            | {"textposition": ["top center" if height > 0.1 else "bottom center" for height in y]}
            | {"marker": {"symbol": style.marker, "size": sizes, "color": style.colour, "opacity": 1}}
        )
    table = {"type": "circle", "x0": -0.6, "x1": 0.6, "y0": -0.62, "y1": 0.62, "fillcolor": NEUTRAL.faded(0.15)}
    hidden = {"visible": False, "range": [-1.55, 1.55]}
    return Chart(
        _narration(room)[stage],
        f"Step {stage + 1} of {len(STAGES)}: {STAGES[stage]}.",
        figure(traces, hidden, hidden, shapes=[{**table, "line": {"width": 0}}], height=380),
        lambda: Table(
            ["Person", "Bias", "Comments", "Objects", "Pays", "Bias after"],
            [
                [
                    "Woman" if p.woman else "Man",
                    AMOUNT.show(p.bias),
                    *("yes" if did else "no" for did in (p.spoke, p.objected_as_target or p.objected_as_ally)),
                    AMOUNT.show(p.cost),
                    AMOUNT.show(p.bias_after),
                ]
                for p in room
            ],
        ),
    )


def culture_chart(sim: Simulator, chosen: str) -> Chart:
    bias = {name: _mens_bias(sim.run(CULTURE_STUDY, CULTURES[name])) for name in ("Nobody", chosen)}
    silence = "" if chosen == "Nobody" else f" In silence it reaches {bias['Nobody'].mean[-1]:.2f}."
    return _bias_chart(bias, silence)


def closed_doors_chart(sim: Simulator, readiness: float) -> Chart:
    """Return men's bias when people comment behind closed doors with this share of their usual readiness."""
    bias = {"Nothing is said": _mens_bias(sim.run(CULTURE_STUDY))}
    if not readiness:
        return _bias_chart(bias, "")
    comparison = f" If nothing is said behind closed doors, it ends at {bias['Nothing is said'].mean[-1]:.2f}."
    bias[f"Talk at {exact_percent(readiness)}"] = _mens_bias(sim.run(CULTURE_STUDY.assuming(closed_doors=readiness)))
    chart = _bias_chart(bias, comparison)
    return chart._replace(about=f"{chart.about} The amount of talk is unmeasured.")


def _mens_bias(runs: Runs) -> Spread:
    return spread(runs[BIAS][:, 0, SECOND])


def _bias_chart(bias: dict[str, Spread], comparison: str) -> Chart:
    """Return a line for each case. The title describes the last, and ends with `comparison`."""
    given = CULTURE_STUDY.assumptions
    meetings = [year * given.meetings_per_year for year in range(given.years + 1)]
    traces = [
        trace
        for style, (name, figures) in zip((NEUTRAL, look(3)), bias.items(), strict=False)
        for trace in banded(name, style, meetings, figures, ".2f")
    ]
    start, end = list(bias.values())[-1].mean[[0, -1]]
    return Chart(
        f"Over {meetings[-1]:,} meetings, men's bias {'rises' if end > start else 'falls'} from {start:.2f} "
        f"to {end:.2f}.{comparison}",
        f"20 women and 80 men, under the rules in the paper's text. {BANDS}",
        figure(traces, {"title": "Meetings"}, {"title": "Men's average bias", "range": [0, 0.6]}, height=340),
        lambda: Table(
            ["Meetings", *bias], [[n, *(AMOUNT.show(f.mean[i]) for f in bias.values())] for i, n in enumerate(meetings)]
        ),
    )


def traits_chart() -> Chart:
    traits = {param.label: param.default for param in Assumptions.params().values() if param.kind == "tenths"}
    traces = [
        bars(name, look(i), range(10), tenths, hovertemplate="%{y:.0%}")
        for i, (name, tenths) in enumerate(traits.items(), 3)  # the looks before these are the groups'
    ]
    biased, targets, allies = (f"{1 - tenths.count(0) / 10:.0%}" for tenths in traits.values())
    tenth = {**categories([str(n) for n in range(1, 11)]), "title": "Tenth of people"}
    return Chart(
        f"At the start, {biased} of people ever comment, {targets} ever object as targets and {allies} as allies.",
        "Each tenth's chance of doing so, the same for women and men.",
        figure(traces, tenth, {"title": "Chance", "tickformat": ".0%"}, height=300),
        lambda: Table(["Tenth", *traits], [[i + 1, *(f"{t[i]:.0%}" for t in traits.values())] for i in range(10)]),
    )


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
        lambda: Table(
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
