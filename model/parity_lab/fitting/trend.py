"""Each level's recent trend in headcounts, and how much of it could be chance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.fitting.flows import RECENT_YEARS
from parity_lab.fitting.steady import complete
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution, PastYear
from parity_lab.study.ladder import expected_flows

USUAL_TREND = 0.01
"""The yearly change in a level's share that a lasting trend typically has."""
_LEAST_TURNOVER = 0.05


class Trend(NamedTuple):
    """The recent trend in the first group's share, and its sampling variance. Arrays are by level."""

    pace: Array
    """The mean yearly change in the first group's share."""
    variance: Array
    """The variance of `pace` from chance in who leaves and who arrives. It is infinite for a level that was empty."""
    years: int

    def weight(self, usual: float) -> Array:
        """Return how far to believe each level's trend, from 0 to 1, where lasting ones are of the size `usual`."""
        return usual**2 / (usual**2 + self.variance)


def trend_start(history: Sequence[PastYear], years: int = RECENT_YEARS) -> tuple[PastYear, int]:
    """Return the earlier year that is nearest to `years` before the last, and how long before the last it is."""
    spans = [(past, (history[-1].year or 0) - (past.year or 0)) for past in history[:-1]]
    return min(spans, key=lambda found: abs(found[1] - years))


def own_trend(institution: Institution, years: int) -> Trend:
    """Return the trend over about so many years. The history must have two years or more."""
    start, span = trend_start(institution.history, years)
    ladder = tuple(level.numbers for level in institution.levels)
    paces, variances = [], []
    for level, flow, before in zip(ladder, expected_flows(ladder), start.people, strict=True):
        share = (level.people[FIRST] + 1) / (level.seats + 2)  # never 0 or 1, which would rule chance out
        turnover = max(flow.vacancies / level.seats, _LEAST_TURNOVER)
        paces.append((level.share - before[FIRST] / sum(before)) / span if sum(before) else 0.0)
        variances.append(2 * turnover * share * (1 - share) / level.seats / span if sum(before) else np.inf)
    return Trend(np.array(paces), np.array(variances), span)


def follow_trend(institution: Institution) -> Institution:
    """Return the institution with the rates that were left out solved to carry each level's trend on."""
    trend = own_trend(institution, RECENT_YEARS)
    return complete(institution, (trend.weight(USUAL_TREND) * trend.pace).tolist())
