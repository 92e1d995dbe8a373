"""The tidy results table."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from parity_lab.engine.metrics import METRICS
from parity_lab.engine.runs import Runs, Spread, spread
from parity_lab.study.groups import BOTH
from parity_lab.study.study import Study


def results_table(study: Study, results: Sequence[Runs]) -> pl.DataFrame:
    """`scenario,year,level,metric,group,mean,low,high`, from the runs of each of the study's cases."""
    return tabulate(study, [{name: spread(runs.figures[name]) for name in listed(runs.figures)} for runs in results])


def listed(figures: Mapping[str, object]) -> list[str]:
    return [name for name in METRICS if name in figures and METRICS[name].groups]


def tabulate(study: Study, summaries: Sequence[Mapping[str, Spread]]) -> pl.DataFrame:
    # (scenario, metric, statistic, year, scope, group) to (statistic, scenario, year, scope, metric, group)
    values = np.array([list(summary.values()) for summary in summaries]).transpose(2, 0, 3, 4, 1, 5)
    labels: dict[str, Sequence[object]] = {
        "scenario": [case.name for case in study.cases],
        "year": list(range(study.assumptions.years + 1)),
        "level": study.baseline.scopes,
        "metric": list(summaries[0]),
        "group": list(study.baseline.groups),
    }
    indices = np.indices(values.shape[1:], dtype=np.uint32).reshape(len(labels), -1)
    table = pl.DataFrame([
        *(pl.Series(name, names).gather(at) for (name, names), at in zip(labels.items(), indices, strict=True)),
        *(
            pl.Series(name, column.ravel().round(6), nan_to_null=True)
            for name, column in zip(Spread._fields, values, strict=True)
        ),
    ])  # fmt: skip
    wanted = np.array([[group in METRICS[name].groups for group in BOTH] for name in summaries[0]])
    return table.filter(wanted[indices[-2], indices[-1]])
