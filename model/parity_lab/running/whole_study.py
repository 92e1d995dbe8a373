"""Running one study outside the app, with the same result on any number of cores."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

import numpy as np
import polars as pl

from parity_lab.engine.chance import Array
from parity_lab.engine.runs import Runs, Spread, join, spread
from parity_lab.engine.years import batches
from parity_lab.running import limits
from parity_lab.running.cache import Cache
from parity_lab.running.pool import Progress, unheard
from parity_lab.running.simulator import ResultKey, Simulator, key_of
from parity_lab.running.table import listed, per_run_table, tabulate
from parity_lab.study.study import Study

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
        return as_table(study, figures_of(keys_of(study), per_run, sim))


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


def as_table(study: Study, figures: Sequence[Any]) -> pl.DataFrame:
    return (per_run_table if isinstance(figures[0], Runs) else tabulate)(study, figures)


def keys_of(study: Study) -> list[ResultKey]:
    return [key_of(study, case.interventions) for case in study.cases]


def figures_of(
    keys: Sequence[ResultKey], per_run: bool, sim: Simulator | None = None, keep: bool = False
) -> Sequence[Any]:
    """Return each case's runs or, unless `per_run`, their summaries, with only a few batches in memory at a time.

    It can run in another process. The cases come as their `keys`, so that process need not know the levers' classes.
    And it uses no Polars, which hangs in a process that was forked after Polars had run.
    """
    sim = sim or Simulator(Cache(_HISTORY_BYTES))
    parts = sim.run_batches((key.of_batch(batch) for batch in keys[0].batches for key in keys), keep)
    if per_run:
        found = list(parts)
        return [join(found[case :: len(keys)]) for case in range(len(keys))]
    cases: list[dict[str, list[_Stored]]] = [defaultdict(list) for _ in keys]
    with _naming_the_folder():
        file = TemporaryFile(prefix="parity-lab-", buffering=0)  # noqa: SIM115
    with file:  # the operating system removes it, however the process ends
        for number, runs in enumerate(parts):
            for metric in listed(runs.figures):
                cases[number % len(cases)][metric].append(_store(file, runs.figures[metric]))
        return [{metric: _summarise(stored) for metric, stored in case.items()} for case in cases]


def _store(file: IO[bytes], values: Array) -> _Stored:
    offset, unwritten = file.tell(), values.tobytes()
    with _naming_the_folder():
        while unwritten:
            unwritten = unwritten[file.write(unwritten) :]
    return partial(np.memmap, file, values.dtype, "r", offset, values.shape)


def _summarise(stored: list[_Stored]) -> Spread:
    """Return the mean and percentiles over the runs of all the batches, reading a few years at a time."""
    years, *yearly = stored[0]().shape
    step = max(1, _SLAB // (math.prod(yearly) * len(stored)))
    slabs = [
        # Each part is copied, so that only one is mapped at a time.
        spread(np.concatenate([np.array(part()[first : first + step]) for part in stored], axis=-1))
        for first in range(0, years, step)
    ]
    return Spread(*map(np.concatenate, zip(*slabs, strict=True)))


@contextmanager
def _naming_the_folder() -> Iterator[None]:
    """Make any OSError name the temporary folder, and say what to do."""
    folder = gettempdir()
    try:
        yield
    except OSError as error:
        reason = f"{error.strerror}, so the runs cannot be kept there. Make room, or set TMPDIR to another folder"
        raise OSError(error.errno, reason, folder) from None
