"""Who joined, moved up and left in a history's latest years. Arrays are (level, group)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.engine.chance import Array
from parity_lab.study.institution import PastYear
from parity_lab.study.words import listing

RECENT_YEARS = 3
KINDS = ("hires", "promotions", "leavers")


class Flows(NamedTuple):
    """Headcounts, hires, promotions and leavers, each summed over `years`. A flow that is not known is None."""

    years: tuple[int | None, ...]
    opening: Array
    closing: Array
    hires: Array | None
    promotions: Array | None
    """Into the level."""
    leavers: Array | None
    worked_out: tuple[str, ...] = ()
    """The kinds of flow that were not given, and follow from the others and the headcounts."""

    @property
    def period(self) -> str:
        """The years covered, in words that can follow "in"."""
        first, last = self.years[0], self.years[-1]
        if first is None or last is None:
            return "the file's period"
        unbroken = last - first + 1 == len(self.years) > 2
        return f"{first} to {last}" if unbroken else listing([str(year) for year in self.years])

    @property
    def pool(self) -> Array:
        """The candidates for promotion into each level: the level below, less its leavers."""
        stayed = np.maximum(self.opening - (0 if self.leavers is None else self.leavers), 0)
        return np.vstack([[0, 0], stayed[:-1]])

    @property
    def unexplained(self) -> Array:
        """The change in headcount that the flows do not account for."""
        if self.hires is None or self.promotions is None or self.leavers is None:
            return np.zeros_like(self.closing)
        left: Array = self.closing - self.opening - self.hires - _net(self.promotions) + self.leavers
        return left


def recent_flows(history: Sequence[PastYear], years: int = RECENT_YEARS) -> Flows | None:
    """Return the summed flows of the last `years` complete years, or None if the history has no flows.

    A year is complete if each flow is given or can be worked out. If no recent year is, the last years with any flow
    are used.
    """
    people = {past.year: past.people for past in history}
    known = [(past, past.year is not None and past.year - 1 in people) for past in history if _given(past)]
    whole = [past for past, has_opening in known if len(_given(past)) + has_opening >= len(KINDS)]
    if whole and (history[-1].year or 0) - (whole[-1].year or 0) < RECENT_YEARS:
        chosen = whole[-years:]
    else:
        chosen = [past for past, _ in known if _given(past) == _given(known[-1][0])][-years:]
    parts = []
    for kinds in dict.fromkeys(map(_given, chosen)):
        alike = [past for past in chosen if _given(past) == kinds]
        openings = [people.get(past.year - 1) if past.year else None for past in alike]
        part = _summed([_one_year(past, opening) for past, opening in zip(alike, openings, strict=True)])
        parts.append(_balanced(part) if all(openings) else part)
    return _summed(parts)._replace(years=tuple(past.year for past in chosen)) if parts else None


def promotions_needed(unfilled: Array) -> Array:
    """Return the promotions into each level that fill what hires left unfilled, from the top down and at least 0."""
    promoted = np.zeros((len(unfilled) + 1, *unfilled.shape[1:]))
    for level in range(len(unfilled) - 1, 0, -1):
        promoted[level] = np.maximum(unfilled[level] + promoted[level + 1], 0)
    return promoted[:-1]


def _given(past: PastYear) -> tuple[str, ...]:
    return tuple(kind for kind in KINDS if getattr(past, kind) is not None)


def _net(promotions: Array) -> Array:
    net: Array = promotions - np.vstack([promotions[1:], [0, 0]])
    return net


def _one_year(past: PastYear, opening: Sequence[tuple[int, int]] | None) -> Flows:
    hires, promotions, leavers = (np.array(c, float) if (c := getattr(past, kind)) else None for kind in KINDS)
    if promotions is not None:
        promotions[0] = 0  # there is no level below entry
    closing = np.array(past.people, float)
    flows = Flows((past.year,), closing, closing, hires, promotions, leavers)
    return flows._replace(opening=np.array(opening, float) if opening else _likely_opening(flows))


def _likely_opening(year: Flows) -> Array:
    """Estimate the opening headcounts of a year whose previous year is not in the history."""
    opening = year.closing
    if year.leavers is None:
        return opening
    if year.hires is None:
        # An undated list of staff and leavers counts everyone who was there. A dated year's leavers were replaced.
        opening = opening + year.leavers if year.years == (None,) else opening
    elif year.promotions is None:
        # Promotions cancel over the whole ladder, so each group's total is known, and is spread as it is today.
        total = (opening + year.leavers - year.hires).sum(axis=0)
        opening = opening * total / np.maximum(opening.sum(axis=0), 1)
    else:
        exact: Array = np.maximum(opening + year.leavers - year.hires - _net(year.promotions), 0)
        return exact
    likely: Array = np.maximum(opening, year.leavers)
    return likely


def _summed(parts: Sequence[Flows]) -> Flows:
    def total(kind: str) -> Array | None:
        values = [getattr(part, kind) for part in parts]
        return None if any(value is None for value in values) else np.sum(values, axis=0)

    return Flows(
        tuple(year for part in parts for year in part.years),
        np.sum([part.opening for part in parts], axis=0),
        np.sum([part.closing for part in parts], axis=0),
        total("hires"),
        total("promotions"),
        total("leavers"),
        tuple(dict.fromkeys(kind for part in parts for kind in part.worked_out)),
    )


def _balanced(flows: Flows) -> Flows:
    """Return the flows with a single missing kind worked out from the other two and the change in headcount."""
    change, hires, promotions, leavers = flows.closing - flows.opening, flows.hires, flows.promotions, flows.leavers
    if promotions is None and hires is not None and leavers is not None:
        return flows._replace(promotions=promotions_needed(change + leavers - hires), worked_out=("promotions",))
    if hires is None and promotions is not None and leavers is not None:
        return flows._replace(hires=np.maximum(change + leavers - _net(promotions), 0), worked_out=("hires",))
    if leavers is None and promotions is not None and hires is not None:
        return flows._replace(leavers=np.maximum(hires + _net(promotions) - change, 0), worked_out=("leavers",))
    return flows
