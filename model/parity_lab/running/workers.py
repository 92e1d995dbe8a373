"""Worker processes for short simulations, so that a server can use more than one core."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait

from parity_lab.engine.runs import Runs
from parity_lab.engine.years import Batch, History, run_future
from parity_lab.study.conditions import Schedule


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _timed(batch: Batch, schedule: Schedule, history: History | None) -> tuple[Runs, float]:
    start = time.perf_counter()
    return run_future(batch, schedule, history, lambda _: None), time.perf_counter() - start


class Workers:
    """First come, first served. A simulation that has begun cannot be stopped, so send only short ones."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self.seconds = 0.0
        """The time spent on results that were collected."""

    def start(self, count: int) -> None:
        self._pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent)
        for _ in range(count):  # processes start on demand
            self._pool.submit(int)

    def stop(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown(cancel_futures=True)

    def run(
        self, batch: Batch, schedule: Schedule, history: History | None, meanwhile: Callable[[bool], None]
    ) -> Runs | None:
        """The result, or None if there are no workers. `meanwhile` hears whether it has begun, and may raise."""
        if self._pool is None:
            return None
        try:
            task = self._pool.submit(_timed, batch, schedule, history)
            try:
                while not task.done():
                    meanwhile(task.running())
                    wait([task], 0.05)
            finally:
                task.cancel()
            runs, seconds = task.result()
        except BrokenExecutor:
            return None
        self.seconds += seconds
        return runs
