"""The assumptions and scenarios that an institution starts with."""

from typing import Any

from parity_lab.fitting.courses import usual_drift
from parity_lab.loading.presets import DEFAULT_PRESET, PRESETS, preset_of
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import Lever
from parity_lab.study.levers.equality_policy import EqualityPolicy
from parity_lab.study.levers.extra_objection import ExtraObjection
from parity_lab.study.levers.promotion_correction import PromotionCorrection
from parity_lab.study.scenario_names import default_scenario
from parity_lab.study.study import FORMAT_VERSION, Study


def usual_assumptions(baseline: Institution) -> Assumptions:
    """Return the assumptions that an institution opens with."""
    if preset_of(baseline) == "paper":
        return Assumptions(years=10)
    return Assumptions(years=10, drift=usual_drift(baseline)) if baseline.fitted_to_history else Assumptions()


def opening_study(baseline: Institution = PRESETS[DEFAULT_PRESET].institution) -> Study:
    """Return the comparison that an institution opens with."""
    policy, objection = EqualityPolicy.usual(baseline), ExtraObjection.usual(baseline)
    mixes: list[list[Lever]] = [[policy], [policy, objection]]
    if len(baseline.levels) > 1:
        mixes.append([policy, objection, PromotionCorrection.usual(baseline)])
    scenarios = tuple(default_scenario(levers, baseline.groups) for levers in mixes)
    assumptions = usual_assumptions(baseline)
    return Study(version=FORMAT_VERSION, baseline=baseline, assumptions=assumptions, scenarios=scenarios)


def changed_assumptions(study: Study) -> dict[str, Any]:
    return study.assumptions.departures(usual_assumptions(study.baseline))
