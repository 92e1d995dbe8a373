"""Workers that never answer, and the order of a worker's start that keeps it from hanging on Windows."""

import subprocess
import sys
import time
from unittest.mock import Mock

from parity_lab.running import worker, worker_process
from parity_lab.running.job import Job
from parity_lab.running.scheduler import Scheduler
from parity_lab.running.simulator import Simulator
from tests.helpers import same, study_of


class Endless:
    """A call that takes a minute to unpickle."""

    def __reduce__(self):
        return time.sleep, (60,)


def test_a_worker_that_never_starts_is_given_up_and_the_work_is_done_here(sim, monkeypatch, caplog):
    launch = worker._launch
    hanging = Mock(side_effect=lambda _command: launch([sys.executable, "-c", "import time; time.sleep(60)"]))
    monkeypatch.setattr(worker, "_launch", hanging)
    monkeypatch.setattr(worker, "START_SECONDS", 0.2)
    study, scheduler = study_of(years=2, replicates=4), Scheduler()
    scheduler.start(2)
    try:
        assert same(Simulator(job=Job(scheduler)).run(study), sim.run(study))
    finally:
        scheduler.stop()
    assert hanging.call_count == 2
    assert "gave no answer" in caplog.text


def test_a_worker_that_hangs_after_good_work_is_replaced(caplog):
    handle = worker.Worker()
    try:
        handle.revive()
        assert handle.run(worker_process.ready, 30)
        assert handle.run(Endless(), 0.1) is None
        assert "gave no answer" in caplog.text
        handle.revive()
        assert handle.run(worker_process.ready, 30)
    finally:
        handle.end()
        handle.release()


def test_a_worker_imports_the_engine_first_and_leaves_standard_input_free():
    code = """
import os, sys, threading
from parity_lab.running.worker_process import serve

def report(thread):
    print("numpy" in sys.modules, os.read(0, 1), file=sys.stderr, flush=True)
    os._exit(0)

threading.Thread.start = report
serve(0)
"""
    done = subprocess.run([sys.executable, "-c", code], input="x", capture_output=True, text=True, timeout=60)
    assert done.stderr.strip() == "True b''"


def test_on_windows_a_worker_gets_its_own_process_group_by_a_creation_flag(monkeypatch):
    monkeypatch.setattr(worker, "sys", Mock(platform="win32", path=[]))
    monkeypatch.setattr(worker, "subprocess", windows := Mock())
    worker._launch(["python"])
    options = windows.Popen.call_args.kwargs
    assert options["creationflags"] is windows.CREATE_NEW_PROCESS_GROUP
    assert "process_group" not in options
