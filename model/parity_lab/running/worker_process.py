"""What a worker process runs: it reads pickled calls from its standard input and answers on its standard output.

On Windows, loading a compiled library such as NumPy hangs while another thread is blocked reading standard input.
So the engine is imported before any thread starts, and the pipe is moved off standard input for later imports.
"""

import importlib
import os
import pickle
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, BinaryIO

Call = Callable[[Callable[[int], object]], Any]
"""A computation. Every few milliseconds, it tells its argument how many more meetings it has simulated."""


def ready(_report_progress: object) -> bool:
    """The parent's first call. Any answer shows that the process has started."""
    return True


def serve(niceness: int) -> None:
    """Answer calls, one at a time, until the parent closes the pipe or ends."""
    if hasattr(os, "nice"):  # Windows has none
        os.nice(niceness)
    answers = os.fdopen(sys.stdout.fileno(), "wb")
    sys.stdout = sys.stderr  # a stray print must not land among the answers
    importlib.import_module("parity_lab.engine.years")
    calls: SimpleQueue[Call] = SimpleQueue()
    threading.Thread(target=_listen, args=(_detach_standard_input(), calls)).start()
    try:
        while True:
            pickle.dump(_attempt(calls.get()), answers)
            answers.flush()
    finally:
        os._exit(1)


def _detach_standard_input() -> BinaryIO:
    """Return the pipe from the parent as a file of its own, and point standard input at the null device."""
    pipe = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return pipe


def _listen(pipe: BinaryIO, calls: SimpleQueue[Call]) -> None:
    """Queue each call. End the process as soon as the parent's end of the pipe closes, even in the middle of a call."""
    try:
        while True:
            calls.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _attempt(call: Call) -> Any:
    """Return the call's result, or None if it raises. The parent then repeats the call, and meets the error itself."""
    try:
        return call(lambda _meetings: None)
    except Exception:
        return None


if __name__ == "__main__":
    serve(int(sys.argv[1]))
