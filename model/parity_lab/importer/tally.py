"""What a table says, summed up by year, level and side, before the levels are chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import polars as pl

FLOWS = ("hires", "leavers", "promotions")
CELL = ("year", "level", "side")
SCHEMA = pl.Schema(
    {"year": pl.Int64, "level": pl.String, "side": pl.Int8}
    | dict.fromkeys(("headcount", *FLOWS, "pay"), pl.Float64)
    | {"gap": pl.String, "place": pl.String}
)
_IS_LATEST = pl.col("year").eq_missing(pl.col("year").max())


@dataclass(frozen=True)
class Tally:
    counts: pl.DataFrame
    """In SCHEMA, with null for what is not known. `gap` says why a headcount is not, and `place` is its row."""
    groups: tuple[str, str]
    columns: Mapping[str, str]
    """The column that was read for each role."""
    notes: list[str]
    listed: bool
    """Whether the file lists the levels and their counts, as opposed to people."""
    ranks: Mapping[str, float] = field(default_factory=dict)
    """A figure that rises with the level, such as its pay."""
    ranked_by: str = ""
    moves: pl.DataFrame | None = None
    """From following identifiers: how many `people` of a `side` went `from` one level `to` another in a `year`."""
    salaries: pl.DataFrame | None = None
    """The `level`, `side` and `pay` of everyone employed today."""
    sides: Mapping[str, int] = field(default_factory=dict)
    """The side that each value of the groups' column was put on."""


def in_schema(counts: pl.DataFrame) -> pl.DataFrame:
    return counts.select(
        (pl.col(name) if name in counts.columns else pl.lit(None)).cast(kind).alias(name)
        for name, kind in SCHEMA.items()
    )


def latest(counts: pl.DataFrame) -> pl.DataFrame:
    return counts.filter(_IS_LATEST)


def filled_in(tally: Tally, counts: Mapping[tuple[str, int], int]) -> Tally:
    headcount = pl.col("headcount")
    for (level, side), people in counts.items():
        here = (pl.col("level") == level) & (pl.col("side") == side) & _IS_LATEST
        headcount = pl.when(here & pl.col("headcount").is_null()).then(people).otherwise(headcount)
    return replace(tally, counts=tally.counts.with_columns(headcount=headcount)) if counts else tally


def known_sum(name: str) -> pl.Expr:
    """A sum with an unknown part is unknown."""
    return pl.when(~pl.col(name).has_nulls()).then(pl.col(name).sum()).alias(name)


def weighted_mean(name: str, weight: str) -> pl.Expr:
    weights = pl.col(weight).filter(pl.col(name).is_not_null()).sum()
    return pl.when(weights > 0).then((pl.col(name) * pl.col(weight)).sum() / weights).alias(name)
