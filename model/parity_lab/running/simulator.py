"""Running scenarios through the cache. A batch's history is simulated once, and each scenario continues from it."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, tee
from typing import Any, NamedTuple, TypeVar

from parity_lab.engine.metrics import METRICS
from parity_lab.engine.runs import Runs, join
from parity_lab.engine.years import Batch, MeetingHistory, batches, run_future, run_history
from parity_lab.running import limits
from parity_lab.running.cache import Cache
from parity_lab.running.job import Job
from parity_lab.running.scheduler import Task, WorkOrder
from parity_lab.study.conditions import Schedule
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import Study

T = TypeVar("T")


class ResultKey(NamedTuple):
    """The cache key of a result: every input that affects it. It holds no names, so renaming recomputes nothing."""

    batches: tuple[Batch, ...]
    schedule: Schedule
    meetings: bool


class ScenarioBatch(NamedTuple):
    """One batch of one scenario."""

    study: Study
    key: ResultKey
    keep: bool


class _Started(NamedTuple):
    """A task whose result is cached (`found`), ordered from a worker (`order`), or else computed when needed."""

    task: Task | None = None
    keep: bool = True
    found: Any = None
    order: WorkOrder | None = None


def key_of(study: Study, levers: Sequence[Lever] = (), meetings: bool = True, keep_people: bool = False) -> ResultKey:
    """Return the cache key of the study's baseline with these levers."""
    meetings = limits.holds_meetings(study, meetings)
    return ResultKey(tuple(batches(study, keep_people)), study.schedule(levers, meetings), meetings)


@dataclass
class Simulator:
    """Runs studies for one job, and reuses whatever the cache holds."""

    cache: Cache = field(default_factory=Cache)
    job: Job = field(default_factory=Job)
    pin: bool = False
    """Whether the results that it caches are exempt from eviction."""

    def run(
        self,
        study: Study,
        levers: Sequence[Lever] = (),
        *,
        meetings: bool = True,
        keep_people: bool = False,
        keep: bool = True,
    ) -> Runs:
        """Return the runs of the study's baseline with `levers`.

        Pass `meetings=False` if only careers are needed, and `keep=False` for a trial that nobody will ask for again,
        so that it pushes nothing out of the cache. Its history is kept all the same, since trials share it.
        """
        (runs,) = self.run_many([(study, levers)], meetings=meetings, keep_people=keep_people, keep=keep)
        return runs

    def run_all(self, study: Study, *, meetings: bool = True, keep: bool = True) -> list[Runs]:
        """Return the runs of the baseline, and then of each scenario."""
        return list(self.run_many([(study, case.interventions) for case in study.cases], meetings=meetings, keep=keep))

    def run_many(
        self,
        trials: Iterable[tuple[Study, Sequence[Lever]]],
        *,
        meetings: bool = True,
        keep_people: bool = False,
        keep: bool = True,
    ) -> Iterator[Runs]:
        """Yield what `run` returns for each pair, in order. All workers are used, a few results ahead of the caller."""
        trials = list(trials)
        wanted = [(study, key_of(study, levers, meetings, keep_people)) for study, levers in trials]
        found = [self._cached(key, *trial) for (_, key), trial in zip(wanted, trials, strict=True)]
        parts = self.run_parts(
            ScenarioBatch(study, key._replace(batches=(batch,)), keep)
            for (study, key), runs in zip(wanted, found, strict=True)
            if runs is None
            for batch in key.batches
        )
        for (_, key), runs in zip(wanted, found, strict=True):
            yield self._joined(key, list(islice(parts, len(key.batches))), keep) if runs is None else runs

    def run_parts(self, parts: Iterable[ScenarioBatch]) -> Iterator[Runs]:
        """Yield the runs of each batch, in order."""
        parts, ahead = tee(parts)
        histories = self._results(self._start_history(part) for part in ahead)
        return self._results(self._start_future(part, history) for part, history in zip(parts, histories, strict=True))

    def missing(self, study: Study, *, meetings: bool = True) -> int:
        """Return how many of the study's cases are not in the cache."""
        cases = [case.interventions for case in study.cases]
        return sum(self._cached(key_of(study, levers, meetings), study, levers) is None for levers in cases)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the cached value for `key`, or compute and cache it. Two threads never compute the same key."""
        found: T | None = self.cache.get(key)
        return self._compute_once(key, compute, True) if found is None else found

    def _cached(self, key: ResultKey, study: Study, levers: Sequence[Lever]) -> Runs | None:
        """Return the cached runs, or None. Careers can be taken from a result with meetings, as they are the same."""
        if not key.meetings and (whole := self.cache.get(key_of(study, levers))) is not None:
            careers = {name: values for name, values in whole.figures.items() if not METRICS[name].needs_meetings}
            return Runs(careers, whole.replaced)
        found: Runs | None = self.cache.get(key)
        return found

    def _compute_once(self, key: Hashable, compute: Callable[[], T], keep: bool) -> T:
        with self.cache.claim(key, self.job.step_aside):
            value: T | None = self.cache.get(key)
            if value is None:
                self._store(key, keep, value := compute())
            return value

    def _store(self, key: Hashable, keep: bool, value: object) -> None:
        self.cache.put(key, value, keep=keep, pin=self.pin)

    def _joined(self, key: ResultKey, parts: list[Runs], keep: bool) -> Runs:
        """Return the batches as one result, which replaces them in the cache."""
        runs = join(parts)
        if keep and len(parts) > 1:
            for batch in key.batches:
                self.cache.discard(key._replace(batches=(batch,)))
            self._store(key, keep, runs)
        return runs

    def _start_history(self, part: ScenarioBatch) -> _Started:
        if not part.key.meetings:
            return _Started()
        (batch,), given = part.key.batches, part.study.assumptions
        work = limits.work(part.study, 0, 1) * batch.runs / given.replicates
        held = batch.yearly_meetings * given.history_years
        return self._start(Task(batch.past, partial(run_history, batch), True, held, work), keep=True)

    def _start_future(self, part: ScenarioBatch, history: MeetingHistory | None) -> _Started:
        (batch,), schedule, meetings = part.key
        work = limits.work(part.study, 1, 0) * batch.runs / part.study.assumptions.replicates
        call = partial(run_future, batch, schedule, history)
        return self._start(Task(part.key, call, meetings, batch.yearly_meetings * len(schedule), work), part.keep)

    def _start(self, task: Task, keep: bool) -> _Started:
        if (found := self.cache.get(task.key)) is not None:
            return _Started(found=found)
        return _Started(task, keep, order=self.job.order(task, partial(self._store, task.key, keep)))

    def _results(self, started: Iterable[_Started]) -> Iterator[Any]:
        """Yield each task's result, with enough of the later ones started to keep the workers busy."""
        window: deque[_Started] = deque()
        try:
            for item in started:
                window.append(item)
                while window and (window[0].order is None or len(window) > 2 * self.job.scheduler.workers):
                    yield self._result(window.popleft())
            while window:
                yield self._result(window.popleft())
        finally:
            for item in window:
                if item.order:
                    self.job.withdraw(item.order)

    def _result(self, started: _Started) -> Any:
        task, keep, found, order = started
        if order:
            found = self.job.collect(order)
        if found is not None or task is None:
            return found
        with self.job.turns(task) as worked:  # any queueing comes first, before others rely on this thread
            return self._compute_once(task.key, partial(task.call, worked), keep)
