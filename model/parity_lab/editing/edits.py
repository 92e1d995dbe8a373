"""Changes to a study that reach further than one field. Their side effects are reported to the user."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import ValidationError

from parity_lab.baselines.courses import solved_again
from parity_lab.baselines.presets import DEFAULT_PRESET, PRESETS, preset, preset_of
from parity_lab.loading.defaults import dated, has_opening_scenarios, opening_study, usual_assumptions
from parity_lab.study import (
    GIVEN,
    LAST_TARGET_YEAR,
    LAST_YEAR,
    LONGEST_STEM,
    MAX_SCENARIOS,
    Assumptions,
    Groups,
    Institution,
    Level,
    Lever,
    Pair,
    Plan,
    Scenario,
    SingleTarget,
    Study,
    StudyError,
    Target,
    default_name,
    distinct,
    exact_percent,
    free_name,
    has_default_name,
    listing,
    lower_first,
    plural,
    this_year,
    with_names_following,
    yearly_figures,
)

CLOSEST = "The closest"
"""The name of a plan that does not reach its targets."""


class Edit(NamedTuple):
    study: Study
    side_effects: Sequence[str] = ()
    """A sentence for each thing that changed besides what was asked for."""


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
    old, plan = study.baseline, study.plan
    if is_untouched:
        scenarios = opening.scenarios
        if [case.name for case in scenarios] != [case.name for case in study.scenarios]:
            side_effects.append("The scenarios are now those that this institution opens with.")
    else:
        kept = (delayed(scenario, -_years_passed(study, opening)) for scenario in study.scenarios)
        scenarios = tuple(_moved_scenario(scenario, old, baseline, side_effects) for scenario in kept)
    if old.benchmark != baseline.benchmark:
        side_effects.append(f"Parity is now taken to be {exact_percent(baseline.benchmark)}.")
    if plan and _is_renaming(old, baseline):
        title, plan = scenario_name(plan, old), _renamed_plan(plan, old, baseline)
        titles = {title: free_name(scenario_name(plan, baseline), {case.name for case in scenarios} - {title})}
        scenarios = tuple(case.replace(name=titles.get(case.name, case.name)) for case in scenarios)
    plan = plan and _moved_plan(plan, old, baseline, side_effects)
    if target := study.target:
        target = moved_target(_at_new_levels(target, old, baseline, side_effects), old, baseline, side_effects)
    statement = study.statement if baseline.returns and _same_institution(old, baseline) else None
    if statement != study.statement:
        side_effects.append(
            "The statutory plan's draft was for another employer, and is taken away. Undo brings it back."
        )
    moved = study.replace(
        baseline=baseline, assumptions=assumptions, scenarios=scenarios, target=target, plan=plan, statement=statement
    )
    return Edit(with_names_following(study, _with_horizon_kept(moved, study, side_effects)), side_effects)


def with_turnover(study: Study, exit_rate: float | None) -> Edit:
    """Return the study with this exit rate at every level or, with None, as if nobody had given one."""
    key = preset_of(study.baseline)
    usual = {level.name: level for level in preset(key).institution.levels} if key else {}

    def changed(level: Level) -> Level:
        if exit_rate is not None:
            return level.rated(GIVEN, exit_rate=exit_rate)
        if was := usual.get(level.name):
            return level.rated(was.origins.exit_rate, exit_rate=was.exit_rate)
        return level.without("exit_rate")

    return with_baseline(study, solved_again(study.baseline, changed))


def with_growth(study: Study, growth: float) -> Edit:
    """Return the study with every level growing by this share a year."""
    return with_baseline(study, solved_again(study.baseline, lambda level: level.replace(growth=growth)))


def matching_level(level: int, old: Institution, new: Institution) -> int:
    """Return the new level of the same name, or the one that it was merged into, or the one at the same height."""
    if _is_renaming(old, new):
        return level
    name = old.levels[level].name
    if name in new.level_names:
        return new.level_names.index(name)
    old_totals, new_totals = _running_totals(old), _running_totals(new)
    if set(new_totals) <= set(old_totals) and new_totals[-1] == old_totals[-1]:  # the same people, in fewer levels
        return bisect_left(new_totals, old_totals[level])
    return round(level / max(1, len(old.levels) - 1) * (len(new.levels) - 1))


def _is_renaming(old: Institution, new: Institution) -> bool:
    """Return whether `new` has the levels of `old` under other names, as its headcounts or its other names show."""
    if len(old.levels) != len(new.levels) or old.level_names == new.level_names:
        return False
    renamed = [name for was, name in zip(old.level_names, new.level_names, strict=True) if name != was]
    return old.headcounts == new.headcounts or (
        set(renamed).isdisjoint(old.level_names) and len(renamed) <= len(old.levels) / 2
    )


def _renamed_plan(plan: Plan, old: Institution, new: Institution) -> Plan:
    def renamed(levers: Sequence[Lever]) -> list[Lever]:
        return [_on_new_levels(lever, old, new) for lever in levers]

    return plan.replace(
        levels=new.level_names,
        senior_from=new.level_names[plan.levels.index(plan.senior_from)],
        target=_at_new_levels(plan.target, old, new, []),
        interventions=renamed(plan.interventions),
        other_ways=[way.replace(interventions=renamed(way.interventions)) for way in plan.other_ways],
    )


def _running_totals(institution: Institution) -> list[Pair]:
    """Return each group's headcount from the entry level up to each level."""
    return list(map(tuple, np.cumsum(institution.headcounts, axis=0)))


def _at_new_levels(target: Target, old: Institution, new: Institution, side_effects: list[str]) -> Target:
    moved = []
    for single in target.each:
        scope = single.named_scope(old)
        level = new.scopes[scope if scope < 0 else matching_level(scope, old, new)]
        if level != single.level:
            side_effects.append(f"The target is now for “{level}”, in place of “{single.level}”.")
        moved.append(single.replace(level=level))
    return target.with_each(moved)


def _on_new_levels(lever: Lever, old: Institution, new: Institution) -> Lever:
    if not lever.named_levels:
        return lever
    names = distinct(new.level_names[matching_level(i, old, new)] for i in lever.at(old))
    return lever if set(names) == set(lever.named_levels) else lever.replace(levels=names)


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
    changes.pop("levels", None)
    return _on_new_levels(lever, old, new).replace(**changes)


# Targets, plans and dates


def moved_target(target: Target, old: Institution, new: Institution, side_effects: list[str]) -> Target | None:
    """Return the targets that still apply, each in its calendar year. Their levels must be the new baseline's."""
    kept: list[SingleTarget] = []
    passed = old.years_until(new.year) if new.year else 0
    for single in target.each:
        year = single.year - passed
        fault = single.misfit(new) or (None if _same_groups(old, new) else "it was for other groups")
        if not 1 <= year <= LAST_TARGET_YEAR:
            fault = "its year has come" if year < 1 else f"its year is over {LAST_TARGET_YEAR} years ahead"
        if fault:
            side_effects.append(f"The target for {old.when(single.year)} is no longer searched for: {fault}.")
        else:
            kept.append(single.replace(year=year))
    start = (target.start_year or passed) - passed
    return (
        target.with_each(kept).replace(start_year=start if 1 <= start <= LAST_TARGET_YEAR else None) if kept else None
    )


def _moved_plan(plan: Plan, old: Institution, new: Institution, side_effects: list[str]) -> Plan | None:
    """Return the plan, untouched, if the new baseline is the same institution. Its figures go to no other."""
    if fault := plan.misfit(new) or (None if _same_institution(old, new) else "it was made for another institution"):
        side_effects.append(f"The adopted plan is taken away: {fault}. Undo brings it back.")
        return None
    gone = yearly_figures(old).keys() - yearly_figures(new).keys()
    if lost := sorted(str(year) for year in gone if year and plan.year and year > plan.year):
        side_effects.append(f"The plan is no longer tracked for {listing(lost)}, which the new figures leave out.")
    return plan


def _same_institution(old: Institution, new: Institution) -> bool:
    """Whether the new baseline holds other figures for the same organisation."""
    if old.returns or new.returns:  # all employers have the same levels
        shares_a_return = not set(old.returns).isdisjoint(new.returns)
        return (
            old.level_names == new.level_names
            and old.employer == new.employer
            and (old.name == new.name or shares_a_return)
        )
    another_example = preset_of(new) not in (None, preset_of(old)) and old.headcounts != new.headcounts
    same_levels = old.level_names == new.level_names or _is_renaming(old, new)
    return same_levels and _same_groups(old, new) and not another_example


def scenario_name(plan: Plan, baseline: Institution) -> str:
    """Return the name of the scenario that stands for a plan, from its targets and shortened to fit."""
    frame, targets = plan.frame(baseline), plan.target.each
    what = targets[0].short(frame)
    if len(targets) > 1:
        what = f"{plural(len(targets), 'target')} by {frame.when(plan.target.last_year)}"
    if plan.name == CLOSEST:
        return f"Closest to {what}"[:LONGEST_STEM].strip()
    full = f"Plan for {what} ({lower_first(plan.name)})"
    return full if len(full) <= LONGEST_STEM else f"Plan for {what}"[:LONGEST_STEM].strip()


def is_named_by_hand(scenario: Scenario, groups: Groups) -> bool:
    """Whether the scenario has a name that neither its levers nor a plan gave it."""
    return not has_default_name(scenario, groups) and not scenario.name.startswith(("Plan for ", "Closest to "))


def plan_scenario(plan: Plan, study: Study) -> str | None:
    """Return the name of the scenario that has the plan's levers, if there is one."""
    levers = _from_year_one(plan.levers_for(study.baseline))
    return next((case.name for case in study.scenarios if _from_year_one(case.interventions) == levers), None)


def _years_passed(old: Study, new: Study) -> int:
    """Return how many years later the new baseline is. Undated headcounts are taken to be today's."""
    return (new.baseline.year or old.made_in) - (old.baseline.year or old.made_in)


def delayed(scenario: Scenario, years: int) -> Scenario:
    return scenario.replace(interventions=[lever.delayed(years) for lever in scenario.interventions])


def _with_horizon_kept(study: Study, old: Study, side_effects: list[str]) -> Study:
    """Return the study with the last year that it had in `old`, if that was chosen or a plan is under way."""
    passed, years = _years_passed(old, study), old.assumptions.years
    under_way = passed and (study.plan or study.target) and _same_institution(old.baseline, study.baseline)
    if (under_way or years != usual_assumptions(old).years) and 1 <= years - passed <= LAST_YEAR:
        study = study.assuming(years=years - passed)
    was, now = old.baseline.when(years), study.last_year
    if now != was:
        side_effects.append(f"Results now look to {now}, in place of {was}.")
    return study


def as_of_today(study: Study) -> Study:
    """Return the study with this year as its today. Its results stay, since every lever has its own dates."""
    return study if study.made_in >= this_year() else study.replace(made_in=this_year())


def late_starts(study: Study) -> dict[Scenario, int]:
    """Return by how many years each scenario starts in the past. The adopted plan's is under way, and so not late."""
    adopted = study.plan and plan_scenario(study.plan, study)
    today = min(study.baseline.years_until(study.made_in), study.age)
    starts = {
        case: min(lever.start_year for lever in case.interventions) for case in study.scenarios if case.interventions
    }
    return {case: study.first_year - start for case, start in starts.items() if start < today and case.name != adopted}


def with_late_starts_moved(study: Study) -> Study:
    """Return the study with each late scenario moved to start today, and a horizon that shows what it then does."""
    late = late_starts(study)
    moved = study.replace(scenarios=[delayed(case, late.get(case, 0)) for case in study.scenarios])
    return (
        moved.assuming(years=usual_assumptions(study).years) if study.assumptions.years <= study.first_year else moved
    )


def _same_groups(old: Institution, new: Institution) -> bool:
    """Whether both institutions follow the same groups. Renamed groups count if their headcounts are the same."""
    return old.groups == new.groups or (old.headcounts == new.headcounts and old.groups != new.groups[::-1])


def _from_year_one(levers: Sequence[Lever]) -> set[Lever]:
    """Return the levers without the years before the headcounts, which a simulation does not see."""
    return {lever.model_copy(update={"start_year": max(lever.start_year, 1)}) for lever in levers}
