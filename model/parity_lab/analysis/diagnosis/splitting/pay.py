"""Pooling the parts' pay, so that subtracting parts from the whole gives nobody's away."""

import polars as pl

from parity_lab.importer.groups import OTHER
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import Institution
from parity_lab.study.small_counts import SMALL_COUNT

_PAY, _PAID, _POOLED = pl.col("pay"), pl.col("paid"), pl.col("pooled")
_BORROWED = pl.col("borrowed")
_NEGLIGIBLE = 0.05  # of a mean that is other people's pay
_ACROSS_PARTS = ("year", "level", "group")


def with_pay_pooled(cells: pl.DataFrame, whole: Institution, year: int | None) -> pl.DataFrame:
    """Return the parts' cells with safe pay for the latest `year` only, and with how much of it is `borrowed`.

    At each level and group, the parts with fewer than five people share one mean. If that is still the pay of fewer
    than five, which the whole less the other parts would reveal, the next smallest part joins them. Where the whole's
    own pay is pooled or estimated, every part gets the whole's figure, and so tells nothing more.
    `borrowed` is `paid` times the share of a cell's mean that is other people's pay.
    """
    is_kept = pl.col("year").eq_missing(year) & (pl.col("group") != OTHER) & _PAY.is_not_null() & whole.has_pay
    cells = cells.with_columns(pay=pl.when(is_kept).then(_PAY), paid=pl.when(is_kept).then(_PAID).otherwise(0))

    is_small = _PAID.is_between(1, SMALL_COUNT - 1)
    needs_another = _PAID.filter(is_small).sum().is_between(1, SMALL_COUNT - 1).over(_ACROSS_PARTS)
    is_next_smallest = (pl.when(_PAID >= SMALL_COUNT).then(_PAID).rank("ordinal") == 1).over(_ACROSS_PARTS)
    cells = cells.with_columns(pooled=is_small | (needs_another & is_next_smallest.fill_null(False)))
    in_pool = _PAID.filter(_POOLED).sum().over(_ACROSS_PARTS)
    shared = (_PAY * _PAID).filter(_POOLED).sum().over(_ACROSS_PARTS) / in_pool
    cells = cells.with_columns(
        pay=pl.when(_POOLED).then(shared).otherwise(_PAY),
        borrowed=pl.when(_POOLED).then(_PAID * (1 - _PAID / in_pool)).otherwise(0),
    ).drop("pooled")

    for rank, level in enumerate(whole.levels):
        if level.pay and level.pay_estimated:
            here = (pl.col("level").to_physical() == rank) & (_PAID > 0)
            of_whole = pl.col("group").replace_strict(BOTH, level.pay, default=None, return_dtype=pl.Float64)
            cells = cells.with_columns(
                pay=pl.when(here).then(of_whole).otherwise(_PAY),
                borrowed=pl.when(here).then(_PAID).otherwise(_BORROWED),
            )
    return cells


def levels_with_borrowed_pay(cells: pl.DataFrame) -> set[str]:
    """Return the levels whose own pay gap these cells do not give."""
    return set(cells.filter(_BORROWED > _NEGLIGIBLE * _PAID)["level"])


def is_mostly_borrowed(cells: pl.DataFrame) -> bool:
    """Return whether most of either group's pay in these cells is other people's."""
    mostly = cells.group_by("group").agg(mostly=2 * _BORROWED.sum() > _PAID.sum())
    return mostly["mostly"].any()
