"""What protects a server from many visitors at once: first estimates, and the allowance of memory."""

from contextlib import ExitStack

import pytest

from parity_lab.loading.defaults import opening_study
from parity_lab.running.first_estimate import ESTIMATE_RUNS, WaitingVisitors
from parity_lab.running.memory import MemoryBudget
from parity_lab.running.scheduler import Scheduler
from tests.helpers import same


class HandFed(Scheduler):
    """Has two workers on paper. The test does their work."""

    def __init__(self):
        super().__init__()
        self.workers = 2

    def work_once(self):
        order = self._next_order()
        order.result = order.task.call(lambda _: None)
        self._finish(order, 0)


@pytest.mark.parametrize(
    ("missing", "estimates"),
    [([4], 0), ([4, 4], 0), ([4] * 15, 15), ([1] * 30, 0), ([4, *[0] * 30], 0), ([1, *[4] * 14], 14)],
    ids=["alone", "two", "links", "levers", "cached", "mixed"],
)
def test_only_those_who_will_wait_long_get_an_estimate(missing, estimates):
    scheduler, study = HandFed(), opening_study()
    waiting = WaitingVisitors(scheduler)
    with ExitStack() as visitors:
        for seed, cases in enumerate(missing):
            visitors.enter_context(waiting.join(study.assuming(seed=seed), cases))
        assert len(scheduler._queued()) == estimates
    assert not scheduler._queued()


def test_an_estimate_is_the_study_with_fewer_runs_and_is_given_once(sim):
    scheduler = HandFed()
    study = opening_study().assuming(replicates=2000, years=3, history_years=1, meetings_per_year=30)
    waiting = WaitingVisitors(scheduler)
    with ExitStack() as visitors:
        first, *_ = [visitors.enter_context(waiting.join(study, 4)) for _ in range(5)]
        assert first.take() is None
        scheduler.work_once()
        assert all(map(same, first.take(), sim.run_all(study.assuming(replicates=ESTIMATE_RUNS))))
        assert first.take() is None


def test_a_request_waits_only_while_others_leave_no_room():
    def give_up():
        raise TimeoutError

    allowance = MemoryBudget(10)
    with ExitStack() as held:
        for size in (6, 4, 0):
            held.enter_context(allowance.reserve(size, give_up))
        with pytest.raises(TimeoutError):
            held.enter_context(allowance.reserve(1, give_up))
    with allowance.reserve(50, give_up):
        pass
