"""How sure is this? The chance of reaching each target, as one assumption at a time is moved."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.comparison.differences import change
from parity_lab.analysis.plan.target_check import TargetCheck, checks_of, needs_meetings
from parity_lab.analysis.plan.variations import variations
from parity_lab.engine.chance import Array
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import Study
from parity_lab.study.target import Target

_WARY = 1.5  # so many assumptions are tried that a 95% interval would let some through by chance


class Chances(NamedTuple):
    """The chance of reaching one target, with the levers and with no change."""

    with_levers: float
    no_change: float


class Swing(NamedTuple):
    """One assumption, and the chances at each setting that was tried."""

    label: str
    settings: dict[str, Chances]

    @property
    def worst(self) -> tuple[str, float]:
        """The setting with the lowest chance under the levers, and that chance."""
        setting = min(self.settings, key=lambda name: self.settings[name].with_levers)
        return setting, self.settings[setting].with_levers


class Sensitivity(NamedTuple):
    """One target's chance under each variation."""

    check: TargetCheck
    centre: Chances
    """The chances with no assumption moved, which is the study that Compare shows."""
    swings: list[Swing]
    """First the assumption that can lower the chance most."""
    runs: int
    """The fewest that any figure rests on."""

    def span(self, swing: Swing) -> tuple[float, float]:
        """Return the lowest and the highest chance under the levers as this assumption moves."""
        chances = [each.with_levers for each in (self.centre, *swing.settings.values())]
        return min(chances), max(chances)

    @property
    def lowest(self) -> float:
        return min((self.span(swing)[0] for swing in self.swings), default=self.centre.with_levers)


def sensitivities(sim: Simulator, study: Study, levers: Sequence[Lever], target: Target) -> list[Sensitivity]:
    """Return each target's sensitivity under these levers, in the targets' order."""
    study = study.assuming(years=target.last_year)
    question = ("sensitivities", study.baseline, study.assumptions, tuple(levers), target.each, target.chance)
    return sim.remember(question, lambda: _sensitivities(sim, study, levers, target))


def most_at_risk(found: Sequence[Sensitivity]) -> Sensitivity:
    return min(found, key=lambda each: each.lowest)


def _sensitivities(sim: Simulator, study: Study, levers: Sequence[Lever], target: Target) -> list[Sensitivity]:
    checks, meetings = checks_of(target, study.baseline), needs_meetings(target)
    varied = variations(study, meetings)
    unvaried = [study.assuming(replicates=each.study.assumptions.replicates) for each in varied]
    studies = list(dict.fromkeys([study, *unvaried, *(each.study for each in varied)]))
    results = sim.run_many([(each, some) for each in studies for some in (levers, ())], meetings=meetings, keep=False)
    finals = [np.array([check.values(runs)[check.target.year] for check in checks]) for runs in results]
    # For each study, its figures in the targets' years, as (target, with the levers or without, run).
    figures = {each: np.stack(finals[2 * i : 2 * i + 2], axis=1) for i, each in enumerate(studies)}

    def sensitivity(position: int, check: TargetCheck) -> Sensitivity:
        own = figures[study][position]
        swings: dict[str, Swing] = {}
        for (label, setting, version), before in zip(varied, unvaried, strict=True):
            values = figures[version][position]
            if limits.holds_meetings(version, meetings):
                values = np.array(
                    [_shifted(check, *each) for each in zip(own, values, figures[before][position], strict=True)]
                )
            swings.setdefault(label, Swing(label, {})).settings[setting] = Chances(*check.chances(values).tolist())
        found = Sensitivity(
            check, Chances(*check.chances(own).tolist()), [], min(each.assumptions.replicates for each in studies)
        )
        ranked = sorted(swings.values(), key=lambda swing: (found.span(swing)[0], -found.span(swing)[1]))
        return found._replace(swings=ranked)

    return [sensitivity(position, check) for position, check in enumerate(checks)]


def _shifted(check: TargetCheck, own: Array, varied: Array, unvaried: Array) -> Array:
    """Return the study's own runs, moved by the mean effect of a variation on a few runs, if that effect is clear."""
    shift = change(check.gains(varied, unvaried))
    if not abs(shift.mean) > _WARY * (shift.high - shift.mean):
        return own
    return varied if len(varied) == len(own) else own + shift.mean * check.metric.better
