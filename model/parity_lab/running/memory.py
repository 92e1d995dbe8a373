"""Bounds on the memory that a server takes outside its cache.

A page holds its results until it is drawn, whether or not the cache has evicted them. And glibc gives threads heaps of
their own, each of which stays as large as it ever was. Without these bounds, both grow with the number of visitors.
"""

import ctypes
import platform
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from parity_lab.running import limits
from parity_lab.study.study import Study

_BYTES_PER_CELL = 256  # a case's careers alone, and then its full results
_M_ARENA_MAX = -8  # from glibc's malloc.h
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def use_one_heap() -> None:
    """Have all threads allocate from one heap, so that what one frees another can use. Call it before they start."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_freed_memory() -> None:
    """Give the system back the gaps that evicted results leave in the heap. By itself glibc shrinks only its end."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def result_bytes(study: Study, cases: int) -> int:
    """Return about how much memory a page holds while it simulates so many of the study's cases."""
    return cases * limits.cells(study) * _BYTES_PER_CELL


class MemoryBudget:
    """An amount of memory that threads reserve from, in order of arrival. A request for more than all runs alone."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._requests: dict[object, int] = {}  # granted or waiting, oldest first
        self._changed = threading.Condition()

    @contextmanager
    def reserve(self, size: int, waiting: Callable[[], None]) -> Iterator[None]:
        """Hold `size` bytes for the block. Until there is room, `waiting` is called often, and may raise to give up."""
        ticket = object()
        with self._changed:
            self._requests[ticket] = size
        try:
            while size and not self._await_room(ticket):
                waiting()
            yield
        finally:
            with self._changed:
                del self._requests[ticket]
                self._changed.notify_all()

    def _await_room(self, ticket: object) -> bool:
        def fits() -> bool:
            ahead = sum(list(self._requests.values())[: list(self._requests).index(ticket)])
            return not ahead or ahead + self._requests[ticket] <= self._most_bytes

        with self._changed:
            return self._changed.wait_for(fits, 0.1)
