"""What the results say: each chart's leading sentence, every figure, and whether it holds in other rule sets."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.descriptions import without_levers
from parity_lab.compare.outcomes import ONE_RUN, Outcome, headlines, standouts
from parity_lab.editing.edits import plan_scenario
from parity_lab.engine.results import SHARE, Runs, average, spread
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator, key_of
from parity_lab.study import (
    AT_ALL,
    FIRST,
    MISSING,
    RULE_NAMES,
    Array,
    Institution,
    Study,
    from_to,
    listing,
    lower_first,
    upper_first,
)

NO_FIGURE = "In this simulation there is no such figure, because a group has nobody there."
_NONE_TO_CHANGE = "In this simulation the baseline has none of this, so there is no change to give."
_ONLY_CHANGES = "Nobody measured the meetings here, so only a scenario's change can be shown. Add a scenario to see it."


class Comparison(NamedTuple):
    """A study's results as somebody looks at them. Every chart, table and sentence on the scenarios starts here."""

    sim: Simulator
    study: Study
    results: Sequence[Runs]
    scope: int
    front: int | None = None
    """The case to speak of. By default it is the adopted plan if that gains, or else the scenario that gains most."""

    @property
    def institution(self) -> Institution:
        return self.study.baseline

    def name(self, case: int) -> str:
        return f"“{self.study.cases[case].name}”"

    def only(self, names: Collection[str | None]) -> "Comparison":
        """Return the comparison of the baseline with the scenarios of these names."""
        kept = [case for case, own in enumerate(self.study.cases) if not case or own.name in names]
        study = self.study.replace(scenarios=[self.study.cases[case] for case in kept[1:]])
        return Comparison(self.sim, study, [self.results[case] for case in kept], self.scope)


def comparison(sim: Simulator, study: Study, scope: int | None = None) -> Comparison:
    """Run a study, to be looked at in this scope or else in its usual one."""
    return Comparison(sim, study, sim.run_all(study), study.baseline.usual_scope if scope is None else scope)


class Lead(NamedTuple):
    sentence: str
    case: int = 0
    """The case that it speaks of."""


def lead(shown: Comparison, outcome: Outcome, what: str, verb: str = "is", of: str = "") -> Lead:
    """Return the finding on an outcome. It reads: `what` `verb` 30% `of`, as in "women hold 30% of senior posts"."""
    study, institution, baseline = shown.study, shown.institution, shown.results[0]
    outcome = outcome.as_shown(institution, baseline)
    if outcome.reference == 0:
        return Lead(_NONE_TO_CHANGE)
    if math.isnan(outcome.mean(baseline)):
        return Lead(NO_FIGURE)
    if outcome.is_relative and not study.scenarios:
        return Lead(_ONLY_CHANGES)
    figures = list(map(outcome.show, shown.results))
    gains, harms = standouts(outcome, shown.results)
    planned = [case for case in gains if study.plan and study.cases[case].name == plan_scenario(study.plan, study)]
    case = [*planned, *gains, 0][0] if shown.front is None else shown.front
    who, when, differs = shown.name(case), study.last_year, case in gains + harms
    unmoved = f"{who} does not clearly change" if case else "no scenario clearly changes"
    if outcome.is_relative:
        moved = f"{who} changes {what} by {figures[case]} in {when}" if differs else f"{unmoved} {what}"
        said = [f"In this simulation, on a research paper's assumptions, {moved}."]
    elif differs:
        against = f"against {figures[0]} {without_levers(institution)}"
        said = [f"In this simulation, {who} takes {what} to {figures[case]}{of} by {when}, {against}."]
    else:
        start = outcome.show(baseline, 0)
        against = "" if start == MISSING else f", against {start} {institution.now}"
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
    of = f" of {shown.institution.posts(shown.scope)}"
    return lead(shown, Outcome(SHARE, shown.scope), shown.institution.followed, "hold", of)


NEAR_PARITY = "“Near parity” (within 5 points) is far beyond what was checked."
_PARITY_YEARS = 60


class Headline(NamedTuple):
    """One case's figure for an outcome in the last year."""

    figures: Sequence[float]
    """Its mean, and the low and high ends of its range."""
    shown: str
    range: str
    """The middle 80% of runs, or "" where there is no figure."""
    difference: str = ""
    """The change between the figures as shown, or why there is none. Empty if the figure is itself a change."""
    reading: str = ""
    """Whether chance can explain the change, in words."""


def compared(shown: Comparison, outcome: Outcome) -> list[Headline]:
    """Return each case's figure. The baseline's for a real institution's meetings is never shown."""
    baseline, *scenarios = shown.results
    outcome = outcome.as_shown(shown.institution, baseline)
    unit = outcome.unit

    def figure(runs: Runs) -> Headline:
        mean, low, high = figures = list(map(float, spread(outcome.of(runs))))
        ends = "" if math.isnan(mean) else f"{unit.show(low)} to {unit.show(high)}"
        return Headline(figures, outcome.show(runs), ends)

    found = [figure(baseline)._replace(shown="not measured", range="") if outcome.is_relative else figure(baseline)]
    for runs in scenarios:
        moved, differs = outcome.change(runs, baseline), outcome.differs(runs, baseline)
        if math.isnan(moved.mean) or (differs and outcome.is_relative):
            difference = ""
        elif differs:
            difference = unit.show_difference(outcome.mean(runs), outcome.mean(baseline))
        elif moved.low == moved.high == 0:
            difference = "same"
        else:
            difference = "about the same" if outcome.show(runs) == outcome.show(baseline) else "no clear change"
        clear = ONE_RUN if moved.untold else "a clear change"
        found.append(figure(runs)._replace(difference=difference, reading=clear if differs else difference))
    return found


def parity_year(shown: Comparison, case: int) -> int | None:
    """Return the year in which a case's average first comes within five points of parity, past its runs if need be."""
    sim, study, results, scope, _ = shown
    given, levers = study.assumptions, study.cases[case].interventions

    def first_near(shares: Array, since: int) -> int | None:
        near = np.flatnonzero(np.abs(shares[since:, scope] - study.baseline.benchmark).round(3) <= 0.05)
        return since + int(near[0]) if len(near) else None

    fewer = min(given.replicates, 20 if limits.holds_meetings(study, False) else 100)
    longer = study.assuming(years=study.age + _PARITY_YEARS, replicates=fewer)

    def further() -> Array:
        return average(sim.run(longer, levers, meetings=False, keep=False)[SHARE][:, :, FIRST])

    year = first_near(average(results[case][SHARE][:, :, FIRST]), study.age)
    if year is None and given.years < longer.assumptions.years:
        shares = sim.remember(("mean shares", key_of(longer, levers, meetings=False)), further)
        year = first_near(shares, max(study.age, given.years + 1))
    return year


def parity_words(study: Study, year: int | None) -> str:
    if year is None:
        return f"Not near parity in {_PARITY_YEARS} years"
    return "Near parity today" if year == study.age else f"Near parity in {study.baseline.when(year)}"


_VERBS = {1: "rises", -1: "falls", 0: "shows no clear change"}


def disagreements(shown: Comparison) -> list[dict[Outcome, str]]:
    """Return, for each scenario and headline outcome, how the three rule sets disagree, or "" where they agree."""
    study, institution = shown.study, shown.institution
    results = {rules: _last_years(shown.sim, study.under(rules)) for rules in RULE_NAMES}
    checks: list[dict[Outcome, str]] = [{} for _ in study.scenarios]
    for (case, found), outcome in product(enumerate(checks, 1), headlines(institution, shown.scope)):
        by_direction, means = defaultdict(list), []
        for rules, runs in results.items():
            as_shown = outcome.as_shown(institution, runs[0])
            moved = as_shown.change(runs[case], runs[0])
            by_direction[moved.direction].append(f"the {lower_first(RULE_NAMES[rules])}")
            means.append(moved.mean)
        if not math.isnan(sum(means)):
            *ways, last = (f"{_VERBS[way]} under {listing(names)}" for way, names in by_direction.items())
            span = from_to(as_shown.unit.show_change(min(means)), as_shown.unit.show_change(max(means)))
            found[outcome] = f"{outcome.label(institution)}: {', '.join(ways)}, but {last}. ({span})" if ways else ""
    return checks


def _last_years(sim: Simulator, study: Study) -> list[Runs]:
    """Return each case's last-year headline figures. Three full results of a large study would not fit the cache."""

    def computed() -> list[Runs]:
        names = {outcome.metric.name for outcome in headlines(study.baseline, AT_ALL)}
        small = limits.cells(study) <= limits.APP.cells // 10
        results = sim.run_many([(study, case.interventions) for case in study.cases], keep=small)
        return [Runs({name: runs.figures[name][-1:].copy() for name in names}, runs.replaced) for runs in results]

    return sim.remember(("last years", *(key_of(study, case.interventions) for case in study.cases)), computed)
