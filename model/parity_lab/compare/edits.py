"""Changes that follow from a lever's choices: the assumptions that one needs, and a scenario for the other choice."""

from collections.abc import Iterable

from parity_lab.editing.edits import Edit, with_scenario
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import Study, has_default_name
from parity_lab.study.words import lower_first


def with_requirements(study: Study, levers: Iterable[Lever]) -> Edit:
    """Return the study with the assumptions that these levers need, and a sentence for each that had to change."""
    changes = {name: value for lever in levers for name, value in lever.unmet(study.assumptions).items()}
    side_effects = [
        f"That turned on the assumption “{param.label}”, for the baseline and every scenario. {param.help}"
        for name, param in Assumptions.params().items()
        if name in changes
    ]
    return Edit(study.assuming(**changes), side_effects)


def with_other_choice(study: Study, position: int, lever: Lever) -> Edit:
    """Return the study with a copy of one scenario beside it, in which `lever` has the other of its main choices."""
    scenario, choices = study.scenarios[position], lever.params()[lever.main_choice].choices
    choice = next(choice for choice in choices if choice != getattr(lever, lever.main_choice))
    other = lever.replace(**{lever.main_choice: choice})
    levers = [other if one == lever else one for one in scenario.interventions]
    typed = not has_default_name(scenario, study.baseline.groups)
    name = f"{scenario.name}: {lower_first(choices[choice])}" if typed else None
    *scenarios, copy = with_scenario(study, name, levers).scenarios
    scenarios.insert(position + 1, copy)
    return with_requirements(study.replace(scenarios=scenarios), [lever, other])
