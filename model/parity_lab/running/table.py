"""The tidy results table."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
import polars as pl

from parity_lab.baselines.presets import is_real, preset_of
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import METRICS, Figures
from parity_lab.engine.runs import Runs, Spread, spread
from parity_lab.study.study import Study


def results_table(study: Study, results: Sequence[Runs]) -> pl.DataFrame:
    """Return the table `scenario,year,level,metric,group,mean,low,high`, from the runs of each of the study's cases."""
    return tabulate(study, [{name: summary(values) for name, values in listed(runs).items()} for runs in results])


def with_basis(table: pl.DataFrame) -> pl.DataFrame:
    """Return a real institution's results with a column that marks the meetings, which nobody measured, as assumed."""
    on_meetings = pl.col("metric").is_in([name for name, metric in METRICS.items() if metric.needs_meetings])
    return table.with_columns(basis=pl.when(on_meetings).then(pl.lit("assumed")).otherwise(pl.lit("simulated")))


def for_download(table: pl.DataFrame, study: Study) -> pl.DataFrame:
    """Return the results table as the site and the workbook give it, with calendar years and each row's basis."""
    if study.baseline.year is not None:
        table = table.with_columns(calendar_year=pl.col("year") + study.baseline.year)
    return with_basis(table) if is_real(study.baseline) else table


def for_command(table: pl.DataFrame, study: Study) -> pl.DataFrame:
    """Return the results table as the command gives it."""
    is_named = preset_of(study.baseline) and is_real(study.baseline)
    return with_basis(table) if is_named and study.basis_column else table


def listed(runs: Runs) -> Figures:
    """Return the figures that the table lists, in the table's order."""
    return {name: runs[metric] for name, metric in METRICS.items() if metric in runs and metric.groups}


def summary(values: Array) -> Array:
    """Return the values with their last axis, the runs, replaced by the mean and the two percentiles."""
    return np.stack(spread(values), axis=-1)


def tabulate(study: Study, cases: Sequence[Figures], per_run: bool = False) -> pl.DataFrame:
    """Return the results table, from the `summary` of each case's figures or, with `per_run`, from the figures."""
    measured = [(name, group) for name in cases[0] for group in METRICS[name].groups]  # some cover only one group
    values = np.array([np.stack([case[name][:, :, group] for name, group in measured], 2) for case in cases], float)
    labels = _every_combination(
        {"scenario": [case.name for case in study.cases]},
        {"year": range(study.assumptions.years + 1)},
        {"level": study.baseline.scopes},
        [{"metric": name, "group": study.baseline.groups[group]} for name, group in measured],
    )
    if per_run:
        labels = _every_combination(labels, {"run": range(study.assumptions.replicates)})
        return labels.with_columns(value=pl.Series(values.ravel(), nan_to_null=True))
    summaries = values.reshape(labels.height, -1).round(6)
    return labels.hstack(pl.DataFrame(summaries, Spread._fields, orient="row", nan_to_null=True))


def _every_combination(*tables: Any) -> pl.DataFrame:
    """Return each row of the first table with each row of the next, and so on. The last changes fastest."""
    return reduce(partial(pl.DataFrame.join, how="cross", maintain_order="left_right"), map(pl.DataFrame, tables))
