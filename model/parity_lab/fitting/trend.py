"""Fitting to several years' headcounts: the rates that carry each level's recent trend on."""

from collections.abc import Sequence

import numpy as np

from parity_lab.fitting.flows import RECENT_YEARS
from parity_lab.fitting.steady import complete
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution, Level, PastYear
from parity_lab.study.ladder import Flow, expected_flows
from parity_lab.study.origins import ADDED_EVENTS

USUAL_TREND = 0.01
"""The yearly change in a level's share that a lasting trend typically has. Less certain trends are pulled to none."""
_LEAST_TURNOVER = 0.05


def trend_start(history: Sequence[PastYear]) -> tuple[PastYear, int]:
    """The earlier year nearest to three years before the last, and how long before it is."""
    spans = [(past, (history[-1].year or 0) - (past.year or 0)) for past in history[:-1]]
    return min(spans, key=lambda found: abs(found[1] - RECENT_YEARS))


def follow_trend(institution: Institution) -> Institution:
    """Fill in the rates that were left out, each with the uncertainty of the trend behind it."""
    start, span = trend_start(institution.history)
    ladder = tuple(level.numbers for level in institution.levels)
    paces, errors = [], []
    for numbers, flow, before in zip(ladder, expected_flows(ladder), start.people, strict=True):
        seen = (numbers.share - before[FIRST] / sum(before)) / span if sum(before) else 0.0
        # Chance in who goes and who comes moves a share by this variance a year, averaged over the span.
        mixed = (numbers.people[FIRST] + 1) / (numbers.seats + 2)
        chance = 2 * max(flow.vacancies / numbers.seats, _LEAST_TURNOVER) * mixed * (1 - mixed) / numbers.seats / span
        trust = USUAL_TREND**2 / (USUAL_TREND**2 + chance)
        paces.append(trust * seen)
        errors.append(float(np.sqrt(trust * chance)))
    fitted = complete(institution, paces)
    return fitted.replace(levels=list(map(_uncertain, fitted.levels, expected_flows(fitted.ladder), errors)))


def _uncertain(level: Level, flow: Flow, error: float) -> Level:
    """Give a rate from the trend as many events as would leave the trend this uncertain, for each run to draw from."""
    if level.origins.promotion_bias.how == "trend" and flow.promoted:
        name, moved, share = "promotion_bias", flow.promoted, flow.promoted_in[FIRST] / flow.promoted
    elif level.origins.hire_share.how == "trend" and flow.hired:
        name, moved, share = "hire_share", flow.hired, level.numbers.hire_share
    else:
        return level
    events = share * (1 - share) / (error * level.numbers.seats / moved) ** 2
    origin = getattr(level.origins, name).replace(events=max(0, round(events) - ADDED_EVENTS), share=round(share, 5))
    return level.replace(origins=level.origins.replace(**{name: origin}))
