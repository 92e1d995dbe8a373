"""The one way to run the model with a cache: history once, and each scenario on its own."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from .assumptions import Assumptions
from .cache import Cache, Monitor
from .engine import Batch, History, batches, run_future, run_history
from .flows import Ladder
from .interventions import Intervention, Schedule, schedule
from .runs import Runs, join
from .study import Study

T = TypeVar("T")


class _Key(NamedTuple):
    """All that decides a result. It holds no names, so renaming recomputes nothing."""

    ladder: Ladder
    assumptions: Assumptions
    schedule: Schedule
    meetings: bool
    keep_people: bool


def _key(study: Study, interventions: Sequence[Intervention], meetings: bool, keep_people: bool) -> _Key:
    plan = schedule(interventions, study.baseline.level_names, study.assumptions.years)
    if study.assumptions.exit_threshold is not None:
        meetings = True  # they decide who leaves
    if not meetings:
        plan = tuple(year._replace(extra_targets=0, extra_allies=0, silence=False) for year in plan)
    return _Key(study.baseline.ladder, study.assumptions, plan, meetings, keep_people)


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
        interventions: Sequence[Intervention] = (),
        *,
        meetings: bool = True,
        keep_people: bool = False,
    ) -> Runs:
        """The study's baseline with `interventions`. Pass `meetings=False` if only headcounts are needed."""
        key = _key(study, interventions, meetings, keep_people)

        def future(batch: Batch) -> Runs:
            start = (batch, key.schedule, self._history(batch) if key.meetings else None)
            return (self.elsewhere(*start) if self.elsewhere else None) or run_future(*start, self.monitor.worked)

        return self.remember(key, lambda: join([future(b) for b in batches(key.ladder, key.assumptions, keep_people)]))

    def run_all(self, study: Study) -> list[Runs]:
        """The baseline, then each scenario."""
        return [self.run(study, case.interventions) for case in study.cases]

    def missing(self, study: Study) -> int:
        """How many of the study's cases are not in the cache."""
        return sum(self.cache.peek(_key(study, case.interventions, True, False)) is None for case in study.cases)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.cache.get(key, compute, self.monitor, self.keep)

    def _history(self, batch: Batch) -> History:
        timeless = batch._replace(assumptions=batch.assumptions.model_copy(update={"years": 1}))
        return self.remember(timeless, lambda: run_history(batch, self.monitor.worked))
