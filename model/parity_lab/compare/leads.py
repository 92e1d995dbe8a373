"""The sentence that leads each of Compare's charts. It speaks of one scenario, and then names the worst harm."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.baselines.descriptions import without_levers
from parity_lab.compare.outcomes import ONE_RUN, Outcome, standouts
from parity_lab.editing.edits import plan_scenario
from parity_lab.engine.metrics import SHARE
from parity_lab.engine.runs import Runs
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import posts
from parity_lab.study.study import Study
from parity_lab.study.words import upper_first

NO_FIGURE = "In this simulation there is no such figure, because a group has nobody there."
_NONE_TO_CHANGE = "In this simulation the baseline has none of this, so there is no change to give."
_ONLY_CHANGES = "Nobody measured the meetings here, so only a scenario's change can be shown. Add a scenario to see it."


class Comparison(NamedTuple):
    """What a chart of the scenarios is drawn from."""

    study: Study
    results: Sequence[Runs]
    scope: int
    front: int | None = None
    """The case to speak of. By default it is the adopted plan if that gains, or else the scenario that gains most."""
    sim: Simulator | None = None
    """For a chart that needs more runs."""

    @property
    def last_year(self) -> str:
        return self.study.baseline.when(self.study.assumptions.years)

    def name(self, case: int) -> str:
        return f"“{self.study.cases[case].name}”"


class Lead(NamedTuple):
    sentence: str
    case: int = 0
    """The case that it speaks of."""


def lead(shown: Comparison, outcome: Outcome, what: str, verb: str = "is", of: str = "") -> Lead:
    """Return the finding on an outcome. It reads: `what` `verb` 30% `of`, as in "women hold 30% of senior posts"."""
    study, institution, baseline = shown.study, shown.study.baseline, shown.results[0]
    outcome = outcome.as_shown(institution, baseline)
    if outcome.reference == 0:
        return Lead(_NONE_TO_CHANGE)
    if math.isnan(outcome.mean(baseline)):
        return Lead(NO_FIGURE)
    if outcome.is_relative and not study.scenarios:
        return Lead(_ONLY_CHANGES)
    figures = [outcome.show(outcome.mean(runs)) for runs in shown.results]
    gains, harms = standouts(outcome, shown.results)
    planned = [case for case in gains if study.plan and study.cases[case].name == plan_scenario(study.plan, study)]
    case = [*planned, *gains, 0][0] if shown.front is None else shown.front
    who, when, differs = shown.name(case), shown.last_year, case in gains + harms
    unmoved = f"{who} does not clearly change" if case else "no scenario clearly changes"
    if outcome.is_relative:
        moved = f"{who} changes {what} by {figures[case]} in {when}" if differs else f"{unmoved} {what}"
        said = [f"In this simulation, on a research paper's assumptions, {moved}."]
    elif differs:
        against = f"against {figures[0]} {without_levers(institution)}"
        said = [f"In this simulation, {who} takes {what} to {figures[case]}{of} by {when}, {against}."]
    else:
        start = outcome.mean(baseline, 0)
        against = "" if math.isnan(start) else f", against {outcome.show(start)} {institution.now}"
        said = [f"In this simulation, {what} {verb} {figures[0]}{of} in {when} {without_levers(institution)}{against}."]
        if case or (study.scenarios and not gains + harms):
            said.append(f"{upper_first(unmoved)} that.")
    if harms and harms[0] != case:
        worst = harms[0]
        is_ahead = outcome.metric is SHARE and outcome.mean(shown.results[worst]) >= institution.benchmark
        said.append(f"{shown.name(worst)} {'is nearer to parity' if is_ahead else 'makes it worse'}: {figures[worst]}.")
    if gains + harms and study.assumptions.replicates == 1:
        said.append(f"But {ONE_RUN} that from chance.")
    return Lead(" ".join(said), case)


def share_lead(shown: Comparison) -> Lead:
    institution = shown.study.baseline
    of = f" of {posts(institution, shown.scope)}"
    return lead(shown, Outcome(SHARE, shown.scope), institution.groups.people(), "hold", of)
