"""Running scenarios through the cache. A batch's history is simulated once, and each scenario continues from it.

Careers alone take milliseconds, and run on the caller's thread. Meetings go to the pool's workers, if it has any.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, tee
from typing import Any, NamedTuple, TypeVar

from parity_lab.engine.results import METRICS, Runs, join
from parity_lab.engine.years import Batch, MeetingHistory, batches, run_future, run_history
from parity_lab.running import limits
from parity_lab.running.cache import Cache
from parity_lab.running.pool import Order, Pool, Progress, Task, unheard
from parity_lab.study import Lever, Schedule, Study

T = TypeVar("T")

_CAREERS_TURN = threading.Lock()
"""Threads simulate careers a batch at a time, since side by side they would only compete for the interpreter."""


class ResultKey(NamedTuple):
    """The cache key of a result: every input that affects it. It holds no names, so renaming recomputes nothing."""

    batches: tuple[Batch, ...]
    schedule: Schedule
    meetings: bool

    def of_batch(self, batch: Batch) -> "ResultKey":
        return self._replace(batches=(batch,))


_Window = deque[tuple[Task | None, Order | None]]
"""The tasks that have been started, oldest first. One that is cached, or is for the caller to run, has no order."""


def key_of(study: Study, levers: Sequence[Lever] = (), meetings: bool = True) -> ResultKey:
    """Return the cache key of the study's baseline with these levers."""
    meetings = limits.holds_meetings(study, meetings)
    return ResultKey(tuple(batches(study)), study.schedule(levers, meetings), meetings)


@dataclass
class Simulator:
    """Runs studies for one thread, and reuses whatever the cache holds. Its callbacks may raise, to stop the work."""

    cache: Cache = field(default_factory=Cache)
    pool: Pool = field(default_factory=Pool)
    progress: Progress = unheard
    held_up: Callable[[], object] = unheard
    """Called many times a second while other threads' work keeps this one waiting."""
    expect: Callable[[int, int], object] = unheard
    """Told how many meetings are about to be simulated, and for how many scenarios."""
    pin: bool = False
    """Whether the results that it caches are exempt from eviction."""

    def run(self, study: Study, levers: Sequence[Lever] = (), *, meetings: bool = True, keep: bool = True) -> Runs:
        """Return the runs of the study's baseline with `levers`. Pass `meetings=False` if only careers are needed."""
        (runs,) = self.run_many([(study, levers)], meetings=meetings, keep=keep)
        return runs

    def run_all(self, study: Study, *, meetings: bool = True) -> list[Runs]:
        """Return the runs of the baseline, and then of each scenario."""
        return list(self.run_many([(study, case.interventions) for case in study.cases], meetings=meetings))

    def run_many(
        self, trials: Iterable[tuple[Study, Sequence[Lever]]], *, meetings: bool = True, keep: bool = True
    ) -> Iterator[Runs]:
        """Yield what `run` returns for each pair, in order. All workers are used, a few results ahead of the caller.

        Pass `keep=False` for trials that nobody will ask for again, so that they push nothing out of the cache. Their
        histories are kept all the same, since trials share them.
        """
        trials = list(trials)
        keys = [key_of(study, levers, meetings) for study, levers in trials]
        found = [self._cached(key, *trial) for key, trial in zip(keys, trials, strict=True)]
        missing = [key for key, runs in zip(keys, found, strict=True) if runs is None]
        each = [key.of_batch(batch) for key in missing for batch in key.batches]
        if each:
            self.expect(sum(key.batches[0].yearly_meetings * len(key.schedule) for key in each), len(missing))
        parts = self.run_batches(each, keep)
        for key, runs in zip(keys, found, strict=True):
            yield runs or self._joined(key, list(islice(parts, len(key.batches))), keep)

    def run_batches(self, keys: Iterable[ResultKey], keep: bool) -> Iterator[Runs]:
        """Yield the runs for each key, in order. Each key has one batch."""
        keys, ahead = tee(keys)
        with closing(self._results(map(_history_task, ahead), keep=True)) as histories:
            yield from self._results(map(_future_task, keys, histories), keep)

    def missing(self, study: Study, *, meetings: bool = True) -> int:
        """Return how many of the study's cases are not in the cache."""
        cases = [case.interventions for case in study.cases]
        return sum(self._cached(key_of(study, levers, meetings), study, levers) is None for levers in cases)

    def remember(self, key: Hashable, compute: Callable[[], T], keep: bool = True) -> T:
        """Return the cached value for `key`, or compute and cache it. Two threads never compute the same key."""
        with self.cache.computing(key, self.held_up):
            value: T | None = self.cache.get(key)
            if value is None:
                value = compute()
                self._store(key, keep, value)
            return value

    def _cached(self, key: ResultKey, study: Study, levers: Sequence[Lever]) -> Runs | None:
        """Return the cached runs, or None. Careers can be taken from a result with meetings, as they are the same."""
        if not key.meetings and (whole := self.cache.get(key_of(study, levers))) is not None:
            careers = {name: values for name, values in whole.figures.items() if not METRICS[name].needs_meetings}
            return Runs(careers, whole.replaced)
        found: Runs | None = self.cache.get(key)
        return found

    def _store(self, key: Hashable, keep: bool, value: object) -> None:
        self.cache.put(key, value, keep=keep, pin=self.pin)

    def _joined(self, key: ResultKey, parts: list[Runs], keep: bool) -> Runs:
        """Return the batches as one result, which replaces them in the cache."""
        runs = join(parts)
        if keep and len(parts) > 1:
            for batch in key.batches:
                self.cache.discard(key.of_batch(batch))
            self._store(key, keep, runs)
        return runs

    def _results(self, tasks: Iterable[Task | None], keep: bool) -> Generator[Any, None, None]:
        """Yield each task's result, with just enough of the later ones ordered to keep the workers busy."""
        window: _Window = deque()
        try:
            for task in tasks:
                window.append((task, self._ordered(task, keep)))
                while window and (window[0][1] is None or len(window) > self.pool.size):
                    yield self._finish_first(window, keep)
            while window:
                yield self._finish_first(window, keep)
        finally:
            for _, order in window:
                if order:
                    self.pool.withdraw(order)

    def _ordered(self, task: Task | None, keep: bool) -> Order | None:
        if task and self.cache.get(task.key) is None:
            return self.pool.order(task, partial(self._store, task.key, keep))
        return None

    def _finish_first(self, window: _Window, keep: bool) -> Any:
        """Take the first task out of the window, and return its result."""
        task, order = window[0]
        while order and not wait([order.future], 0.15).done:
            if order.future.running():
                self.progress(0)
            else:
                self.held_up()
        window.popleft()
        if order:
            self.pool.withdraw(order)
            if (found := order.future.result()) is not None:
                if all(later is not order for _, later in window):  # a shared history counts once
                    self.progress(order.task.meetings)
                return found
        return task and self.remember(task.key, partial(self._run_here, task), keep)

    def _run_here(self, task: Task) -> Any:
        with nullcontext() if task.work else _CAREERS_TURN:
            return task.call(self.progress)


def _history_task(key: ResultKey) -> Task | None:
    (batch,), _, meetings = key
    if not meetings:
        return None
    years = batch.assumptions.history_years
    return Task(batch.past, partial(run_history, batch), batch.yearly_meetings * years, _work(batch, years))


def _future_task(key: ResultKey, history: MeetingHistory | None) -> Task:
    (batch,), schedule, meetings = key
    call, years = partial(run_future, batch, schedule, history), len(schedule)
    return Task(key, call, batch.yearly_meetings * years, _work(batch, years) if meetings else 0)


def _work(batch: Batch, years: int) -> int:
    return limits.yearly_work(batch.assumptions, batch.runs * len(batch.ladder)) * years
