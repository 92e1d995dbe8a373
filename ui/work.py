"""Running the model for a page: one cache and one pool of workers for all visitors, and progress for long work.

It also bounds the memory that the server takes outside its cache. A page holds its results until it is drawn, whether
or not the cache has evicted them, and glibc gives threads heaps of their own, each of which stays as large as it ever
was. Without the bounds, both grow with the number of visitors.
"""

import ctypes
import platform
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from threading import Thread

import streamlit as st

from parity_lab.compare.findings import Comparison
from parity_lab.engine.results import Runs
from parity_lab.running import limits
from parity_lab.running.cache import Cache
from parity_lab.running.pool import LONG, Pool
from parity_lab.running.simulator import Simulator
from parity_lab.study import Study
from ui import view

CACHE = Cache()
POOL = Pool()
_LARGE = 32 * 2**20  # bytes of results; the default study has 15 MB
_BYTES_PER_CELL = 256  # a case's careers alone, and then its full results
_QUIET = 0.6  # seconds before progress is worth showing
_REFRESH = 0.15
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from glibc's malloc.h
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


class MemoryBudget:
    """An amount of memory that threads reserve from, in order of arrival. A request for more than all runs alone."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._requests: dict[object, int] = {}  # granted or waiting, oldest first

    @contextmanager
    def reserve(self, size: int, waiting: Callable[[], object]) -> Iterator[None]:
        """Hold `size` bytes for the block. Until there is room, `waiting` is called often, and may raise to give up."""
        ticket = object()
        self._requests[ticket] = size
        try:
            while size and not self._has_room(ticket):
                waiting()
                time.sleep(0.1)
            yield
        finally:
            del self._requests[ticket]

    def _has_room(self, ticket: object) -> bool:
        requests = self._requests.copy()  # in one step, so it needs no lock
        ahead = sum(requests[other] for other in takewhile(lambda other: other is not ticket, requests))
        return not ahead or ahead + requests[ticket] <= self._most_bytes


_FOR_LARGE = MemoryBudget(128 * 2**20)  # a budget apart, so that large studies hold up no others
_FOR_MEETINGS = MemoryBudget(64 * 2**20)
_FOR_UPLOADS = MemoryBudget(1)  # one at a time, as nobody knows what a file will take until it is read


class _ProgressBar:
    """A bar that appears only if the work is slow. Each report to it stops the work if the visitor has moved on."""

    def __init__(self, label: str = "", futures: int = 1) -> None:
        self._slot, self._label, self._futures = st.empty(), label, futures
        self._expected = self._done = 0
        self._next = time.monotonic() + _QUIET
        self._shown: tuple[int, str] | None = None

    def expect(self, meetings: int, futures: int) -> None:
        """Take note of work that is about to start. The first is taken as a sample of all the futures expected."""
        self._expected = max(self._expected, self._done + meetings, meetings * self._futures // futures)
        self._futures = 0

    def advance(self, meetings: int) -> None:
        self._done += meetings
        self._report(self._label)

    def held_up(self) -> None:
        self._report("Waiting for a turn: the server is busy")

    def clear(self) -> None:
        if self._shown:
            self._slot.empty()

    def _report(self, words: str) -> None:
        # Reading session state lets Streamlit stop this run, by raising, once the visitor has moved on.
        st.session_state.get("visit")
        progress = min(int(100 * self._done / max(self._expected, 1)), 99), f"{words}…"
        if progress != self._shown and time.monotonic() >= self._next:
            self._slot.progress(*progress)
            self._shown, self._next = progress, time.monotonic() + _REFRESH


@contextmanager
def working(label: str = "Simulating", futures: int = 1) -> Iterator[Simulator]:
    """Yield a simulator that shows its progress, and stops when the visitor moves on.

    `futures` is about how many scenarios will be simulated, if they are not all asked for at once.
    """
    bar = _ProgressBar(label, futures)
    yield Simulator(CACHE, POOL, bar.advance, bar.held_up, bar.expect)
    bar.clear()


@contextmanager
def reading() -> Iterator[None]:
    """Wait for the turn to read an upload, and hold it for the block. Reading one at a time bounds the memory used."""
    bar = _ProgressBar()
    with _FOR_UPLOADS.reserve(1, bar.held_up):
        bar.clear()
        with st.spinner("Reading the file…"):
            yield


@contextmanager
def room_for(study: Study) -> Iterator[None]:
    """Keep the memory to simulate what a large study's charts lack for the block, after waiting for it if need be.

    A study of ordinary size never waits here, so that its careers are drawn at once. It waits for memory only when
    `study_results` is asked for its meetings.
    """
    size, bar = _missing_bytes(study, view.shows_meetings(study)), _ProgressBar()
    with _FOR_LARGE.reserve(size if size > _LARGE else 0, bar.held_up):
        bar.clear()
        CACHE.make_room(size // 2)  # about what stays of it
        yield
    if size and _GLIBC:  # give back the gaps that evicted results leave: by itself glibc shrinks only a heap's end
        _GLIBC.malloc_trim(0)


def study_results(study: Study, *, meetings: bool = True) -> list[Runs]:
    """Return the runs of each case. With `meetings=False`, careers alone, which take milliseconds."""
    size = _missing_bytes(study, meetings)
    reserved = size if meetings and size <= _LARGE else 0
    with working() as sim, _FOR_MEETINGS.reserve(reserved, sim.held_up):
        return sim.run_all(study, meetings=meetings)


def begin_meetings(study: Study) -> None:
    """Set idle workers on a study's meetings while the page is drawn. Nothing stops them, so it must be a small one."""
    if POOL.is_idle and limits.work(study, 1) <= LONG and 0 < _missing_bytes(study, meetings=True) <= _LARGE:
        Thread(target=Simulator(CACHE, POOL).run_all, args=[study], daemon=True).start()


@contextmanager
def comparing(study: Study, meetings: bool = False, futures: int = 1) -> Iterator[Comparison]:
    """Yield the study's results as the visitor is looking at them, for a block that may simulate more."""
    results = study_results(study, meetings=meetings)
    with working(futures=futures) as sim:
        yield Comparison(sim, study, results, view.focus(study), view.front(study))


def use_one_heap() -> None:
    """Have all threads allocate from one heap, so that what one frees another can use. Call it before they start."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 2**15)  # results stay out of it, and so go back once evicted


def _missing_bytes(study: Study, meetings: bool) -> int:
    """Return about how much memory a page holds while it simulates the study's cases that are not in the cache."""
    return Simulator(CACHE).missing(study, meetings=meetings) * limits.cells(study) * _BYTES_PER_CELL
