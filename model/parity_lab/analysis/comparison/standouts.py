"""Which scenario gains most on a figure, and which does most harm."""

from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.analysis.comparison.differences import Change, Outcome, change
from parity_lab.engine.metrics import LEAVERS, OPENING, PAY_GAP, ratio
from parity_lab.engine.runs import Runs, leaving_rate
from parity_lab.study.groups import FIRST
from parity_lab.study.units import PERCENT, Unit


class Standouts(NamedTuple):
    """One figure for every case, and the scenarios that differ from the baseline both beyond chance and visibly."""

    figures: list[float]
    unit: Unit
    gains: list[int]
    """The cases that improve on the baseline, the largest gain first."""
    harms: list[int]
    """The cases that do worse than the baseline, the worst first."""

    def shown(self, case: int) -> str:
        return self.unit.show(self.figures[case])


def standouts(outcome: Outcome, results: Sequence[Runs]) -> Standouts:
    """Return the standouts for the last year. A pay gap is the better for being nearer to 0, from either side."""
    figures = [outcome.mean(runs) for runs in results]
    merits = [-abs(figure) if outcome.metric is PAY_GAP else figure * outcome.metric.better for figure in figures]
    return _ranked(figures, outcome.unit, merits, [outcome.change(runs, results[0]) for runs in results])


def leaving_standouts(results: Sequence[Runs], scope: int) -> Standouts:
    """Return the standouts for the share of the first group who leave each year."""
    figures = [float(leaving_rate(runs, LEAVERS, scope)[FIRST]) for runs in results]
    by_run = [ratio(*(runs[metric][1:, scope, FIRST].sum(axis=0) for metric in (LEAVERS, OPENING))) for runs in results]
    return _ranked(figures, PERCENT, [-figure for figure in figures], [change(rates - by_run[0]) for rates in by_run])


def _ranked(figures: list[float], unit: Unit, merits: Sequence[float], changes: Sequence[Change]) -> Standouts:
    differing = [
        case
        for case, moved in enumerate(changes)
        if (moved.direction or moved.untold) and unit.show(figures[case]) != unit.show(figures[0])
    ]
    gains = sorted((case for case in differing if merits[case] > merits[0]), key=lambda case: -merits[case])
    harms = sorted((case for case in differing if merits[case] <= merits[0]), key=lambda case: merits[case])
    return Standouts(figures, unit, gains, harms)
