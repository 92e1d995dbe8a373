"""One sweep in turn, on a process pool and on Dask's local cluster, which must all give the same table.

Dask is not a dependency: `uv run --with distributed python -m benchmarks.sweep`.
"""

import importlib
import multiprocessing
import time
from concurrent.futures import Executor, ProcessPoolExecutor

import polars as pl

from parity_lab import sweep
from parity_lab.loading.defaults import opening_study

from .report import report

GRID: dict[str, list[float]] = {"assumptions.seed": [1, 2, 3, 4], "scenarios.0.interventions.0.share": [0.4, 0.5]}


def timed(name: str, executor: Executor | None) -> pl.DataFrame:
    study = opening_study()
    start = time.perf_counter()
    table = sweep(study.replace(scenarios=study.scenarios[:1]), GRID, executor=executor)
    report(f"A sweep of 8 points, {name}", time.perf_counter() - start, "s")
    return table


if __name__ == "__main__":
    dask = importlib.import_module("distributed")
    tables = [timed("in turn", None)]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        tables.append(timed("on two processes", pool))
    cluster = dask.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, dask.Client(cluster) as client:
        tables.append(timed("on Dask with two workers", client.get_executor()))
    report("Rows", tables[0].height, "")
    report("Tables that differ from the first", sum(not table.equals(tables[0]) for table in tables), "", most=0)
