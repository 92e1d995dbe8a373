"""Checking that a year's hires, promotions and leavers could have happened to the people who were there.

This is for figures that somebody types. It is no part of validation, so a saved study opens as it stands.
"""

from collections.abc import Iterator
from itertools import product

from parity_lab.study.errors import StudyError
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import Counts, Institution, PastYear
from parity_lab.study.words import listing

_PLAUSIBLE_EXITS = 4
"""With no headcounts from the year before, this many exits pass at any level: a small group can vanish in a year."""


def check_flows(institution: Institution) -> None:
    """Raise StudyError, with the level and the figures, if the latest year's flows cannot have happened."""
    if fault := impossible_flow(institution):
        raise StudyError(fault)


def impossible_flow(institution: Institution) -> str | None:
    """Return what is wrong with the first of the latest year's flows that cannot have happened, or None."""
    if not institution.history:
        return None
    latest = institution.history[-1]
    opening = next((past.people for past in institution.history[:-1] if (past.year or 0) + 1 == latest.year), None)
    for level, group in product(range(len(institution.levels)), BOTH):
        for fault in _faults(institution, latest, opening, level, group):
            return fault
    return None


def _faults(institution: Institution, year: PastYear, opening: Counts | None, level: int, group: int) -> Iterator[str]:
    """Yield a sentence if more of the group went from the level than it had, or came than it can account for."""

    def count(table: Counts | None, at: int = level) -> int:
        return table[at][group] if table and at < len(table) else 0

    names, who = institution.level_names, institution.groups.people(group)
    hired, promoted_in = count(year.hires), count(year.promotions) if level else 0
    left, promoted_out = count(year.leavers), count(year.promotions, level + 1)
    came = {"hired": hired, "promoted in": promoted_in}
    went = {"who left": left, "promoted out": promoted_out}
    in_post = {"at the year's end": count(year.people)}

    there = ({"a year before": count(opening)} if opening else in_post) | came
    allowed = sum(there.values()) if opening else max(sum(there.values()), _PLAUSIBLE_EXITS)
    if left + promoted_out > allowed:
        missing = [] if year.hires else ["the hires"]
        missing += [] if opening else ["the headcounts of the year before"]
        yield f"“{names[level]}” loses more {who} than it had: {_sum(went)}, against {_sum(there)}. {_advice(missing)}"
    if hired + promoted_in > count(year.people) + left + promoted_out:
        missing = [] if year.leavers else ["the leavers"]
        missing += [] if year.promotions or level + 1 == len(names) else ["the promotions"]
        yield (
            f"“{names[level]}” gains more {who} than it can hold: {_sum(came)}, against {_sum(in_post | went)}. "
            + _advice(missing)
        )


def _sum(terms: dict[str, int]) -> str:
    """Return the terms that are not 0 in words, such as "40 hired and 3 promoted in", or else the first term."""
    shown = [what for what, people in terms.items() if people] or list(terms)[:1]
    return listing([f"{terms[what]:,} {what}" for what in shown])


def _advice(missing: list[str]) -> str:
    return f"Correct the figures or, if they are right, add {listing(missing)}." if missing else "Correct the figures."
