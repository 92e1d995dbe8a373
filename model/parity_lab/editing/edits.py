"""Changes to a study that reach further than one field. Their side effects are reported to the user."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from pydantic import ValidationError

from parity_lab.baselines.courses import on_its_course, without_solved_rates
from parity_lab.baselines.presets import DEFAULT_PRESET, PRESETS, preset, preset_of
from parity_lab.editing.carry_over import (
    delayed,
    moved_plan,
    moved_target,
    scenario_name,
    with_horizon_kept,
    years_passed,
)
from parity_lab.loading.defaults import has_opening_scenarios, opening_study, usual_assumptions
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.course import Origin
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution, this_year
from parity_lab.study.levers.base import Lever
from parity_lab.study.plan import Plan
from parity_lab.study.study import MAX_SCENARIOS, Scenario, Study, default_name, free_name, with_names_following
from parity_lab.study.target import SingleTarget, Target
from parity_lab.study.words import exact_percent, lower_first

Names = Mapping[str, str]
"""Each new name, by the old one."""


class Edit(NamedTuple):
    study: Study
    side_effects: Sequence[str] = ()
    """A sentence for each thing that changed besides what was asked for."""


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


def dated(institution: Institution) -> Institution:
    """Return the institution dated this year, if it has no year. The paper's team stays undated."""
    if institution.year is not None or preset_of(institution) == "paper":
        return institution
    return institution.replace(year=this_year())


def home_study() -> Study:
    """Return the study that the site opens with."""
    return opening_study(dated(PRESETS[DEFAULT_PRESET].institution))


def with_scenario(study: Study, name: str | None, levers: Sequence[Lever] = ()) -> Study:
    """Return the study with one more scenario, under `name` or its levers' default name, numbered if that is taken."""
    if len(study.scenarios) == MAX_SCENARIOS:
        raise StudyError(f"Compare holds {MAX_SCENARIOS} scenarios, and is full. Remove one there first.")
    free = free_name(name or default_name(levers, study.baseline.groups), [case.name for case in study.cases])
    return study.replace(scenarios=[*study.scenarios, Scenario(name=free, interventions=tuple(levers))])


def with_baseline(study: Study, baseline: Institution) -> Edit:
    """Return the study on another baseline. The user's settings stay, and defaults become the new baseline's."""
    side_effects: list[str] = []
    opening, is_untouched = opening_study(baseline, study.made_in), has_opening_scenarios(study)
    assumptions = _moved_assumptions(study, opening, side_effects)
    if is_renaming(study.baseline, baseline):
        study = with_level_names(study, baseline.level_names)
    old = study.baseline
    if is_untouched:
        scenarios = opening.scenarios
        if scenarios != study.scenarios:
            side_effects.append("The scenarios are now those that this institution opens with.")
    else:
        kept = (delayed(scenario, -years_passed(study, opening)) for scenario in study.scenarios)
        scenarios = tuple(_moved_scenario(scenario, old, baseline, side_effects) for scenario in kept)
    if old.benchmark != baseline.benchmark:
        side_effects.append(f"Parity is now taken to be {exact_percent(baseline.benchmark)}.")
    plan = study.plan and moved_plan(study.plan, old, baseline, side_effects)
    if target := study.target:
        at_new_levels = target.with_each([_moved_level(single, old, baseline, side_effects) for single in target.each])
        target = moved_target(at_new_levels, old, baseline, side_effects)
    moved = study.replace(baseline=baseline, assumptions=assumptions, scenarios=scenarios, target=target, plan=plan)
    return Edit(with_names_following(study, with_horizon_kept(moved, study, side_effects)), side_effects)


def with_turnover(study: Study, exit_rate: float | None) -> Edit:
    """Return the study with this exit rate at every level or, with None, as if nobody had given one."""
    key = preset_of(study.baseline)
    levels = list(without_solved_rates(study.baseline).levels)
    for i, level in enumerate(levels):
        usual = preset(key).institution.levels[i] if key else level.without("exit_rate")
        if exit_rate is None:
            levels[i] = level.rated(usual.origins.exit_rate, exit_rate=usual.exit_rate)
        else:
            levels[i] = level.rated(Origin(), exit_rate=exit_rate)
    return with_baseline(study, on_its_course(study.baseline.replace(levels=levels)))


def matching_level(level: int, old: Institution, new: Institution) -> int:
    """Return the new level of the same name, or the one that it was merged into, or the one at the same height."""
    name = old.levels[level].name
    if name in new.level_names:
        return new.level_names.index(name)
    old_totals, new_totals = _running_totals(old), _running_totals(new)
    if set(new_totals) <= set(old_totals) and new_totals[-1] == old_totals[-1]:  # the same people, in fewer levels
        return bisect_left(new_totals, old_totals[level])
    return round(level / max(1, len(old.levels) - 1) * (len(new.levels) - 1))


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


def _running_totals(institution: Institution) -> list[tuple[int, int]]:
    """Return each group's headcount from the entry level up to each level."""
    first, second = zip(*(level.people for level in institution.levels), strict=True)
    return list(zip(accumulate(first), accumulate(second), strict=True))


def _moved_level(target: SingleTarget, old: Institution, new: Institution, side_effects: list[str]) -> SingleTarget:
    scope = target.named_scope(old)
    level = new.scopes[scope if scope < 0 else matching_level(scope, old, new)]
    if level != target.level:
        side_effects.append(f"The target is now for “{level}”, in place of “{target.level}”.")
    return target.replace(level=level)


def _moved_assumptions(study: Study, opening: Study, side_effects: list[str]) -> Assumptions:
    given, was = study.assumptions, usual_assumptions(study)
    follow = {n: v for n, v in opening.assumptions if getattr(given, n) == getattr(was, n) != v}
    if "drift" in follow:
        side_effects.append(
            f"Ranges {'now' if follow['drift'] else 'no longer'} allow for drift in hiring and promotion."
        )
    return given.replace(**follow)


def _moved_scenario(scenario: Scenario, old: Institution, new: Institution, side_effects: list[str]) -> Scenario:
    moved = Scenario(name=scenario.name)
    for lever in scenario.interventions:
        after, before = _moved_lever(lever, old, new), _undated_words(lever, old)
        try:
            moved = moved.replace(interventions=[*moved.interventions, after])
        except ValidationError:
            side_effects.append(
                f"In “{scenario.name}”, “{before}” is left out, as another lever now covers its levels."
            )
        else:
            if after != lever:
                side_effects.append(f"In “{scenario.name}”, “{before}” is now “{_undated_words(after, new)}”.")
    return moved


def _undated_words(lever: Lever, baseline: Institution) -> str:
    """Return what the lever does and where."""
    return lower_first(lever.replace(start_year=1, end_year=None).describe(baseline))


def _moved_lever(lever: Lever, old: Institution, new: Institution) -> Lever:
    was = lever.usual(old)
    changes = {name: value for name, value in lever.usual(new) if getattr(lever, name) == getattr(was, name)}
    if lever.named_levels:
        changes["levels"] = list(dict.fromkeys(new.levels[matching_level(i, old, new)].name for i in lever.at(old)))
        if set(changes["levels"]) == set(lever.named_levels):
            del changes["levels"]
    return lever.replace(**changes)
