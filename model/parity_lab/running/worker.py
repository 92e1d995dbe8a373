"""A worker process, which takes pickled calls on its standard input and answers on its standard output.

Two plain pipes give what the pools of `concurrent.futures` and `loky` do not: either side sees the other's end at
once, however it came about, and one worker's death leaves the other workers' calls alone.
"""

import importlib
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

Call = Callable[[Callable[[int], object]], Any]
"""A computation. It is given a function to tell, every few milliseconds, how many more meetings it has held."""

_RETRY = 2.0  # seconds before a start that failed is tried again
_log = logging.getLogger(__name__)


class Worker:
    """One process at a time. One thread uses it, and any thread may `end` it."""

    def __init__(self, niceness: int = 0) -> None:
        self._command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({niceness})"]
        self._process: subprocess.Popen[bytes] | None = None
        self._ended = False
        self._not_before = 0.0
        self._lock = threading.Lock()

    def revive(self) -> None:
        """Start a process if there is none or it has died, and wait until it is ready."""
        with self._lock:
            if self._ended or time.monotonic() < self._not_before or (self._process and self._process.poll() is None):
                return
            if self._process:
                _log.warning("A worker process ended with status %d, and is being replaced.", self._process.returncode)
                self.release()
            try:
                self._process = subprocess.Popen(
                    self._command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                    process_group=0,  # Ctrl-C at a terminal is for the parent
                )
            except OSError as error:
                _log.warning("A worker process could not be started: %s", error.strerror)
        if self.run(_ready) is None:
            self._not_before = time.monotonic() + _RETRY

    def run(self, call: Call) -> Any:
        """The call's result, or None if it failed or the process is dead."""
        if not ((process := self._process) and process.stdin and process.stdout):
            return None
        try:
            pickle.dump(call, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except Exception:  # whatever cut the exchange short, the pipes are now out of step
            process.kill()
            process.wait()
            return None

    def end(self) -> None:
        with self._lock:
            self._ended = True
            if self._process:
                self._process.kill()

    def release(self) -> None:
        """Close the pipes of a process that has ended."""
        if self._process:
            with suppress(OSError), self._process:
                self._process = None


def _ready(_worked: object) -> bool:
    importlib.import_module("parity_lab.engine.years")
    return True


def _listen(calls: "queue.SimpleQueue[Call]") -> None:
    """Pass on each call, and end the process as soon as the parent's end of the pipe closes."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def serve(niceness: int) -> None:
    """The life of the process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # where there are no process groups
    if hasattr(os, "nice"):
        os.nice(niceness)
    calls: queue.SimpleQueue[Call] = queue.SimpleQueue()
    answers, sys.stdout = open(sys.stdout.fileno(), "wb"), sys.stderr  # noqa: SIM115
    threading.Thread(target=_listen, args=(calls,)).start()
    try:
        while True:
            pickle.dump(_attempt(calls.get()), answers)
            answers.flush()
    finally:
        os._exit(1)


def _attempt(call: Call) -> Any:
    try:
        return call(lambda _meetings: None)
    except Exception:  # the parent then makes the call itself, and meets the error where it can handle it
        return None
