"""Scoring projections against what happened, and against the targets."""

from typing import NamedTuple

import polars as pl

from .starts import HORIZONS

_LARGE_LEVEL = 100
_ROUNDING = 1e-6  # of the results table


class Score(NamedTuple):
    """The errors of some projections, and how well their bands held. Errors and widths are shares, from 0 to 1."""

    cases: int
    error: float
    lean: float
    """The mean signed error."""
    inside: float
    width: float
    """The width of the band, at levels of 100 people or more."""


class Limits(NamedTuple):
    error_ratio: float
    lean: float
    most_inside: float


_LEAST_INSIDE = 0.7
_TARGETS = {5: Limits(0.8, 0.02, 0.88), 10: Limits(0.55, 0.03, 0.9)}


def score(rows: pl.DataFrame, horizon: int) -> Score:
    miss, low, high = pl.col("mean") - pl.col("actual"), pl.col("low"), pl.col("high")
    figures = rows.filter(horizon=horizon).select(
        cases=pl.len(),
        error=miss.abs().mean(),
        lean=miss.mean(),
        inside=pl.col("actual").is_between(low - _ROUNDING, high + _ROUNDING).mean(),
        width=(high - low).filter(pl.col("people") >= _LARGE_LEVEL).mean(),
    )
    return Score(*figures.row(0))


def print_heading(title: str) -> None:
    print(f"\n{title}\n{'':<40}years  cases  error  ratio   lean  inside  width", flush=True)


def print_scores(name: str, rows: pl.DataFrame, old: pl.DataFrame, *, has_target: bool = False) -> None:
    """Print a line for each horizon, in points. The ratio is to the error in `old`, which has the same cases."""
    for horizon in HORIZONS:
        found = score(rows, horizon)
        ratio = found.error / score(old, horizon).error
        print(
            f"{name:<40}{horizon:>5}{found.cases:>7}{100 * found.error:>7.1f}{ratio:>7.2f}{100 * found.lean:>+7.1f}"
            f"{found.inside:>8.0%}{100 * found.width:>7.1f}  {_verdict(found, ratio, horizon) if has_target else ''}",
            flush=True,
        )


def _verdict(found: Score, ratio: float, horizon: int) -> str:
    limits = _TARGETS[horizon]
    met = {
        "error": ratio <= limits.error_ratio,
        "lean": abs(found.lean) <= limits.lean,
        "inside": _LEAST_INSIDE <= found.inside <= limits.most_inside,
    }
    missed = [name for name, is_met in met.items() if not is_met]
    return f"MISSED: {', '.join(missed)}" if missed else "met"
