"""Fitting the typical course's constants to real organisations. It works in shares, with no simulation."""

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.stats import norm

from parity_lab.baselines.courses import CONSTANTS
from parity_lab.engine.careers import probit, straying
from parity_lab.study.ladder import CourseConstants, CourseRules, typical_pace
from parity_lab.study.params import Array
from parity_lab.study.words import FIRST

from .starts import HORIZONS, Start, shares

_YEARS = max(HORIZONS)
_BAND = 0.8
_HELD = 0.9
"""The band is to hold 80% for a user, whose organisation is of another kind and so strays further than these did."""
_LARGE_LEVEL = 100  # in a smaller one, chance hides the doubt


class _Sector:
    """One sector's starts side by side. Arrays are (level, start), and `actual` is led by the years ahead."""

    def __init__(self, starts: list[Start]) -> None:
        self.today = np.array([shares(start.known[-1]) for start in starts]).T
        self.seats = np.array([np.sum(start.known[-1].people, axis=1) for start in starts]).T
        self.actual = np.full((_YEARS, *self.today.shape), np.nan)
        for i, start in enumerate(starts):
            self.actual[: len(start.later), :, i] = [shares(past) for past in start.later]

    def projected(self, catch_up: float) -> Array:
        """Return the typical course from one year's shares, in the shape of `actual`."""
        rules = CourseRules("typical", CONSTANTS.replace(catch_up=catch_up), FIRST)
        path = [self.today]
        for _ in range(_YEARS):
            path.append(path[-1] + typical_pace(path[-1], rules))
        return np.array(path[1:])

    def errors(self, catch_up: float) -> Array:
        """Return the size of every error that can be checked."""
        errors = np.abs(self.projected(catch_up) - self.actual)
        known: Array = errors[~np.isnan(errors)]
        return known

    def inside(self, catch_up: float, doubt: float) -> Array:
        """Return whether the band held each truth at a large level, from five years on.

        Chance is taken as that of drawing the level's people afresh.
        """
        projected = self.projected(catch_up)
        strayed = np.array([straying(doubt, year) for year in range(1, _YEARS + 1)])[:, None, None]
        variance = projected * (1 - projected) / self.seats + (strayed * norm.pdf(probit(projected))) ** 2
        scores = (np.abs(projected - self.actual) / np.sqrt(variance))[min(HORIZONS) - 1 :]
        held: Array = scores[~np.isnan(scores) & (self.seats >= _LARGE_LEVEL)] < norm.ppf(0.5 + _BAND / 2)
        return held


def fit_constants(starts: list[Start]) -> CourseConstants:
    """Return the `catch_up` with the least mean error, and the `doubt` with which the band holds enough truths."""
    names = dict.fromkeys(start.sector for start in starts)
    sectors = [_Sector([start for start in starts if start.sector == name]) for name in names]

    def mean_error(catch_up: float) -> float:
        return float(np.concatenate([sector.errors(catch_up) for sector in sectors]).mean())

    catch_up = round(float(minimize_scalar(mean_error, bounds=(0, 0.2)).x), 4)

    def surplus(doubt: float) -> float:
        return float(np.concatenate([sector.inside(catch_up, doubt) for sector in sectors]).mean()) - _HELD

    return CONSTANTS.replace(catch_up=catch_up, doubt=round(brentq(surplus, 1e-4, 0.2), 4))
