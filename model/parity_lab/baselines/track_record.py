"""How the method would have done: fit to an earlier year, project, and compare with what happened."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.courses import usual_drift
from parity_lab.baselines.flows import RECENT_YEARS, first_share
from parity_lab.baselines.history import fitted_to
from parity_lab.baselines.presets import organisation_of
from parity_lab.engine.results import SHARE, Spread, spread
from parity_lab.engine.years import Batch, run_future
from parity_lab.study import (
    AT_SENIOR,
    FIRST,
    GENDERS,
    PERCENT,
    Array,
    Assumptions,
    Conditions,
    Course,
    Groups,
    Institution,
    PastYear,
    number,
    plural,
    ratio,
    upper_first,
)

YEARS_AHEAD = 5
_MOST_TRIALS = 7
_LANES = 4000  # levels × runs in a trial


class Backtest(NamedTuple):
    """One projection from the year `start` to `end`, beside what happened.

    Figures are the first group's share by level.
    """

    start: int
    end: int
    before: Array
    projected: Spread
    happened: Array


class TrackRecord(NamedTuple):
    trials: tuple[Backtest, ...]
    """All look equally far ahead. The last ends in the history's last year."""

    @property
    def error(self) -> float:
        return float(np.mean([np.abs(trial.projected.mean - trial.happened) for trial in self.trials]))

    @property
    def error_of_no_change(self) -> float:
        return float(np.mean([np.abs(trial.before - trial.happened) for trial in self.trials]))

    @property
    def inside(self) -> Array:
        """Whether the actual share lay within the projected 10–90% band, as a (trial, level) array."""
        return np.array([(t.projected.low <= t.happened) & (t.happened <= t.projected.high) for t in self.trials])


def track_record(institution: Institution) -> TrackRecord | None:
    """Return the record of the baseline's course on its own history, or None for a history of under three years.

    It tries the method, so rates that somebody gave play no part.
    """
    return of_history(institution.history, institution.course, institution.groups)


def projection(institution: Institution, years: int, drift: float | None = None) -> Spread:
    """Return the first group's share at each level after so many years, by default with the usual drift."""
    ladder = institution.ladder
    assumptions = Assumptions(years=years, drift=usual_drift(institution) if drift is None else drift)
    batch = Batch(ladder, assumptions, 0, min(500, _LANES // len(ladder)), 0, course=institution.course_rules)
    runs = run_future(batch, (Conditions(),) * years, None, lambda _: None)
    return spread(runs[SHARE][-1, : len(ladder), FIRST])


def shares(past: PastYear) -> Array:
    """Return the first group's share at each level, with NaN for an empty level."""
    people = np.array(past.people)
    return ratio(people[:, FIRST], people.sum(axis=1))


@lru_cache(maxsize=16)
def of_history(
    history: tuple[PastYear, ...], course: Course | None = None, groups: Groups = GENDERS
) -> TrackRecord | None:
    """Return the backtests from up to seven years of a history, or None if it is too short."""
    staffed = {past.year: past for past in history if past.year and all(map(sum, past.people))}
    if len(history) < 3 or not staffed:
        return None
    first, last = history[0].year or 0, max(staffed)
    starts = [year for year in staffed if first < year < last]
    # A start needs some years behind it to fit to, as far as the history can spare them.
    starts = [year for year in starts if year - first >= min(RECENT_YEARS, (last - first) // 2)] or starts[-1:]
    if not starts:
        return None
    ahead = min((last - year for year in starts), key=lambda years: abs(years - YEARS_AHEAD))
    trials = []
    for start in [year for year in starts if year + ahead in staffed][-_MOST_TRIALS:]:
        then = history[: history.index(staffed[start]) + 1]
        names = [str(i) for i in range(len(then[-1].people))]
        projected = projection(fitted_to(then, names, course=course, groups=groups), ahead)
        trials.append(Backtest(start, start + ahead, shares(then[-1]), projected, shares(staffed[start + ahead])))
    return TrackRecord(tuple(trials))


_LEARNT_FROM = "It is among the organisations that the model learnt from."
CAUTION = "That is one organisation's past. Expect worse elsewhere, further ahead and after a change of course."


def past_shares(institution: Institution, scope: int) -> dict[int, float]:
    """Return the first group's counted share of a scope in each calendar year of the history in which it had people."""
    levels = list(institution.levels_in(scope))
    if institution.returns:
        return {one.year: one.share_of(levels) for one in institution.returns}
    people = {past.year: np.array(past.people)[levels].sum(axis=0) for past in institution.history}
    return {year: first_share(pair) for year, pair in people.items() if year and pair.any()}


def trend_sentence(institution: Institution) -> str:
    known = [f"{PERCENT.show(share)} in {year}" for year, share in past_shares(institution, AT_SENIOR).items()]
    posts = "senior posts" if institution.has_several_levels else "posts"
    return f"{upper_first(institution.followed)}, as a share of {posts}: {known[0]}, and {known[-1]}."


def track_finding(record: TrackRecord) -> str:
    trial = record.trials[-1]
    model, no_change = (number(error * 100, 1) for error in (record.error, record.error_of_no_change))
    return (
        f"Looking {plural(trial.end - trial.start, 'year')} ahead, the model missed a level's share by {model} points "
        f"on average. Assuming no change missed by {no_change}."
    )


def track_details(record: TrackRecord, institution: Institution) -> str:
    first, last, inside = record.trials[0].start, record.trials[-1].start, record.inside
    starts = f"the figures up to {last}" if first == last else f"{len(record.trials)} starts, from {first} to {last}"
    seen = f" {_LEARNT_FROM}" if organisation_of(institution) else ""
    return (
        f"Fitted to {starts}. Its band held the truth {inside.sum()} of {plural(inside.size, 'time')} "
        f"({number(inside.mean() * 100)}%), and aims at 80%.{seen} {CAUTION}"
    )


def track_sentence(institution: Institution) -> str | None:
    """Return the track record in words, or None if the history is too short."""
    record = track_record(institution)
    return record and f"{track_finding(record)} {track_details(record, institution)}"
