"""A study's figures for the last year, each with its range and its change from the baseline."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.baselines.descriptions import course_summary
from parity_lab.compare.outcomes import Change, Outcome, headlines
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import SHARE
from parity_lab.engine.runs import Runs, average, spread
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator, key_of
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import usual_scope
from parity_lab.study.study import Scenario, Study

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
