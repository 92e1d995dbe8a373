"""The diagnosis: where an institution stands today, and where it loses people."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

F = TypeVar("F", bound=Callable[..., Any])
_MOST_RESULTS = 8


def cached_while_alive(function: F) -> F:
    """Cache a function's results for as long as its first argument lives. They must not refer to that argument.

    An ordinary cache would keep the headcounts of an upload's parts after their visitor has gone.
    """
    by_owner: WeakKeyDictionary[Any, dict[tuple[Any, ...], Any]] = WeakKeyDictionary()

    @wraps(function)
    def cached(owner: Any, *arguments: Any) -> Any:
        results = by_owner.get(owner, {})
        if arguments not in results:
            latest = list(results.items())[1 - _MOST_RESULTS :]
            results = by_owner[owner] = dict([*latest, (arguments, function(owner, *arguments))])
        return results[arguments]

    return cast(F, cached)
