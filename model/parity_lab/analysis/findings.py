"""A scenario's findings for the last year: its headline figures, a plain sentence, and what needs explaining."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.levers import baseline_notes, caveats, describe, promotion_rates
from parity_lab.analysis.outcomes import Change, Outcome, change, headlines, listing, percent, plural, where
from parity_lab.engine.runs import (
    AT_ALL,
    AT_SENIOR,
    COST,
    LEAVERS,
    MEN,
    RECEIVED,
    WOMEN,
    Runs,
    average,
    leaving_rate,
    spread,
)
from parity_lab.study.levers import EqualityPolicy, ExtraObjection
from parity_lab.study.study import Scenario, Study


class Headline(NamedTuple):
    outcome: Outcome
    mean: float
    low: float
    high: float
    change: Change | None
    """None for the baseline itself."""


class Finding(NamedTuple):
    name: str
    changes: list[str]
    sentence: str
    headlines: list[Headline]
    notes: list[str]
    cost_notes: Sequence[str] = ()


def findings(study: Study, results: Sequence[Runs]) -> list[Finding]:
    """The baseline's finding, then each scenario's."""
    baseline = results[0]
    rates = promotion_rates(study.baseline)
    today = ["Carry on as today", *([f"{rates} women promoted per 100 men"] if rates else [])]
    first = Finding(
        study.cases[0].name,
        today,
        _baseline_sentence(study, baseline),
        _headlines(study, baseline, None),
        [*baseline_notes(study.baseline), *_leavers(baseline)],
    )
    return [
        first,
        *(
            Finding(
                scenario.name,
                [describe(item) for item in scenario.interventions] or ["No lever is switched on"],
                _sentence(study, runs, baseline),
                _headlines(study, runs, baseline),
                [*caveats(study, scenario), *_notes(study, scenario, runs, baseline)],
                list(_cost_notes(scenario, runs, baseline)),
            )
            for scenario, runs in zip(study.scenarios, results[1:], strict=True)
        ),
    ]


def _headlines(study: Study, runs: Runs, baseline: Runs | None) -> list[Headline]:
    outcomes = headlines(study.baseline)
    figures = spread(np.stack([outcome.of(runs) for outcome in outcomes]))
    return [
        Headline(outcome, float(mean), float(low), float(high), outcome.change(runs, baseline) if baseline else None)
        for outcome, mean, low, high in zip(outcomes, *figures, strict=True)
    ]


def _posts(study: Study) -> str:
    return "senior posts" if len(study.baseline.levels) > 1 else "posts"


def _baseline_sentence(study: Study, runs: Runs) -> str:
    share = Outcome("share", AT_SENIOR)
    sentence = (
        f"Women hold {percent(share.mean(runs, 0))} of {_posts(study)} today, "
        f"and {percent(share.mean(runs))} in year {study.assumptions.years}."
    )
    women, men = (Outcome(RECEIVED, AT_ALL, gender).mean(runs) for gender in (WOMEN, MEN))
    if not (women > 0 and men > 0):
        return sentence
    if max(women / men, men / women) < 1.05:
        return f"{sentence} A woman and a man receive about as many biased comments."
    more, fewer = ("woman", "man") if women > men else ("man", "woman")
    times = max(women / men, men / women)
    return f"{sentence} A {more} receives {times:,.{int(times < 10)}f} times as many biased comments as a {fewer}."


def _sentence(study: Study, runs: Runs, baseline: Runs) -> str:
    if all(np.array_equal(o.of(runs), o.of(baseline), equal_nan=True) for o in headlines(study.baseline)):
        return "The results are the same as the baseline's."
    share = Outcome("share", AT_SENIOR)
    now, before = share.mean(runs), share.mean(baseline)
    digits = int(percent(now) == percent(before))
    if share.change(runs, baseline).direction:
        shown, against = percent(now, digits), percent(before, digits)
        first = f"Women hold {shown} of {_posts(study)}, against {against} in the baseline."
    else:
        first = f"Women's share of {_posts(study)} shows no clear change."

    parts: list[str] = []
    for place in (AT_ALL, AT_SENIOR) if len(study.baseline.levels) > 1 else (AT_ALL,):
        outcome = Outcome(RECEIVED, place)
        moved, before = outcome.change(runs, baseline), outcome.mean(baseline)
        if math.isnan(moved.mean):
            continue
        size = f"{percent(abs(outcome.mean(runs) / before - 1))} " if before > 0 else ""
        words = {1: f"{size}more", -1: f"{size}fewer", 0: "about as many"}[moved.direction]
        parts.append(f"{words}{'' if parts else ' biased comments'} {where(study.baseline, place)}")
    return f"{first} A woman receives {', and '.join(parts)}." if parts else first


def _notes(study: Study, scenario: Scenario, runs: Runs, baseline: Runs) -> Iterator[str]:
    if (replaced := runs.replaced.mean()) >= 0.5:
        seats = sum(rung.seats for rung in study.baseline.ladder)
        yield f"Acting at once replaces {plural(replaced, 'person', 'people')} of {seats:,}."

    yield from _leavers(runs)

    shares = [item.share for item in scenario.interventions if isinstance(item, EqualityPolicy)]
    lowered = [
        name
        for i, name in enumerate(study.baseline.level_names)
        if any(share < max(rung.share, rung.hire_share) for share in shares for rung in study.baseline.ladder)
        and Outcome("share", i).change(runs, baseline).direction < 0
    ]
    if lowered:
        yield f"This policy lowers the share of women at {listing(lowered)}."


def _cost_notes(scenario: Scenario, runs: Runs, baseline: Runs) -> Iterator[str]:
    def rises(outcome: Outcome) -> bool:
        return outcome.change(runs, baseline).direction > 0

    def women_catch_up(place: int) -> bool:
        before, after = (Outcome("share", place).mean(results) for results in (baseline, runs))
        return before < after and abs(after - 0.5) < abs(before - 0.5) - 0.01

    places = (AT_ALL, AT_SENIOR)
    if any(rises(Outcome(COST, at, MEN)) and women_catch_up(at) for at in places):
        pooled = change(_pooled_cost(runs) - _pooled_cost(baseline))
        yield (
            "Men's costs rise: as numbers even out, more meetings are mixed and men are outnumbered more often."
            + " The average over everyone rises too." * (pooled.direction > 0)
        )
    objecting = any(isinstance(item, ExtraObjection) for item in scenario.interventions)
    if objecting and any(
        rises(Outcome(COST, at, who)) and not rises(Outcome(RECEIVED, at, who)) for at in places for who in (WOMEN, MEN)
    ):
        yield "Objecting and being confronted have costs of their own, so costs can rise where comments do not."


def _pooled_cost(runs: Runs) -> np.ndarray:
    pooled: np.ndarray = np.nansum(runs.figures[COST][-1, AT_ALL] * runs.figures["share"][-1, AT_ALL], axis=0)
    return pooled


def _leavers(runs: Runs) -> Iterator[str]:
    if LEAVERS[1] in runs.figures:
        women, men = average(leaving_rate(runs, LEAVERS[1], AT_ALL))
        yield (
            f"Each year {percent(women, 1)} of women and {percent(men, 1)} of men leave over their costs, "
            "on an exit threshold that has no data behind it."
        )
