"""Hires, leavers and promotions within parts, from people's moves."""

from collections.abc import Sequence

import polars as pl

from parity_lab.importer.tally import CELL

PART_CELL = ("part", *CELL)
IS_TRANSFER = (pl.col("from_part") != pl.col("to_part")) & pl.col("from").is_not_null() & pl.col("to").is_not_null()


def with_flows(cells: pl.DataFrame, moves: pl.DataFrame, flows: Sequence[str]) -> pl.DataFrame:
    """Return the cells with these flows counted from the moves, in the years that have moves.

    Somebody who changes part leaves the old one and is hired by the new one, so each part's history adds up.
    """
    rises = pl.col("to").to_physical() > pl.col("from").to_physical()
    kinds = {
        "hires": ("to", pl.col("from").is_null() | IS_TRANSFER),
        "leavers": ("from", pl.col("to").is_null() | IS_TRANSFER),
        "promotions": ("to", rises & ~IS_TRANSFER),
    }
    has_moves = pl.col("year").is_in(moves["year"].implode())
    for flow in flows:
        end, happened = kinds[flow]
        counted = moves.filter(happened).group_by("year", "group", part=f"{end}_part", level=end).agg(pl.sum("people"))
        cells = cells.join(counted, on=PART_CELL, how="left", nulls_equal=True, maintain_order="left")
        people = pl.col("people").fill_null(0)
        cells = cells.with_columns(pl.when(has_moves).then(people).otherwise(flow).alias(flow)).drop("people")
    return cells
