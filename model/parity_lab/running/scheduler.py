"""Sharing a process and its workers between jobs.

Short tasks with meetings go to the worker processes. The rest run in their job's own thread, one at a time, since
threads that all run NumPy on small arrays only fight over the interpreter; such a task offers its turn every few
milliseconds, and careers always go before meetings.

One rule gives out both the turn and the workers: the job that has had the least time goes next. Of the jobs that
have proved heavy, only the oldest few take part; the rest queue.
"""

import itertools
import threading
import time
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from parity_lab.running.worker import Call, Worker

SLICE = 0.5  # seconds for which a job keeps its place among equals
CAREERS_SLICE = 0.05
HEAVY_AFTER = 3.0
HEAVY_AT_ONCE = 2
SHORT = 2_500_000  # the most work that a shared worker is given at once, since it cannot be stopped: about a second
_WATCH = 0.5  # seconds between looks at an idle worker

_arrivals = itertools.count()


class Task(NamedTuple):
    key: Hashable
    """Tasks with equal keys give equal results."""
    call: Call
    holds_meetings: bool
    meetings: int
    """What it adds to its job's progress."""
    work: float
    """In the unit of `limits.work`."""


@dataclass(eq=False)
class Share:
    """A job's standing with the scheduler."""

    used: float = 0.0
    """The seconds that it has had."""
    arrival: int = field(default_factory=_arrivals.__next__)


@dataclass(eq=False)
class WorkOrder:
    """A task for the workers, and who is waiting for it."""

    task: Task
    deliver: Callable[[Any], None]
    wanted_by: list[Share] = field(default_factory=list)
    told: set[Share] = field(default_factory=set)
    """Who has counted it as progress."""
    begun: bool = False
    done: threading.Event = field(default_factory=threading.Event)
    result: Any = None
    """Still None when done, if the worker failed."""


class Scheduler:
    def __init__(self, longest: float = SHORT, clock: Callable[[], float] = time.monotonic) -> None:
        self.workers = 0
        self.seconds = 0.0
        """The time that all jobs have had."""
        self._longest, self._clock = longest, clock
        self._changed = threading.Condition()
        self._ready: dict[Share, bool] = {}  # who wants the turn, and whether for meetings
        self._running: Share | None = None
        self._since = 0.0
        self._orders: dict[Hashable, WorkOrder] = {}
        self._feeders: dict[Worker, threading.Thread] = {}

    def start(self, workers: int, niceness: int = 0) -> None:
        self.workers = workers
        for worker in [Worker(niceness) for _ in range(workers)]:
            self._feeders[worker] = threading.Thread(target=self._feed, args=(worker,), daemon=True)
            self._feeders[worker].start()

    def stop(self) -> None:
        """End the workers at once. Whoever was waiting for them does the work itself."""
        with self._changed:
            self.workers = 0
            self._changed.notify_all()
        while self._feeders:
            worker, feeder = self._feeders.popitem()
            worker.end()
            feeder.join()
            worker.release()

    def take_turn(self, share: Share, for_meetings: bool, patience: float) -> bool:
        """Get or keep the turn. False if it is still someone else's after `patience` seconds."""
        with self._changed:
            self._ready[share] = for_meetings
            self._pause(share)
            if self._next_turn() is not share:
                self._changed.notify_all()
            if not self._changed.wait_for(lambda: self._running is None and self._next_turn() is share, patience):
                return False
            self._running, self._since = share, self._clock()
            return True

    def leave_turn(self, share: Share) -> None:
        with self._changed:
            if share in self._ready:
                self._pause(share)
                del self._ready[share]
                self._changed.notify_all()

    def order(self, share: Share, task: Task, deliver: Callable[[Any], None]) -> WorkOrder | None:
        """Queue a task for the workers, unless it is not for them. `deliver` gets its result, wanted or not."""
        with self._changed:
            if not (self.workers and task.holds_meetings and task.work <= self._longest):
                return None
            order = self._orders.setdefault(task.key, WorkOrder(task, deliver))
            order.wanted_by.append(share)
            self._changed.notify_all()
            return order

    def withdraw(self, share: Share, order: WorkOrder) -> None:
        with self._changed:
            order.wanted_by.remove(share)
            if not (order.wanted_by or order.begun):
                del self._orders[order.task.key]

    def _pause(self, share: Share) -> None:
        if self._running is share:
            self._charge([share], self._clock() - self._since)
            self._running = None

    def _charge(self, shares: Collection[Share], seconds: float) -> None:
        self.seconds += seconds
        for share in shares:
            share.used += seconds

    def _next_turn(self) -> Share:
        careers = [share for share, for_meetings in self._ready.items() if not for_meetings]
        return _next(careers, CAREERS_SLICE) if careers else _next(self._ready, SLICE)

    def _next_order(self) -> WorkOrder | None:
        with self._changed:
            self._changed.wait_for(lambda: self._queued() or not self.workers, _WATCH)
            if not (queued := self._queued()):
                return None
            share = _next({share for order in queued for share in order.wanted_by}, SLICE)
            order = next(order for order in queued if share in order.wanted_by)
            order.begun = True
            return order

    def _queued(self) -> list[WorkOrder]:
        with self._changed:
            return [order for order in self._orders.values() if not order.begun]

    def _feed(self, worker: Worker) -> None:
        while self.workers or self._queued():
            worker.revive()
            if order := self._next_order():
                start = self._clock()
                order.result = worker.run(order.task.call)
                self._finish(order, self._clock() - start)

    def _finish(self, order: WorkOrder, seconds: float) -> None:
        if order.result is not None:
            order.deliver(order.result)
        with self._changed:
            self._charge(set(order.wanted_by), seconds)
            del self._orders[order.task.key]
            order.done.set()


def _next(shares: Collection[Share], time_slice: float) -> Share:
    light = [share for share in shares if share.used < HEAVY_AFTER]
    heavy = sorted(shares, key=lambda share: share.arrival)[:HEAVY_AT_ONCE]
    return min(light or heavy, key=lambda share: (share.used // time_slice, share.arrival))
