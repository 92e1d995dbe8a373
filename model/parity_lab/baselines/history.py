"""Fitting an institution to its own history, with whatever that holds: flows, several years or one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from parity_lab.baselines.courses import on_its_course, without_solved_rates
from parity_lab.baselines.flows import recent_flows
from parity_lab.baselines.measured import measured
from parity_lab.baselines.typical import trend_start
from parity_lab.study.course import UNKNOWN, Origin
from parity_lab.study.groups import FIRST
from parity_lab.study.history_table import check_latest_year
from parity_lab.study.institution import Institution, Level, PastYear
from parity_lab.study.plan import counted_years
from parity_lab.study.words import exact_percent

_GROWS_ALONE = 100  # a smaller level's own growth is mostly chance


def fitted_to(history: Sequence[PastYear], names: Sequence[str], **fields: Any) -> Institution:
    """Return an institution fitted to `history`, with the last year's headcounts. `fields` are its other fields."""
    today = history[-1]
    levels = [Level(name=name, people=people) for name, people in zip(names, today.people, strict=True)]
    institution = Institution(year=today.year, levels=tuple(levels), history=_worth_keeping(history), **fields)
    return refit(institution)


def refit(institution: Institution) -> Institution:
    """Return the institution with its rates fitted again to the stored history.

    Growth, pay and rates that somebody gave stay as they are. So do measured rates whose flows are no longer held.
    """
    levels = [_unfitted(level) for level in without_solved_rates(institution).levels]
    if flows := recent_flows(institution.history):
        levels = measured(levels, flows)
    kept = ("given",) if flows else ("given", "measured")
    unfitted = institution.replace(
        levels=[_keeping(kept, *pair) for pair in zip(institution.levels, levels, strict=True)]
    )
    return on_its_course(unfitted)


def with_year(institution: Institution, latest: PastYear) -> Institution:
    """Return the institution moved on to a new year's figures, which replace any from that year on, and refitted.

    Raises StudyError if that year's flows cannot have happened.
    """
    today = PastYear(year=institution.year, people=tuple(level.people for level in institution.levels))
    known = {today.year: today} | {past.year: past for past in institution.history}
    history = [*(known[year] for year in sorted(filter(None, known)) if year < (latest.year or 0)), latest]
    levels = [level.replace(people=people) for level, people in zip(institution.levels, latest.people, strict=True)]
    moved = institution.replace(year=latest.year, levels=levels, history=_worth_keeping(history), pay_today=None)
    check_latest_year(moved)
    return refit(moved)


def without_year(institution: Institution, year: int) -> Institution:
    """Return the institution without one year's figures, refitted. Without its latest, it goes back a year."""
    *earlier, latest = (past for past in counted_years(institution).values() if past.year != year)
    if year == institution.year:
        return with_year(institution.replace(history=()).replace(year=latest.year, history=earlier), latest)
    return refit(institution.replace(history=_worth_keeping([*earlier, latest])))


def observed_growth(institution: Institution) -> tuple[float, list[float]] | None:
    """Return the recent yearly growth of the whole and of each level, or None if the history does not show it.

    A small level is given the growth of the whole.
    """
    if len(institution.history) > 1:
        start, span = trend_start(institution.history)
        before, after = (np.sum(past.people, axis=1) for past in (start, institution.history[-1]))
    elif (flows := recent_flows(institution.history)) and flows.hires is not None and flows.leavers is not None:
        before, after, span = flows.opening.sum(axis=1), flows.closing.sum(axis=1), 1
    else:
        return None

    def yearly(then: float, now: float) -> float:
        return round(float(np.clip((now / max(then, 1)) ** (1 / span) - 1, -0.5, 0.5)), 3) + 0.0

    whole = yearly(before.sum(), after.sum())
    return whole, [yearly(*pair) if min(pair) >= _GROWS_ALONE else whole for pair in zip(before, after, strict=True)]


def with_growth(institution: Institution, growth: Sequence[float]) -> Institution:
    """Return the institution with this growth at each level, refitted.

    Rates that were solved for a trend or for steady shares depend on growth, so they are solved again.
    """
    levels = [level.replace(growth=rate) for level, rate in zip(institution.levels, growth, strict=True)]
    return refit(institution.replace(levels=levels))


def with_rate(institution: Institution, origin: Origin, **rates: Any) -> Institution:
    """Return the institution with these rates at every level, on the same course as before."""
    levels = [level.rated(origin, **rates) for level in without_solved_rates(institution).levels]
    return on_its_course(institution.replace(levels=levels))


def _worth_keeping(history: Sequence[PastYear]) -> tuple[PastYear, ...]:
    """Return the history to store, which is empty if it holds only one year's headcounts and no flows."""
    return tuple(history) if len(history) > 1 or recent_flows(history) else ()


def _keeping(kept: Sequence[str], old: Level, new: Level) -> Level:
    for name, origin in old.origins:
        if origin.how in kept and getattr(old, name) is not None:
            new = new.rated(origin, **{name: getattr(old, name)})
    return new


def _unfitted(level: Level) -> Level:
    """Return the level with its promotion bias and share of hires cleared, ready to be fitted again.

    Its exit rates and outside hires stay until measured flows replace them, and those that were measured are marked as
    assumed.
    """
    counted = {rate: getattr(level, rate) for rate in UNKNOWN if getattr(level.origins, rate).how == "measured"}
    return level.rated(Origin(how="assumed"), **counted).replace(promotion_bias=None, hire_share=None)


_HALF = 0.5
_SMALLEST = 0.001  # a benchmark is shown to a tenth of a percent


def proposed_benchmark(institution: Institution) -> float:
    """Return a half for women and men, and for any other groups the first one's share of the whole staff."""
    if institution.groups.are_genders:
        return _HALF
    first = sum(level.people[FIRST] for level in institution.levels)
    everyone = sum(sum(level.people) for level in institution.levels)
    return min(max(round(first / everyone, 3), _SMALLEST), 1 - _SMALLEST)


def has_proposed_benchmark(institution: Institution) -> bool:
    return institution.benchmark == proposed_benchmark(institution)


def with_benchmark_of(old: Institution, new: Institution) -> Institution:
    """Return `new` with the benchmark that the user gave `old`, or else with the one that its own figures propose."""
    return new.replace(benchmark=proposed_benchmark(new) if has_proposed_benchmark(old) else old.benchmark)


def benchmark_note(institution: Institution) -> str | None:
    """Return a sentence that says what the benchmark stands for, if it is a share of the staff that was proposed."""
    if institution.groups.are_genders or not has_proposed_benchmark(institution):
        return None
    return (
        f"Parity is taken to be {exact_percent(institution.benchmark)}, the share of "
        f"{institution.groups.people()} in the whole staff (the two groups together). Their share of those who could "
        "apply would be better."
    )
