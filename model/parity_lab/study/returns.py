"""Pay gap returns: women's share of each quarter of a staff by hourly pay, and where they leave a simulation to start.

A return is noisy, and about 3% look mistaken. So a simulation starts from several, and not from the latest alone.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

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


class Industry(NamedTuple):
    first_division: int
    """The lowest first two digits of its SIC codes."""
    employers: str
    other_words: str
    """What people also search it by."""


INDUSTRIES = {
    "Agriculture": Industry(1, "farming employers", "farm forestry fishing"),
    "Mining": Industry(5, "mining employers", "oil gas quarrying"),
    "Manufacturing": Industry(10, "manufacturers", "factory engineering automotive pharmaceutical"),
    "Energy": Industry(35, "energy suppliers", "electricity power utilities"),
    "Water and waste": Industry(36, "employers in water and waste", "recycling utilities"),
    "Construction": Industry(41, "construction firms", "building builders"),
    "Wholesale and retail": Industry(45, "wholesalers and retailers", "shop store supermarket"),
    "Transport": Industry(49, "transport employers", "logistics rail airline haulage"),
    "Hotels and food": Industry(55, "employers in hotels and food", "hospitality restaurant catering pub"),
    "Information and communication": Industry(58, "media and technology firms", "it tech software telecoms"),
    "Finance and insurance": Industry(64, "finance and insurance firms", "bank banking financial investment"),
    "Real estate": Industry(68, "real estate firms", "property housing"),
    "Professional and technical": Industry(69, "professional firms", "law legal consulting accounting research"),
    "Administrative services": Industry(77, "administrative service firms", "recruitment cleaning security"),
    "Public administration": Industry(84, "public bodies", "government council sector"),
    "Education": Industry(85, "employers in education", "school college university academy"),
    "Health and social work": Industry(86, "employers in health and care", "nhs hospital healthcare"),
    "Arts and recreation": Industry(90, "employers in arts and recreation", "sport leisure entertainment"),
    "Other services": Industry(94, "other service employers", "charity membership"),
}
_Share = Annotated[float, Field(ge=0, le=1, strict=True)]


class Return(Declared):
    year: CalendarYear
    """That of the day on which the staff were counted."""
    women: tuple[_Share, ...] = Field(min_length=4, max_length=4)
    """Their share of each quarter, the lowest paid first."""
    mean_gap: float | None = Field(default=None, ge=-10, le=1, strict=True)
    """1 − women's mean hourly pay ÷ men's."""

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
    women, gap = _without_noise([one.women for one in returns]), None
    if returns[-1].mean_gap is not None:
        gap = float(_without_noise([one.mean_gap for one in returns if one.mean_gap is not None]))
        gap *= 1 - constants.gap_settling
    return Start(returns[-1], tuple((women + constants.settling * to_neighbours(women)).tolist()), gap)


def mistaken(returns: Sequence[Return]) -> dict[int, str]:
    """Return, by year, what seems to be wrong with each return that is out of line with its neighbours."""
    gaps = {one.year: one.mean_gap for one in returns if one.mean_gap is not None}
    jump = f"is over {100 * _JUMP:.0f} points from its neighbours'"
    found = {year: f"its pay gap {jump}" for i, year in enumerate(gaps) if _is_odd([*gaps.values()], i)}
    women = np.array([one.women for one in returns])
    for i, (one, own) in enumerate(zip(returns, women, strict=True)):
        if _is_odd(women, i):
            readings = {
                f"a quarter's share {jump}": own,
                "its quarters may be reversed": own[::-1],
                "women and men may be swapped": 1 - own,
            }
            misses = {words: np.abs(read - _usual(women, i)).max() for words, read in readings.items()}
            found[one.year] = next((words for words, miss in misses.items() if miss < _JUMP / 2), next(iter(misses)))
    return dict(sorted(found.items()))


def _usual(figures: Sequence[Any] | Array, position: int) -> Array:
    """Return the median of the three returns around one."""
    first = max(0, min(position - 1, len(figures) - 3))
    return np.asarray(np.median(figures[first : first + 3], axis=0))


def _is_odd(figures: Sequence[Any] | Array, position: int) -> bool:
    """Whether a return is out of line. Where there are only two and they disagree, both are."""
    most = _JUMP / 2 if len(figures) == 2 else _JUMP
    return bool(np.abs(figures[position] - _usual(figures, position)).max().round(6) > most)


def _without_noise(figures: Sequence[Any]) -> Array:
    """Return a third of the latest and two thirds of the median of the last three, among those that look right."""
    sound = [figure for i, figure in enumerate(figures) if not _is_odd(figures, i)] or [_usual(figures, len(figures))]
    return np.asarray(np.add(sound[-1], 2 * np.median(sound[-3:], axis=0)) / 3)
