"""Timing helpers, and one line of output for each figure with its target."""

import statistics
import time
from collections.abc import Callable


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_seconds(action: Callable[[], object], repeats: int = 5) -> float:
    return statistics.median(seconds(action) for _ in range(repeats))


def report(name: str, value: float, unit: str, most: float | None = None, least: float | None = None) -> None:
    limits = [f"{word} {limit:g}" for word, limit in (("at least", least), ("at most", most)) if limit is not None]
    is_met = (least is None or value >= least) and (most is None or value <= most)
    verdict = f"{' and '.join(limits)}: {'met' if is_met else 'MISSED'}" if limits else ""
    print(f"{name:<66}{value:>9.{2 if value < 100 else 0}f} {unit:<4}{verdict}", flush=True)


def growth(small: Callable[[], object], large: Callable[[], object], each_side: int) -> float:
    """Return how many times longer `large` takes than `small`.

    `small` is timed before and after it, as the machine's speed drifts.
    """

    def ratio() -> float:
        before = [seconds(small) for _ in range(each_side)]
        middle = seconds(large)
        after = [seconds(small) for _ in range(each_side)]
        return middle / statistics.mean(before + after)

    return statistics.median(ratio() for _ in range(7))
