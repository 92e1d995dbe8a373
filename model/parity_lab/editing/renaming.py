"""Following a level's new name through a study's scenarios, targets and adopted plan."""

from collections.abc import Mapping, Sequence

from parity_lab.editing.plan_scenario import scenario_name
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import Lever
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from parity_lab.study.target import Target

Names = Mapping[str, str]
"""Each new name, by the old one."""


def is_renaming(old: Institution, new: Institution) -> bool:
    """Return whether `new` has the levels of `old` under other names, as its headcounts or its other names show."""
    if len(old.levels) != len(new.levels) or old.level_names == new.level_names:
        return False
    changed = [
        (before, after) for before, after in zip(old.levels, new.levels, strict=True) if before.name != after.name
    ]
    if all(before.people == after.people for before, after in changed):
        return True
    reordered = any(after.name in old.level_names for _, after in changed)
    return not reordered and len(changed) <= len(old.levels) / 2


def with_level_names(study: Study, new_names: Sequence[str]) -> Study:
    """Return the same study with these names for its levels, wherever they are named."""
    old = study.baseline
    names = dict(zip(old.level_names, new_names, strict=True))
    new = old.replace(
        levels=[level.replace(name=names[level.name]) for level in old.levels],
        senior_from=old.senior_from and names[old.senior_from],
    )
    scopes = dict(zip(old.scopes, new.scopes, strict=True))
    plan = study.plan and _renamed_plan(study.plan, names, scopes)
    titles = {scenario_name(study.plan, old): scenario_name(plan, new)} if study.plan and plan else {}
    taken = {case.name for case in study.cases}
    titles = {before: after for before, after in titles.items() if after not in taken}
    scenarios = [
        case.replace(name=titles.get(case.name, case.name), interventions=_renamed_levers(case.interventions, names))
        for case in study.scenarios
    ]
    target = study.target and _renamed_target(study.target, scopes)
    return study.replace(baseline=new, scenarios=scenarios, target=target, plan=plan)


def _renamed_levers(levers: Sequence[Lever], names: Names) -> list[Lever]:
    return [
        lever.replace(levels=[names[name] for name in lever.named_levels]) if lever.named_levels else lever
        for lever in levers
    ]


def _renamed_target(target: Target, scopes: Names) -> Target:
    return target.with_each([single.replace(level=scopes[single.level]) for single in target.each])


def _renamed_plan(plan: Plan, names: Names, scopes: Names) -> Plan:
    return plan.replace(
        levels=[names[name] for name in plan.levels],
        senior_from=names[plan.senior_from],
        target=_renamed_target(plan.target, scopes),
        interventions=_renamed_levers(plan.interventions, names),
        other_ways=[way.replace(interventions=_renamed_levers(way.interventions, names)) for way in plan.other_ways],
    )
