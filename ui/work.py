"""Running the model for a page: one cache and one scheduler for all visitors, and progress for long work."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from parity_lab.engine.runs import Runs
from parity_lab.running import limits
from parity_lab.running.cache import Cache
from parity_lab.running.first_estimate import WaitingVisitors
from parity_lab.running.job import Job
from parity_lab.running.memory import MemoryBudget, release_freed_memory, result_bytes
from parity_lab.running.scheduler import Scheduler
from parity_lab.running.simulator import Simulator, key_of
from parity_lab.study.study import Study

CACHE = Cache()
SCHEDULER = Scheduler()
VISITORS = WaitingVisitors(SCHEDULER)
_LARGE = 32 * 2**20  # bytes of results; the default study has 15 MB
_FOR_LARGE, _FOR_SMALL = (
    MemoryBudget(128 * 2**20),
    MemoryBudget(256 * 2**20),
)  # apart, so that large studies hold up no others
_READER = threading.Lock()
_QUIET = 0.6  # seconds before progress is worth showing
_REFRESH = 0.15


class _ShownJob(Job):
    def __init__(self, label: str, expected: int, meanwhile: Callable[[], None] | None = None) -> None:
        super().__init__(SCHEDULER, self._advance)
        self._slot, self._meanwhile = st.empty(), meanwhile
        self._label, self._expected, self._done = label, max(expected, 1), 0
        self._next = time.monotonic() + _QUIET
        self._shown: tuple[int, str] | None = None

    def clear(self) -> None:
        """Take the progress bar away, if there is one."""
        if self._shown:
            self._slot.empty()

    def held_up(self) -> None:
        self._report("Waiting for a turn: the server is busy")

    def _advance(self, meetings: int) -> None:
        self._done += meetings
        self._report(self._label)

    def _report(self, words: str) -> None:
        # Reading session state lets Streamlit stop this run, by raising, once the visitor has moved on.
        st.session_state.get("visit")
        if self._meanwhile:
            self._meanwhile()
        progress = min(int(100 * self._done / self._expected), 99), f"{words}…"
        if progress != self._shown and time.monotonic() >= self._next:
            self._slot.progress(*progress)
            self._shown, self._next = progress, time.monotonic() + _REFRESH


@contextmanager
def working(label: str, expected: int, meanwhile: Callable[[], None] | None = None) -> Iterator[Simulator]:
    """Yield a simulator that shows progress towards `expected` meetings, and stops when the visitor moves on.

    `meanwhile` is called often, on the page's own thread, for as long as the simulator works or waits.
    """
    with _ShownJob(label, expected, meanwhile) as job:
        yield Simulator(CACHE, job)
    job.clear()


@contextmanager
def reading() -> Iterator[None]:
    """Wait for the turn to read an upload, and hold it for the block. Reading one at a time bounds the memory used."""
    job = _ShownJob("", 1)
    while not _READER.acquire(timeout=0.1):
        job.held_up()
    try:
        job.clear()
        with st.spinner("Reading the file…"):
            yield
    finally:
        _READER.release()


@contextmanager
def room_for(study: Study, missing: int) -> Iterator[None]:
    """Wait until the server has the memory to simulate `missing` of the study's cases, and keep it for the block."""
    size, job = result_bytes(study, missing), _ShownJob("", 1)
    with (_FOR_LARGE if size > _LARGE else _FOR_SMALL).reserve(size, job.held_up):
        job.clear()
        yield
    if missing:
        release_freed_memory()


def missing_cases(study: Study, *, meetings: bool = True) -> int:
    """Return how many of the study's cases are not in the cache."""
    return Simulator(CACHE).missing(study, meetings=meetings)


def study_results(study: Study, *, meetings: bool = True, meanwhile: Callable[[], None] | None = None) -> list[Runs]:
    """Return the runs of each case. With `meetings=False`, careers alone, which take milliseconds."""
    missing = missing_cases(study, meetings=meetings)
    expected = limits.meetings(study, missing, meetings and missing == len(study.cases))
    with working("Simulating", expected, meanwhile) as sim:
        return sim.run_all(study, meetings=meetings)


def results_at_hand(study: Study, meanwhile: Callable[[], None] | None = None) -> list[Runs]:
    """Return each case's full results if they are cached, and otherwise its careers alone."""
    found = [CACHE.get(key_of(study, case.interventions)) for case in study.cases]
    with working("Simulating", limits.meetings(study, found.count(None), 0), meanwhile) as sim:
        return [
            runs or sim.run(study, case.interventions, meetings=False)
            for case, runs in zip(study.cases, found, strict=True)
        ]
