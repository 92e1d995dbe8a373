"""Default names for scenarios. A default name describes the levers, and changes with them until the user types one.

A study does not record which names were typed: a name is a default one if it is what the levers would be called.
"""

import re
from collections.abc import Collection, Sequence
from itertools import count

from parity_lab.study.groups import Groups
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import Lever
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.study import BASELINE, Scenario, Study
from parity_lab.study.words import lower_first, upper_first

_NO_LEVERS = "New scenario"
_EVENLY = {"hire evenly", "promote evenly"}  # said as one, so that the usual three levers fit a column's heading
_LONGEST_STEM = NAME_LENGTH - 2  # leaves room for a number, where the name is taken


def default_name(levers: Sequence[Lever], groups: Groups) -> str:
    """Return a name that says what these levers do, such as "Hire evenly, speak up"."""
    phrases, vaguer = [], []
    for type_name, kind in LEVERS.items():
        if own := {lever.short_wording(groups) for lever in levers if lever.type == type_name}:
            vaguer.append(groups.fill(kind.gist) or lower_first(kind.title))
            phrases.append(own.pop() if len(own) == 1 else vaguer[-1])
    if _EVENLY.issubset(phrases):
        phrases = ["hire and promote evenly", *(phrase for phrase in phrases if phrase not in _EVENLY)]
    name = ", ".join(phrases)
    if len(name) > _LONGEST_STEM:
        name = ", ".join(vaguer)
    if len(name) > _LONGEST_STEM:
        name = f"{len(vaguer)} levers together"
    return upper_first(name) or _NO_LEVERS


def default_scenario(levers: Sequence[Lever], groups: Groups) -> Scenario:
    """Return a scenario of these levers, under their default name."""
    return Scenario(name=default_name(levers, groups), interventions=tuple(levers))


def has_default_name(scenario: Scenario, groups: Groups) -> bool:
    """Tell whether the scenario has its levers' default name, with or without a number that makes it unique."""
    return bool(re.fullmatch(rf"{re.escape(default_name(scenario.interventions, groups))}( \d)?", scenario.name))


def free_name(name: str, taken: Collection[str]) -> str:
    """Return `name`, with the lowest number after it that is needed to tell it from those that are taken."""
    stem = name[:_LONGEST_STEM].strip()
    numbered = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(candidate for candidate in numbered if candidate not in taken)


def with_names_following(before: Study, after: Study) -> Study:
    """Return `after`, an edit of `before`, with new default names wherever the edit has outdated the old ones."""
    followers = {case.name for case in before.scenarios if has_default_name(case, before.baseline.groups)}
    groups = after.baseline.groups
    outdated = [case for case in after.scenarios if case.name in followers and not has_default_name(case, groups)]
    taken = {BASELINE, *(case.name for case in after.scenarios if case not in outdated)}
    scenarios = list(after.scenarios)
    for case in outdated:
        name = free_name(default_name(case.interventions, groups), taken)
        scenarios[scenarios.index(case)] = case.replace(name=name)
        taken.add(name)
    return after.replace(scenarios=scenarios) if outdated else after
