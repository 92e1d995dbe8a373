"""Whether a finding points the same way under all three rule sets."""

import math
from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple

from parity_lab.compare.outcomes import Change, Outcome, headlines
from parity_lab.engine.runs import Runs
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator, key_of
from parity_lab.study.assumptions import RULE_NAMES
from parity_lab.study.study import Scenario, Study
from parity_lab.study.words import Unit, listing, lower_first

_SMALL = 0.05  # of the baseline's figure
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


def disputes(
    sim: Simulator, study: Study, results: Sequence[Runs], outcomes: Sequence[Outcome], compute: bool
) -> dict[int, list[Outcome]]:
    """Return, by case, those of the outcomes on whose direction the rule sets disagree.

    A check triples the work, so it covers only the doubtful scenarios of a study that is not large. Which those are
    depends on the study alone. Without `compute`, the answer is only the part of it that is already in the cache.
    """
    if limits.work(study, len(study.cases)) > limits.APP.work // 10:
        return {}
    baseline, found = study.cases[0], {}
    for case, scenario in enumerate(study.scenarios, 1):
        ready = all(o.metric in runs for o in outcomes for runs in (results[0], results[case]))
        if not (ready and _doubtful(scenario, results[case], results[0], outcomes)):
            continue
        others = [study.under(rules) for rules in RULE_NAMES if rules != study.assumptions.rules]
        cached = all(sim.cache.get(_key(other, one)) is not None for other in others for one in (baseline, scenario))
        if compute or cached:
            pairs = [(results[0], results[case]), *(_last_years(sim, o, (baseline, scenario)) for o in others)]
            found[case] = [o for o in outcomes if len({o.change(runs, base).direction for base, runs in pairs}) > 1]
    return {case: disputed for case, disputed in found.items() if disputed}


def _doubtful(scenario: Scenario, runs: Runs, baseline: Runs, outcomes: Sequence[Outcome]) -> bool:
    """Whether a scenario is worth checking unasked: it uses objection alone, or changes the comments only a little."""
    moves = [(o.change(runs, baseline), o.mean(baseline)) for o in outcomes if o.needs_meetings]
    alone = bool(scenario.interventions) and all(lever.needs_meetings for lever in scenario.interventions)
    return alone or any(move.direction and abs(move.mean) < _SMALL * before for move, before in moves)


def _key(study: Study, case: Scenario) -> Hashable:
    return "last year", key_of(study, case.interventions)


def _last_years(sim: Simulator, study: Study, cases: Sequence[Scenario] = ()) -> list[Runs]:
    """Return each case's last-year headline figures. Three full results of a large study would not fit the cache."""
    names = {outcome.metric.name for outcome in headlines(study.baseline)}
    found = {case: sim.cache.get(_key(study, case)) for case in cases or study.cases}
    missing = [case for case in found if found[case] is None]
    small = limits.cells(study) <= limits.APP.cells // 10
    results = sim.run_many([(study, case.interventions) for case in missing], keep=small)
    for case, runs in zip(missing, results, strict=True):
        figures = {name: runs.figures[name][-1:].copy() for name in names}
        found[case] = sim.remember(_key(study, case), partial(Runs, figures, runs.replaced))
    return list(found.values())
