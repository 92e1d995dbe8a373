"""What an employer's future returns would say of the simulated people.

Returns swing by far more than chance in who comes and goes explains. The rest is added here to each run's shares, and
is the same with levers as without. So a lever's effect comes from the simulated people alone.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from parity_lab.engine.careers import split
from parity_lab.engine.chance import Stream, normal_scores, round_at_random
from parity_lab.study import (
    FIRST,
    PAY_STEPS,
    Array,
    CourseRules,
    Ladder,
    ReturnConstants,
    ratio,
    typical_path,
    year_zero,
)

_BY_QUARTER = np.array([1.14, 1.05, 0.95, 0.86])
_MEMORY = 0.7  # the part of the variance from chance that a quarter still holds a year later


class Filing(NamedTuple):
    """How one year's return departs from the simulated people, in each run."""

    offset: Array
    """What is added to women's share, as (level, run)."""
    pay: Array | None
    """As (level, run, group). Women's is scaled so that the baseline's pay gap keeps to its course."""

    rounding: Array | None = None
    """Each run's draw for rounding to whole people. Year 0 has none, so that it has a return's exact shares."""

    def people(self, simulated: Array) -> Array:
        """Return the people as filed. They are cut into equal quarters anew, since a freeze thins the lowest most."""
        seats = simulated.sum(axis=-1)
        cuts = np.linspace(0, seats.sum(axis=0), len(seats) + 1).round()
        below = np.clip(cuts[:, None] - (seats.cumsum(axis=0) - seats), 0, seats)  # as (cut, level, run)
        women = np.diff((below * simulated[..., FIRST] / np.maximum(seats, 1)).sum(axis=1), axis=0)
        seats = np.diff(cuts, axis=0)
        women = women + self.offset * seats
        return split(
            seats, np.clip(women if self.rounding is None else round_at_random(women, self.rounding), 0, seats)
        )


def bands(women: Array, staff: Array, year: Array | int, constants: ReturnConstants) -> tuple[Array, Array]:
    """Return half the 80% band of each quarter's share, on the last axis, and half that of the pay gap."""
    by_size = (staff / 1000) ** -0.2
    shares = np.sqrt(np.clip(4 * women * (1 - women), 0.2, 1) * (constants.noise**2 + constants.wander**2 * year))
    return shares * by_size * _BY_QUARTER, by_size * np.sqrt(constants.gap_noise**2 + constants.gap_wander**2 * year)


def filings(ladder: Ladder, rules: CourseRules | None, years: int, runs: int, stream: Stream) -> list[Filing]:
    """Return the filings of years 0 onwards, or none for a baseline with no returns. Year 0 is the latest exactly."""
    if not (rules and rules.start and rules.constants.returns):
        return []
    start, constants = rules.start, rules.constants.returns
    today, women, seats = year_zero(ladder, runs).shares, np.array(start.women), ladder[0].seats
    first = np.array(start.latest.women)[:, None] - today
    found = [Filing(first, _pay(today + first, start.latest.mean_gap))]
    rounding = stream.uniform((runs,))
    # A row for each quarter and one for the pay gap, and a last that gives the quarters half their variance in common.
    draws = ndtri(stream.uniform((years, 2, len(ladder) + 2, runs)))
    draws[:, :, :-2] += draws[:, :, -1:]
    swings = constants.noise * draws[:, 0, :-1] + constants.wander * draws[:, 1, :-1].cumsum(axis=0)
    for year, (expected, scores) in enumerate(
        zip(typical_path(ladder, rules, years), normal_scores(swings), strict=True), 1
    ):
        band, gap_band = (half / ndtri(0.9) for half in bands(women, np.array(4 * seats), year, constants))
        by_chance = women * (1 - women) / seats * (1 - _MEMORY**year)
        offset = women[:, None] - today + np.sqrt(np.maximum(band**2 - by_chance, 0))[:, None] * scores[:-1]
        gap = None
        if start.mean_gap is not None:
            gap = np.minimum(start.mean_gap * (1 - constants.gap_closing) ** year + gap_band * scores[-1], 1)
        found.append(Filing(offset, _pay(np.clip(expected.shares + offset, 0, 1), gap), rounding))
    return found


def _pay(women: Array, gap: Array | float | None) -> Array | None:
    """Return the pay at which quarters with these shares of women have this gap."""
    if gap is None:
        return None
    steps = np.array(PAY_STEPS)[:, None]
    first, second = (ratio((shares * steps).sum(axis=0), shares.sum(axis=0)) for shares in (women, 1 - women))
    return np.stack(np.broadcast_arrays(steps * (1 - gap) * second / first, steps), axis=-1)
