"""The post's ladder: each level is a fixed fraction of the one below, less the bias against one group."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from parity_lab.output.chart import AMBER, VIOLET, Axis, Chart, Series
from parity_lab.output.tables import Table
from parity_lab.study.groups import FIRST, SECOND, Groups
from parity_lab.study.ladder import promotion_chance
from parity_lab.study.words import MISSING, percent, upper_first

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


def bias_for_top_share(first: int, second: int, rate: float, levels: int, top: float) -> float | None:
    """Return the bias that, applied at every promotion, gives the share `top` at the top, or None if none can."""
    bias = 1 - math.pow(top * (first + second) / first, 1 / (levels - 1))

    def excess(tried: float) -> float:
        return float(snapshot(first, second, rate, [tried] * (levels - 1))[-1].share) - top

    if abs(excess(bias)) < 1e-6:
        return bias
    # A group ran out on the way, so only a stronger bias can get there. Beyond these, all of a group are promoted.
    strongest = 1.0 if bias > 0 else 1 - 1 / rate
    if excess(bias) * excess(strongest) > 0:
        return None
    from scipy.optimize import brentq  # slow to import, and seldom needed

    return float(brentq(excess, bias, strongest))


def _exact(value: float) -> Fraction:
    return Fraction(str(round(value, 10)))


def _half_up(value: Fraction) -> int:
    return math.floor(value + Fraction(1, 2))


def chance_sentence(step: PostLevel, groups: Groups) -> str:
    """Return a sentence on each group's chance at the first promotion, which leads to `step`."""
    if step.chance is None:
        return f"At the first promotion, only {groups.people(FIRST if step.share else SECOND)} are promoted."
    return (
        f"At the first promotion, the chance of promotion for {groups.one()} is {percent(step.chance)} of that for "
        f"{groups.one(SECOND)}."
    )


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


def reverse_answer(first: int, second: int, rate: float, levels: int, top: float, groups: Groups) -> str:
    """Return sentences on the bias that would give the share `top` at the top."""
    journey = f"from {snapshot(first, second, rate, [])[0].row[3]}% to {percent(top)} over {levels} levels"
    bias = bias_for_top_share(first, second, rate, levels, top)
    if bias is None:
        return f"No bias can go {journey}: with {percent(rate)} promoted, one group runs out of people first."
    favour = f", which favours {groups.people()}" if round(bias, 3) < 0 else ""
    return (
        f"Going {journey} takes a promotion bias of {percent(bias, 1)} at every promotion{favour}. "
        f"{chance_sentence(snapshot(first, second, rate, [bias])[1], groups)} "
        "Past hiring can produce the same picture, so this is no evidence of bias."
    )


def ladder_table(steps: Sequence[PostLevel], groups: Groups) -> Table:
    chance = f"Chance of promotion into it, {groups.people()} against {groups.people(SECOND)}"
    return Table(
        ["Level", *groups, "Promotions", *(f"% {name}" for name in groups), chance],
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


def pyramid(ladders: Mapping[str, Sequence[PostLevel]], groups: Groups) -> Chart:
    """Return a pyramid for each ladder. Sizes can differ ten-thousandfold, so widths are on a log scale."""
    series = []
    for panel, steps in enumerate(ladders.values()):
        widths = np.array([1.5 + math.log10(max(float(step.size), 1)) for step in steps[::-1]])
        firsts = widths * [float(step.share) for step in steps[::-1]]
        bars = Series("", firsts, VIOLET, "bars", start=-widths / 2, texts=[""] * len(steps), panel=panel)
        series += [
            bars._replace(name=groups.heading(FIRST)),
            bars._replace(name=groups.heading(SECOND), values=widths - firsts, look=AMBER, start=firsts - widths / 2),
            Series(
                "", -widths / 2, shape="text", texts=[f"{s.row[3]}% " for s in steps[::-1]], side="left", panel=panel
            ),
        ]
    levels = [f"Level {i + 1}" for i in range(len(steps))]
    rows = [[name, *(percent(float(one[i].share), 1) for one in ladders.values())] for i, name in enumerate(levels)]
    first, *others = ladders.values()
    corrected = f", or {others[0][-1].row[3]}% with the correction" if others else ""
    return Chart(
        f"{upper_first(groups.people())} are {first[0].row[3]}% of the entry level "
        f"and {first[-1].row[3]}% of the top{corrected}.",
        f"Each bar is a level, labelled with its share of {groups.people()}. Widths are on a log scale.",
        series,
        Axis(span=(-widths[-1] * 0.8, widths[-1] * 0.52), hidden=True),
        Axis(names=levels[::-1]),
        sideways=True,
        panels=list(ladders) if others else (),
        numbers=Table(["Level", *ladders], rows),
    )
