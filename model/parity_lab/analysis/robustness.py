"""Whether a finding points the same way under all three rule sets."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.analysis.outcomes import Change, Outcome, headlines
from parity_lab.engine.runs import Runs
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import RULE_NAMES
from parity_lab.study.study import Study
from parity_lab.study.words import listing, lower_first

_VERBS = {1: "rises", -1: "falls", 0: "shows no clear change"}


class Agreement(NamedTuple):
    outcome: Outcome
    label: str
    changes: dict[str, Change]
    """By rule set."""

    @property
    def holds(self) -> bool:
        return len({change.direction for change in self.changes.values()}) == 1

    @property
    def span(self) -> str:
        means = sorted(change.mean for change in self.changes.values())
        return " to ".join(dict.fromkeys(self.outcome.show_change(mean) for mean in (means[0], means[-1])))

    @property
    def sentence(self) -> str:
        sides: dict[int, list[str]] = {}
        for rules, change in self.changes.items():
            sides.setdefault(change.direction, []).append(f"the {lower_first(RULE_NAMES[rules])}")
        ways = [f"{_VERBS[direction]} under {listing(names)}" for direction, names in sides.items()]
        return f"{self.label}: {', but '.join([', '.join(ways[:-1]), ways[-1]]) if ways[1:] else ways[0]}."


def is_ready(sim: Simulator, study: Study) -> bool:
    return not any(sim.missing(study.under(rules)) for rules in RULE_NAMES)


def agreements(sim: Simulator, study: Study) -> list[list[Agreement]]:
    """For each scenario, each headline finding under the three rule sets."""
    results: dict[str, Sequence[Runs]] = {rules: sim.run_all(study.under(rules)) for rules in RULE_NAMES}
    checks = []
    for case in range(1, len(study.cases)):
        found = [
            Agreement(o, o.label(study.baseline), {rules: o.change(r[case], r[0]) for rules, r in results.items()})
            for o in headlines(study.baseline)
        ]
        checks.append([item for item in found if not any(math.isnan(c.mean) for c in item.changes.values())])
    return checks
