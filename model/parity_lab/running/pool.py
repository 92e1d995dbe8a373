"""Worker processes for meetings, which any number of threads share.

Tasks queue in order of arrival. That is fair, as each `Simulator` keeps only a few in the queue. They wait in a
`ThreadPoolExecutor`, whose every thread hands one at a time to a `loky` executor with a single process. So a task can
be withdrawn until it begins, and a process can die, or be killed, without harm to the others' tasks. Unlike the
standard library's pool, loky does not run the user's script again in each process.
"""

import logging
import multiprocessing.resource_tracker
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from loky import ProcessPoolExecutor
from loky.backend import resource_tracker

LONG = 2_500_000
"""A task with more work than this, which is about a second's, is long."""
_PATIENCE = 30  # a worker counts as hung after so many seconds, plus so many times its task's usual time
_IDLE_SECONDS = 10  # after which the worker for long tasks ends, and gives its memory back
_SAFE_PATH = {"PYTHONSAFEPATH": "1"}  # so that a new process takes no file in the working folder for a module
_log = logging.getLogger(__name__)

Progress = Callable[[int], object]
"""A function that is told how many more meetings have been simulated."""


class Task(NamedTuple):
    """One computation. Tasks with equal keys give equal results."""

    key: Hashable
    call: Callable[[Progress], Any]
    meetings: int
    """The number of meetings that it adds to the progress."""
    work: int
    """Its size, in the unit of `limits.work`. Careers alone count as 0, and never go to a worker."""


@dataclass(eq=False)
class Order:
    """A task that the workers have been given, and how many callers wait for it."""

    task: Task
    future: Future[Any] = field(init=False)
    """Its result is None if the worker failed."""
    callers: int = 0


def unheard(*_progress: int) -> None:
    """Take the place of a callback that nobody gave."""


class Pool:
    """Until `start` is called, and after `stop`, there are no workers, and callers run their tasks themselves."""

    def __init__(self) -> None:
        self.size = 0
        self._orders: dict[Hashable, Order] = {}
        self._lock = threading.RLock()
        self._own = threading.local()
        self._workers: set[ProcessPoolExecutor] = set()

    def start(self, size: int, *, for_server: bool = False) -> None:
        """Allow `size` workers, each of which starts with its first task.

        A server's workers have a lower priority than its pages. It has one more, with a lower priority still, that
        takes all the long tasks, so that no short one waits behind them.
        """
        _start_trackers()
        self._lifeline = multiprocessing.Pipe(duplex=False)
        self._short = self._long = ThreadPoolExecutor(size, "worker", self._prepare_thread, (5 if for_server else 0,))
        if for_server:
            self._long = ThreadPoolExecutor(1, "worker", self._prepare_thread, (10, _IDLE_SECONDS))
        self.size = size

    def stop(self) -> None:
        """End the workers at once."""
        with self._lock:
            was_started, self.size = self.size, 0
            self._orders.clear()
        if was_started:
            self._short.shutdown()
            self._long.shutdown()
        while self._workers:
            self._workers.pop().shutdown(kill_workers=True)

    @property
    def is_idle(self) -> bool:
        """Whether there are workers, and they have nothing to do."""
        return self.size > 0 and not self._orders

    def order(self, task: Task, deliver: Callable[[Any], None]) -> Order | None:
        """Queue a task, or join the order for an equal one. Return None if the caller should run it itself.

        `deliver` is called with the result, even if every caller has withdrawn by then. Each caller must `withdraw`.
        """
        with self._lock:
            if not (self.size and task.work):
                return None
            order = self._orders.get(task.key)
            if order is None:
                order = self._orders[task.key] = Order(task)
                queue = self._long if task.work > LONG else self._short
                order.future = queue.submit(self._fill, order, deliver)
            order.callers += 1
            return order

    def withdraw(self, order: Order) -> None:
        """Stop waiting for an order. If nobody else does, it is dropped, unless it is short and has begun."""
        with self._lock:
            order.callers -= 1
            if not order.callers and (order.future.cancel() or order.task.work > LONG):
                self._drop(order)

    def _stands(self, order: Order) -> bool:
        return self._orders.get(order.task.key) is order

    def _drop(self, order: Order) -> None:
        with self._lock:
            if self._stands(order):
                del self._orders[order.task.key]

    def _prepare_thread(self, niceness: int, idle_seconds: int | None = None) -> None:
        settings = {"initializer": _prepare_process, "initargs": (niceness, self._lifeline[0]), "env": _SAFE_PATH}
        self._own.new_worker, self._own.worker = partial(ProcessPoolExecutor, 1, timeout=idle_seconds, **settings), None
        if sys.platform != "win32":  # a worker inherits the mask, so Ctrl-C cannot reach it even as it starts
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])

    def _fill(self, order: Order, deliver: Callable[[Any], None]) -> Any:
        """Return the order's result, or None. Its callers then run the task themselves, and meet any error in it."""
        try:
            result = self._run(order) if self._stands(order) else None
            if result is not None:
                deliver(result)
            return result
        except Exception:
            return None
        finally:
            self._drop(order)

    def _run(self, order: Order) -> Any:
        """Run the task on this thread's worker. If that dies or hangs, or the order is dropped, end the worker."""
        own = self._own
        try:
            if own.worker is None:
                own.worker = own.new_worker()
                self._workers.add(own.worker)
            deadline = time.monotonic() + _PATIENCE * (1 + order.task.work / LONG)
            running = own.worker.submit(order.task.call, unheard)
            while self._stands(order):
                if wait([running], 0.05).done:
                    return running.result()
                if time.monotonic() > deadline:
                    raise TimeoutError
        except (BrokenExecutor, OSError) as error:
            _log.warning("A worker process failed (%s), and is being replaced.", type(error).__name__)
        if own.worker:
            self._workers.remove(own.worker)
            own.worker.shutdown(wait=False, kill_workers=True)
            own.worker = None
        return None


def _start_trackers() -> None:
    """Start the small processes that remove loky's semaphores if this one is killed.

    Left to loky they would warn as they did so, lack the safe path, and undo the signal mask of a worker's thread.
    """
    settings = _SAFE_PATH | {"PYTHONWARNINGS": "ignore"}
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        resource_tracker.ensure_running()
        if sys.platform != "win32":
            multiprocessing.resource_tracker.ensure_running()
    finally:
        for name in settings:
            os.environ.pop(name, None)
        os.environ.update(before)


def _prepare_process(niceness: int, lifeline: Any) -> None:
    """Set a worker's priority, and have it end as soon as its parent does, however that happens."""

    def end_with_parent() -> None:
        try:
            lifeline.recv()  # nothing is ever sent, but the pipe closes with the parent
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=end_with_parent, daemon=True).start()
