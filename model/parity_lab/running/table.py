"""The tidy results table."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from parity_lab.baselines.presets import is_real, preset_of
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import METRICS
from parity_lab.engine.runs import Runs, Spread, spread
from parity_lab.study.groups import BOTH
from parity_lab.study.study import Study


def results_table(study: Study, results: Sequence[Runs]) -> pl.DataFrame:
    """Return the table `scenario,year,level,metric,group,mean,low,high`, from the runs of each of the study's cases."""
    return tabulate(study, [{name: spread(runs.figures[name]) for name in listed(runs.figures)} for runs in results])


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


def per_run_table(study: Study, results: Sequence[Runs]) -> pl.DataFrame:
    """Return the results with a row for every run: `scenario,year,level,metric,group,run,value`."""
    metrics, count = listed(results[0].figures), study.assumptions.replicates
    labels, wanted = _rows(study, metrics)
    values = _by_row([[runs.figures[name] for name in metrics] for runs in results])[wanted]
    return labels[np.arange(labels.height, dtype=np.uint32).repeat(count)].with_columns(
        pl.Series("run", np.tile(np.arange(count), labels.height)),
        pl.Series("value", values.ravel(), nan_to_null=True),
    )


def listed(figures: Mapping[str, object]) -> list[str]:
    """Return the names of the metrics in `figures` that the table lists, in the table's order."""
    return [name for name in METRICS if name in figures and METRICS[name].groups]


def tabulate(study: Study, summaries: Sequence[Mapping[str, Spread]]) -> pl.DataFrame:
    """Return the results table, from each case's mean and percentiles by metric."""
    labels, wanted = _rows(study, list(summaries[0]))
    values = _by_row([[np.stack(figure, axis=-1) for figure in summary.values()] for summary in summaries])[wanted]
    return labels.with_columns(
        pl.Series(name, column.round(6), nan_to_null=True)
        for name, column in zip(Spread._fields, values.T, strict=True)
    )


def _rows(study: Study, metrics: Sequence[str]) -> tuple[pl.DataFrame, Array]:
    """Return the rows' labels, and their mask over all combinations, since some metrics cover only one group."""
    labels: dict[str, Sequence[object]] = {
        "scenario": [case.name for case in study.cases],
        "year": list(range(study.assumptions.years + 1)),
        "level": study.baseline.scopes,
        "metric": metrics,
        "group": list(study.baseline.groups),
    }
    indices = np.indices([len(names) for names in labels.values()], dtype=np.uint32).reshape(len(labels), -1)
    wanted = np.array([[group in METRICS[name].groups for group in BOTH] for name in metrics])[indices[-2], indices[-1]]
    columns = zip(labels.items(), indices[:, wanted], strict=True)
    return pl.DataFrame([pl.Series(name, names).gather(at) for (name, names), at in columns]), wanted


def _by_row(figures: Sequence[Sequence[Array]]) -> Array:
    """Reshape each case's metrics from (year, scope, group, value) into one (combination of labels, value) array."""
    values = np.array([np.stack(metrics, axis=2, dtype=np.float64) for metrics in figures])
    return values.reshape(-1, values.shape[-1])
