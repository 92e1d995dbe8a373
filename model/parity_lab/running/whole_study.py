"""Running one study outside the app, with the same result on any number of cores."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl

from parity_lab.engine.runs import Runs, join
from parity_lab.engine.years import batches
from parity_lab.running import limits
from parity_lab.running.cache import Cache
from parity_lab.running.job import Job
from parity_lab.running.run_store import Stored, run_store
from parity_lab.running.scheduler import Scheduler
from parity_lab.running.simulator import ResultKey, ScenarioBatch, Simulator, key_of
from parity_lab.running.table import listed, per_run_table, tabulate
from parity_lab.study.study import Study

Progress = Callable[[int], object]

_WORTH_WORKERS = 10_000_000  # a single batch with less work than this is quicker without starting workers
_HISTORY_BYTES = 4 * 2**20  # for each worker: a history is needed only until its batch's scenarios have begun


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
    with own_job(study, jobs, progress) as job:
        return table(Simulator(Cache(_HISTORY_BYTES * (job.scheduler.workers + 1)), job), study, per_run, keep=False)


@contextmanager
def own_job(study: Study, jobs: int, progress: Progress | None) -> Iterator[Job]:
    """Yield a job with a scheduler of its own, and up to `jobs` workers that end with the block."""
    if jobs < 1:
        raise ValueError(f"jobs is {jobs}. Allowed: a whole number above 0.")
    scheduler, parts = Scheduler(longest=math.inf), len(batches(study))
    workers = min(jobs, parts * len(study.cases))
    try:
        if workers > 1 and (parts > 1 or limits.work(study, len(study.cases)) > _WORTH_WORKERS):
            scheduler.start(workers)
        with Job(scheduler, progress) as job:
            yield job
    finally:
        scheduler.stop()


def table(sim: Simulator, study: Study, per_run: bool, keep: bool) -> pl.DataFrame:
    """Run the study and return its table."""
    return as_table(study, figures_of(study, keys_of(study), per_run, sim, keep))


def as_table(study: Study, figures: Sequence[Any]) -> pl.DataFrame:
    return (per_run_table if isinstance(figures[0], Runs) else tabulate)(study, figures)


def keys_of(study: Study) -> list[ResultKey]:
    return [key_of(study, case.interventions) for case in study.cases]


def figures_of(
    study: Study, keys: Sequence[ResultKey], per_run: bool, sim: Simulator | None = None, keep: bool = False
) -> Sequence[Any]:
    """Return each case's runs or, unless `per_run`, their summaries, with only a few batches in memory at a time.

    It can run in another process. The cases come as their `keys`, so that process need not know the levers' classes.
    And it uses no Polars, which hangs in a process that was forked after Polars had run.
    """
    sim = sim or Simulator(Cache(_HISTORY_BYTES))
    parts = [ScenarioBatch(study, key._replace(batches=(batch,)), keep) for batch in batches(study) for key in keys]
    if per_run:
        found = list(sim.run_parts(parts))
        return [join(found[case :: len(keys)]) for case in range(len(keys))]
    cases: list[dict[str, list[Stored]]] = [defaultdict(list) for _ in keys]
    with run_store() as disk:
        for number, runs in enumerate(sim.run_parts(parts)):
            for metric in listed(runs.figures):
                cases[number % len(cases)][metric].append(disk.store(runs.figures[metric]))
        return [{metric: disk.summarise(case[metric]) for metric in case} for case in cases]
