"""The course of a baseline from pay gap returns: fitted to half of the employers, and tried on the other half."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.optimize import minimize

from benchmarks.report import report
from parity_lab.baselines.courses import RETURN_CONSTANTS, RETURN_CONSTANTS_FILE, on_its_course
from parity_lab.baselines.employers import SHARES, employer_in, published_returns
from parity_lab.engine.results import PAY_GAP, SHARE, spread
from parity_lab.engine.returns import bands
from parity_lab.loading.defaults import bare_study
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import AT_ALL, BLANK_QUARTERS
from parity_lab.study.ladder import CourseConstants, CourseRules, typical_pace
from parity_lab.study.params import Array
from parity_lab.study.returns import STAFF_IN_BAND, USUAL_STAFF, ReturnConstants, to_neighbours

_YEARS = (1, 3, 5, 7)
_HELD = 0.82  # since a band that holds 80% of these employers has been found to hold 74 to 81% of others
_FIGURES = (*SHARES, "mean_gap")


class Pairs(NamedTuple):
    """Returns of the same employers so many years apart. Figures are (case, figure), with the pay gap last."""

    years: int
    before: Array
    after: Array
    staff: Array


def _pairs(table: pl.DataFrame, years: int) -> pl.DataFrame:
    return table.join(table.with_columns(pl.col("year") - years), ["id", "year"], suffix="_later").sort("id", "year")


def _arrays(table: pl.DataFrame, years: int) -> Pairs:
    pairs = _pairs(table, years)
    before, after = (pairs.select(name + end for name in _FIGURES).to_numpy() / 100 for end in ("", "_later"))
    return Pairs(years, before, after, pairs["size"].replace_strict(STAFF_IN_BAND, default=USUAL_STAFF).to_numpy())


def _misses(constants: ReturnConstants, pairs: Pairs) -> Array:
    """Return the expected figures less those that were filed, from one return each."""
    rules = CourseRules("typical", CourseConstants(catch_up=0, persistence=0, doubt=0, returns=constants), 0)
    women = pairs.before[:, :-1].T
    women = women + constants.settling * to_neighbours(women)
    for _ in range(pairs.years):
        women = women + typical_pace(women, rules)
    gap = pairs.before[:, -1] * (1 - constants.gap_settling) * (1 - constants.gap_closing) ** pairs.years
    return np.asarray(np.vstack([women, gap]).T - pairs.after)


def _band_loss(constants: ReturnConstants, pairs: Pairs, misses: Array) -> float:
    """Return the quantile loss, which is least where the bands hold `_HELD` of the cases."""
    women = pairs.before[:, :-1].T
    settled = (women + constants.settling * to_neighbours(women)).T
    half = np.hstack(bands(settled, pairs.staff[:, None], pairs.years, constants))
    over = np.abs(misses) - half
    return float(np.nanmean(np.maximum(_HELD * over, (_HELD - 1) * over)))


def fit_constants(table: pl.DataFrame) -> ReturnConstants:
    """Return the constants with the least absolute error, and then the bands around them."""
    every = [_arrays(table, years) for years in _YEARS]

    def best(constants: ReturnConstants, names: list[str], loss: Callable[[ReturnConstants], float]) -> ReturnConstants:
        def tried(values: Array) -> ReturnConstants:
            return constants.replace(**dict(zip(names, np.abs(values).round(5).tolist(), strict=True)))

        found = minimize(
            lambda values: loss(tried(values)),
            [0.03] * len(names),
            method="Powell",
            options={"xtol": 1e-3},
            bounds=[(0, 0.5)] * len(names),
        )
        return tried(found.x.round(4))

    def error(constants: ReturnConstants) -> float:
        return sum(float(np.nanmean(np.abs(_misses(constants, pairs)))) for pairs in every)

    course = best(RETURN_CONSTANTS, ["settling", "evening", "towards_half", "gap_settling", "gap_closing"], error)
    misses = [_misses(course, pairs) for pairs in every]
    return best(
        course,
        ["noise", "wander", "gap_noise", "gap_wander"],
        lambda constants: sum(_band_loss(constants, *each) for each in zip(every, misses, strict=True)),
    )


def _projected(table: pl.DataFrame, constants: ReturnConstants, years: int, known: int, cases: int) -> Iterator[Array]:
    """Yield the flat line, the simulation's mean, low and high, and what was filed, from `known` returns each."""
    pairs = _pairs(table.with_columns(earlier=pl.int_range(pl.len()).over("id")), years).filter(
        pl.col("earlier") >= known - 1
    )
    own = CourseConstants(catch_up=0, persistence=0, doubt=0, returns=constants)
    for case in pairs.sample(min(cases, pairs.height), seed=1).iter_rows(named=True):
        employer = employer_in(table.filter(pl.col("year") <= case["year"], id=case["id"]).tail(known))
        baseline = on_its_course(employer.replace(course_constants=own, levels=BLANK_QUARTERS))
        runs = Simulator().run(bare_study(baseline).assuming(years=years), meetings=False)
        gap = runs[PAY_GAP][-1, AT_ALL, 0] if PAY_GAP in runs else np.full(runs.replaced.shape, np.nan)
        before, after = (np.array([case[name + end] for name in _FIGURES], float) / 100 for end in ("", "_later"))
        yield np.array([before, *spread(np.vstack([runs[SHARE][-1, : len(SHARES), 0], gap])), after])


def measure(cases: int, write: bool) -> None:
    """Print the scores of the simulation itself, on so many cases for each line."""
    table = published_returns()
    fitted = fit_constants(table)
    print(f"\nPay gap returns\nShipped: {RETURN_CONSTANTS}\nFitted to all: {fitted}")
    if write:
        Path(str(RETURN_CONSTANTS_FILE)).write_text(fitted.model_dump_json() + "\n")
    halves = [table.filter(pl.col("id") % 2 == odd) for odd in (0, 1)]
    folds = [(tried, fit_constants(other)) for tried, other in (halves, halves[::-1])]
    for years, known in (5, 1), (1, 1), (7, 1), (5, 3):
        found = np.array([one for fold in folds for one in _projected(*fold, years, known, cases // 2)])
        print(f"{years} years ahead, from {known} of each employer's returns: {len(found):,} cases")
        _print_scores(found, has_targets=(years, known) == (5, 1))


def _print_scores(found: Array, has_targets: bool) -> None:
    with_gap = found[~np.isnan(found[:, :, -1]).any(axis=1), :, -1:]
    for name, figures in ("Quarters", found[:, :, :-1]), ("Pay gap", with_gap):
        flat, mean, low, high, filed = 100 * figures.swapaxes(0, 1)
        error, inside = np.abs(mean - filed).mean(), 100 * ((low <= filed) & (filed <= high)).mean()
        is_judged = has_targets and name == "Quarters"
        report(f"  {name}: error", error, "pts")
        report(f"  {name}: against a flat line's", error / np.abs(flat - filed).mean(), "x", 0.94 if is_judged else 1)
        report(
            f"  {name}: lean{' at the top' * (name == 'Quarters')}",
            (mean - filed)[:, -1].mean(),
            "pts",
            *((1, -1) if is_judged else ()),
        )
        report(
            f"  {name}: inside the band, which is {(high - low).mean():.1f} wide",
            inside,
            "%",
            *((84, 76) if is_judged else ()),
        )
