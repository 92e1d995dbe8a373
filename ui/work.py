"""Running the model for a page: one cache for all visitors, fair turns, and progress for long work."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from parity_lab.engine.runs import Runs
from parity_lab.engine.years import Batch, History
from parity_lab.running import limits
from parity_lab.running.cache import Cache
from parity_lab.running.simulator import Simulator
from parity_lab.running.turns import Job, Turns
from parity_lab.running.workers import Workers
from parity_lab.study.conditions import Schedule
from parity_lab.study.study import Study

CACHE = Cache()
TURNS = Turns()
WORKERS = Workers()
_SHORT = 2_500_000  # the most work in one scenario that goes to a worker: about a second
_READER = threading.Lock()
_QUIET = 0.6  # seconds before progress is worth showing
_REFRESH = 0.15


class _ShownJob(Job):
    def __init__(self, label: str, expected: int) -> None:
        super().__init__(TURNS)
        self.slot = st.empty()
        self._label, self._expected, self._done = label, max(expected, 1), 0
        self._next = time.monotonic() + _QUIET

    def worked(self, meetings: int) -> None:
        self._done += meetings
        super().worked(meetings)
        self._report(self._label)

    def held_up(self) -> None:
        self._report("Waiting for a turn: the server is busy")

    def hand_over(self, batch: Batch, schedule: Schedule, history: History | None) -> Runs | None:
        TURNS.leave(self)
        runs = WORKERS.run(
            batch, schedule, history, lambda begun: self._report(self._label) if begun else self.held_up()
        )
        if runs:
            self._done += batch.yearly_meetings * len(schedule)
        return runs

    def _report(self, words: str) -> None:
        # Reading session state lets Streamlit stop this run, by raising, once the visitor has moved on.
        st.session_state.get("visit")
        if time.monotonic() >= self._next:
            self.slot.progress(min(self._done / self._expected, 0.99), f"{words}…")
            self._next = time.monotonic() + _REFRESH


@contextmanager
def working(label: str, expected: int, short: bool = False) -> Iterator[Simulator]:
    """A simulator that shows its progress towards about `expected` meetings. `short` work goes to the workers."""
    job = _ShownJob(label, expected)
    with job:
        yield Simulator(CACHE, job, elsewhere=job.hand_over if short else None)
    job.slot.empty()


@contextmanager
def reading() -> Iterator[None]:
    """Uploads are read one at a time, which bounds the memory that they take."""
    job = _ShownJob("", 1)
    while not _READER.acquire(timeout=0.1):
        job.held_up()
    try:
        job.slot.empty()
        with st.spinner("Reading the file…"):
            yield
    finally:
        _READER.release()


def study_results(study: Study) -> list[Runs]:
    missing = Simulator(CACHE).missing(study)
    expected = limits.meetings(study, missing, missing == len(study.cases))
    with working("Simulating", expected, short=limits.work(study, 1, 0) <= _SHORT) as sim:
        return sim.run_all(study)
