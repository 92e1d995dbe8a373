"""The scenario that stands for a plan in Compare."""

from collections.abc import Sequence

from parity_lab.study.groups import Groups
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.plan import Plan
from parity_lab.study.scenario_names import has_default_name
from parity_lab.study.study import Scenario, Study
from parity_lab.study.words import lower_first, plural

CLOSEST = "The closest"
"""The name of a plan that does not reach its targets."""
_LONGEST_NAME = NAME_LENGTH - 2  # leaves room for a number, where the name is taken


def scenario_name(plan: Plan, baseline: Institution) -> str:
    """Return the name of the scenario that stands for a plan, from its targets and shortened to fit."""
    frame, targets = plan.frame(baseline), plan.target.each
    what = targets[0].short(frame)
    if len(targets) > 1:
        what = f"{plural(len(targets), 'target')} by {frame.when(plan.target.last_year)}"
    if plan.name == CLOSEST:
        return f"Closest to {what}"[:_LONGEST_NAME].strip()
    full = f"Plan for {what} ({lower_first(plan.name)})"
    return full if len(full) <= _LONGEST_NAME else f"Plan for {what}"[:_LONGEST_NAME].strip()


def is_named_by_hand(scenario: Scenario, groups: Groups) -> bool:
    """Whether the scenario has a name that neither its levers nor a plan gave it."""
    return not has_default_name(scenario, groups) and not scenario.name.startswith(("Plan for ", "Closest to "))


def plan_scenario(plan: Plan, study: Study) -> str | None:
    """Return the name of the scenario that has the plan's levers, if there is one."""
    levers = _from_year_one(plan.levers_for(study.baseline))
    return next((case.name for case in study.scenarios if _from_year_one(case.interventions) == levers), None)


def _from_year_one(levers: Sequence[Lever]) -> set[Lever]:
    """Return the levers without the years before the headcounts, which a simulation does not see."""
    return {lever.model_copy(update={"start_year": max(lever.start_year, 1)}) for lever in levers}
