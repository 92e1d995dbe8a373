"""Sharing one process's time between visitors.

Threads that all run NumPy on small arrays only fight over the interpreter, so one job computes at a time.
The turn goes to whichever has had the least time, which lets a lever move pass a long search within
milliseconds. Of the jobs that have proved heavy, only the oldest few take part; the rest queue.
"""

import itertools
import threading
import time
from collections.abc import Callable

from parity_lab.running.cache import Monitor

SLICE = 0.5  # seconds for which a job keeps its place among equals
HEAVY_AFTER = 3.0
HEAVY_AT_ONCE = 2


class Turns:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self.seconds = 0.0
        """The time that all jobs have had."""
        self._changed = threading.Condition()
        self._arrivals = itertools.count()
        self._ready: set[Job] = set()
        self._running: Job | None = None
        self._since = 0.0

    def ticket(self) -> int:
        return next(self._arrivals)

    def take(self, job: "Job", patience: float) -> bool:
        """Get or keep the turn. False if it is still someone else's after `patience` seconds."""
        with self._changed:
            self._ready.add(job)
            self._pause(job)
            if self._next() is not job:
                self._changed.notify_all()
            if not self._changed.wait_for(lambda: self._running is None and self._next() is job, patience):
                return False
            self._running, self._since = job, self.clock()
            return True

    def leave(self, job: "Job") -> None:
        with self._changed:
            if job in self._ready:
                self._pause(job)
                self._ready.remove(job)
                self._changed.notify_all()

    def _pause(self, job: "Job") -> None:
        if self._running is job:
            spent = self.clock() - self._since
            job.used += spent
            self.seconds += spent
            self._running = None

    def _next(self) -> "Job":
        light = [job for job in self._ready if job.used < HEAVY_AFTER]
        heavy = sorted(self._ready.difference(light), key=lambda job: job.ticket)[:HEAVY_AT_ONCE]
        return min(light or heavy, key=lambda job: (job.used // SLICE, job.ticket))


class Job(Monitor):
    """A computation that takes turns. Use it in a `with` block."""

    def __init__(self, turns: Turns, used: float = 0.0) -> None:
        self._turns, self.used, self.ticket = turns, used, turns.ticket()

    def __enter__(self) -> "Job":
        return self

    def __exit__(self, *_: object) -> None:
        self._turns.leave(self)

    def worked(self, meetings: int) -> None:
        while not self._turns.take(self, 0.1):
            self.held_up()

    def waiting(self) -> None:
        self._turns.leave(self)
        self.held_up()

    def held_up(self) -> None:
        """Called about ten times a second while the job cannot go on. It may raise to give up."""
