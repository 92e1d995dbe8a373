"""The tidy results table of a study, or of a grid of them, which is the same on any number of cores."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from functools import partial, reduce
from itertools import product
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

import numpy as np
import polars as pl
from polars import col

from parity_lab.baselines.presets import is_real, preset_of
from parity_lab.engine.results import METRICS, PAY_GAP, Figures, Runs, Spread, spread
from parity_lab.engine.years import batches
from parity_lab.loading.files import changed, check_paths
from parity_lab.output import to_csv
from parity_lab.running import limits
from parity_lab.running.cache import Cache
from parity_lab.running.pool import Progress, unheard
from parity_lab.running.simulator import ResultKey, Simulator, key_of
from parity_lab.saving import errors_naming
from parity_lab.study import ALL, PEOPLE, Array, Study, StudyError


def results_table(study: Study, results: Sequence[Runs]) -> pl.DataFrame:
    """Return the table `scenario,year,level,metric,group,mean,low,high`, from the runs of each of the study's cases."""
    return tabulate(study, [{name: summary(values) for name, values in listed(runs).items()} for runs in results])


def with_basis(table: pl.DataFrame) -> pl.DataFrame:
    """Return a real institution's results with a column that marks the meetings, which nobody measured, as assumed."""
    on_meetings = col.metric.is_in([name for name, metric in METRICS.items() if metric.needs_meetings])
    return table.with_columns(basis=pl.when(on_meetings).then(pl.lit("assumed")).otherwise(pl.lit("simulated")))


def downloaded_table(sim: Simulator, study: Study) -> pl.DataFrame:
    """Return the results table as the site and the workbook give it, with calendar years and each row's basis."""
    table = results_table(study, sim.run_all(study))
    if study.baseline.year is not None:
        table = table.with_columns(calendar_year=col.year + study.baseline.year)
    return with_basis(table) if is_real(study.baseline) else table


def printed_table(study: Study, jobs: int, progress: Progress | None) -> str:
    """Return the results table as the command gives it."""
    table = run_study(study, jobs=jobs, progress=progress)
    is_named = preset_of(study.baseline) and is_real(study.baseline)
    return to_csv(with_basis(table) if is_named and study.basis_column else table)


def listed(runs: Runs) -> Figures:
    """Return the figures that the table lists, in the table's order."""
    return {name: runs[metric] for name, metric in METRICS.items() if metric in runs and metric.groups}


def summary(values: Array) -> Array:
    """Return the values with their last axis, the runs, replaced by the mean and the two percentiles."""
    return np.stack(spread(values), axis=-1)


def tabulate(study: Study, cases: Sequence[Figures], per_run: bool = False) -> pl.DataFrame:
    """Return the results table, from the `summary` of each case's figures or, with `per_run`, from the figures."""
    names = [name for name in cases[0] if not (METRICS[name].unit is PEOPLE and study.baseline.assumed_staff)]
    measured = [(name, group) for name in names for group in METRICS[name].groups]  # some cover only one group
    values = np.array([np.stack([case[name][:, :, group] for name, group in measured], 2) for case in cases], float)
    labels = _every_combination(
        {"scenario": [case.name for case in study.cases]},
        {"year": range(study.assumptions.years + 1)},
        {"level": study.baseline.scopes},
        [{"metric": name, "group": study.baseline.groups[group]} for name, group in measured],
    )
    if per_run:
        labels = _every_combination(labels, {"run": range(study.assumptions.replicates)})
        table = labels.with_columns(value=pl.Series(values.ravel(), nan_to_null=True))
    else:
        summaries = values.reshape(labels.height, -1).round(6)
        table = labels.hstack(pl.DataFrame(summaries, Spread._fields, orient="row", nan_to_null=True))
    if not study.baseline.returns:
        return table
    is_filed = (col.metric == PAY_GAP.name) & (col.level == ALL)  # a return says nothing of pay within a quarter
    return table.filter(is_filed | ~col.metric.str.starts_with(PAY_GAP.name))


def _every_combination(*tables: Any) -> pl.DataFrame:
    """Return each row of the first table with each row of the next, and so on. The last changes fastest."""
    return reduce(partial(pl.DataFrame.join, how="cross", maintain_order="left_right"), map(pl.DataFrame, tables))


_WORTH_WORKERS = 10_000_000  # a single batch with less work than this is quicker without starting workers
_HISTORY_BYTES = 4 * 2**20  # for each worker: a history is needed only until its batch's scenarios have begun
_SLAB = 2_000_000  # values summarised at a time

_Stored = Callable[[], Array]
"""A function that maps one batch's (year, scope, group, run) array from the temporary file."""


def run_study(study: Study, *, jobs: int = 1, progress: Progress | None = None, per_run: bool = False) -> pl.DataFrame:
    """Simulate a study's baseline and each of its scenarios, and return the results as one table.

    Args:
        study: A study from `read_study` or `fit`.
        jobs: The most cores to use. It does not change the results.
        progress: A function that is called with the number of meetings simulated since its last call.
        per_run: Give a row for every run, in place of the summary over runs.

    Returns:
        A Polars DataFrame with the columns `scenario`, `year`, `level`, `metric` and `group`, and then `mean`, `low`
        and `high`: the mean and the 10th and 90th percentiles over the runs. With `per_run`, `run` (from 0) and
        `value` replace those three.

    Raises:
        StudyError: The study is too large.
        TypeError: `study` is not a study.
        ValueError: `jobs` is less than 1.
        OSError: The temporary folder has no room for the runs.

    Example:
        >>> study = read_study({"version": 4, "baseline": {"preset": "paper"}, "assumptions": {"replicates": 20}})
        >>> shares = run_study(study).filter(metric="share", level="All", group="women")
    """
    limits.check_for_table(study, per_run)
    with own_simulator(study, jobs, progress) as sim:
        sim.cache = Cache(_HISTORY_BYTES * (sim.pool.size + 1))
        return tabulate(study, _figures(_keys(study), per_run, sim), per_run)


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
    limits.check(study)
    check_paths(study, grid)
    axes = {path: _values(path, values) for path, values in grid.items()}
    points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    studies = [_study_at(study, point, per_run) for point in points]
    figures_of, keys = partial(_figures, per_run=per_run), map(_keys, studies)
    # In one process, the points share their histories, and the scenarios that the grid leaves alone.
    figures = executor.map(figures_of, keys) if executor else map(partial(figures_of, sim=Simulator(), keep=True), keys)
    tables = list(map(partial(tabulate, per_run=per_run), studies, figures))
    rows = np.arange(len(points)).repeat([each.height for each in tables])
    columns = [_column(path, [point[path] for point in points]).gather(rows) for path in axes]
    return pl.DataFrame([*columns, *pl.concat(tables)])


@contextmanager
def own_simulator(study: Study, jobs: int, progress: Progress | None = None) -> Iterator[Simulator]:
    """Yield a simulator with up to `jobs` workers of its own, which end with the block."""
    if jobs < 1:
        raise ValueError(f"jobs is {jobs}. Allowed: a whole number above 0.")
    sim, parts = Simulator(progress=progress or unheard), len(batches(study))
    workers = min(jobs, parts * len(study.cases))
    try:
        if workers > 1 and (parts > 1 or limits.work(study, len(study.cases)) > _WORTH_WORKERS):
            sim.pool.start(workers)
        yield sim
    finally:
        sim.pool.stop()


def _keys(study: Study) -> list[ResultKey]:
    return [key_of(study, case.interventions) for case in study.cases]


def _figures(
    keys: Sequence[ResultKey], per_run: bool, sim: Simulator | None = None, keep: bool = False
) -> list[Figures]:
    """Return each case's runs or, unless `per_run`, their summaries, with only a few batches in memory at a time.

    It can run in another process. The cases come as their `keys`, so that process need not know the levers' classes.
    And it uses no Polars, which hangs in a process that was forked after Polars had run.
    """
    sim = sim or Simulator(Cache(_HISTORY_BYTES))
    parts = sim.run_batches((key.of_batch(batch) for batch in keys[0].batches for key in keys), keep)
    cases: list[dict[str, list[_Stored]]] = [defaultdict(list) for _ in keys]
    with _naming_the_folder():
        file = TemporaryFile(prefix="parity-lab-", buffering=0)  # noqa: SIM115
    with file:  # the operating system removes it, however the process ends
        for number, runs in enumerate(parts):
            for metric, values in listed(runs).items():
                cases[number % len(cases)][metric].append(_store(file, values))
        return [{metric: _read(stored, per_run) for metric, stored in case.items()} for case in cases]


def _naming_the_folder() -> AbstractContextManager[None]:
    return errors_naming(gettempdir(), ", so the runs cannot be kept there. Make room, or set TMPDIR to another folder")


def _store(file: IO[bytes], values: Array) -> _Stored:
    offset, unwritten = file.tell(), values.tobytes()
    with _naming_the_folder():
        while unwritten:
            unwritten = unwritten[file.write(unwritten) :]
    return partial(np.memmap, file, values.dtype, "r", offset, values.shape)


def _read(stored: list[_Stored], per_run: bool) -> Array:
    """Return the runs of all the batches or, unless `per_run`, their summary. It reads a few years at a time."""
    years, *yearly = stored[0]().shape
    step = max(1, _SLAB // (math.prod(yearly) * len(stored)))
    slabs = (
        # Each part is copied, so that only one is mapped at a time.
        np.concatenate([np.array(part()[first : first + step]) for part in stored], axis=-1)
        for first in range(0, years, step)
    )
    return np.concatenate([slab if per_run else summary(slab) for slab in slabs])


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
