"""An institution's past in words: its trend, and how the method would have done on it."""

import numpy as np

from parity_lab.fitting.track_record import TrackRecord, track_record
from parity_lab.loading.presets import organisation_of
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import AT_SENIOR, Institution
from parity_lab.study.units import PERCENT
from parity_lab.study.words import number, plural, upper_first

_LEARNT_FROM = "It is among the organisations that the model learnt from."
CAUTION = "That is one organisation's past. Expect worse elsewhere, further ahead and after a change of course."


def trend_sentence(institution: Institution) -> str:
    senior = list(institution.levels_in(AT_SENIOR))
    totals = [(past.year, np.array(past.people)[senior].sum(axis=0)) for past in institution.history]
    known = [f"{PERCENT.show(people[FIRST] / people.sum())} in {year}" for year, people in totals if people.any()]
    posts = "senior posts" if len(institution.levels) > 1 else "posts"
    return f"{upper_first(institution.groups.people())}, as a share of {posts}: {known[0]}, and {known[-1]}."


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
