"""The combined effect of a scenario's levers in one year. The engine sees only this, never the levers."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

Rate = Literal["exit_rate", "promotion_bias", "outside_hires", "hire_share", "hires_made"]
"""The rates that a lever can move. The exit rate and the share of hires are the first group's.

`hires_made` is the part of the outside hires that are due and are made. With no lever it is 1.
"""


Levels = tuple[int, ...]
"""Some levels, by their indices from 0 at entry."""


class Shift(NamedTuple):
    """A change that moves a rate at some levels the fraction `strength` of the way into the range `low` to `high`."""

    rate: Rate
    levels: Levels
    strength: float
    low: float = -math.inf
    high: float = math.inf
    most_rise: float = math.inf
    """The furthest that it may raise the rate."""


class Reset(NamedTuple):
    """A replacement of people, so that these levels start the year with the first group at `share`."""

    levels: Levels
    share: float


class Recruitment(NamedTuple):
    """The shares of each group who are recruited to always object at these levels, from those who never did."""

    levels: Levels
    targets: float
    allies: float
    best_connected: bool = False
    """Whether those with most ties are taken first. It counts only in a network."""


class Conditions(NamedTuple):
    shifts: tuple[Shift, ...] = ()
    resets: tuple[Reset, ...] = ()
    recruitments: tuple[Recruitment, ...] = ()
    silence: float = 0.0
    """The share of objections that are withheld."""

    @property
    def on_careers(self) -> "Conditions":
        return Conditions(self.shifts, self.resets)


Schedule = tuple[Conditions, ...]
"""The conditions of each year from year 1. Equal schedules give equal results, so they key the cache."""


def combined(effects: Iterable[Conditions]) -> Conditions:
    """Return the sum of several levers' effects. Their order does not matter."""
    shifts, resets, recruitments, silence = zip(Conditions(), *effects, strict=True)
    return Conditions(
        tuple(sorted(shift for some in shifts for shift in some if shift.strength)),
        tuple(sorted(reset for some in resets for reset in some)),
        tuple(sorted(one for some in recruitments for one in some if one.targets or one.allies)),
        max(silence),
    )
