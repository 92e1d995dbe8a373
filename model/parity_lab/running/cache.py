"""A thread-safe store of results, bounded in bytes."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

_MAX_BYTES = 224 * 2**20  # room for six cases of the largest study that the app accepts
_OVERHEAD = 50_000  # generous, for an entry's key and Python objects


class Cache:
    """A store of results that evicts the least recently used first, except those that are pinned."""

    def __init__(self, max_bytes: int = _MAX_BYTES) -> None:
        self._recent: LRUCache[Hashable, Any] = LRUCache(max_bytes, getsizeof=_size)
        self._pinned: dict[Hashable, Any] = {}
        self._key_locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()
        self.computed = 0
        """How many values have been computed rather than found."""

    def get(self, key: Hashable) -> Any:
        with self._lock:
            value = self._pinned.get(key)
            return self._recent.get(key) if value is None else value

    def put(self, key: Hashable, value: object, *, keep: bool = True, pin: bool = False) -> None:
        """Count a computed value and, with `keep`, store it. A pinned value is never evicted."""
        with self._lock:
            self.computed += 1
            if keep and pin:
                self._pinned[key] = value
            elif keep and _size(value) <= self._recent.maxsize:
                self._recent[key] = value

    def make_room(self, size: int) -> None:
        """Evict now what results of this size would evict later, so that the two are never in memory together."""
        with self._lock:
            while self._recent and self._recent.currsize + size > self._recent.maxsize:
                self._recent.popitem()

    def discard(self, key: Hashable) -> None:
        with self._lock:
            self._pinned.pop(key, None)
            self._recent.pop(key, None)

    @contextmanager
    def computing(self, key: Hashable, waiting: Callable[[], object]) -> Iterator[None]:
        """Keep other threads from computing this key. While one is, `waiting` is called often, and may raise."""
        with self._lock:
            turn = self._key_locks.setdefault(key, threading.Lock())
        while not turn.acquire(timeout=0.05):
            waiting()
        try:
            yield
        finally:
            turn.release()


def _size(value: object) -> int:
    return _array_bytes(value) + _OVERHEAD


def _array_bytes(value: object) -> int:
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(_array_bytes, value)) if isinstance(value, tuple | list) else getattr(value, "nbytes", 0)
