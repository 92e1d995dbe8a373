"""The paper's figures: the question that each asks, and its panels with their answers."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.paper.experiments import AFTER_POLICY, MEETINGS, SHARES, THOUSANDS, ExperimentRuns, Experiments
from parity_lab.engine.chance import Array
from parity_lab.engine.meetings.teams import BIAS
from parity_lab.reports.paper import answers
from parity_lab.reports.paper.panels import Panel, PanelRow
from parity_lab.study.assumptions import Assumptions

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
    return [(answers.comments_by_share(panel), panel)]


def _bias(lab: Experiments) -> Answered:
    start = [np.array(Assumptions().bias_tenths)] * 2
    after = _by_share(lambda women: lab.at(women).people(BIAS))
    panel = Panel("Bias after 1,000 meetings", "people", {answers.AT_THE_START: start, **after})
    return [(answers.bias(panel), panel)]


def _personal_costs(objections: bool, lab: Experiments) -> Answered:
    panel = Panel(_COST, "people", _by_share(lambda women: lab.at(women, objections).personal_costs))
    return [(answers.who_pays(panel), panel)]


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
    return [(answers.after_policy(what, panel), panel)]


def _combined(lab: Experiments) -> Answered:
    after = {name: lab.after_policy(name).comments for name in AFTER_POLICY}
    panel = Panel(_COMMENTS, "runs", {"Always 50/50": lab.at(50).comments, **after})
    return [(answers.more_objection(panel), panel)]


# fmt: off
FIGURES = {
    "2": PaperFigure("Figure 2", "Does the share of women change how many comments each gender faces?", _comments, 5),
    "3": PaperFigure("Figure 3", "Does bias grow, and in whom?", _bias, 5),
    "4": PaperFigure("Figure 4", "Who bears the cost?", partial(_personal_costs, True), 5),
    "5": PaperFigure(
        "Figure 5", "What does a skew cost the institution?",
        partial(_institution_costs, {"Institution": True}, answers.cost_of_skew), 5,
    ),
    "6": PaperFigure(
        "Figure 6", "After an equality policy, are the comments equal?",
        partial(_after_policy, _COMMENTS, "comments per mixed meeting are", lambda trial: trial.comments), 6,
    ),
    "7": PaperFigure("Figure 7", "Does more objection close the gap that the policy leaves?", _combined, 9),
    "s1": PaperFigure("Supp. 1", "Who bears the cost when nobody objects?", partial(_personal_costs, False), 5),
    "s2": PaperFigure(
        "Supp. 2", "Is silence cheaper for the institution?",
        partial(_institution_costs, {"With objections": True, "Without": False}, answers.cost_of_silence), 10,
    ),
    "s3": PaperFigure(
        "Supp. 3", "After an equality policy, are the costs equal?",
        partial(_after_policy, _COST, "a person's cost per mixed meeting is", lambda trial: trial.cost), 6,
    ),
}
"""By the name that each has in a page's address."""
# fmt: on
