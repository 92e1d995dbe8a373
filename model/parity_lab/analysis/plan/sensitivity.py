"""How sure is this? A scenario's difference from the baseline as each assumption moves."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from parity_lab.analysis.comparison.differences import Change, Outcome, change
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import COST
from parity_lab.engine.runs import average
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.assumptions import COSTS, Assumptions
from parity_lab.study.institution import Level
from parity_lab.study.study import Scenario, Study

RUNS = 30
_WARY = 1.5  # so many assumptions are tried that a 95% interval would let some through by chance


class Swing(NamedTuple):
    label: str
    ends: dict[str, Change]
    """The difference from the baseline at each value tried. It is the centre itself, unless it clearly differs."""


class Tornado(NamedTuple):
    centre: Change
    """Compare's figure."""
    swings: list[Swing]
    """Widest first."""
    runs: int
    """The fewest that any bar rests on."""

    def span(self, swing: Swing) -> tuple[float, float]:
        means = [self.centre.mean, *(end.mean for end in swing.ends.values() if not math.isnan(end.mean))]
        return min(means), max(means)

    @property
    def moving(self) -> list[Swing]:
        return [swing for swing in self.swings if len(set(self.span(swing))) > 1]

    def with_direction(self, direction: int) -> list[str]:
        """The assumptions under which the difference points that way."""
        return [s.label for s in self.moving if any(end.direction == direction for end in s.ends.values())]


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
                level.replace(
                    **{name: np.clip(np.multiply(getattr(level, name), factor), param.low, param.high).tolist()}
                )
                for level in study.baseline.levels
            ]
            if tuple(levels) != study.baseline.levels:
                yield param.label, f"× {factor:g}", study.replace(baseline=study.baseline.replace(levels=levels))


def versions(study: Study, outcome: Outcome) -> list[tuple[str, str, Study]]:
    """The variations at the size that they are run. Those that hold meetings have fewer runs, to be quick.

    The versions of the research keep all of theirs where the limit allows, since Compare shows them too.
    """
    meetings, varied = outcome.needs_meetings, list(variations(study, outcome))
    roomy = 10 * limits.work(study, 2, 1, meetings) <= limits.APP.work

    def at(fewer: Study) -> list[tuple[str, str, Study]]:
        def sized(version: Study) -> Study:
            on_compare = roomy and version.assumptions.rules != study.assumptions.rules
            quick = limits.holds_meetings(version, meetings) and not on_compare
            return version.assuming(replicates=fewer.assumptions.replicates) if quick else version

        return [(label, shown, sized(version)) for label, shown, version in varied]

    def price(fewer: Study) -> int:
        return sum(limits.work(version, 2, 1, meetings) for version in (study, fewer, *(v for *_, v in at(fewer))))

    return at(limits.sized_to_fit(study.assuming(replicates=min(RUNS, study.assumptions.replicates)), price))


def tornado(sim: Simulator, study: Study, scenario: Scenario, outcome: Outcome) -> Tornado:
    question = ("tornado", study.baseline, study.assumptions, scenario.interventions, outcome)
    return sim.remember(question, lambda: _tornado(sim, study, scenario, outcome))


def _tornado(sim: Simulator, study: Study, scenario: Scenario, outcome: Outcome) -> Tornado:
    varied, all_runs = versions(study, outcome), study.assumptions.replicates
    sizes = dict.fromkeys([all_runs, *(version.assumptions.replicates for *_, version in varied)])
    studies = [*(study.assuming(replicates=runs) for runs in sizes), *(version for *_, version in varied)]
    trials = [(version, levers) for version in studies for levers in (scenario.interventions, ())]
    values = [outcome.of(runs).copy() for runs in sim.run_many(trials, meetings=outcome.needs_meetings, keep=False)]
    pairs = list(zip(values[::2], values[1::2], strict=True))
    unvaried = dict(zip(sizes, pairs, strict=False))
    centre = _as_on_compare(outcome, *unvaried[all_runs])

    swings: dict[str, Swing] = {}
    for (label, shown, version), pair in zip(varied, pairs[len(sizes) :], strict=True):
        runs = version.assumptions.replicates
        own = _as_on_compare(outcome, *pair)
        shift = change(np.subtract(*pair) - np.subtract(*unvaried[runs]))
        if not abs(shift.mean) > _WARY * (shift.high - shift.mean):
            own = centre
        elif runs != all_runs and not own.none:
            own = _shifted(centre, shift, outcome)
        swings.setdefault(label, Swing(label, {})).ends[shown] = own
    result = Tornado(centre, list(swings.values()), min(sizes))
    result.swings.sort(key=lambda swing: result.span(swing)[0] - result.span(swing)[1])
    return result


def _as_on_compare(outcome: Outcome, scenario: Array, baseline: Array) -> Change:
    unit = outcome.metric.unit
    shown = (unit.rounded(float(average(scenario))) - unit.rounded(float(average(baseline)))) / unit.scale
    return change(scenario - baseline)._replace(mean=round(shown, 9))


def _shifted(centre: Change, shift: Change, outcome: Outcome) -> Change:
    unit = outcome.metric.unit
    mean = round(centre.mean + unit.rounded(shift.mean) / unit.scale, 9)
    margin = math.hypot(centre.high - centre.low, shift.high - shift.low) / 2
    return Change(mean, mean - margin, mean + margin)
