"""The history table, which files and typed figures become and the fit reads, and its one check.

It is a Polars DataFrame with a row for every year, level and group, sorted so: the entry level first, and the
followed group first. Its columns are `year`, `level`, `gender` and `headcount`, and those of `hires`, `leavers`,
`promotions` and `pay` that are known. With `pay` may come `paid`, the number of people behind it. What only each
person's pay can tell travels beside the table, as a `PayGap`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution
from parity_lab.study.words import Groups, Pair, distinct, listing

FLOWS = ("hires", "leavers", "promotions")
_PLAUSIBLE_EXITS = 4
"""With no headcounts from the year before, this many exits pass at any level: a small group can vanish in a year."""


class PayGap(NamedTuple):
    """Today's pay gap, from each person's full-time pay. A gap is 1 − the first group's pay ÷ the second's."""

    mean: float
    median: float
    quartiles: tuple[Pair, ...]
    """The people of each group in each quarter of the staff, lowest paid first."""
    within_levels: Mapping[str, float] = {}
    """The mean gap at each level where the pay of five or more of each group is known."""
    without_level: tuple[int, ...] = (0, 0)
    """The people of each group who count in today's gap but have no level."""


def check_latest_year(institution: Institution) -> None:
    """Raise StudyError if the latest year's flows cannot have happened. A saved study opens without this check."""
    rows = [
        {"year": past.year, "level": name, "gender": gender, "headcount": past.people[level][group]}
        | {flow: counts[level][group] for flow, counts in past if flow in FLOWS and counts}
        for past in institution.history[-2:]
        for level, name in enumerate(institution.level_names)
        for group, gender in enumerate(institution.groups)
    ]
    if rows and (fault := impossible_flow(rows, since=institution.history[-1].year)):
        raise StudyError(fault)


def impossible_flow(rows: Sequence[Mapping[str, Any]], since: int | None = None) -> str | None:
    """Return what is wrong with the first flow that cannot have happened to the people who were there, or None."""
    levels = distinct(row["level"] for row in rows)
    cells = {(row["year"], row["level"], row["gender"]): row for row in rows}
    for (year, level, gender), row in cells.items():
        if since and year < since:
            continue
        rank = levels.index(level)
        above = cells[year, levels[rank + 1], gender] if rank + 1 < len(levels) else {"promotions": 0}
        before = cells.get((year - 1, level, gender)) if year else None
        came = {"hired": row.get("hires"), "promoted in": row.get("promotions") if rank else 0}
        went = {"who left": row.get("leavers"), "promoted out": above.get("promotions")}
        in_post = {"at the year's end": row["headcount"]}
        there = ({"a year before": before["headcount"]} if before else in_post) | came
        where, who = f"“{level}”" + f" in {year}" * (year != rows[-1]["year"]), Groups(gender, "").people()
        if _total(went) > max(_total(there), 0 if before else _PLAUSIBLE_EXITS):
            lacking = {"the hires": came["hired"], "the headcounts of the year before": before}
            return f"{where} loses more {who} than it had: {_terms(went)}, against {_terms(there)}. {_advice(lacking)}"
        if _total(came) > _total(in_post | went):
            lacking = {"the leavers": went["who left"], "the promotions": went["promoted out"]}
            against = _terms(in_post | went)
            return f"{where} gains more {who} than it can hold: {_terms(came)}, against {against}. {_advice(lacking)}"
    return None


def _total(terms: Mapping[str, int | None]) -> int:
    return sum(people or 0 for people in terms.values())


def _terms(terms: Mapping[str, int | None]) -> str:
    """Return the terms that are not 0 in words, such as "40 hired and 3 promoted in", or else the first term."""
    shown = [what for what, people in terms.items() if people] or list(terms)[:1]
    return listing([f"{terms[what] or 0:,} {what}" for what in shown])


def _advice(figures: Mapping[str, object]) -> str:
    missing = [name for name, given in figures.items() if given is None]
    return f"Correct the figures or, if they are right, add {listing(missing)}." if missing else "Correct the figures."
