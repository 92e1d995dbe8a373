"""One picture of a paper's figure, as data."""

from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.engine.chance import Array

GROUP_SERIES = ("Women", "Men")
PanelRow = Sequence[Array] | Array
"""One sample for each series. A sample's last axis is the run."""


class Panel(NamedTuple):
    axis: str
    over: str
    """What the distributions are over: people, or runs."""
    rows: dict[str, PanelRow]
    series: tuple[str, ...] = GROUP_SERIES


def shown(value: float) -> str:
    """Format a mean with as many decimals as its size calls for."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.{2 if value >= 0.2 else 3}f}"
