import pytest

from parity_lab.running.job import Job
from parity_lab.running.scheduler import CAREERS_SLICE, HEAVY_AFTER, SHORT, SLICE, Scheduler, Share, Task

MEETINGS, CAREERS = True, False


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def task(key, holds_meetings=True, work=1):
    return Task(key, int, holds_meetings, 0, work)


@pytest.mark.parametrize(("kind", "seconds"), [(MEETINGS, SLICE), (CAREERS, CAREERS_SLICE)])
def test_a_new_job_passes_one_that_has_had_its_slice(kind, seconds):
    scheduler, long, quick = Scheduler(clock=(clock := Clock())), Share(), Share()
    assert scheduler.take_turn(long, kind, 0)
    assert not scheduler.take_turn(quick, kind, 0)
    assert scheduler.take_turn(long, kind, 0)
    clock.now += seconds
    assert not scheduler.take_turn(long, kind, 0)
    assert scheduler.take_turn(quick, kind, 0)
    scheduler.leave_turn(quick)
    assert scheduler.take_turn(long, kind, 0)


def test_careers_pass_meetings_at_once():
    scheduler, meetings, careers = Scheduler(clock=Clock()), Share(), Share(used=HEAVY_AFTER)
    assert scheduler.take_turn(meetings, MEETINGS, 0)
    assert not scheduler.take_turn(careers, CAREERS, 0)
    assert not scheduler.take_turn(meetings, MEETINGS, 0)
    assert scheduler.take_turn(careers, CAREERS, 0)


def test_only_two_heavy_jobs_take_turns_and_the_third_queues():
    scheduler = Scheduler(clock=(clock := Clock()))
    shares = [Share(used=HEAVY_AFTER) for _ in range(3)]
    for _ in range(10):
        for share in shares:
            clock.now += scheduler.take_turn(share, MEETINGS, 0)
    assert [share.used > HEAVY_AFTER for share in shares] == [True, True, False]
    scheduler.leave_turn(shares[0])
    scheduler.leave_turn(shares[1])
    assert scheduler.take_turn(shares[2], MEETINGS, 0)


def test_a_job_that_gives_up_while_waiting_leaves_the_queue():
    class Impatient(Job):
        def held_up(self):
            raise InterruptedError

    scheduler = Scheduler(clock=(clock := Clock()))
    assert scheduler.take_turn(first := Share(), MEETINGS, 0)
    with pytest.raises(InterruptedError), Impatient(scheduler).turns(task("key")):
        pass
    clock.now += 2 * SLICE
    assert scheduler.take_turn(first, MEETINGS, 0)


@pytest.fixture
def unfed():
    """A scheduler that takes orders, and leaves it to the test to ask for the next."""
    scheduler = Scheduler()
    scheduler.workers = 1
    return scheduler


def test_workers_get_neither_careers_nor_long_tasks(unfed):
    assert Job(unfed).order(task("careers", CAREERS), print) is None
    assert Job(unfed).order(task("long", work=SHORT + 1), print) is None


def test_a_worker_serves_the_job_that_has_had_least_and_a_shared_task_once(unfed):
    search, visitor = Job(unfed, used=SLICE), Job(unfed)
    for key in ("a", "b", "shared"):
        search.order(task(key), print)
    for key in ("own", "shared"):
        visitor.order(task(key), print)
    assert [unfed._next_order().task.key for _ in range(4)] == ["shared", "own", "a", "b"]


def test_a_job_that_ends_withdraws_what_nobody_else_wants(unfed):
    with Job(unfed) as leaving:
        leaving.order(task("own"), print)
        leaving.order(task("shared"), print)
        Job(unfed).order(task("shared"), print)
    assert [order.task.key for order in unfed._queued()] == ["shared"]
