"""Name and count the crossed groups in a file's totals by one column."""

from collections.abc import Sequence

import polars as pl

from parity_lab.analysis.diagnosis.breakdown.crossed import CrossedGroup, Crossing
from parity_lab.analysis.diagnosis.splitting.baselines import one_line
from parity_lab.importer.cells import key
from parity_lab.importer.history import Totals
from parity_lab.importer.parts import NO_ANSWER, REMAINDER
from parity_lab.importer.suggest import words
from parity_lab.importer.tally import IS_LATEST, OTHER
from parity_lab.study.groups import BOTH
from parity_lab.study.params import NAME_LENGTH

_MAY_BE_ANSWERS = ("none", "na")  # no religion, North America
_DECLINED = words.Words("declin* refus* prefer*")


def crossing(totals: Totals, by: str, everyone: Sequence[Sequence[int]]) -> Crossing:
    """Return today's crossed groups. `everyone` has the whole's pair of headcounts at each level."""
    today, groups = totals.cells.filter(IS_LATEST).cast({"headcount": pl.Int64}), totals.groups
    modelled = today.filter(pl.col("group") != OTHER).group_by("part", "group", maintain_order=True).agg("headcount")
    crossed = [
        CrossedGroup(_name(by, part, groups.people(group)), part, group, tuple(people), _is_stated(part))
        for part, group, people in modelled.rows()
        if sum(people)
    ]
    first, second = (
        CrossedGroup(f"all {groups.people(group)}", None, group, tuple(pair[group] for pair in everyone))
        for group in BOTH
    )
    return Crossing(by, totals.levels, (first, second), crossed, int(today.filter(group=OTHER)["headcount"].sum()))


def _is_stated(part: str) -> bool:
    is_missing = words.is_not_given(part) and part[:1].isalpha() and key(part) not in _MAY_BE_ANSWERS
    return not (part in (NO_ANSWER, REMAINDER) or is_missing or _DECLINED.occur_in(part))


def _name(column: str, part: str, people: str) -> str:
    """Return "Asian women". A value that would not read so is quoted, with its column if it needs that."""
    value = part.replace("_", " ")
    if not value[0].isalpha() or words.yes_or_no(value) is not None or key(value) in _MAY_BE_ANSWERS:
        value = f"“{column.replace('_', ' ')}: {value}”"
    elif not _is_stated(part):
        value = f"“{value}”"
    people = one_line(people, NAME_LENGTH // 3)
    return f"{one_line(value, NAME_LENGTH - len(people) - 1)} {people}"
