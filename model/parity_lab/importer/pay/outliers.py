"""Check pay as it was read against each person's level.

Hours, periods and currencies are written in too many ways to know them all. When one is missed, the result is the
same: some people's pay lies far from their colleagues'. That shows in any language.
"""

import polars as pl

from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.problems import people
from parity_lab.study.groups import BOTH

_USUAL = (0.6, 2.0)
"""Pay as a multiple of the level's median."""
_NOTABLE_SHIFT = 0.03
"""In the mean gap. A few stars or trainees who do not move the gap this much are no reason for doubt."""


def guess_about_outliers(paid: pl.DataFrame, column: str, record: Record) -> None:
    """Record a guess if the mean gap rests on unusual pay. `paid` has each person's `group`, `level` and `pay`."""
    usual = paid.filter((pl.col("pay") / pl.median("pay").over("level")).is_between(*_USUAL))
    if usual["group"].n_unique() < len(BOTH):
        return
    if abs(_mean_gap(paid) - _mean_gap(usual)) < _NOTABLE_SHIFT:
        return
    unusual = paid.height - usual.height
    sentence = (
        f'The pay of {people(unusual)} in "{column}" is far from that of others at their level, and was read as it '
        "stands. It may be for other hours, another period or another currency. It moves the mean gap notably."
    )
    record.guessed("pay", sentence, unusual, answer("As it stands", pay=column), answer("Leave pay out", pay=""))


def _mean_gap(paid: pl.DataFrame) -> float:
    first, second = (paid.filter(group=group)["pay"].to_numpy().mean() for group in BOTH)
    return float(1 - first / second)
