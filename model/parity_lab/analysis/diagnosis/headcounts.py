"""What today's headcounts and pay show, before any simulation."""

from typing import NamedTuple

from scipy.stats import hypergeom

from parity_lab.fitting.pooled_pay import gap_from_levels
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import Ladder


class Drop(NamedTuple):
    into: int
    """The index of the upper of the two levels."""
    size: float
    p: float
    """How often chance alone would give such a drop at one step or another."""


def largest_drop(ladder: Ladder) -> Drop | None:
    """Return the step at which the first group's share falls most, or None if it never falls.

    Its p-value is from Fisher's exact test. The step is picked for being the worst, so p is multiplied by the number of
    steps (Bonferroni).
    """
    size, into = max(((ladder[i - 1].share - ladder[i].share, i) for i in range(1, len(ladder))), default=(0, 0))
    if size <= 0:
        return None
    below, above = ladder[into - 1], ladder[into]
    p = hypergeom.cdf(
        above.people[FIRST], below.seats + above.seats, below.people[FIRST] + above.people[FIRST], above.seats
    )
    return Drop(into, size, min(1.0, float(p) * (len(ladder) - 1)))


def overall_share(ladder: Ladder) -> float:
    return sum(level.people[FIRST] for level in ladder) / sum(level.seats for level in ladder)


def glass_ceiling_index(ladder: Ladder) -> float | None:
    """Return the first group's overall share ÷ its share at the top, or None if it has nobody at the top."""
    return overall_share(ladder) / ladder[-1].share if ladder[-1].share else None


def mean_pay_gap(institution: Institution) -> float | None:
    """Return today's mean pay gap: from each person's pay if that was known, or else from each level's mean."""
    return institution.measured_pay.mean_gap if institution.measured_pay else gap_from_levels(institution)
