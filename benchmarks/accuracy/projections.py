"""Projecting each start through the public `fit` and `run_study`, beside what happened."""

import json
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
import polars as pl

from parity_lab import fit, read_study, run_study, write_study
from parity_lab.study.ladder import CourseConstants
from parity_lab.study.study import Study

from .starts import HORIZONS, Start, shares

Method = Callable[[Start], Study]
_NEARLY_NO_MEETINGS = {"history_years": 0, "meetings_per_year": 1}  # they do not bear on careers


def old_fit(start: Start) -> Study:
    """Return one year's headcounts as format version 2 fits them: flat, with chance alone in the band."""
    levels = [{"name": name, "people": pair} for name, pair in zip(start.levels, start.known[-1].people, strict=True)]
    return read_study({"version": 2, "baseline": {"levels": levels}})


def from_one_year(start: Start, course: str = "typical") -> Study:
    return fit(start.table(years=1), course=course)


def from_several_years(start: Start, course: str = "typical") -> Study:
    return fit(start.table(), course=course)


def from_flows(start: Start, drift: float | None = None) -> Study:
    study = fit(start.table(flows=True))
    return study if drift is None else study.assuming(drift=drift)


def projections(starts: list[Start], method: Method, constants: CourseConstants) -> pl.DataFrame:
    """Return a row for each start, horizon and level: the projected share of women, its band, and the actual one."""
    with patch("parity_lab.baselines.courses.CONSTANTS", constants):
        tables = [_projected(start, method(start), seed) for seed, start in enumerate(starts)]
    return pl.concat(tables).drop_nans("actual")


def _projected(start: Start, study: Study, seed: int) -> pl.DataFrame:
    horizons = [years for years in HORIZONS if years <= len(start.later)]
    saved = json.loads(write_study(study))
    saved["assumptions"] |= {"years": horizons[-1], "seed": seed, **_NEARLY_NO_MEETINGS}
    results = run_study(read_study(saved)).filter(metric="share", group="women")
    today, tables = start.known[-1], []
    for years in horizons:
        rows = results.filter(year=years).head(len(start.levels))
        tables.append(
            rows.select("mean", "low", "high").with_columns(
                sector=pl.lit(start.sector),
                year=start.year,
                horizon=years,
                years_known=len(start.known),
                level=np.arange(len(start.levels)),
                people=np.sum(today.people, axis=1),
                start=shares(today),
                actual=shares(start.later[years - 1]),
            )
        )
    return pl.concat(tables)
