"""Running a study of any size: batch by batch, on several cores, in bounded memory.

Percentiles need every run, so each batch's results wait in a temporary folder and are then summarised a
few years at a time.
"""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from parity_lab.engine.metrics import METRICS
from parity_lab.engine.runs import Spread, spread
from parity_lab.engine.years import Batch, batches, run_future, run_history
from parity_lab.running import limits
from parity_lab.running.table import listed, tabulate
from parity_lab.study.conditions import Schedule
from parity_lab.study.study import Study

_SLAB = 2_000_000  # values summarised at a time


def _ignore(_meetings: int) -> None:
    pass


def run_study(study: Study, *, jobs: int = 1, progress: Callable[[int], object] = _ignore) -> pl.DataFrame:
    """The study's results table. `progress` is told how many more meetings have been held."""
    limits.check(study, limits.COMMAND_LINE)
    given = study.assumptions
    plans = [study.schedule(case.interventions) for case in study.cases]
    parts = batches(study)
    with TemporaryDirectory(prefix="parity-lab-") as name:
        folder = Path(name)
        if min(jobs, len(parts)) == 1:
            for batch in parts:
                _run_batch(batch, plans, folder, progress)
        else:
            per_run = limits.meetings(study, len(plans)) // given.replicates
            pool = ProcessPoolExecutor(min(jobs, len(parts)), multiprocessing.get_context("spawn"))
            try:
                for task in as_completed(pool.submit(_run_batch, b, plans, folder, _ignore) for b in parts):
                    progress(task.result() * per_run)
            finally:
                pool.shutdown(cancel_futures=True)
        metrics = [metric for metric in METRICS if _file(folder, 0, metric, 0).exists()]
        summaries = [
            {m: _summarise(study, [_file(folder, case, m, b.number) for b in parts]) for m in metrics}
            for case in range(len(plans))
        ]
    return tabulate(study, summaries)


def _file(folder: Path, case: int, metric: str, batch: int) -> Path:
    return folder / f"{case}-{metric}-{batch}.npy"


def _run_batch(batch: Batch, plans: list[Schedule], folder: Path, worked: Callable[[int], object]) -> int:
    history = run_history(batch, worked)
    for case, plan in enumerate(plans):
        figures = run_future(batch, plan, history, worked).figures
        for metric in listed(figures):
            np.save(_file(folder, case, metric, batch.number), figures[metric])
    return batch.runs


def _summarise(study: Study, files: list[Path]) -> Spread:
    years = study.assumptions.years + 1
    step = max(1, _SLAB * years // (2 * limits.cells(study)))
    slabs = [
        spread(np.concatenate([np.load(f, mmap_mode="r")[year : year + step].copy() for f in files], axis=-1))
        for year in range(0, years, step)
    ]
    return Spread(*(np.concatenate(column) for column in zip(*slabs, strict=True)))
