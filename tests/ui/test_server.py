import logging

import pytest

from parity_lab.running.turns import HEAVY_AFTER, SLICE, Job, Turns
from tests.ui.driving import open_app
from ui import server
from ui.work import CACHE


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_a_new_job_passes_one_that_has_had_its_slice():
    turns = Turns(clock := Clock())
    long, quick = Job(turns), Job(turns)
    assert turns.take(long, 0)
    assert not turns.take(quick, 0)
    assert turns.take(long, 0)
    clock.now += SLICE
    assert not turns.take(long, 0)
    assert turns.take(quick, 0)
    turns.leave(quick)
    assert turns.take(long, 0)


def test_only_two_heavy_jobs_take_turns_and_the_third_queues():
    turns = Turns(clock := Clock())
    jobs = [Job(turns, used=HEAVY_AFTER) for _ in range(3)]
    for _ in range(10):
        for job in jobs:
            clock.now += turns.take(job, 0)
    assert [job.used > HEAVY_AFTER for job in jobs] == [True, True, False]
    turns.leave(jobs[0])
    turns.leave(jobs[1])
    assert turns.take(jobs[2], 0)


def test_a_job_that_gives_up_while_waiting_leaves_the_queue():
    class Impatient(Job):
        def held_up(self):
            raise InterruptedError

    turns = Turns(clock := Clock())
    assert turns.take(first := Job(turns), 0)
    with pytest.raises(InterruptedError), Impatient(turns) as job:
        job.worked(1)
    clock.now += 2 * SLICE
    assert turns.take(first, 0)


def test_after_warming_no_page_computes_anything():
    server.warm_home()
    server.warm_other_pages()
    computed = CACHE.computed
    for name in ("compare", "plan", "story", "paper"):
        open_app(name)
    assert CACHE.computed == computed


def test_the_log_has_the_traceback_but_not_the_message(caplog):
    usual, secret = logging.getLogRecordFactory(), "Acme " + "Ltd"
    server.scrub_logs()
    try:
        raise KeyError(secret)
    except KeyError:
        logging.getLogger("test").exception("Uncaught")
    finally:
        logging.setLogRecordFactory(usual)
    assert "raise KeyError(secret)" in caplog.text
    assert secret not in caplog.text
