"""Real worker processes: what they are given, and what happens when a caller leaves or a worker fails."""

import os
import subprocess
import sys
import time
from functools import partial
from unittest.mock import Mock

import psutil
import pytest

from parity_lab.running import pool as pools
from parity_lab.running.pool import LONG, Pool, Task
from parity_lab.running.simulator import Simulator
from tests.helpers import same, study_of, until, workers_of
from ui import work

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or priorities")
STUDY = study_of("tech_company", years=3, history_years=1, replicates=20)


@pytest.fixture(scope="module")
def pool():
    pool = Pool()
    pool.start(1, for_server=True)
    yield pool
    pool.stop()
    until(lambda: not workers_of(psutil.Process()))


def order(pool, call, work=1, key=None):
    return pool.order(Task(key or object(), lambda _progress: call(), 0, work), Mock())


def worker_for(pool, work=1):
    return psutil.Process(order(pool, os.getpid, work).future.result())


@pytest.fixture
def gate(tmp_path):
    """A call that lasts until the test ends, or until its `open` is called."""
    path = tmp_path / "open"

    def call():
        while not path.exists():
            time.sleep(0.01)
        return True

    call.open = partial(path.write_text, "")
    yield call
    call.open()


def leave(*_meetings):
    raise InterruptedError


def test_workers_hold_all_the_meetings_and_give_the_same_results_in_order(pool, sim):
    trials = [(STUDY.assuming(seed=seed), ()) for seed in range(5)]
    pooled = Simulator(pool=pool)
    pooled._run_here = Mock(side_effect=AssertionError)
    assert all(same(runs, sim.run(*trial)) for runs, trial in zip(pooled.run_many(trials), trials, strict=True))


def test_a_page_begins_only_small_meetings_and_only_on_idle_workers(pool, sim, gate, monkeypatch):
    monkeypatch.setattr(work, "POOL", pool)
    small, large, late = (STUDY.assuming(seed=seed) for seed in (71, 72, 73))
    work.begin_meetings(large := large.assuming(meetings_per_year=1000, years=30))
    work.begin_meetings(bulky := small.assuming(replicates=1000, years=30, meetings_per_year=1, history_years=0))
    work.begin_meetings(small)
    until(lambda: not sim.missing(small) and pool.is_idle)
    busy = order(pool, gate)
    work.begin_meetings(late)
    gate.open()
    busy.future.result()
    assert pool.is_idle
    assert list(map(sim.missing, (large, bulky, late))) == [1, 1, 1]


@posix_only
def test_a_servers_workers_give_way_to_its_pages_and_long_tasks_to_short_ones(pool):
    assert psutil.Process().nice() < worker_for(pool).nice() < worker_for(pool, LONG + 1).nice()


def test_careers_wait_for_no_meetings(pool, sim, gate):
    order(pool, gate)
    assert same(Simulator(pool=pool, held_up=leave).run(STUDY, meetings=False), sim.run(STUDY, meetings=False))


def test_a_short_task_passes_a_long_one_which_ends_when_its_last_caller_leaves(pool, gate):
    worker = worker_for(pool, LONG + 1)
    long = order(pool, gate, LONG + 1, "shared")
    assert order(pool, gate, LONG + 1, "shared") is long
    until(long.future.running)
    pool.withdraw(long)
    assert worker_for(pool) != worker
    assert not long.future.done()
    pool.withdraw(long)
    until(lambda: not worker.is_running())


def test_a_search_queues_only_a_few_tasks_and_leaves_none_behind(pool, gate):
    blocking, queued = order(pool, gate), []

    def look_and_leave():
        queued.extend(each for each in pool._orders.values() if each is not blocking)
        leave()

    trials = [(STUDY.assuming(seed=seed), ()) for seed in range(30)]
    with pytest.raises(InterruptedError):
        list(Simulator(pool=pool, held_up=look_and_leave).run_many(trials))
    assert [each.future.cancelled() for each in queued] == [True, True]


def test_a_short_task_that_has_begun_is_delivered_though_its_caller_has_left(pool, gate):
    deliver = Mock()
    begun = pool.order(Task("begun", lambda _progress: gate(), 0, 1), deliver)
    until(begun.future.running)
    pool.withdraw(begun)
    gate.open()
    begun.future.result()
    deliver.assert_called_once_with(True)


@posix_only
@pytest.mark.parametrize("failure", ["kill", "suspend"])
def test_a_worker_that_dies_or_hangs_is_logged_and_replaced_and_nothing_is_lost(pool, sim, caplog, failure):
    worker = worker_for(pool)
    getattr(worker, failure)()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pools, "_PATIENCE", 0.2)
        assert same(Simulator(pool=pool).run(STUDY), sim.run(STUDY))
    assert "is being replaced" in caplog.text
    assert worker_for(pool) != worker
    until(lambda: not worker.is_running())


def test_a_task_that_fails_or_cannot_be_sent_comes_back_undone(pool):
    worker = worker_for(pool)
    assert order(pool, lambda: 1 / 0).future.result() is None
    assert order(pool, pool._lock.acquire).future.result() is None
    assert worker_for(pool) == worker


@posix_only
def test_a_script_needs_no_main_guard_and_its_workers_end_when_it_is_killed(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('a file in the working folder was imported')")
    (script := tmp_path / "scripts" / "script.py").parent.mkdir()
    script.write_text("""
import os, signal
from parity_lab.running.pool import Pool, Task
print("began", flush=True)
pool = Pool()
pool.start(1)
print(pool.order(Task("key", lambda _: "answered", 0, 1), id).future.result(), flush=True)
os.kill(os.getpid(), signal.SIGKILL)
""")
    # The output ends only when the last process that shares it does.
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (done.stdout.split(), done.stderr) == (["began", "answered"], "")
