"""Running a study at every point of a grid of values."""

import json
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from parity_lab.loading.files import changed, check_paths
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.running.whole_study import as_table, figures_of, keys_of
from parity_lab.study.errors import StudyError
from parity_lab.study.study import Study


def sweep(
    study: Study, grid: Mapping[str, Iterable[Any]], *, executor: Executor | None = None, per_run: bool = False
) -> pl.DataFrame:
    """Run a study at every combination of the given values, and return the results as one table.

    Args:
        study: A study from `read_study` or `fit`.
        grid: The values to try, by path. A path leads into the JSON that `write_study` returns, with list entries
            counted from 0, such as "assumptions.years" or "scenarios.0.interventions.0.share".
        executor: A `concurrent.futures` executor, which gets each combination as one task. By default they run one
            after another in this process.
        per_run: Give a row for every run, as in `run_study`.

    Returns:
        A Polars DataFrame with a column for each path, and then the columns of `run_study`.

    Raises:
        StudyError: A path or a value cannot be used, or a combination is too large. All are checked before any is run.
        TypeError: `study` is not a study.

    Example:
        >>> study = read_study({"version": 4, "baseline": {"preset": "paper"}, "assumptions": {"replicates": 20}})
        >>> table = sweep(study, {"assumptions.seed": [1, 2]})
    """
    limits.check(study, limits.COMMAND_LINE)
    check_paths(study, grid)
    axes = {path: _values(path, values) for path, values in grid.items()}
    points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    studies = [_study_at(study, point, per_run) for point in points]
    figures: Iterable[Sequence[Any]]
    if executor is None:  # points share their histories, and the scenarios that the grid leaves alone
        figures = map(partial(figures_of, per_run=per_run, sim=Simulator(), keep=True), map(keys_of, studies))
    else:
        figures = executor.map(partial(figures_of, per_run=per_run), map(keys_of, studies))
    tables = list(map(as_table, studies, figures))
    rows = np.arange(len(points)).repeat([each.height for each in tables])
    columns = [_column(path, [point[path] for point in points]).gather(rows) for path in axes]
    return pl.DataFrame([*columns, *pl.concat(tables)])


def _values(path: str, values: Iterable[Any]) -> list[Any]:
    """Return the values as plain JSON types, so that NumPy's numbers and arrays are accepted too."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable) or not (listed := list(values)):
        raise StudyError(f'The path "{path}" needs a list of at least one value.')
    try:
        return [json.loads(json.dumps(value, default=lambda array: array.tolist())) for value in listed]
    except AttributeError:
        raise StudyError(f'The path "{path}" has a value that a study file cannot hold.') from None


def _study_at(study: Study, point: Mapping[str, Any], per_run: bool) -> Study:
    try:
        limits.check_for_table(found := changed(study, point), per_run)
    except StudyError as error:
        raise StudyError(f"At the point {json.dumps(point, ensure_ascii=False)}:\n{error}") from None
    return found


def _column(path: str, values: list[Any]) -> pl.Series:
    """Return a path's values as a column. Lists, objects and values of mixed types become JSON text."""
    kinds = {type(value) for value in values if value is not None}
    if kinds == {int, float}:
        return pl.Series(path, values, pl.Float64)
    if len(kinds) > 1 or kinds & {list, dict}:
        return pl.Series(path, [json.dumps(value, ensure_ascii=False) for value in values])
    return pl.Series(path, values)
