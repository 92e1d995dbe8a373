"""Changes to one scenario: its levers' sizes, its stop, and what follows for its name and the assumptions."""

from collections.abc import Iterable
from typing import Any

from parity_lab.editing.edits import Edit
from parity_lab.study import Assumptions, Lever, Scenario, Study, lasts, with_names_following


def with_requirements(study: Study, levers: Iterable[Lever]) -> Edit:
    """Return the study with the assumptions that these levers need, and a sentence for each that had to change."""
    changes = {name: value for lever in levers for name, value in lever.unmet(study.assumptions).items()}
    side_effects = [
        f"That turned on the assumption “{param.label}”, for the baseline and every scenario. {param.help}"
        for name, param in Assumptions.params().items()
        if name in changes
    ]
    return Edit(study.assuming(**changes), side_effects)


def with_changed(study: Study, position: int, changed: Scenario | None) -> Edit:
    """Return the study with one scenario changed or, with None, removed. A default name follows its levers."""
    scenarios = list(study.scenarios)
    required = [lever.requires for lever in scenarios[position].interventions]
    scenarios[position : position + 1] = [changed] if changed else []
    with_new_needs = [lever for lever in (changed.interventions if changed else ()) if lever.requires not in required]
    return with_requirements(with_names_following(study, study.replace(scenarios=scenarios)), with_new_needs)


def with_lever(scenario: Scenario, old: Lever | None, new: Lever | None) -> Scenario:
    """Return the scenario with a lever replaced. With no `old` it is added, and with no `new` it is taken out."""
    levers = [new if lever == old else lever for lever in scenario.interventions]
    return scenario.replace(interventions=list(filter(None, [*levers, None if old else new])))


def with_setting(lever: Lever, name: str, value: Any) -> Lever:
    """Return the lever with one field set. A spell that starts in another year keeps its length."""
    if name == "start_year" and lever.is_passing:
        return lever.delayed(value - lever.start_year)
    return lever.replace(**{name: value})


def lever_for(study: Study, scenario: Scenario, kind: type[Lever]) -> Lever:
    """Return a new lever for this scenario: at its usual size, and ending when the scenario stops."""
    lever = study.new_lever(kind)
    if kind.is_passing or not lasts(scenario.interventions):
        return lever
    end = next(other.end_year or 0 for other in scenario.interventions if not other.is_passing)
    return lever.replace(end_year=end) if end >= lever.start_year else lever


def resting_size(study: Study, kind: type[Lever]) -> float:
    """Return where a lever's slider stands in a scenario that does not use it: at what the baseline does already."""
    reach = kind.reach(study)
    return round(reach.low, 2) if reach else 0


def resized(study: Study, scenario: Scenario, kind: type[Lever], lever: Lever | None, size: float) -> Scenario:
    """Return the scenario with a slider moved. Back at rest, a lever with no settings of its own is taken out."""
    usual = lever_for(study, scenario, kind)
    if size == resting_size(study, kind):
        without = with_lever(scenario, lever, None)
        holds_the_stop = lasts(without.interventions) != lasts(scenario.interventions)
        if not lever or kind.is_passing or (lever.sized(size) == usual.sized(size) and not holds_the_stop):
            return without
    if lever and len({getattr(lever, name) for name in lever.sized_by}) > 1:  # set apart by hand, they stay apart
        return with_lever(scenario, lever, lever.replace(**{lever.sized_by[0]: size}))
    return with_lever(scenario, lever, (lever or usual).sized(size))


def stopped(scenario: Scenario, years: int | None) -> Scenario:
    """Return the scenario stopping after so many years, or never. A lever that would start later is left out."""
    start = min(lever.start_year for lever in scenario.interventions if not lever.is_passing)
    end = start + years - 1 if years else None
    kept = (lever for lever in scenario.interventions if lever.is_passing or end is None or lever.start_year <= end)
    return scenario.replace(
        interventions=[lever if lever.is_passing else lever.replace(end_year=end) for lever in kept]
    )
