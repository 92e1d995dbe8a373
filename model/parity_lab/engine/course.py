"""Each run's own version of the baseline's course, since organisations that start alike do not move alike."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from parity_lab.engine.chance import Array, Stream, normal_scores
from parity_lab.engine.rates import Rates
from parity_lab.study.course import CourseRules
from parity_lab.study.expected_path import Turnover, expected_path, expected_year, typical_path, year_zero
from parity_lab.study.ladder import Ladder

_SETTLING_YEARS = 10
"""A run strays in proportion to time for about this long, and then in proportion to its square root."""
_EDGE = 1e-3  # the probit of a share of 0 or 1 is infinite


class RateChanges(NamedTuple):
    """How one year's rates differ from the ladder's own. Arrays are (level, run)."""

    promotion_bias: Array
    promotion_doubt: Array
    hire_share: Array

    def applied_to(self, rates: Rates) -> Rates:
        """Return the rates of this year."""
        return rates._replace(
            promotion_bias=rates.promotion_bias + self.promotion_bias,
            promotion_doubt=self.promotion_doubt,
            hire_share=np.clip(rates.hire_share + self.hire_share, 0, 1),
        )


def yearly_changes(ladder: Ladder, rules: CourseRules, years: int, rates: Rates, stream: Stream) -> list[RateChanges]:
    """Return the changes, for years 1 onwards, that lead each run along its own path around the expected one.

    The steady and even courses miss what real organisations did by more than the typical one, so their runs also
    stray by their distance from it. Each run's rates are solved at its own turnover, which so leaves the course alone.
    """
    expected = expected_path(ladder, rules, years)
    typical = expected if rules.course == "typical" else typical_path(ladder, rules, years)
    turnover, runs = Turnover(rates.exit_rate, rates.outside_hires), rates.hire_share.shape[1]
    is_drawn = any(origin.is_drawn for level in ladder for _, origin in level.origins)
    draws = ndtri(stream.uniform((len(ladder) + 1, runs)))
    draws = normal_scores(draws[0] + draws[1:])  # all levels share half of the variance
    today = own = on_course = year_zero(ladder, runs)
    changes = []
    for year, (centre, usual) in enumerate(zip(expected, typical, strict=True), 1):
        middle = probit(centre.shares)
        spread = np.hypot(straying(rules.constants.doubt, year), middle - probit(usual.shares))
        # Scaling the middle so keeps the mean of the runs' shares at the expected share.
        wanted = ndtr(middle * np.sqrt(1 + spread**2) + spread * draws) + centre.shares - ndtr(middle)
        own = expected_year(ladder, own.people, year, wanted, turnover if is_drawn else None)
        if is_drawn and rules.course != "even":  # the gap that the course implies depends on the turnover
            centre = on_course = expected_year(ladder, on_course.people, year, centre.shares, turnover)
        changes.append(
            RateChanges(
                promotion_bias=centre.promotion_bias - today.promotion_bias,
                promotion_doubt=own.promotion_bias - centre.promotion_bias,
                hire_share=own.hire_share - today.hire_share,
            )
        )
    return changes


def straying(doubt: float, year: int) -> float:
    """Return the standard deviation of the runs' paths around the expected one, on the probit scale."""
    return float(doubt * year / np.sqrt(1 + year / _SETTLING_YEARS))


def probit(shares: Array) -> Array:
    """Return the normal quantiles of shares. On this scale a share near 0 or 1 moves less than one near a half."""
    quantiles: Array = ndtri(np.clip(shares, _EDGE, 1 - _EDGE))
    return quantiles
