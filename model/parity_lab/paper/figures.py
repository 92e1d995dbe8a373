"""The paper's figures: the question that each asks, and its panels with their answers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from parity_lab.compare.outcomes import change
from parity_lab.engine.chance import Array
from parity_lab.engine.meetings.teams import BIAS
from parity_lab.output.chart import GREEN, GROUP_LOOKS, NEUTRAL, Axis, Chart, Series
from parity_lab.output.tables import Table
from parity_lab.paper.claims import EQUAL
from parity_lab.paper.experiments import (
    AFTER_POLICY,
    MEETINGS,
    RESAMPLES,
    SHARES,
    THOUSANDS,
    ExperimentRuns,
    Experiments,
)
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.words import Unit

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


AT_THE_START = "At the start"
_PAPERS_SHARE = "20% women"


def _mean(sample: Array) -> str:
    return shown(float(sample.mean()))


def _by_run(sample: Array) -> Array:
    return sample.mean(axis=0) if sample.ndim > 1 else sample


def _direction(one: Array, other: Array) -> int:
    """Return +1 if `one` is the larger, -1 if `other` is, and 0 if chance or rounding hides the difference."""
    return 0 if _mean(one) == _mean(other) else change(_by_run(one) - _by_run(other)).direction


def _ends(panel: Panel) -> tuple[tuple[str, PanelRow], tuple[str, PanelRow]]:
    rows = list(panel.rows.items())
    return rows[0], rows[-1]


def comments_by_share(panel: Panel) -> str:
    (few, skewed), (half, even) = _ends(panel)
    verdict = "Yes" if _direction(skewed[0], even[0]) or _direction(skewed[1], even[1]) else "Not clearly"
    return (
        f"{verdict}. At {few}, a mixed meeting has {_mean(skewed[0])} comments aimed at women and {_mean(skewed[1])} "
        f"at men. At {half} it has {_mean(even[0])} and {_mean(even[1])}."
    )


def bias(panel: Panel) -> str:
    start, (women, men) = panel.rows[AT_THE_START][0].mean(keepdims=True), panel.rows[_PAPERS_SHARE]
    grown = [name for name, sample in (("women", women), ("men", men)) if _direction(sample, start) > 0]
    if len(grown) == 2:
        verdict = {1: "Yes, most in women", 0: "Yes, in both alike", -1: "Yes, most in men"}[_direction(women, men)]
    else:
        verdict = f"Only in {grown[0]}" if grown else "No"
    return (
        f"{verdict}. Both start at {_mean(start)}. At {_PAPERS_SHARE}, men's bias ends at {_mean(men)} "
        f"and women's at {_mean(women)}."
    )


def who_pays(panel: Panel) -> str:
    (few, skewed), (half, even) = _ends(panel)
    verdict = {1: "Women, where they are few", 0: "Both alike", -1: "Men, where women are few"}[_direction(*skewed)]
    return (
        f"{verdict}. At {few}, a woman pays {_mean(skewed[0])} per mixed meeting and a man {_mean(skewed[1])}. "
        f"At {half} they pay {_mean(even[0])} and {_mean(even[1])}."
    )


def cost_of_skew(measure: str, panel: Panel) -> str:
    (few, (skewed,)), (half, (even,)) = _ends(panel)
    verdict = {1: "more", 0: "much the same", -1: "less"}[_direction(skewed, even)]
    return f"{measure}, a skewed institution pays {verdict}: {_mean(skewed)} at {few}, against {_mean(even)} at {half}."


def cost_of_silence(measure: str, panel: Panel) -> str:
    heard, silent = panel.rows[_PAPERS_SHARE]
    verdict = {1: "no, it costs more", 0: "not clearly", -1: "yes"}[_direction(silent, heard)]
    return f"{measure}, {verdict}: at {_PAPERS_SHARE}, {_mean(silent)} without objections and {_mean(heard)} with them."


def after_policy(what: str, panel: Panel) -> str:
    (short, first), (long, whole) = _ends(panel)
    verdict = {1: "No, women face more", 0: "Yes, as far as these runs can tell", -1: "No, men face more"}
    later = "" if _direction(*first) == _direction(*whole) else " at first"
    return (
        f"{verdict[_direction(*first)]}{later}. Over the first {short}, {what} {_mean(first[0])} for women and "
        f"{_mean(first[1])} for men. Over {long}, {_mean(whole[0])} and {_mean(whole[1])}."
    )


def more_objection(panel: Panel) -> str:
    alone, both = panel.rows["Equality policy"], panel.rows["Policy and more objection"]
    before, after = (row[0] - row[1] if row[0].mean() > row[1].mean() else row[1] - row[0] for row in (alone, both))
    closed = after.mean() < EQUAL * (both[0].mean() + both[1].mean()) / 2
    narrows = "Yes" if closed else "It narrows the gap, but does not close it"
    verdict = {1: narrows, 0: "No, the gap is much the same", -1: "No, the gap widens"}[_direction(before, after)]
    return (
        f"{verdict}. With the policy alone, women face {_mean(alone[0])} comments per mixed meeting and men "
        f"{_mean(alone[1])}. With more objection too, they face {_mean(both[0])} and {_mean(both[1])}."
    )


Answered = list[tuple[str, Panel]]
_COMMENTS, _COST = "Comments aimed at each gender, per mixed meeting", "Cost to a person, per mixed meeting"


class PaperFigure(NamedTuple):
    name: str
    question: str
    panels: Callable[[Experiments], Answered]
    trials: int
    """Thousands of meetings in one run of all its conditions, for the progress bar."""


def _by_share(measure: Callable[[int], PanelRow]) -> dict[str, PanelRow]:
    return {f"{women}% women": measure(women) for women in SHARES}


def _comments(lab: Experiments) -> Answered:
    panel = Panel(_COMMENTS, "runs", _by_share(lambda women: lab.at(women).comments))
    return [(comments_by_share(panel), panel)]


def _bias(lab: Experiments) -> Answered:
    start = [np.array(Assumptions().bias_tenths)] * 2
    after = _by_share(lambda women: lab.at(women).people(BIAS))
    panel = Panel("Bias after 1,000 meetings", "people", {AT_THE_START: start, **after})
    return [(bias(panel), panel)]


def _personal_costs(objections: bool, lab: Experiments) -> Answered:
    panel = Panel(_COST, "people", _by_share(lambda women: lab.at(women, objections).personal_costs))
    return [(who_pays(panel), panel)]


def _institution_costs(conditions: dict[str, bool], answer: Callable[[str, Panel], str], lab: Experiments) -> Answered:
    def panel(axis: str, measure: Callable[[ExperimentRuns], Array]) -> Panel:
        rows = _by_share(lambda women: [measure(lab.at(women, heard)) for heard in conditions.values()])
        return Panel(axis, "runs", rows, tuple(conditions))

    papers = panel("The paper's measure: a woman's cost plus a man's", lambda trial: trial.papers_measure)
    total = panel("Total cost to all 100 people", lambda trial: trial.total_cost)
    return [(answer("On the paper's measure", papers), papers), (answer("In total for all 100 people", total), total)]


def _after_policy(axis: str, what: str, measure: Callable[[ExperimentRuns], Array], lab: Experiments) -> Answered:
    panel = Panel(
        axis, "runs", {f"{n * MEETINGS:,} meetings": measure(lab.after_policy(thousands=n)) for n in THOUSANDS}
    )
    return [(after_policy(what, panel), panel)]


def _combined(lab: Experiments) -> Answered:
    after = {name: lab.after_policy(name).comments for name in AFTER_POLICY}
    panel = Panel(_COMMENTS, "runs", {"Always 50/50": lab.at(50).comments, **after})
    return [(more_objection(panel), panel)]


# fmt: off
FIGURES = {
    "2": PaperFigure("Figure 2", "Does the share of women change how many comments each gender faces?", _comments, 5),
    "3": PaperFigure("Figure 3", "Does bias grow, and in whom?", _bias, 5),
    "4": PaperFigure("Figure 4", "Who bears the cost?", partial(_personal_costs, True), 5),
    "5": PaperFigure(
        "Figure 5", "What does a skew cost the institution?",
        partial(_institution_costs, {"Institution": True}, cost_of_skew), 5,
    ),
    "6": PaperFigure(
        "Figure 6", "After an equality policy, are the comments equal?",
        partial(_after_policy, _COMMENTS, "comments per mixed meeting are", lambda trial: trial.comments), 6,
    ),
    "7": PaperFigure("Figure 7", "Does more objection close the gap that the policy leaves?", _combined, 9),
    "s1": PaperFigure("Supp. 1", "Who bears the cost when nobody objects?", partial(_personal_costs, False), 5),
    "s2": PaperFigure(
        "Supp. 2", "Is silence cheaper for the institution?",
        partial(_institution_costs, {"With objections": True, "Without": False}, cost_of_silence), 10,
    ),
    "s3": PaperFigure(
        "Supp. 3", "After an equality policy, are the costs equal?",
        partial(_after_policy, _COST, "a person's cost per mixed meeting is", lambda trial: trial.cost), 6,
    ),
}
"""By the name that each has in a page's address."""
# fmt: on


_BINS = 70
_OTHER_LOOKS = (GREEN, NEUTRAL)
"""For series that are not the two groups, whose colours mean only them."""


def _p_value(p: float) -> str:
    if p <= 2 / (RESAMPLES + 1):
        return f"≤ {p:.4f}"
    return f"{p:.2f}" if p >= 0.01 else f"{p:.4f}"


def permutation_table(lab: Experiments) -> Table:
    return Table(["Women", "p"], [[f"{women}%", _p_value(lab.p_value(women))] for women in SHARES])


def distribution_chart(answer: str, panel: Panel) -> Chart:
    top = max(float(sample.max()) for row in panel.rows.values() for sample in row)
    edges = np.linspace(0, top, _BINS + 1)
    by_group = panel.series == GROUP_SERIES
    styles = GROUP_LOOKS if by_group else _OTHER_LOOKS
    series, summary = [], []
    for at, (label, row) in enumerate(panel.rows.items()):
        for name, style, sample in zip(panel.series, styles, row, strict=False):
            counts = np.histogram(sample, edges)[0]
            first, last = np.flatnonzero(counts)[[0, -1]]
            heights = np.concatenate([[0], np.repeat(counts[first : last + 1], 2), [0]]) / counts.max()
            outline = np.repeat(edges[first : last + 2], 2)
            mean, (low, high) = float(sample.mean()), np.percentile(sample, [10, 90])
            series += [
                Series("", outline, style, "area", at - 0.72 * heights),
                Series(name, [mean], style, "dots", [at + 0.08], sizes=[8]),
            ]
            summary.append([label, name, shown(mean), f"{shown(low)} to {shown(high)}"])
    return Chart(
        answer,
        f"Simulated. Each shape is the distribution over {panel.over}, scaled to its own peak. Markers are means.",
        series,
        Axis(Unit(3), panel.axis, (0, 1.02 * top)),
        Axis(names=list(panel.rows)),
        sideways=True,
        numbers=Table(["Condition", "Group" if by_group else "Series", "Mean", f"Middle 80% of {panel.over}"], summary),
    )
