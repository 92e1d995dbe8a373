"""A figure that a reader can ask about, and how it differs from the baseline."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from parity_lab.engine.chance import Array
from parity_lab.engine.runs import AT_ALL, AT_SENIOR, COST, MEN, RECEIVED, WOMEN, Runs, average
from parity_lab.study.institution import Institution

PERSON = ("a woman", "a man")


class Change(NamedTuple):
    """A mean of run-by-run differences, with its 95% interval."""

    mean: float
    low: float
    high: float

    @property
    def direction(self) -> int:
        """+1 or -1, and 0 where the difference is within the noise."""
        return (self.low > 0) - (self.high < 0)

    @property
    def none(self) -> bool:
        return self.low == self.high == 0


def change(differences: Array) -> Change:
    known = differences[~np.isnan(differences)].astype(np.float64)
    if not len(known):
        return Change(math.nan, math.nan, math.nan)
    mean = float(known.mean())
    if len(known) == 1:
        return Change(mean, -math.inf, math.inf) if mean else Change(0, 0, 0)
    margin = float(stdtrit(len(known) - 1, 0.975) * known.std(ddof=1) / math.sqrt(len(known)))
    return Change(mean, mean - margin, mean + margin)


class Outcome(NamedTuple):
    metric: str
    place: int
    gender: int = WOMEN

    def of(self, runs: Runs, year: int = -1) -> Array:
        values: Array = runs.figures[self.metric][year, self.place, self.gender]
        return values

    def mean(self, runs: Runs, year: int = -1) -> float:
        return float(average(self.of(runs, year)))

    def change(self, runs: Runs, baseline: Runs) -> Change:
        return change(self.of(runs) - self.of(baseline))

    @property
    def needs_meetings(self) -> bool:
        return self.metric != "share"

    @property
    def better(self) -> int:
        """+1 where more counts as a gain for the person concerned, and -1 where less does."""
        return 1 if self.metric == "share" else -1

    def label(self, institution: Institution) -> str:
        who = PERSON[self.gender]
        what = {"share": "Share of women", RECEIVED: f"Comments {who} receives", COST: f"Cost to {who}"}
        return f"{what[self.metric]} {where(institution, self.place)}"

    def show(self, value: float) -> str:
        if math.isnan(value):
            return "–"
        return percent(value, 1) if self.metric == "share" else amount(value)

    def show_change(self, value: float) -> str:
        if math.isnan(value):
            return "–"
        size = f"{abs(value) * 100:.1f} points" if self.metric == "share" else amount(abs(value))
        return ("+" if value > 0 else "−" if value < 0 else "") + size


def headlines(institution: Institution) -> list[Outcome]:
    """Women in senior levels, then the comments and costs of each gender, overall and in senior levels."""
    places = (AT_ALL, AT_SENIOR) if len(institution.levels) > 1 else (AT_ALL,)
    return [
        Outcome("share", places[-1]),
        *(Outcome(metric, at, who) for metric in (RECEIVED, COST) for at in places for who in (WOMEN, MEN)),
    ]


def where(institution: Institution, place: int) -> str:
    if place < 0:
        return "overall" if place == AT_ALL else "in senior levels"
    name = institution.levels[place].name
    return f"at {name}" if "level" in name.lower() else f"at {name} level"


def percent(share: float, digits: int = 0) -> str:
    return "–" if math.isnan(share) else f"{share * 100:.{digits}f}%"


def amount(value: float) -> str:
    """Two decimals, with one more for what would round to nothing and none for large values."""
    size = abs(value)
    return "–" if math.isnan(value) else f"{value:,.{0 if size >= 100 else 3 if 0.0005 <= size < 0.005 else 2}f}"


def listing(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def plural(count: float, one: str, many: str = "") -> str:
    return f"{count:,.0f} {one if round(count) == 1 else many or one + 's'}"


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]
