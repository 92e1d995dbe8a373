"""A thread-safe store of results, bounded in bytes, that never computes one thing twice at once."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache

T = TypeVar("T")
_OVERHEAD = 50_000  # generous, for an entry's key and Python objects


class Monitor:
    """Hears how a computation is going, and may stop it by raising. This one does nothing."""

    def worked(self, meetings: int) -> None:
        """Called before work starts, with 0, and then every few milliseconds."""

    def waiting(self) -> None:
        """Called repeatedly while another thread computes what this one needs."""


class Cache:
    def __init__(self, max_bytes: int = 160 * 2**20) -> None:
        self._recent: LRUCache[Hashable, Any] = LRUCache(max_bytes, getsizeof=_size)
        self._pinned: dict[Hashable, Any] = {}
        self._pending: dict[Hashable, threading.Event] = {}
        self._lock = threading.Lock()
        self.computed = 0
        """How many values have been computed rather than found."""

    def peek(self, key: Hashable) -> Any:
        with self._lock:
            return self._find(key)

    def get(self, key: Hashable, compute: Callable[[], T], monitor: Monitor, keep: bool = False) -> T:
        """The value for `key`, computed if need be. With `keep`, a computed value is never evicted."""
        while (value := self.peek(key)) is None:
            monitor.worked(0)  # any queueing happens here, before others come to rely on this thread
            mine = threading.Event()
            with self._lock:
                if self._find(key) is not None:
                    continue
                pending = self._pending.setdefault(key, mine)
            if pending is mine:
                return self._fill(key, compute, keep)
            monitor.waiting()
            while not pending.wait(0.05):
                monitor.waiting()
        return cast(T, value)

    def _find(self, key: Hashable) -> Any:
        value = self._pinned.get(key)
        return self._recent.get(key) if value is None else value

    def _fill(self, key: Hashable, compute: Callable[[], T], keep: bool) -> T:
        try:
            value = compute()
            with self._lock:
                self.computed += 1
                if keep:
                    self._pinned[key] = value
                elif _size(value) <= self._recent.maxsize:
                    self._recent[key] = value
            return value
        finally:
            with self._lock:
                self._pending.pop(key).set()


def _size(value: Any) -> int:
    return int(getattr(value, "nbytes", 0)) + _OVERHEAD
