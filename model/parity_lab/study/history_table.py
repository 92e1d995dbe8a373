"""The history table, which the importer makes and the fit reads.

It is a Polars DataFrame with a row for every year, level and group, sorted so: the entry level first, and the
followed group first. Its columns are `year`, `level`, `gender` and `headcount`, and those of `hires`, `leavers`,
`promotions` and `pay` that are known. With `pay` may come `paid`, the number of people behind it. What only each
person's pay can tell travels beside the table, as a `PayGap`.
"""

from collections.abc import Mapping
from typing import NamedTuple


class PayGap(NamedTuple):
    """Today's pay gap, from each person's full-time pay. A gap is 1 − the first group's pay ÷ the second's."""

    mean: float
    median: float
    quartiles: tuple[tuple[int, int], ...]
    """The people of each group in each quarter of the staff, lowest paid first."""
    within_levels: Mapping[str, float] = {}
    """The mean gap at each level where the pay of five or more of each group is known."""
    without_level: tuple[int, ...] = (0, 0)
    """The people of each group who count in today's gap but have no level."""
