"""The one way to run the model with a cache: history once, and each scenario on its own."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from parity_lab.engine.runs import Runs, join
from parity_lab.engine.years import Batch, History, batches, run_future, run_history
from parity_lab.running.cache import Cache, Monitor
from parity_lab.study.conditions import Schedule
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import Study

T = TypeVar("T")


class _Key(NamedTuple):
    """All that decides a result. It holds no names, so renaming recomputes nothing."""

    batches: tuple[Batch, ...]
    schedule: Schedule
    meetings: bool


def _key(study: Study, interventions: Sequence[Lever], meetings: bool, keep_people: bool) -> _Key:
    meetings = meetings or study.assumptions.exit_threshold is not None  # they then decide who leaves
    return _Key(tuple(batches(study, keep_people)), study.schedule(interventions, meetings), meetings)


@dataclass
class Simulator:
    cache: Cache = field(default_factory=Cache)
    monitor: Monitor = field(default_factory=Monitor)
    keep: bool = False
    """Whether what this computes stays in the cache for good."""
    elsewhere: Callable[[Batch, Schedule, History | None], Runs | None] | None = None
    """May take a batch off this thread's hands, or decline with None."""

    def run(
        self,
        study: Study,
        interventions: Sequence[Lever] = (),
        *,
        meetings: bool = True,
        keep_people: bool = False,
    ) -> Runs:
        """The study's baseline with `interventions`. Pass `meetings=False` if only headcounts are needed."""
        key = _key(study, interventions, meetings, keep_people)

        def future(batch: Batch) -> Runs:
            start = (batch, key.schedule, self._history(batch) if key.meetings else None)
            return (self.elsewhere(*start) if self.elsewhere else None) or run_future(*start, self.monitor.worked)

        return self.remember(key, lambda: join([future(b) for b in key.batches]))

    def run_all(self, study: Study) -> list[Runs]:
        """The baseline, then each scenario."""
        return [self.run(study, case.interventions) for case in study.cases]

    def missing(self, study: Study) -> int:
        """How many of the study's cases are not in the cache."""
        return sum(self.cache.peek(_key(study, case.interventions, True, False)) is None for case in study.cases)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.cache.get(key, compute, self.monitor, self.keep)

    def _history(self, batch: Batch) -> History:
        return self.remember(batch.past, lambda: run_history(batch, self.monitor.worked))
