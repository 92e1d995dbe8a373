"""The parent's handle on a worker process: starting it, sending it calls, and replacing it when it dies or hangs.

Two plain pipes give what the pools of `concurrent.futures` and `loky` do not: each process notices at once when the
other has ended, and one worker's death leaves the other workers' calls alone. `worker_process.py` is the other end.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from parity_lab.running import worker_process
from parity_lab.running.worker_process import Call

START_SECONDS = 30.0
"""How long a new process may take to import the engine. It usually needs less than a second."""

_RETRY_SECONDS = 2.0
_log = logging.getLogger(__name__)


class Worker:
    """Holds one worker process at a time. One thread uses it, and any thread may `end` it."""

    def __init__(self, niceness: int = 0) -> None:
        self.given_up = False
        """Whether a process hung before its first result. Another would probably hang too, so none is started."""
        self._command = [sys.executable, "-P", "-m", worker_process.__name__, str(niceness)]
        self._process: subprocess.Popen[bytes] | None = None
        self._has_worked = False
        self._ended = False
        self._not_before = 0.0
        self._lock = threading.Lock()

    def revive(self) -> None:
        """Start a process if none is alive, and wait up to START_SECONDS until it is ready."""
        with self._lock:
            alive = self._process is not None and self._process.poll() is None
            if alive or self._ended or self.given_up or time.monotonic() < self._not_before:
                return
            if self._process:
                _log.warning("A worker process ended with status %d, and is being replaced.", self._process.returncode)
                self.release()
            self._has_worked = False
            try:
                self._process = _launch(self._command)
            except OSError as error:
                _log.warning("A worker process could not be started: %s", error.strerror)
        if self._exchange(worker_process.ready, START_SECONDS) is None:
            self._not_before = time.monotonic() + _RETRY_SECONDS

    def run(self, call: Call, seconds: float) -> Any:
        """Return the call's result, or None if it failed, took longer than `seconds`, or the process is dead."""
        result = self._exchange(call, seconds)
        self._has_worked |= result is not None
        return result

    def end(self) -> None:
        """Kill the process, and start no other."""
        with self._lock:
            self._ended = True
            if self._process:
                self._process.kill()

    def release(self) -> None:
        """Close the pipes of a process that has ended."""
        if self._process:
            with suppress(OSError), self._process:
                self._process = None

    def _exchange(self, call: Call, seconds: float) -> Any:
        process = self._process
        if not (process and process.stdin and process.stdout):
            return None
        # Windows cannot read a pipe with a time limit, so a timer kills the process, which ends the read.
        timer = threading.Timer(seconds, self._kill_hung, [process, seconds])
        timer.daemon = True
        try:
            timer.start()
            pickle.dump(call, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except Exception:  # whatever cut the exchange short, the pipes are now out of step
            process.kill()
            process.wait()
            return None
        finally:
            timer.cancel()

    def _kill_hung(self, process: "subprocess.Popen[bytes]", seconds: float) -> None:
        _log.warning("A worker process gave no answer in %.0f s, so the work goes on without it.", seconds)
        self.given_up = not self._has_worked
        process.kill()


def _launch(command: list[str]) -> "subprocess.Popen[bytes]":
    """Start the command in a process group of its own, so that Ctrl-C at a terminal reaches only the parent."""
    own_group: dict[str, Any]
    if sys.platform == "win32":
        own_group = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    else:
        own_group = {"process_group": 0}
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, **own_group)
