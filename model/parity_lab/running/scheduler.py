"""Sharing the main process and its workers fairly between jobs.

Short tasks with meetings go to the worker processes. Other tasks run in their job's own thread, and only one of them
has the turn at a time, since threads that run NumPy on small arrays would only compete for the interpreter. A running
task offers its turn to others every few milliseconds. Tasks with careers alone go before those with meetings.

The job that has used the least time gets the next turn, or the next free worker. A job that has used HEAVY_AFTER
seconds is heavy. Heavy jobs wait for light ones, and only the oldest HEAVY_AT_ONCE of them run; the rest queue.
"""

import itertools
import threading
import time
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from parity_lab.running.worker import Worker
from parity_lab.running.worker_process import Call

SLICE = 0.5  # seconds that a job may run before one that has used as much time gets a turn
CAREERS_SLICE = 0.05
HEAVY_AFTER = 3.0
HEAVY_AT_ONCE = 2
URGENT = -HEAVY_AFTER  # a job that starts as if it had used this much time goes before the others
SHORT = 2_500_000  # the most work that a shared worker is given at once, since it cannot be stopped: about a second
_WATCH = 0.5  # seconds between checks that an idle worker is alive
_PATIENCE = 30  # a worker counts as hung after so many seconds, plus so many times its task's usual time

_arrivals = itertools.count()


class Task(NamedTuple):
    """One computation, with what the scheduler needs to know about it."""

    key: Hashable
    """Tasks with equal keys give equal results."""
    call: Call
    holds_meetings: bool
    meetings: int
    """The number of meetings that it adds to its job's progress."""
    work: float
    """Its estimated size, in the unit of `limits.work`."""


@dataclass(eq=False)
class Share:
    """A job's share of the time so far, which decides its priority."""

    used: float = 0.0
    """The seconds of computing that the job has used."""
    arrival: int = field(default_factory=_arrivals.__next__)


@dataclass(eq=False)
class WorkOrder:
    """A task that is queued for the workers, and the jobs that wait for it."""

    task: Task
    deliver: Callable[[Any], None]
    wanted_by: list[Share] = field(default_factory=list)
    told: set[Share] = field(default_factory=set)
    """The jobs that have already counted it as progress."""
    begun: bool = False
    done: threading.Event = field(default_factory=threading.Event)
    result: Any = None
    """None until the task is done, and afterwards if the worker failed."""


class Scheduler:
    """Gives out turns and workers. Until `start` is called there are no workers, and every task takes turns."""

    def __init__(self, longest: float = SHORT, clock: Callable[[], float] = time.monotonic) -> None:
        self.workers = 0
        self.seconds = 0.0
        """The seconds of computing that all jobs have used."""
        self._longest, self._clock = longest, clock
        self._changed = threading.Condition()
        self._ready: dict[Share, bool] = {}  # who wants the turn, and whether for meetings
        self._running: Share | None = None
        self._since = 0.0
        self._orders: dict[Hashable, WorkOrder] = {}
        self._feeders: dict[Worker, threading.Thread] = {}

    def start(self, workers: int, niceness: int = 0) -> None:
        """Start the workers in the background, each with a thread that feeds it tasks."""
        self.workers = workers
        for worker in [Worker(niceness) for _ in range(workers)]:
            self._feeders[worker] = threading.Thread(target=self._feed, args=(worker,), daemon=True)
            self._feeders[worker].start()

    def stop(self) -> None:
        """End the workers at once. Jobs that were waiting for them do the work themselves."""
        with self._changed:
            self.workers = 0
            self._changed.notify_all()
        while self._feeders:
            worker, feeder = self._feeders.popitem()
            worker.end()
            feeder.join()
            worker.release()

    def take_turn(self, share: Share, for_meetings: bool, patience: float) -> bool:
        """Take or keep the turn. Return False if another job still has it after `patience` seconds."""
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
        """Queue a task for the workers, or return None if the job should run it itself.

        `deliver` is called with the result, even if no job wants it any more by then.
        """
        with self._changed:
            if not (self.workers and task.holds_meetings and task.work <= self._longest):
                return None
            order = self._orders.setdefault(task.key, WorkOrder(task, deliver))
            order.wanted_by.append(share)
            self._changed.notify_all()
            return order

    def withdraw(self, share: Share, order: WorkOrder) -> None:
        """Stop waiting for an order. It is dropped if it has not begun and no other job waits for it."""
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
        """Pass orders to one worker until the scheduler stops, or the worker is given up."""
        while self.workers or self._queued():
            worker.revive()
            if worker.given_up:
                self._retire_worker()
                return
            if order := self._next_order():
                start = self._clock()
                order.result = worker.run(order.task.call, _PATIENCE * (1 + order.task.work / SHORT))
                self._finish(order, self._clock() - start)

    def _retire_worker(self) -> None:
        """Go on with one worker fewer. If none is left, hand the queued tasks back to their jobs."""
        with self._changed:
            self.workers = max(0, self.workers - 1)
            if not self.workers:
                for order in self._queued():
                    order.begun = True
                    self._finish(order, 0.0)

    def _finish(self, order: WorkOrder, seconds: float) -> None:
        if order.result is not None:
            order.deliver(order.result)
        with self._changed:
            self._charge(set(order.wanted_by), seconds)
            del self._orders[order.task.key]
            order.done.set()


def _next(shares: Collection[Share], time_slice: float) -> Share:
    """Return the job that goes next, by the rule at the top of this file."""
    light = [share for share in shares if share.used < HEAVY_AFTER]
    heavy = sorted(shares, key=lambda share: share.arrival)[:HEAVY_AT_ONCE]
    return min(light or heavy, key=lambda share: (share.used // time_slice, share.arrival))
