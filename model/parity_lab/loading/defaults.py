"""The assumptions and scenarios that an institution starts with."""

from typing import Any

from parity_lab.fitting.courses import usual_drift
from parity_lab.loading.presets import DEFAULT_PRESET, PRESETS, preset_of
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import Institution
from parity_lab.study.levers.equality_policy import EqualityPolicy
from parity_lab.study.levers.extra_objection import ExtraObjection
from parity_lab.study.levers.promotion_correction import PromotionCorrection
from parity_lab.study.study import FORMAT_VERSION, Scenario, Study


def usual_assumptions(baseline: Institution) -> Assumptions:
    """Return the assumptions that an institution opens with."""
    if preset_of(baseline) == "paper":
        return Assumptions(years=10)
    return Assumptions(years=10, drift=usual_drift(baseline)) if baseline.fitted_to_history else Assumptions()


def opening_study(baseline: Institution = PRESETS[DEFAULT_PRESET].institution) -> Study:
    """The comparison that an institution opens with."""
    policy, objection = EqualityPolicy.usual(baseline), ExtraObjection.usual(baseline)
    scenarios = [
        Scenario(name="Equality policy", interventions=(policy,)),
        Scenario(name="Policy + objection", interventions=(policy, objection)),
    ]
    if len(baseline.levels) > 1:
        correction = PromotionCorrection.usual(baseline)
        scenarios.append(Scenario(name="All three", interventions=(policy, objection, correction)))
    return Study(
        version=FORMAT_VERSION, baseline=baseline, assumptions=usual_assumptions(baseline), scenarios=tuple(scenarios)
    )


def changed_assumptions(study: Study) -> dict[str, Any]:
    return study.assumptions.departures(usual_assumptions(study.baseline))
