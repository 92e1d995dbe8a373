"""The paper's figures: the distributions that each shows, under the verdict on its claim."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from parity_lab.engine.meetings.teams import BIAS
from parity_lab.output.chart import AMBER, GREEN, NEUTRAL, VIOLET, Axis, Chart, Look, Series
from parity_lab.output.tables import Table
from parity_lab.paper.claims import CLAIMS, PARTLY, shown
from parity_lab.paper.experiments import AFTER_POLICY, SHARES, THOUSANDS, ExperimentRuns, Experiments
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.params import Array
from parity_lab.study.words import Unit

_BINS = 70
_GROUPS = {"Women": VIOLET, "Men": AMBER}
_COMMENTS, _COST = "Comments aimed at each gender, per mixed meeting", "Cost to a person, per mixed meeting"

PanelRow = Sequence[Array] | Array
"""One sample for each series. A sample's last axis is the run."""


class Panel(NamedTuple):
    axis: str
    over: str
    """What the distributions are over: people, or runs."""
    rows: dict[str, PanelRow]
    series: Mapping[str, Look] = _GROUPS


def _by_share(measure: Callable[[int], PanelRow]) -> dict[str, PanelRow]:
    return {f"{women}% women": measure(women) for women in SHARES}


def _comments(lab: Experiments) -> list[Panel]:
    return [Panel(_COMMENTS, "runs", _by_share(lambda women: lab.at(women).comments))]


def _bias(lab: Experiments) -> list[Panel]:
    start, after = [np.array(Assumptions().bias_tenths)] * 2, _by_share(lambda women: lab.at(women).people(BIAS))
    return [Panel("Bias after 1,000 meetings", "people", {"At the start": start, **after})]


def _personal_costs(objections: bool, lab: Experiments) -> list[Panel]:
    return [Panel(_COST, "people", _by_share(lambda women: lab.at(women, objections).personal_costs))]


def _institution_costs(conditions: dict[str, bool], lab: Experiments) -> list[Panel]:
    """Return a panel for each measure. `conditions` name the series, and say whether anyone objects in each."""

    def panel(axis: str, measure: Callable[[ExperimentRuns], Array]) -> Panel:
        rows = _by_share(lambda women: [measure(lab.at(women, heard)) for heard in conditions.values()])
        return Panel(axis, "runs", rows, dict(zip(conditions, (GREEN, NEUTRAL), strict=False)))

    return [
        panel("The paper's measure: a woman's cost plus a man's", lambda trial: trial.papers_measure),
        panel("Total cost to all 100 people", lambda trial: trial.total_cost),
    ]


def _after_policy(axis: str, measure: Callable[[ExperimentRuns], Array], lab: Experiments) -> list[Panel]:
    return [Panel(axis, "runs", {f"{n},000 meetings": measure(lab.after_policy(thousands=n)) for n in THOUSANDS})]


def _combined(lab: Experiments) -> list[Panel]:
    after = {name: lab.after_policy(name).comments for name in AFTER_POLICY}
    return [Panel(_COMMENTS, "runs", {"Always 50/50": lab.at(50).comments, **after})]


class PaperFigure(NamedTuple):
    name: str
    panels: Callable[[Experiments], list[Panel]]

    def charts(self, lab: Experiments) -> list[Chart]:
        """Return a chart for each panel. The first is headed by the claim and its verdict."""
        claim = CLAIMS[self.name]
        word, numbers = claim.judge(lab)
        first, *others = map(_distributions, self.panels(lab))
        holds = "partly holds" if word == PARTLY else word.lower()
        return [first._replace(title=f"“{claim.claim.removesuffix('.')}” {holds} here. {numbers}"), *others]


FIGURES = {
    "2": PaperFigure("Figure 2", _comments),
    "3": PaperFigure("Figure 3", _bias),
    "4": PaperFigure("Figure 4", partial(_personal_costs, True)),
    "5": PaperFigure("Figure 5", partial(_institution_costs, {"Institution": True})),
    "6": PaperFigure("Figure 6", partial(_after_policy, _COMMENTS, lambda trial: trial.comments)),
    "7": PaperFigure("Figure 7", _combined),
    "s1": PaperFigure("Supp. 1", partial(_personal_costs, False)),
    "s2": PaperFigure("Supp. 2", partial(_institution_costs, {"With objections": True, "Without": False})),
    "s3": PaperFigure("Supp. 3", partial(_after_policy, _COST, lambda trial: trial.cost)),
}
"""By the name that each has in a page's address."""


def _distributions(panel: Panel) -> Chart:
    top = max(float(sample.max()) for row in panel.rows.values() for sample in row)
    edges = np.linspace(0, top, _BINS + 1)
    series, summary = [], []
    for at, (label, row) in enumerate(panel.rows.items()):
        for (name, style), sample in zip(panel.series.items(), row, strict=True):
            counts = np.histogram(sample, edges)[0]
            first, last = np.flatnonzero(counts)[[0, -1]]
            heights = np.concatenate([[0], np.repeat(counts[first : last + 1], 2), [0]]) / counts.max()
            series += [
                Series("", np.repeat(edges[first : last + 2], 2), style, "area", at - 0.72 * heights),
                Series(name, [sample.mean()], style, "dots", [at + 0.08], sizes=[8]),
            ]
            summary.append([label, name, shown(sample), " to ".join(map(shown, np.percentile(sample, [10, 90])))])
    return Chart(
        f"{panel.axis}.",
        f"Simulated. Each shape is the distribution over {panel.over}, scaled to its own peak. Markers are means.",
        series,
        Axis(Unit(3), panel.axis, (0, 1.02 * top)),
        Axis(names=list(panel.rows)),
        sideways=True,
        numbers=Table(["Condition", "Series", "Mean", f"Middle 80% of {panel.over}"], summary),
    )
