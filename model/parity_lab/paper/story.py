"""The pictures that explain the model's rules."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from parity_lab.baselines.presets import paper_team
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import BIAS
from parity_lab.engine.runs import Runs, Spread, spread
from parity_lab.loading.defaults import opening_study
from parity_lab.output.chart import (
    AMBER,
    BANDS,
    GREEN,
    GROUP_LOOKS,
    NEUTRAL,
    VIOLET,
    Axis,
    Chart,
    Look,
    Series,
    look,
    rows_chart,
    with_band,
)
from parity_lab.output.tables import Table
from parity_lab.paper.claims import TENTH, more_objectors
from parity_lab.paper.replays import MEETINGS_SHOWN, REPLAYS, WOMEN, Attendee, TeamStory, follow_team
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import TEAM_SIZE, Assumptions
from parity_lab.study.groups import SECOND
from parity_lab.study.levers.base import Lever
from parity_lab.study.levers.objection import ExtraObjection, NoObjection
from parity_lab.study.words import AMOUNT, PERCENT, exact_percent, plural, upper_first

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
    odds, times = f"{men / women:.3g}", f"{(men / women) ** 2:.3g}"
    title = f"With {odds} men to each woman, a woman receives {times} times as many remarks as a man."
    bars = Series("Remarks received", [*received.values()], shape="bars", colours=[one.colour for one in GROUP_LOOKS])
    return rows_chart(
        "With equal numbers, women and men receive the same." if women == men else title,
        "The remarks received among 100 people, who each make one to someone of the other gender.",
        AMOUNT,
        list(received),
        [bars],
    )


def _doings(person: Attendee) -> list[str]:
    """Return what to say beside a person at each stage."""
    as_ally = "objects as an ally" if person.objected_as_ally else ""
    outnumbered = "" if person.may_speak else "outnumbered"
    return [
        f"bias {person.bias:.2f}",
        "comments" if person.spoke else outnumbered,
        "objects" if person.objected_as_target else as_ally,
        f"pays {person.cost:.2g}" if person.cost else "",
        "" if person.bias_after == person.bias else f"{person.bias:.2f} → {person.bias_after:.2f}",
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
    """Return the people around a table, each with what they do at this stage."""
    around = np.linspace(0, 2 * math.pi, 60)
    series = [Series("", 0.6 * np.cos(around), shape="area", at=0.6 * np.sin(around))]
    for seat, person in enumerate(room):
        angle, doing = 2 * math.pi * seat / len(room), _doings(person)[stage]
        name, style = ("Woman", VIOLET) if person.woman else ("Man", AMBER)
        dot = Series(name, [math.cos(angle)], style, "dots", [math.sin(angle)], texts=[doing])
        side: Literal["top", "bottom"] = "top" if math.cos(angle) > 0.1 else "bottom"
        series.append(dot._replace(side=side, sizes=[40 if stage and doing not in ("", "outnumbered") else 28]))
    rows = [["Woman" if person.woman else "Man", *_doings(person)] for person in room]
    plane, about = Axis(span=(-1.55, 1.55), hidden=True), f"Step {stage + 1} of {len(STAGES)}: {STAGES[stage]}."
    numbers = Table(["Person", *map(upper_first, STAGES)], rows)
    return Chart(_narration(room)[stage], about, series, plane, plane, numbers=numbers)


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
    lines = [with_band(name, figures, NEUTRAL, at=meetings) for name, figures in bias.items()]
    lines[-1] = lines[-1]._replace(look=GREEN, weight="front")
    start, end = list(bias.values())[-1].mean[[0, -1]]
    return Chart(
        f"Over {meetings[-1]:,} meetings, men's bias {'rises' if end > start else 'falls'} from {start:.2f} "
        f"to {end:.2f}.{comparison}",
        f"20 women and 80 men, under the rules in the paper's text. {BANDS}",
        lines,
        Axis(AMOUNT, "Men's average bias", (0, 0.6)),
        Axis(title="Meetings"),
    )


def traits_chart() -> Chart:
    traits = {param.label: param.default for param in Assumptions.params().values() if param.kind == "tenths"}
    biased, targets, allies = (f"{1 - tenths.count(0) / 10:.0%}" for tenths in traits.values())
    return Chart(
        f"At the start, {biased} of people ever comment, {targets} ever object as targets and {allies} as allies.",
        "Each tenth's chance of doing so, the same for women and men.",
        [Series(name, tenths, look(i), "bars", texts=[""] * 10) for i, (name, tenths) in enumerate(traits.items(), 3)],
        Axis(PERCENT, "Chance"),
        Axis(title="Tenth of people", names=[str(n) for n in range(1, 11)]),
    )


USUAL, ANY_TENTH, BEST_TENTH = "The usual few", "Any 10% more", "The best-connected 10% more"
SPEAKERS: dict[str, Lever] = {
    "Nobody": NoObjection(),
    USUAL: more_objectors(0),
    ANY_TENTH: more_objectors(TENTH),
    BEST_TENTH: more_objectors(TENTH, "best_connected"),
}
_BIAS_COLOURS = ["#b8c2c7", "#e2b3aa", "#f08a7a", "#dc6266", "#c83a53", "#b3123f"]  # for 0, 0.2… 1
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_LINES_PER_TIE = 2


def network_chart(sim: Simulator, speakers: str, meetings: int) -> Chart:
    """Return the team after so many meetings, in which `speakers`, one of SPEAKERS, object."""
    team, moment = _story(sim, speakers), MEETINGS_SHOWN.index(meetings)
    bias, (x, y), women = team.bias[moment], _spiral(team.ties), np.arange(TEAM_SIZE) < WOMEN
    colours, sizes = np.array(_BIAS_COLOURS)[np.rint(5 * bias).astype(int)], 13 * np.sqrt(team.ties)

    def dots(name: str, style: Look, who: Array, larger: int = 0) -> Series:
        return Series(name, y[who], style, "dots", x[who], sizes=sizes[who] + larger)

    series = [
        _ties(team, x, y),
        dots("Women", VIOLET, women)._replace(colours=colours[women].tolist()),
        dots("Men", NEUTRAL, ~women)._replace(colours=colours[~women].tolist()),
        dots("Newly objects", Look(GREEN.colour, "circle-open"), team.recruited, 9),
    ]
    rows = [
        ["Woman" if women[i] else "Man", "yes" if team.recruited[i] else "no", *map(AMOUNT.show, figures)]
        for i, figures in enumerate(zip(team.ties, team.bias[0], bias, strict=True))
    ]
    header = ["Person", "Newly objects", "Ties", "Bias at the start", f"Bias after {meetings:,} meetings"]
    plane = Axis(span=(-1.06, 1.06), hidden=True)
    return Chart(
        _finding(sim, speakers, meetings),
        f"One team of {WOMEN} women and {TEAM_SIZE - WOMEN} men, averaged over {REPLAYS} replays of its meetings. "
        "Redder marks are more biased. Larger ones have more ties, spread as in one law firm. Lines join people to "
        "those whom they meet most.",
        [one for one in series if len(one.values)],
        plane,
        plane,
        numbers=Table(header, rows),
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
    """Return each person's x and y on a sunflower spiral, with the best connected in the middle."""
    mixed_seats = np.arange(TEAM_SIZE) * 37 % TEAM_SIZE  # a team is seated by bias, which must not shape the picture
    order = np.lexsort((mixed_seats, -ties))
    step = np.argsort(order)
    radius, angle = np.sqrt((ties[order].cumsum()[step] / ties.sum() + step / TEAM_SIZE) / 2), step * _GOLDEN_ANGLE
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)])


def _ties(team: TeamStory, x: Array, y: Array) -> Series:
    """Return a line from each person to those whom they meet most, with a gap after each."""
    path = []
    for person, met in enumerate(team.met):
        for partner in np.argsort(-met, kind="stable")[: round(_LINES_PER_TIE * team.ties[person])]:
            path += [person, partner, TEAM_SIZE]
    x, y = np.append(x, math.nan), np.append(y, math.nan)
    return Series("", y[path], Look(NEUTRAL.faded(0.22)), at=x[path], weight="faint")
