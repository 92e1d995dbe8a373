import os

import psutil
import pytest

from parity_lab.running.job import Job
from parity_lab.running.scheduler import Scheduler, Task
from parity_lab.running.simulator import Simulator
from tests.helpers import same, study_of, until, workers_of

posix_only = pytest.mark.skipif(os.name != "posix", reason="suspends and kills a worker by POSIX signals")
STUDY = study_of("tech_company", years=3, history_years=1, replicates=20)


@pytest.fixture(scope="module")
def scheduler():
    scheduler = Scheduler()
    scheduler.start(1)
    until(lambda: workers_of(psutil.Process()))
    yield scheduler
    scheduler.stop()
    assert not workers_of(psutil.Process())


@pytest.fixture
def turns_taken(scheduler, monkeypatch):
    """Empty for as long as the worker does all the work."""
    taken, take_turn = [], scheduler.take_turn
    monkeypatch.setattr(scheduler, "take_turn", lambda *args: taken.append(args) or take_turn(*args))
    return taken


def test_a_worker_gives_the_same_results_in_order(scheduler, sim, turns_taken):
    trials = [(STUDY.assuming(seed=seed), ()) for seed in range(5)]
    found = Simulator(job=Job(scheduler)).run_many(trials)
    assert all(same(runs, sim.run(*trial)) for runs, trial in zip(found, trials, strict=True))
    assert not turns_taken


@posix_only
def test_a_result_is_kept_though_its_visitor_has_moved_on(scheduler):
    def moved_on(_meetings):
        raise InterruptedError

    cached = Simulator()
    cached.run(STUDY.assuming(years=1))
    (worker,) = workers_of(psutil.Process())
    worker.suspend()
    with pytest.raises(InterruptedError), Job(scheduler, moved_on) as job:
        Simulator(cached.cache, job).run(STUDY)
    worker.resume()
    until(lambda: not cached.missing(STUDY))


@posix_only
def test_a_worker_that_dies_at_work_is_logged_and_replaced_and_nothing_is_lost(scheduler, sim, turns_taken, caplog):
    (worker,) = workers_of(psutil.Process())
    worker.suspend()
    job = Job(scheduler, lambda _meetings: turns_taken or not worker.is_running() or worker.kill())
    assert same(Simulator(job=job).run(STUDY), sim.run(STUDY))
    assert turns_taken
    assert "ended with status -9, and is being replaced" in caplog.text
    turns_taken.clear()
    assert same(Simulator(job=Job(scheduler)).run(STUDY), sim.run(STUDY))
    assert not turns_taken


def test_an_idle_worker_that_dies_is_replaced_before_anyone_needs_it(scheduler):
    (worker,) = workers_of(psutil.Process())
    worker.kill()
    until(lambda: set(workers_of(psutil.Process())) - {worker})


def test_a_task_that_cannot_be_sent_comes_back_undone(scheduler):
    with Job(scheduler) as job:
        assert job.collect(job.order(Task("unpicklable", lambda _worked: 1, True, 0, 1), print)) is None
