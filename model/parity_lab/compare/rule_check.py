"""Whether a finding points the same way under all three rule sets."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.compare.outcomes import Change, Outcome, headlines
from parity_lab.engine.runs import Runs
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator, key_of
from parity_lab.study.assumptions import RULE_NAMES
from parity_lab.study.study import Study
from parity_lab.study.words import Unit, listing, lower_first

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


def size(study: Study) -> int:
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
