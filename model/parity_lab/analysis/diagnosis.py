"""What today's headcounts show, before any simulation."""

from typing import NamedTuple

from scipy.stats import hypergeom

from parity_lab.fitting.steady import complete
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import Ladder

SMALL_COUNT = 5


class Drop(NamedTuple):
    into: int
    """The index of the upper of the two levels."""
    size: float
    p: float
    """How often chance alone would give such a drop at one step or another."""


def largest_drop(ladder: Ladder) -> Drop | None:
    """The step at which women's share falls most, by Fisher's exact test.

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
    """Women's share overall ÷ their share at the top. None with no women at the top."""
    return overall_share(ladder) / ladder[-1].share if ladder[-1].share else None


def levels_with_small_counts(institution: Institution) -> list[str]:
    return [level.name for level in institution.levels if any(0 < n < SMALL_COUNT for n in level.people)]


def rounded(institution: Institution) -> Institution:
    """Counts to the nearest five. Values derived from the exact counts would give them away, so those go too."""
    levels = []
    for level in institution.levels:
        women, men = (SMALL_COUNT * round(n / SMALL_COUNT) for n in level.people)
        if not women + men:
            women, men = (SMALL_COUNT, 0) if level.share > 0.5 else (0, SMALL_COUNT)
        own_share = abs(level.rung.hire_share - level.rung.share) > 1e-9
        hire_share = round(level.rung.hire_share, 1) if own_share else None
        bias: float | None = min(0.95, round(level.rung.promotion_bias * 20) / 20)
        if level.origins.promotion_bias.how == "steady":
            bias = None
        if level.origins.hire_share.how == "steady":
            hire_share = None
        levels.append(level.but(people=(women, men), promotion_bias=bias, hire_share=hire_share))
    return complete(institution.but(levels=levels))
