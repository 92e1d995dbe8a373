"""Refit the typical course's constants, and measure it on organisations and years that they were not fitted to."""

import argparse
import json
import logging
from functools import partial
from pathlib import Path

import polars as pl

from parity_lab.baselines.courses import CONSTANTS, CONSTANTS_FILE
from parity_lab.baselines.presets import SECTORS
from parity_lab.study.ladder import CourseConstants

from . import employers
from .constants import fit_constants
from .projections import Method, from_flows, from_one_year, from_several_years, old_fit, projections
from .scores import print_heading, print_scores, score
from .starts import HORIZONS, Start, public_service_starts, real_starts, until

HELD_OUT_FILE = Path(__file__).parents[2] / "model/parity_lab/paper/held_out.json"
LAST_YEAR_SEEN = 2012
"""The latest cut that leaves ten later years of police figures to check."""
Fold = tuple[list[Start], CourseConstants]
"""Some starts, and constants that were fitted without them."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=3, metavar="N", help="test every Nth start (default: 3)")
    parser.add_argument("--write", action="store_true", help="save the constants, and the points that Learn draws")
    parser.add_argument(
        "--cases", type=int, default=2000, metavar="N", help="cases for each test of returns (default: 2000)"
    )
    parser.add_argument("--only-returns", action="store_true", help="measure only the baseline from pay gap returns")
    options = parser.parse_args()
    logging.disable()
    employers.measure(options.cases, options.write)
    if options.only_returns:
        return

    starts = real_starts()
    tested = _checkable(starts)[:: options.every]
    constants = fit_constants(starts)
    print(f"Shipped: {CONSTANTS}\nFitted to all: {constants}")

    countries = []
    for sector in SECTORS:
        others = fit_constants([start for start in starts if start.sector != sector])
        countries.append(([start for start in tested if start.sector == sector], others))
        print(f"Fitted without {sector}: {others}")
    old, typical = _projected(countries, old_fit), _projected(countries, from_one_year)
    if options.write:
        Path(str(CONSTANTS_FILE)).write_text(constants.model_dump_json() + "\n")
        _write_held_out(typical, old)
    _print_typical("A country held out", countries, typical, old)

    early = fit_constants(until(starts, LAST_YEAR_SEEN))
    print(f"\nFitted up to {LAST_YEAR_SEEN}: {early}")
    later = [([start for start in tested if start.year >= LAST_YEAR_SEEN], early)]
    old_of_later = old.filter(pl.col("year") >= LAST_YEAR_SEEN)
    _print_typical("Later years held out", later, _projected(later, from_one_year), old_of_later)
    _print_other_courses(countries, old)
    _print_public_service(constants)


def _checkable(starts: list[Start]) -> list[Start]:
    return [start for start in starts if len(start.later) >= min(HORIZONS)]


def _with_earlier_years(folds: list[Fold]) -> list[Fold]:
    return [([start for start in starts if len(start.known) > 1], constants) for starts, constants in folds]


def _projected(folds: list[Fold], method: Method) -> pl.DataFrame:
    return pl.concat(projections(starts, method, constants) for starts, constants in folds)


def _print_typical(title: str, folds: list[Fold], one: pl.DataFrame, old: pl.DataFrame) -> None:
    """Print the typical course's scores from one year, which `one` holds, and from several, beside the old fit's."""
    print_heading(title)
    several = _projected(_with_earlier_years(folds), from_several_years)
    old_of_several = old.filter(pl.col("years_known") > 1)
    print_scores("Flat, as in format version 2", old, old)
    for name, rows, flat in (("Typical, from one year", one, old), ("Typical, from several", several, old_of_several)):
        print_scores(name, rows, flat, has_target=True)
        for sector in SECTORS:
            print_scores(f"  {sector}", rows.filter(sector=sector), flat.filter(sector=sector))


def _print_other_courses(folds: list[Fold], old: pl.DataFrame) -> None:
    print_heading("The other courses, with a country held out")
    for course in ("steady", "even"):
        print_scores(f"{course.title()}, from one year", _projected(folds, partial(from_one_year, course=course)), old)
    several = _projected(_with_earlier_years(folds), partial(from_several_years, course="steady"))
    print_scores("Steady, from several", several, old.filter(pl.col("years_known") > 1))


def _print_public_service(constants: CourseConstants) -> None:
    print_heading("The Australian Public Service")
    folds = _with_earlier_years([(_checkable(public_service_starts()), constants)])
    methods: dict[str, Method] = {
        "Flat, as in format version 2": old_fit,
        "Typical, from one year": from_one_year,
        "Typical, from several": from_several_years,
        "From flows": from_flows,
        "From flows, with a drift of 0.08": partial(from_flows, drift=0.08),
    }
    old = _projected(folds, old_fit)
    for name, method in methods.items():
        print_scores(name, _projected(folds, method), old)


def _write_held_out(typical: pl.DataFrame, old: pl.DataFrame) -> None:
    """Save the headline errors and the cases behind them."""
    errors = {
        horizon: {
            "typical": round(score(typical, horizon).error, 4),
            "steady": round(score(old, horizon).error, 4),
            "inside": round(score(typical, horizon).inside, 3),
        }
        for horizon in HORIZONS
    }
    points = typical.rename({"mean": "typical"}).with_columns(steady=old["mean"])
    columns = points.drop("year", "years_known").with_columns(pl.col(pl.Float64).round(3)).to_dict(as_series=False)
    HELD_OUT_FILE.write_text(json.dumps({"errors": errors, "points": columns}, separators=(",", ":")) + "\n")


main()
