"""What becomes of the targets, the adopted plan and the calendar when the baseline is replaced."""

from parity_lab.loading.presets import preset_of
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import LAST_YEAR, Lever
from parity_lab.study.plan import Plan
from parity_lab.study.plan_basis import counted_years
from parity_lab.study.study import Scenario, Study
from parity_lab.study.target import LAST_TARGET_YEAR, SingleTarget, Target
from parity_lab.study.words import listing, lower_first


def moved_target(target: Target, old: Institution, new: Institution, side_effects: list[str]) -> Target | None:
    """Return the targets that still apply, each in its calendar year. Their levels must be the new baseline's."""
    kept: list[SingleTarget] = []
    for single in target.each:
        year = single.year - _years_passed(old, new)
        fault = single.misfit(new) or (None if _same_groups(old, new) else "it was for other groups")
        if not 1 <= year <= LAST_TARGET_YEAR:
            fault = "its year has come" if year < 1 else f"its year is over {LAST_TARGET_YEAR} years ahead"
        if fault:
            side_effects.append(f"The target for {old.when(single.year)} is no longer searched for: {fault}.")
        else:
            kept.append(single.replace(year=year))
    return target.with_each(kept) if kept else None


def moved_plan(plan: Plan, old: Institution, new: Institution, side_effects: list[str]) -> Plan | None:
    """Return the plan, untouched, if the new baseline is the same institution. Its figures go to no other."""
    if fault := plan.misfit(new) or (None if _same_institution(old, new) else "it was made for another institution"):
        side_effects.append(f"The adopted plan is taken away: {fault}. Undo brings it back.")
        return None
    tracked = [year for year in counted_years(old) if year and plan.year and year > plan.year]
    if lost := [str(year) for year in tracked if year not in counted_years(new)]:
        side_effects.append(f"The plan is no longer tracked for {listing(lost)}, which the new figures leave out.")
    return plan


def with_calendar_kept(study: Study, old: Study, side_effects: list[str]) -> Study:
    """Return the study with its horizon and its levers in the calendar years that they had in `old`."""
    passed = _years_passed(old.baseline, study.baseline)
    if not passed or not (study.plan or study.target) or not _same_institution(old.baseline, study.baseline):
        return study
    years = old.assumptions.years - passed
    if not 1 <= years <= LAST_YEAR:
        years = old.assumptions.years
        side_effects.append(
            f"Results now look to {study.baseline.when(years)}, in place of {old.baseline.when(years)}."
        )
    scenarios = [_scenario_later(case, passed, old.baseline, side_effects) for case in study.scenarios]
    return study.replace(scenarios=scenarios).assuming(years=years)


def _scenario_later(scenario: Scenario, passed: int, old: Institution, side_effects: list[str]) -> Scenario:
    over = [lever for lever in scenario.interventions if lever.end_year is not None and lever.end_year <= passed]
    side_effects += [f"In “{scenario.name}”, “{lower_first(lever.describe(old))}” is over." for lever in over]
    levers = [_lever_later(lever, passed) for lever in scenario.interventions if lever not in over]
    return scenario.replace(interventions=levers)


def _lever_later(lever: Lever, passed: int) -> Lever:
    """Return the lever counted from `passed` years on. One that acts from the start still does."""
    start = 1 if lever.start_year == 1 else max(1, lever.start_year - passed)
    years_acted = max(0, passed - lever.start_year + 1)
    return lever.replace(
        start_year=min(start, LAST_YEAR),
        end_year=lever.end_year and min(lever.end_year - passed, LAST_YEAR),
        ramp_years=max(1, lever.ramp_years - years_acted),
    )


def _years_passed(old: Institution, new: Institution) -> int:
    return 0 if old.year is None or new.year is None else new.year - old.year


def _same_people(old: Institution, new: Institution) -> bool:
    return [level.people for level in old.levels] == [level.people for level in new.levels]


def _same_groups(old: Institution, new: Institution) -> bool:
    """Groups under new names are the same groups, if they have the same headcounts."""
    return old.groups == new.groups or (_same_people(old, new) and old.groups != new.groups[::-1])


def _same_institution(old: Institution, new: Institution) -> bool:
    another_example = preset_of(new) not in (None, preset_of(old)) and not _same_people(old, new)
    return old.level_names == new.level_names and _same_groups(old, new) and not another_example
