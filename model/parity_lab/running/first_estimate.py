"""A study's results from a few runs, to show while other visitors' work holds up the full ones.

An estimate never enters the cache, so no download or other page can take it for the study's results.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from parity_lab.engine.runs import Runs
from parity_lab.engine.years import Batch, batches, run_future, run_history
from parity_lab.running import limits
from parity_lab.running.job import Job
from parity_lab.running.scheduler import SHORT, URGENT, Scheduler, Task, WorkOrder
from parity_lab.study.conditions import Schedule
from parity_lab.study.study import Study

ESTIMATE_RUNS = 10
_BEARABLE_DELAY = 2.0  # seconds that others' work may add to a visitor's wait


class FirstEstimate:
    """The estimate for one visitor, who waits for `missing` of the study's cases. It is computed only if ordered."""

    def __init__(self, job: Job, study: Study, missing: int) -> None:
        self.awaited_work = limits.work(study, missing, histories=int(missing == len(study.cases)))
        self._job, self._study = job, study
        self._order: WorkOrder | None = None
        self._taken = False

    @property
    def study(self) -> Study:
        """The study with the estimate's few runs."""
        return self._study.assuming(replicates=ESTIMATE_RUNS)

    def order(self) -> None:
        """Queue the estimate for a worker, unless the full results are less than twice as much work."""
        if self._order:
            return
        small = self.study
        work = limits.work(small, len(small.cases))
        if 2 * work <= self.awaited_work:
            (batch,) = batches(small)
            schedules = tuple(small.schedule(case.interventions) for case in small.cases)
            task = Task((batch, schedules), partial(_run_cases, batch, schedules), True, 0, work)
            self._order = self._job.order(task, deliver=lambda _results: None)

    def take(self) -> list[Runs] | None:
        """Return each case's runs, the first time that this is called after they have arrived. Otherwise None."""
        if self._taken or not (self._order and self._order.done.is_set()):
            return None
        self._taken = True
        results: list[Runs] | None = self._order.result
        return results


class WaitingVisitors:
    """The visitors who wait for a study's meetings. Those whom the others will delay get a first estimate."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._waiting: list[FirstEstimate] = []
        self._lock = threading.Lock()

    @contextmanager
    def join(self, study: Study, missing: int) -> Iterator[FirstEstimate]:
        """Count a visitor as waiting for `missing` cases until the block ends, and yield their estimate."""
        with Job(self._scheduler, used=URGENT) as job:
            newcomer = FirstEstimate(job, study, missing)
            try:
                with self._lock:
                    self._waiting.append(newcomer)
                    for estimate in self._waiting:
                        if self._delay(estimate) > _BEARABLE_DELAY:
                            estimate.order()
                yield newcomer
            finally:
                with self._lock:
                    self._waiting.remove(newcomer)

    def _delay(self, own: FirstEstimate) -> float:
        """Return the seconds that others add to a wait. As time is shared evenly, none adds more than its length."""
        rival_work = sum(min(other.awaited_work, own.awaited_work) for other in self._waiting if other is not own)
        return rival_work / (SHORT * max(self._scheduler.workers, 1))


def _run_cases(batch: Batch, schedules: Sequence[Schedule], worked: Callable[[int], object]) -> list[Runs]:
    history = run_history(batch, worked)
    return [run_future(batch, schedule, history, worked) for schedule in schedules]
