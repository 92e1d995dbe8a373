"""The pictures that explain the model's rules: the remarks, the meetings' culture, and the post's ladder."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.presets import paper_team
from parity_lab.engine.results import BIAS, spread
from parity_lab.loading.defaults import opening_study
from parity_lab.output.chart import (
    AMBER,
    BANDS,
    GROUP_LOOKS,
    VIOLET,
    Axis,
    Chart,
    Series,
    look,
    rows_chart,
    with_band,
)
from parity_lab.output.tables import Table
from parity_lab.paper.claims import more_objectors
from parity_lab.running.simulator import Simulator
from parity_lab.study.ladder import promotion_chance
from parity_lab.study.levers.base import Lever
from parity_lab.study.levers.objection import NoObjection
from parity_lab.study.study import Study
from parity_lab.study.words import AMOUNT, MISSING, SECOND, percent

_TEAM = opening_study(paper_team()).assuming(history_years=0)
_NETWORKED = _TEAM.assuming(network=True)
Culture = tuple[Study, Sequence[Lever]]
OBJECTORS: dict[str, Culture] = {
    "Nobody": (_TEAM, [NoObjection()]),
    "A few, as in studies": (_TEAM, []),
    "10% more": (_TEAM, [more_objectors(0.1)]),
    "30% more": (_TEAM, [more_objectors(0.3)]),
}
SPEAKERS: dict[str, Culture] = {
    "The usual few": (_NETWORKED, []),
    "Any 10% more": (_NETWORKED, [more_objectors(0.1)]),
    "The best-connected 10% more": (_NETWORKED, [more_objectors(0.1, "best_connected")]),
}
CLOSED_DOORS: dict[str, Culture] = {
    "Nothing is said": (_TEAM, []),
    "Half as readily": (_TEAM.assuming(closed_doors=0.5), []),
    "Just as readily": (_TEAM.assuming(closed_doors=1.0), []),
}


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


def culture_chart(sim: Simulator, cultures: Mapping[str, Culture], chosen: str) -> Chart:
    """Return men's bias over the meetings in each of these cultures, with the chosen one in front."""
    given = _TEAM.assumptions
    meetings = [year * given.meetings_per_year for year in range(given.years + 1)]
    bias = {name: spread(sim.run(*culture)[BIAS][:, 0, SECOND]) for name, culture in cultures.items()}
    lines = [
        with_band(name, figures, look(i), at=meetings, weight="front" if name == chosen else "usual")
        for i, (name, figures) in enumerate(bias.items())
    ]
    start, end = bias[chosen].mean[[0, -1]]
    return Chart(
        f"“{chosen}”: over {meetings[-1]:,} meetings, men's bias goes from {start:.2f} to {end:.2f}.",
        f"20 women and 80 men, under the rules in the paper's text. {BANDS}",
        lines,
        Axis(AMOUNT, "Men's average bias"),
        Axis(title="Meetings"),
    )


EXAMPLES = {
    "No bias": (50_000, 50_000, 0.0),
    "“5% bias”": (50_000, 50_000, 0.1),
    "“10% bias”": (50_000, 50_000, 0.2),
    "“10% bias”, 30% women": (30_000, 70_000, 0.2),
}
"""The post's tables: each group at entry, and the bias. All have five levels and promote a tenth."""


class PostLevel(NamedTuple):
    """One level, in exact fractions, since the post's rounding turns on values such as 40.5."""

    size: Fraction
    share: Fraction
    rate: Fraction
    people: tuple[int, int]
    """Each group, in whole people."""
    chance: float | None = None
    """The first group's chance of promotion into this level ÷ the second's."""
    ran_out: bool = False
    """Whether the bias asked for more of one group than the level below has."""

    @property
    def row(self) -> tuple[int, int, int, int, int]:
        """This level as a row of the post's table: women, men, promotions, % women and % men."""
        percents = _half_up(100 * self.share), _half_up(100 * (1 - self.share))
        return *self.people, _half_up(self.size * self.rate), *percents


def snapshot(first: int, second: int, rate: float, biases: Sequence[float]) -> list[PostLevel]:
    """Return the post's ladder: the entry level, and one more level for each bias."""
    steps = [PostLevel(Fraction(first + second), Fraction(first, first + second), _exact(rate), (first, second))]
    for bias in biases:
        steps.append(_promoted(steps[-1], _exact(bias)))
    return steps


def _promoted(below: PostLevel, bias: Fraction) -> PostLevel:
    """Return the next level up. If a group runs out of people, the other takes the remaining posts."""
    size, wanted = below.size * below.rate, min(Fraction(1), below.share * (1 - bias))
    share = min(max(wanted, 1 - (1 - below.share) / below.rate), below.share / below.rate)
    whole = _half_up(size)
    first = min(max(_half_up(size * share), whole - below.people[1]), below.people[0])
    chance = promotion_chance(float(1 - share / below.share), float(below.share)) if 0 < share < 1 else None
    return PostLevel(size, share, below.rate, (first, whole - first), chance, share != wanted)


def _exact(value: float) -> Fraction:
    return Fraction(str(round(value, 10)))


def _half_up(value: Fraction) -> int:
    return math.floor(value + Fraction(1, 2))


def chance_sentence(step: PostLevel) -> str:
    """Return a sentence on each group's chance at the first promotion, which leads to `step`."""
    if step.chance is None:
        return f"At the first promotion, only {'women' if step.share else 'men'} are promoted."
    return f"At the first promotion, the chance of promotion for a woman is {percent(step.chance)} of that for a man."


def ladder_notes(steps: Sequence[PostLevel]) -> list[str]:
    notes = []
    if any(step.ran_out for step in steps):
        notes.append(
            "This bias asks for more of one group than there are. All of them are promoted, and the other group "
            "takes the posts that are left."
        )
    if steps[-1].size < 1:
        notes.append("The top has less than one person. Its shares still hold, but try a higher promotion rate.")
    return notes


def ladder_table(steps: Sequence[PostLevel]) -> Table:
    return Table(
        ["Level", "Women", "Men", "Promotions", "% women", "% men", "Chance of promotion into it, women against men"],
        [
            [
                f"Level {i}",
                *(f"{count:,}" for count in step.row[:3]),
                *(f"{share}%" for share in step.row[3:]),
                MISSING if step.chance is None else percent(step.chance),
            ]
            for i, step in enumerate(steps, 1)
        ],
    )


def pyramid(ladders: Mapping[str, Sequence[PostLevel]]) -> Chart:
    """Return a pyramid for each ladder. Sizes can differ ten-thousandfold, so widths are on a log scale."""
    series = []
    for panel, steps in enumerate(ladders.values()):
        widths = np.array([1.5 + math.log10(max(float(step.size), 1)) for step in steps[::-1]])
        firsts = widths * [float(step.share) for step in steps[::-1]]
        bars = Series("", firsts, VIOLET, "bars", start=-widths / 2, texts=[""] * len(steps), panel=panel)
        series += [
            bars._replace(name="Women"),
            bars._replace(name="Men", values=widths - firsts, look=AMBER, start=firsts - widths / 2),
            Series(
                "", -widths / 2, shape="text", texts=[f"{s.row[3]}% " for s in steps[::-1]], side="left", panel=panel
            ),
        ]
    levels = [f"Level {i + 1}" for i in range(len(steps))]
    rows = [[name, *(percent(float(one[i].share), 1) for one in ladders.values())] for i, name in enumerate(levels)]
    first, *others = ladders.values()
    corrected = f", or {others[0][-1].row[3]}% with the correction" if others else ""
    return Chart(
        f"Women are {first[0].row[3]}% of the entry level and {first[-1].row[3]}% of the top{corrected}.",
        "Each bar is a level, labelled with its share of women. Widths are on a log scale.",
        series,
        Axis(span=(-widths[-1] * 0.8, widths[-1] * 0.52), hidden=True),
        Axis(names=levels[::-1]),
        sideways=True,
        panels=list(ladders) if others else (),
        numbers=Table(["Level", *ladders], rows),
    )
