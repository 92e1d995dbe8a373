"""How sure is this? A scenario's difference from the baseline as each assumption moves."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from parity_lab.analysis.outcomes import Change, Outcome
from parity_lab.engine.metrics import COST
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import COSTS, Assumptions
from parity_lab.study.institution import Level
from parity_lab.study.study import Scenario, Study

RUNS = 30


class Swing(NamedTuple):
    label: str
    ends: dict[str, Change]
    """The difference from the baseline at each value tried."""


class Tornado(NamedTuple):
    centre: Change
    swings: list[Swing]
    """Widest first."""
    runs: int

    def span(self, swing: Swing) -> tuple[float, float]:
        means = [self.centre.mean, *(end.mean for end in swing.ends.values() if not math.isnan(end.mean))]
        return min(means), max(means)

    def with_direction(self, direction: int) -> list[str]:
        """The assumptions under which the difference points that way."""
        return [s.label for s in self.swings if any(end.direction == direction for end in s.ends.values())]


def variations(study: Study, outcome: Outcome) -> Iterator[tuple[str, str, Study]]:
    """The rule set and each assumption that can bear on the outcome, at each end of its plausible range."""
    given = study.assumptions
    linked = given.exit_threshold is not None
    for name, param in Assumptions.params().items():
        bears = (
            linked
            or name in ("rules", "exit_threshold")
            or (outcome.metric == COST if param.section == COSTS else outcome.needs_meetings)
        )
        values: tuple[Any, ...] = (*param.plausible, *([None] if param.unset else [])) if bears else ()
        for end, value in enumerate(values):
            sizes = {"meeting_min": given.meeting_min, "meeting_max": given.meeting_max, name: value}
            if value != getattr(given, name) and sizes["meeting_min"] <= sizes["meeting_max"]:
                shown = ("lower", "higher")[end] if param.kind == "tenths" else param.show(value)
                yield param.label, shown, study.under(value) if name == "rules" else study.assuming(**{name: value})
    for name, param in Level.params().items():
        for factor in param.plausible:
            levels = [
                level.but(**{name: np.clip(np.multiply(getattr(level, name), factor), param.low, param.high).tolist()})
                for level in study.baseline.levels
            ]
            if tuple(levels) != study.baseline.levels:
                yield param.label, f"× {factor:g}", study.but(baseline=study.baseline.but(levels=levels))


def tornado_study(study: Study, outcome: Outcome) -> tuple[Study, int]:
    """The study at the size that the tornado uses, and how many versions of it hold meetings."""
    versions = 1 + sum(
        outcome.needs_meetings or varied.assumptions.exit_threshold is not None
        for *_, varied in variations(study, outcome)
    )
    return limits.affordable(study.assuming(replicates=RUNS), 2 * versions, versions), versions


def tornado(sim: Simulator, study: Study, scenario: Scenario, outcome: Outcome) -> Tornado:
    sized, _ = tornado_study(study, outcome)

    def difference(version: Study) -> Change:
        runs = (sim.run(version, items, meetings=outcome.needs_meetings) for items in (scenario.interventions, ()))
        return outcome.change(*runs)

    swings: dict[str, Swing] = {}
    for label, shown, version in variations(sized, outcome):
        swings.setdefault(label, Swing(label, {})).ends[shown] = difference(version)
    result = Tornado(difference(sized), list(swings.values()), sized.assumptions.replicates)
    result.swings.sort(key=lambda swing: result.span(swing)[0] - result.span(swing)[1])
    return result
