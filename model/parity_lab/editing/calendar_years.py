"""Keeping a study's dates when its baseline moves to another year. A study counts its years from the baseline."""

from parity_lab.editing.carry_over import same_institution, years_passed
from parity_lab.loading.defaults import usual_assumptions
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import LAST_YEAR, Lever
from parity_lab.study.study import Scenario, Study
from parity_lab.study.words import lower_first


def with_calendar_kept(study: Study, old: Study, side_effects: list[str]) -> Study:
    """Return the study with its horizon and levers in the calendar years that they had in `old`, or say what moved.

    An institution that works towards a target has lived through the years in between, so its levers have acted.
    """
    passed = years_passed(old.baseline, study.baseline)
    under_way = bool(passed and (study.plan or study.target) and same_institution(old.baseline, study.baseline))
    if under_way:
        scenarios = [_scenario_later(case, passed, old.baseline, side_effects) for case in study.scenarios]
    else:
        scenarios = [_scenario_elsewhere(case, old.baseline, study.baseline, side_effects) for case in study.scenarios]

    years = old.assumptions.years
    chosen = under_way or years != usual_assumptions(old.baseline).years
    new_years = years - passed if chosen and 1 <= years - passed <= LAST_YEAR else study.assumptions.years
    was, now = old.baseline.when(years), study.baseline.when(new_years)
    if now != was:
        side_effects.append(f"Results now look to {now}, in place of {was}.")
    return study.replace(scenarios=scenarios).assuming(years=new_years)


def _scenario_elsewhere(scenario: Scenario, old: Institution, new: Institution, side_effects: list[str]) -> Scenario:
    """Return the scenario in its calendar years if all of its levers fit the new calendar, and otherwise as it is."""
    passed, levers = years_passed(old, new), scenario.interventions
    moved = [_counted_from(lever, passed) for lever in levers]
    if all(moved):
        scenario = scenario.replace(interventions=moved)
    for before, after in zip(levers, scenario.interventions, strict=True):
        if _is_dated(before) and _dates(before, old) != _dates(after, new):
            side_effects.append(
                f"In “{scenario.name}”, {lower_first(before.title)} now acts {_dates(after, new)}, "
                f"in place of {_dates(before, old)}."
            )
    return scenario


def _counted_from(lever: Lever, passed: int) -> Lever | None:
    """Return the lever counted from `passed` years on, without any years that are past. None if it does not fit."""
    if not _is_dated(lever):
        return lever
    start = max(1, lever.start_year - passed)
    end = None if lever.end_year is None else lever.end_year - passed
    fits = start <= (LAST_YEAR if end is None else end) <= LAST_YEAR
    return lever.replace(start_year=start, end_year=end) if fits else None


def _is_dated(lever: Lever) -> bool:
    return lever.start_year > 1 or lever.end_year is not None


def _dates(lever: Lever, baseline: Institution) -> str:
    start = f"from {baseline.when(lever.start_year)}"
    return start if lever.end_year is None else f"{start} to {baseline.when(lever.end_year)}"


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
