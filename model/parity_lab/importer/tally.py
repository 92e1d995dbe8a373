"""A table's figures, summed by year, level and group before the levels are chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import polars as pl

from parity_lab.study.groups import Groups

FLOWS = ("hires", "leavers", "promotions")
CELL = ("year", "level", "group")
SCHEMA = pl.Schema(
    {"year": pl.Int64, "level": pl.String, "group": pl.Int8}
    | dict.fromkeys(("headcount", *FLOWS, "pay", "paid", "dashes"), pl.Float64)
    | {"fault": pl.String, "source": pl.String}
)
"""The columns of a tally's counts, in which null means not known.

`paid` counts the people behind `pay`, and `dashes` the dashes that were guessed to be 0. `fault` says why a headcount
is not known, and `source` names its row in the file.
"""
IS_LATEST = pl.col("year").eq_missing(pl.col("year").max())


class TableFigures(NamedTuple):
    """Every figure of a table of counts, before totals took the place of their parts. The fields are `CountLines`'."""

    frame: pl.DataFrame
    breakdowns: dict[str, str]
    heading: str


@dataclass(frozen=True)
class Tally:
    counts: pl.DataFrame
    """The sums by year, level and group, with the columns of SCHEMA."""
    rows: pl.DataFrame
    """What was summed: the `line` of the table, `year`, `level`, `group` and `fate` of each person or figure."""
    groups: Groups
    group_of: Mapping[str, int]
    """The group that each value of the groups' column was put in."""
    columns: Mapping[str, str]
    """The column that was read for each role."""
    listed: bool
    """Whether the file lists levels with their counts, as opposed to people."""
    own_format: bool = False
    """Whether the file is in a format that `parity-lab import` prints, with the entry level first."""
    ranks: Mapping[str, float] = field(default_factory=dict)
    """For each level, a figure that rises with seniority."""
    ranked_by: str = ""
    moves: pl.DataFrame | None = None
    """How many `people` of a `group` went `from` one level `to` another in a `year`. Null is outside."""
    flows_from_moves: tuple[str, ...] = FLOWS
    figures: TableFigures | None = None
    """None for a list of people."""


def in_schema(counts: pl.DataFrame) -> pl.DataFrame:
    """Return `counts` with exactly the columns and types of SCHEMA. A missing column is filled with null."""
    return counts.select(
        (pl.col(name) if name in counts.columns else pl.lit(None)).cast(kind).alias(name)
        for name, kind in SCHEMA.items()
    )


def latest(counts: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of the latest year."""
    return counts.filter(IS_LATEST)


def filled_in(tally: Tally, counts: Mapping[tuple[str, int], int]) -> Tally:
    """Return the tally with the user's own figures in place of the latest year's suppressed ones."""
    headcount = pl.col("headcount")
    for (level, group), people in counts.items():
        here = (pl.col("level") == level) & (pl.col("group") == group) & IS_LATEST
        headcount = pl.when(here & pl.col("headcount").is_null()).then(people).otherwise(headcount)
    return replace(tally, counts=tally.counts.with_columns(headcount=headcount)) if counts else tally


def known_sum(name: str) -> pl.Expr:
    """Return the column's sum, or null if any part of it is unknown."""
    return pl.when(~pl.col(name).has_nulls()).then(pl.col(name).sum()).alias(name)


def weighted_mean(name: str, weight: str) -> pl.Expr:
    weights = pl.col(weight).filter(pl.col(name).is_not_null()).sum()
    return pl.when(weights > 0).then((pl.col(name) * pl.col(weight)).sum() / weights).alias(name)
