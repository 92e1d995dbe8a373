"""How much of the whole's gap between levels lies within its parts, and how much comes from who works where."""

from typing import NamedTuple

import numpy as np

from parity_lab.analysis.diagnosis.breakdown.partition import Partition
from parity_lab.engine.metrics import ratio
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import AT_SENIOR

NOTABLE_GAP = 0.01


class LevelGap(NamedTuple):
    """The first group's share at some levels, against its share at the levels below them."""

    scope: int
    """The upper levels."""
    lower_share: float
    upper_share: float
    within: float
    """How much of the gap lies within parts. The rest arises because parts differ in their mix and their shape."""
    parts_compared: int
    """The parts that have people at both the lower and the upper levels."""
    parts_opposed: int
    """Those among them whose own gap has the other sign."""

    @property
    def size(self) -> float:
        """The share at the lower levels minus the share at the upper levels."""
        return self.lower_share - self.upper_share

    @property
    def reverses(self) -> bool:
        """Whether this is Simpson's paradox: the whole has a notable gap one way, and most of its parts the other."""
        opposed = self.size * self.within < 0 and self.parts_opposed > self.parts_compared / 2
        return opposed and abs(self.size) >= NOTABLE_GAP


def level_gap(partition: Partition, scope: int) -> LevelGap | None:
    """Return the gap between the scope and the levels below it, split by Kitagawa's decomposition.

    A scope with no level below it is replaced by the senior levels. None if they have none below them either.
    """
    whole = partition.whole
    if 0 in whole.levels_in(scope):
        scope = AT_SENIOR
    levels = whole.levels_in(scope)
    if 0 in levels:
        return None
    lower, upper = (
        np.array([partition.people(part, span) for part in partition.parts.values()])
        for span in (range(levels.start), levels)
    )
    lower_sizes, upper_sizes = lower.sum(axis=1), upper.sum(axis=1)
    own_gaps = ratio(lower[:, FIRST], lower_sizes) - ratio(upper[:, FIRST], upper_sizes)  # NaN if either is empty
    weights = (lower_sizes / lower.sum() + upper_sizes / upper.sum()) / 2
    lower_share, upper_share = (float(people[:, FIRST].sum() / people.sum()) for people in (lower, upper))
    return LevelGap(
        scope,
        lower_share,
        upper_share,
        within=float(np.nansum(weights * own_gaps)),
        parts_compared=int(np.isfinite(own_gaps).sum()),
        parts_opposed=int((own_gaps * (lower_share - upper_share) < 0).sum()),
    )
