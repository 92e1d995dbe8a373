"""What the results say: each chart's leading sentence, every figure, and whether it holds in other rule sets."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.descriptions import course_summary, without_levers
from parity_lab.compare.outcomes import ONE_RUN, Change, Outcome, headlines, standouts
from parity_lab.editing.edits import plan_scenario
from parity_lab.engine.results import SHARE, Runs, average, spread
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator, key_of
from parity_lab.study.assumptions import RULE_NAMES
from parity_lab.study.institution import posts, usual_scope
from parity_lab.study.params import Array
from parity_lab.study.study import Scenario, Study
from parity_lab.study.words import FIRST, Unit, listing, lower_first, upper_first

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


NEAR_PARITY = "“Near parity” (within 5 points) is far beyond what was checked."
_PARITY_YEARS = 60


class Headline(NamedTuple):
    outcome: Outcome
    mean: float
    low: float
    high: float
    change: Change | None
    """None for the baseline itself."""
    difference: str
    """The change between the figures as shown, or why there is none. Empty if the figure is itself a change."""

    @property
    def is_unmeasured(self) -> bool:
        """Whether this is the baseline's figure for a real institution's meetings, which is never shown."""
        return self.outcome.is_relative and self.change is None

    @property
    def differs(self) -> bool:
        """Whether it has a change to show, and not a reason why there is none."""
        if self.change is None or math.isnan(self.change.mean):
            return False
        return not self.difference or self.difference.startswith(("+", "−"))

    @property
    def shown(self) -> str:
        return "not measured" if self.is_unmeasured else self.outcome.show(self.mean)

    @property
    def range(self) -> str:
        """The middle 80% of runs, or "" where there is no figure."""
        if self.is_unmeasured or math.isnan(self.mean):
            return ""
        return f"{self.outcome.show(self.low)} to {self.outcome.show(self.high)}"


class Finding(NamedTuple):
    name: str
    changes: list[str]
    headlines: list[Headline]


def findings(study: Study, results: Sequence[Runs], scope: int | None = None) -> list[Finding]:
    """Return the baseline's finding, then each scenario's."""
    scope = usual_scope(study.baseline) if scope is None else scope
    outcomes = [outcome.as_shown(study.baseline, results[0]) for outcome in headlines(study.baseline, scope)]
    return [
        Finding(
            case.name,
            _changes(study, case, i),
            [headline(outcome, runs, results[0] if i else None) for outcome in outcomes],
        )
        for i, (case, runs) in enumerate(zip(study.cases, results, strict=True))
    ]


def headline(outcome: Outcome, runs: Runs, baseline: Runs | None) -> Headline:
    """Return one case's figure and range, with its difference from the baseline in words."""
    mean, low, high = map(float, spread(outcome.of(runs)))
    if baseline is None:
        return Headline(outcome, mean, low, high, None, "")
    moved, unit = outcome.change(runs, baseline), outcome.unit
    if math.isnan(moved.mean):
        difference = ""
    elif moved.none:
        difference = "same"
    elif unit.rounded(mean) == unit.rounded(outcome.mean(baseline)):
        difference = "about the same"
    elif moved.direction or moved.untold:
        difference = "" if outcome.is_relative else unit.show_difference(mean, outcome.mean(baseline))
    else:
        difference = "no clear change"
    return Headline(outcome, mean, low, high, moved, difference)


def nearing_parity(sim: Simulator, study: Study, case: Scenario, runs: Runs, scope: int) -> str:
    """Return when a case's average first comes within five points of parity, looking past its `runs` if need be."""
    given, institution = study.assumptions, study.baseline

    def first_near(shares: Array, since: int) -> int | None:
        near = np.flatnonzero(np.abs(shares[since:, scope] - institution.benchmark).round(3) <= 0.05)
        return since + int(near[0]) if len(near) else None

    fewer = min(given.replicates, 20 if limits.holds_meetings(study, False) else 100)
    longer = study.assuming(years=study.age + _PARITY_YEARS, replicates=fewer)

    def further() -> Array:
        return average(sim.run(longer, case.interventions, meetings=False, keep=False)[SHARE][:, :, FIRST])

    year = first_near(average(runs[SHARE][:, :, FIRST]), study.age)
    if year is None and given.years < longer.assumptions.years:
        shares = sim.remember(("mean shares", key_of(longer, case.interventions, meetings=False)), further)
        year = first_near(shares, max(study.age, given.years + 1))
    if year is None:
        return f"Not near parity in {_PARITY_YEARS} years"
    return "Near parity today" if year == study.age else f"Near parity in {institution.when(year)}"


def _changes(study: Study, case: Scenario, index: int) -> list[str]:
    if not index:
        return [course_summary(study)]
    return [lever.describe(study.baseline) for lever in case.interventions] or ["No lever is switched on"]


_VERBS = {1: "rises", -1: "falls", 0: "shows no clear change"}


class Agreement(NamedTuple):
    outcome: Outcome
    label: str
    changes: dict[str, Change]
    """By rule set."""
    unit: Unit

    @property
    def holds(self) -> bool:
        return len({change.direction for change in self.changes.values()}) == 1

    @property
    def span(self) -> str:
        means = sorted(change.mean for change in self.changes.values())
        return " to ".join(dict.fromkeys(self.unit.show_change(mean) for mean in (means[0], means[-1])))

    @property
    def sentence(self) -> str:
        by_direction: dict[int, list[str]] = {}
        for rules, change in self.changes.items():
            by_direction.setdefault(change.direction, []).append(f"the {lower_first(RULE_NAMES[rules])}")
        ways = [f"{_VERBS[direction]} under {listing(names)}" for direction, names in by_direction.items()]
        return f"{self.label}: {', but '.join([', '.join(ways[:-1]), ways[-1]]) if ways[1:] else ways[0]}."


def checking_work(study: Study) -> int:
    """Return about how many meetings the check simulates, for a progress bar."""
    return (len(RULE_NAMES) - 1) * limits.meetings(study, len(study.cases))


def agreements(sim: Simulator, study: Study, scope: int | None = None) -> list[list[Agreement]]:
    """Return, for each scenario, its headline changes under the three rule sets."""
    results: dict[str, Sequence[Runs]] = {rules: _last_years(sim, study.under(rules)) for rules in RULE_NAMES}
    checks = []
    for case in range(1, len(study.cases)):
        found = [_agreement(study, outcome, results, case) for outcome in headlines(study.baseline, scope)]
        checks.append([item for item in found if not any(math.isnan(c.mean) for c in item.changes.values())])
    return checks


def _agreement(study: Study, outcome: Outcome, results: dict[str, Sequence[Runs]], case: int) -> Agreement:
    shown = {rules: outcome.as_shown(study.baseline, runs[0]) for rules, runs in results.items()}
    changes = {rules: shown[rules].change(runs[case], runs[0]) for rules, runs in results.items()}
    return Agreement(outcome, outcome.label(study.baseline), changes, shown[study.assumptions.rules].unit)


def _last_years(sim: Simulator, study: Study) -> list[Runs]:
    """Return each case's last-year headline figures. Three full results of a large study would not fit the cache."""

    def computed() -> list[Runs]:
        names = {outcome.metric.name for outcome in headlines(study.baseline)}
        small = limits.cells(study) <= limits.APP.cells // 10
        results = sim.run_many([(study, case.interventions) for case in study.cases], keep=small)
        return [Runs({name: runs.figures[name][-1:].copy() for name in names}, runs.replaced) for runs in results]

    return sim.remember(("last years", *(key_of(study, case.interventions) for case in study.cases)), computed)
