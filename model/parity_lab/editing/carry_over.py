"""What carries over as time passes or the baseline is replaced: dates, targets, the plan, and what the user typed."""

from collections.abc import Mapping, Sequence
from typing import Any

from parity_lab.baselines.presets import EDITED, OWN_NAME, PRESETS, Preset, preset, preset_of
from parity_lab.loading.defaults import usual_assumptions
from parity_lab.study.course import Origin
from parity_lab.study.groups import Groups
from parity_lab.study.institution import Institution, Level, this_year
from parity_lab.study.levers.base import LAST_YEAR, Lever
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.plan import Plan, counted_years
from parity_lab.study.study import Scenario, Study, has_default_name
from parity_lab.study.target import LAST_TARGET_YEAR, SingleTarget, Target
from parity_lab.study.words import listing, lower_first, plural

CLOSEST = "The closest"
"""The name of a plan that does not reach its targets."""
_LONGEST_NAME = NAME_LENGTH - 2  # leaves room for a number, where the name is taken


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


def moved_plan(plan: Plan, old: Institution, new: Institution, side_effects: list[str]) -> Plan | None:
    """Return the plan, untouched, if the new baseline is the same institution. Its figures go to no other."""
    if fault := plan.misfit(new) or (None if same_institution(old, new) else "it was made for another institution"):
        side_effects.append(f"The adopted plan is taken away: {fault}. Undo brings it back.")
        return None
    tracked = [year for year in counted_years(old) if year and plan.year and year > plan.year]
    if lost := [str(year) for year in tracked if year not in counted_years(new)]:
        side_effects.append(f"The plan is no longer tracked for {listing(lost)}, which the new figures leave out.")
    return plan


def same_institution(old: Institution, new: Institution) -> bool:
    """Whether the new baseline holds other figures for the same organisation."""
    another_example = preset_of(new) not in (None, preset_of(old)) and not _same_people(old, new)
    return old.level_names == new.level_names and _same_groups(old, new) and not another_example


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


def years_passed(old: Study, new: Study) -> int:
    """Return how many years later the new baseline is. Undated headcounts are taken to be today's."""
    return (new.baseline.year or old.made_in) - (old.baseline.year or old.made_in)


def delayed(scenario: Scenario, years: int) -> Scenario:
    return scenario.replace(interventions=[lever.delayed(years) for lever in scenario.interventions])


def with_horizon_kept(study: Study, old: Study, side_effects: list[str]) -> Study:
    """Return the study with the last year that it had in `old`, if that was chosen or a plan is under way."""
    passed, years = years_passed(old, study), old.assumptions.years
    under_way = passed and (study.plan or study.target) and same_institution(old.baseline, study.baseline)
    if (under_way or years != usual_assumptions(old).years) and 1 <= years - passed <= LAST_YEAR:
        study = study.assuming(years=years - passed)
    was, now = old.baseline.when(years), study.baseline.when(study.assumptions.years)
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


def example_of(institution: Institution) -> Preset | None:
    """Return the preset whose headcounts the institution still has, even if renamed or given other rates."""
    own = [(level.name, level.people) for level in institution.levels]
    alike = (p for p in PRESETS.values() if own == [(level.name, level.people) for level in p.institution.levels])
    return preset(key) if (key := preset_of(institution)) else next(alike, None)


def made_own(institution: Institution) -> Institution:
    """Return the institution with "(edited)" after its name if it is a preset, so that it cannot pass for one."""
    if preset_of(institution) is None:
        return institution
    return institution.replace(name=institution.name[: NAME_LENGTH - len(EDITED)].strip() + EDITED)


def own_name(institution: Institution) -> str:
    """Return the name to give newly entered figures: the user's own, if they have set one."""
    return OWN_NAME if preset_of(institution) or institution.name.endswith(EDITED) else institution.name


def given_rates(institution: Institution) -> dict[str, dict[str, Any]]:
    """Return the rates and growth that the user typed, by level. Those that came with a preset are left out."""
    example = example_of(institution)
    found = {}
    for i, level in enumerate(institution.levels):
        given = {name: getattr(level, name) for name, origin in level.origins if origin.how == "given"}
        if level.growth:
            given["growth"] = level.growth
        if example:
            given = {name: rate for name, rate in given.items() if rate != getattr(example.institution.levels[i], name)}
        if given:
            found[level.name] = given
    return found


def with_given(level: Level, given: Mapping[str, Any]) -> Level:
    """Return the level with these rates and growth, with the rates marked as given by the user."""
    rates = {name: value for name, value in given.items() if name != "growth"}
    return level.rated(Origin(), **rates).replace(growth=given.get("growth", level.growth))


def _same_people(old: Institution, new: Institution) -> bool:
    return [level.people for level in old.levels] == [level.people for level in new.levels]


def _same_groups(old: Institution, new: Institution) -> bool:
    """Whether both institutions follow the same groups. Renamed groups count if their headcounts are the same."""
    return old.groups == new.groups or (_same_people(old, new) and old.groups != new.groups[::-1])


def _from_year_one(levers: Sequence[Lever]) -> set[Lever]:
    """Return the levers without the years before the headcounts, which a simulation does not see."""
    return {lever.model_copy(update={"start_year": max(lever.start_year, 1)}) for lever in levers}
