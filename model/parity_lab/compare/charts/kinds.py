"""The charts that compare a study's scenarios: one panel for each, on shared axes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from parity_lab.baselines.descriptions import coverage
from parity_lab.compare.charts import bars, meetings, over_time
from parity_lab.compare.charts.grid import grid_figure, panel_width
from parity_lab.compare.charts.panels import Comparison
from parity_lab.compare.images import WIDE
from parity_lab.engine.runs import Runs
from parity_lab.output.plotting import Chart
from parity_lab.study.institution import AT_ALL
from parity_lab.study.study import Study


def _always(_study: Study) -> bool:
    return True


def _leaving_differs(study: Study) -> bool:
    shifts = (shift for case in study.scenarios for now in study.schedule(case.interventions) for shift in now.shifts)
    return (
        study.assumptions.exit_threshold is not None
        or any(len(set(level.exit_rate)) > 1 for level in study.baseline.levels)
        or any(shift.rate == "exit_rate" for shift in shifts)
    )


class ChartKind(NamedTuple):
    view: str
    """Charts of one view share a tab."""
    label: str
    compare: Callable[[Study, Sequence[Runs], int, int], Comparison]
    """Takes the study, its results, the scope, and the least width in pixels at which a panel will be drawn."""
    needs_meetings: bool = False
    possible: Callable[[Study], bool] = _always
    worthwhile: Callable[[Study], bool] = _always
    always_shows: tuple[int, ...] = ()
    """The scopes that it shows before the chosen one."""

    def coverage(self, study: Study, scope: int) -> str:
        """Return the levels and years that the chart is about, in words."""
        return coverage(study.baseline, [*self.always_shows, scope], study.assumptions.years)

    def build(self, study: Study, results: Sequence[Runs], scope: int, width: int = WIDE) -> Chart:
        """Return the chart with all scenarios' panels in one figure, for an image of this width."""
        comparison = self.compare(study, results, scope, panel_width(len(study.cases), width))
        drawn = grid_figure(comparison, width)
        return Chart(comparison.title, comparison.about, drawn, comparison.numbers, covers=self.coverage(study, scope))


CHARTS = {
    "levels": ChartKind("Careers", "Careers", bars.careers),
    "share": ChartKind("Over time", "Share of posts", over_time.share),
    "comments": ChartKind("Over time", "Comments heard", over_time.comments, needs_meetings=True),
    "bias": ChartKind("Over time", "Chance of a comment", over_time.bias, needs_meetings=True),
    "meetings": ChartKind("Meetings", "Meetings", meetings.comments_heard, needs_meetings=True),
    "costs": ChartKind("Strain", "Strain", bars.strain, needs_meetings=True),
    "pay": ChartKind("Pay", "Pay", bars.pay_gap, possible=lambda study: study.baseline.has_pay, always_shows=(AT_ALL,)),
    "leavers": ChartKind("Leavers", "Leavers", bars.leavers, worthwhile=_leaving_differs),
}
"""By their name in an address."""
