"""What today's headcounts and pay show, before any simulation."""

from typing import NamedTuple

from scipy.stats import hypergeom

from parity_lab.privacy.pay import gap_from_levels
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import Ladder
from parity_lab.study.units import PERCENT
from parity_lab.study.words import percent, upper_first


class Drop(NamedTuple):
    into: int
    """The index of the upper of the two levels."""
    size: float
    p: float
    """How often chance alone would give such a drop at one step or another."""


def largest_drop(ladder: Ladder) -> Drop | None:
    """The step at which the first group's share falls most, by Fisher's exact test.

    The step is picked because it is the worst, so p is multiplied by the number of steps (Bonferroni).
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
    return sum(rung.people[FIRST] for rung in ladder) / sum(rung.seats for rung in ladder)


def glass_ceiling_index(ladder: Ladder) -> float | None:
    """The first group's share overall ÷ its share at the top. None with none of it at the top."""
    return overall_share(ladder) / ladder[-1].share if ladder[-1].share else None


def shares_sentence(institution: Institution) -> str:
    overall = f"{upper_first(institution.groups.people())} are {PERCENT.show(overall_share(institution.ladder))}"
    top = f" and {PERCENT.show(institution.levels[-1].share)} at the top" if len(institution.levels) > 1 else ""
    return f"{overall} of everyone{top}."


def drop_sentences(institution: Institution) -> tuple[str, str]:
    """Where the share drops most, and whether that could be chance."""
    first = institution.groups.people()
    if (drop := largest_drop(institution.ladder)) is None:
        return f"The share of {first} does not drop at any step.", ""
    below, above = institution.levels[drop.into - 1 : drop.into + 1]
    odds = "less than 0.1%" if drop.p < 0.001 else f"up to {percent(drop.p, 1 if drop.p < 0.1 else 0)}"
    return (
        f"The share of {first} drops most from {below.name} ({PERCENT.show(below.share)}) to {above.name} "
        f"({PERCENT.show(above.share)}).",
        f"{'That is unlikely to be' if drop.p < 0.05 else 'That could be'} chance, which gives such a drop {odds} of "
        "the time at these headcounts.",
    )


def ceiling_sentence(institution: Institution) -> str:
    if len(institution.levels) == 1 or (index := glass_ceiling_index(institution.ladder)) is None:
        return ""
    return f"The Glass Ceiling Index, their share overall ÷ their share at the top, is {index:.2f}."


def mean_pay_gap(institution: Institution) -> float | None:
    """From each person's pay where that was known, and otherwise from each level's."""
    return institution.pay_today.mean_gap if institution.pay_today else gap_from_levels(institution)


def pay_sentence(institution: Institution) -> str | None:
    if (mean := mean_pay_gap(institution)) is None:
        return None

    def gap(size: float) -> str:
        return f"{PERCENT.show(abs(size))} {'more' if PERCENT.rounded(size) < 0 else 'less'}"

    groups, today = institution.groups, institution.pay_today
    median = f", and {gap(today.median_gap)} at the median" if today else ""
    return f"{upper_first(groups.people())} are paid {gap(mean)} than {groups.people(SECOND)} on average{median}."
