"""Measures of how far pay differs. Of two ways to read pay, the right one makes like people's pay alike."""

import numpy as np
import polars as pl


def spread_between(amounts: pl.Series, kinds: pl.Series) -> float:
    """Return how far apart the kinds' medians are, as the logarithm of the highest over the lowest."""
    medians = _logarithms(amounts, kinds).group_by("kind").median()["log"]
    return float(np.ptp(medians.to_numpy())) if len(medians) else 0.0


def spread_within(amounts: pl.Series, kinds: pl.Series) -> float:
    """Return how much the amounts differ within each kind, as the sum of squares of their logarithms."""
    squares = (pl.col("log") - pl.mean("log").over("kind")) ** 2
    return float(_logarithms(amounts, kinds).select(squares.sum()).item())


def _logarithms(amounts: pl.Series, kinds: pl.Series) -> pl.DataFrame:
    return pl.DataFrame({"log": amounts.log(), "kind": kinds}).drop_nulls().filter(pl.col("log").is_finite())
