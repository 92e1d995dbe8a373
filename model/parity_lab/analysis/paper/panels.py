"""One picture of a paper's figure, as data."""

from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.engine.chance import Array

PanelRow = Sequence[Array] | Array
"""One sample for each series. A sample's last axis is the run."""


class Panel(NamedTuple):
    axis: str
    over: str
    """What the distributions are over: people, or runs."""
    rows: dict[str, PanelRow]
    series: tuple[str, ...] = ("Women", "Men")


def shown(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.{2 if value >= 0.2 else 3}f}"
