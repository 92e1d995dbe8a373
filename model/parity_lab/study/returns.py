"""Pay gap returns: women's share of each quarter of a staff by hourly pay, and where they leave a simulation to start.

A return is noisy, and about 3% look mistaken. So a simulation starts from several, and not from the latest alone.
"""

import tomllib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from parity_lab.saving import packaged
from parity_lab.study.params import Array, CalendarYear, Declared

QUARTERS = ("Lower", "Lower middle", "Upper middle", "Top")
PAY_STEPS = (1.0, 1.2, 1.44, 1.944)
"""What each quarter is assumed to be paid, against the lowest. Larger steps fitted the published returns worse."""
STAFF_IN_BAND = {
    "Less than 250": 200,
    "250 to 499": 350,
    "500 to 999": 700,
    "1000 to 4999": 2000,
    "5000 to 19,999": 9000,
    "20,000 or more": 35_000,
}
USUAL_STAFF = 500
_JUMP = 0.2  # a figure that is further than this from its neighbours' looks mistaken
_COMPARABLE, _RECENT = 6, 3  # the most years between returns that are compared, and between those that are averaged


class Industry(NamedTuple):
    first_division: int
    """The lowest first two digits of its SIC codes."""
    employers: str
    other_words: str
    """What people also search it by."""


INDUSTRIES = {name: Industry(**own) for name, own in tomllib.loads(packaged("study/industries.toml")).items()}
_Share = Annotated[float, Field(ge=0, le=1, strict=True)]


class Return(Declared):
    year: CalendarYear
    """That of the day on which the staff were counted."""
    women: tuple[_Share, ...] = Field(min_length=4, max_length=4)
    """Their share of each quarter, the lowest paid first."""
    mean_gap: float | None = Field(default=None, ge=-10, le=1, strict=True)
    """1 − women's mean hourly pay ÷ men's."""

    @classmethod
    def from_percent(cls, year: int, women: Sequence[float], gap: float | None) -> Self:
        """Return the return with these percentages, as the service publishes them and people type them."""
        shares = tuple(round(share / 100, 6) for share in women)
        return cls(year=year, women=shares, mean_gap=None if gap is None else round(gap / 100, 6))

    def share_of(self, quarters: Sequence[int]) -> float:
        return sum(self.women[quarter] for quarter in quarters) / len(quarters)


class ReturnConstants(Declared):
    """How employers' later returns followed from their earlier ones. Bands are half the 80% band, at 1,000 staff."""

    settling: _Share
    """The part of a quarter's distance from its neighbours that is gone by the next return, as it was noise."""
    evening: _Share
    """The part of that distance that it closes each year."""
    towards_half: _Share
    """The part of its distance from a half that it closes each year."""
    noise: _Share
    """The band of a return's own noise."""
    wander: _Share
    """The band of one year's lasting change."""
    gap_settling: _Share
    """The part of the pay gap that is gone by the next return."""
    gap_closing: _Share
    """The part of it that closes each year."""
    gap_noise: _Share
    gap_wander: _Share


class Start(NamedTuple):
    """The latest return, which is year 0, and the figures that later years move on from."""

    latest: Return
    women: tuple[float, ...]
    mean_gap: float | None


def to_neighbours(shares: Array) -> Array:
    """Return how far each level is from the mean of those above and below it. An end is its own outer neighbour."""
    padded = np.concatenate([shares[:1], shares, shares[-1:]])
    return np.asarray((padded[:-2] + padded[2:]) / 2 - shares)


@lru_cache(maxsize=64)
def start_of(returns: tuple[Return, ...], constants: ReturnConstants) -> Start:
    steady = without_noise(returns)
    women, gap = np.array(steady.women), steady.mean_gap and steady.mean_gap * (1 - constants.gap_settling)
    return Start(returns[-1], tuple((women + constants.settling * to_neighbours(women)).tolist()), gap)


def mistaken(returns: Sequence[Return]) -> dict[int, str]:
    """Return, by year, what seems to be wrong with each return that is out of line with its neighbours."""
    gaps = {one.year: np.array(one.mean_gap) for one in returns if one.mean_gap is not None}
    women = {one.year: np.array(one.women) for one in returns}
    jump = f"is over {100 * _JUMP:.0f} points from its neighbours'"
    found = dict.fromkeys(_out_of_line(gaps), f"its pay gap {jump}")
    for year, usual in _out_of_line(women).items():
        readings = {"its quarters may be reversed": women[year][::-1], "women and men may be swapped": 1 - women[year]}
        fitting = (words for words, read in readings.items() if np.abs(read - usual).max() < _JUMP / 2)
        found[year] = next(fitting, f"a quarter's share {jump}")
    return dict(sorted(found.items()))


def _out_of_line(figures: Mapping[int, Array]) -> dict[int, Array]:
    """Return the years whose figures are far from the median of the three around them, each with that median.

    Where there are only two and they disagree, both are out of line.
    """
    found = {}
    for year, own in figures.items():
        near = [other for other in figures if abs(other - year) <= _COMPARABLE]
        first = max(0, min(near.index(year) - 1, len(near) - 3))
        usual = np.median([figures[other] for other in near[first : first + 3]], axis=0)
        if np.abs(own - usual).max().round(6) > (_JUMP / 2 if len(near) == 2 else _JUMP):
            found[year] = usual
    return found


def trusted(returns: Sequence[Return]) -> list[Return]:
    """Return the last three or fewer that look right, which set the course. If none does, the last three set it."""
    odd, recent = mistaken(returns), [one for one in returns if returns[-1].year - one.year <= _COMPARABLE]
    sound = [one for one in recent if one.year not in odd]
    return [one for one in sound[-3:] if sound[-1].year - one.year <= _RECENT] or recent[-3:]


def without_noise(returns: Sequence[Return]) -> Return:
    """Return the latest year's figures as a third of the last trusted return, and two thirds of their median."""

    def steady(figures: Sequence[Any]) -> Any:
        return (np.add(figures[-1], 2 * np.median(figures, axis=0)) / 3).tolist()

    latest, used = returns[-1], trusted(returns)
    gaps = [one.mean_gap for one in used if one.mean_gap is not None]
    gap = steady(gaps) if gaps and latest.mean_gap is not None else latest.mean_gap
    return Return(year=latest.year, women=steady([one.women for one in used]), mean_gap=gap)


def measured_from(returns: Sequence[Return]) -> Return:
    """Return the figures that a gain is counted from: the latest return's, unless that looks mistaken."""
    return without_noise(returns) if returns[-1].year in mistaken(returns) else returns[-1]
