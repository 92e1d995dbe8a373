"""Changes to a study's plan: adopting it, giving it actions, and entering a year's figures to track it."""

from collections.abc import Mapping

from parity_lab.baselines.history import refit, with_year, without_year
from parity_lab.editing.edits import Edit, moved_target, plan_scenario, scenario_name, with_baseline, with_scenario
from parity_lab.editing.typed import MEDIAN_LEFT_OUT
from parity_lab.study import (
    MAX_SCENARIOS,
    SENIOR,
    Institution,
    PastYear,
    Plan,
    Study,
    StudyError,
    Target,
    check_latest_year,
    counted_years,
    plural,
)


def with_plan_compared(study: Study, plan: Plan, target: Target) -> Edit:
    """Return the study with the plan as a scenario. `target` is the plan's own, with the user's costs."""
    if not plan_scenario(plan, study):
        study = with_scenario(study, scenario_name(plan, study.baseline), plan.interventions)
    side_effects = [f"Compare has it as “{plan_scenario(plan, study)}”."]
    if study.assumptions.years != target.last_year:
        when = study.baseline.when
        side_effects.append(f"It now looks at {when(target.last_year)}, in place of {when(study.assumptions.years)}.")
    return Edit(study.replace(target=target).assuming(years=target.last_year), side_effects)


def with_plan_adopted(study: Study, plan: Plan, target: Target) -> Edit:
    """Return the study with this plan as its record. It takes over an earlier plan's actions and place in Compare."""
    side_effects = [
        "The plan and its milestones are now part of the study. Save the study, under Share, to track it later."
    ]
    if earlier := study.plan:
        side_effects.append("It replaces the plan that was adopted before, which Undo brings back.")
        plan = _with_actions_of(earlier, plan, side_effects)
        study = _without_scenario_of(earlier, study, side_effects)
    study = study.replace(plan=plan.replace(target=target), target=target)
    if len(study.scenarios) == MAX_SCENARIOS and not plan_scenario(plan, study):
        return Edit(study, [*side_effects, "Compare is full, so it was not added there."])
    study, more = with_plan_compared(study, plan, target)
    return Edit(study, [*side_effects, *more])


def without_plan(study: Study) -> Edit:
    """Return the study without its adopted plan."""
    if not study.plan:
        return Edit(study)
    side_effects = [f"Its {plural(len(study.plan.actions), 'action')} went with it."] if study.plan.actions else []
    study = _without_scenario_of(study.plan, study, side_effects)
    return Edit(study.replace(plan=None), side_effects)


def targets_ahead(study: Study) -> Target | None:
    """Return the adopted plan's targets that are still ahead, counted from today, within the study's limits."""
    if not (plan := study.plan):
        return None
    frame = plan.frame(study.baseline)
    targets = list(plan.target.each)
    if frame.first_senior != study.baseline.first_senior:
        lowest = frame.scopes[frame.first_senior]
        targets = [one.replace(level=lowest, and_above=True) if one.level == SENIOR else one for one in targets]
    return moved_target(
        (study.target or plan.target).with_each(targets).replace(start_year=plan.target.start_year),
        frame,
        study.baseline,
        [],
    )


def with_targets_of_plan(study: Study) -> Edit:
    """Return the study set to plan again, for the adopted plan's targets in the same calendar years."""
    target = targets_ahead(study) or study.target
    replaced = study.target not in (None, target)
    return Edit(study.replace(target=target), ["They replace the target that was set since."] if replaced else [])


def with_calendar(study: Study, year: int) -> Study:
    """Return the study with calendar years, for a plan that was adopted without them."""
    return study.with_details(year=study.baseline.year or year).replace(
        plan=study.plan and study.plan.replace(year=year)
    )


def _with_actions_of(earlier: Plan, plan: Plan, side_effects: list[str]) -> Plan:
    """Return `plan` with the actions of the `earlier` plan, and say so in `side_effects`.

    An action whose lever has gone moves to the plan as a whole, so that nothing that the user wrote is lost.
    """
    actions = [action if action.lever in plan.lever_types else action.replace(lever=None) for action in earlier.actions]
    if actions:
        side_effects.append("Its actions are carried over, and measured by the new plan's figures.")
    if actions != list(earlier.actions):
        side_effects.append("Those for a lever that is no longer used now stand under the plan as a whole.")
    return plan.replace(actions=actions)


def _without_scenario_of(plan: Plan, study: Study, side_effects: list[str]) -> Study:
    """Return the study without the scenario that stands for `plan`, unless the user has renamed that scenario."""
    name = scenario_name(plan, study.baseline)
    own = [case for case in study.scenarios if case.name == plan_scenario(plan, study) and case.name.startswith(name)]
    side_effects += [f"“{case.name}” is taken out of Compare." for case in own]
    return study.replace(scenarios=[case for case in study.scenarios if case not in own])


def with_figures(study: Study, year: int, counts: Mapping[str, object]) -> Edit:
    """Return the study with these figures for `year`. `counts` is keyed by the fields of a `PastYear`."""
    if not counts["people"]:
        raise StudyError("The headcounts are missing.")
    baseline = _with_any_year(study.baseline, PastYear.model_validate({"year": year, **counts}))
    check_latest_year(baseline.replace(history=baseline.history_through(year)))
    moved, side_effects = with_baseline(study, baseline)
    said = f"The institution now stands at {year}." if year > (study.baseline.year or 0) else "No other year changes."
    if study.baseline.pay_today and not baseline.pay_today:
        side_effects = [*side_effects, MEDIAN_LEFT_OUT]
    return Edit(moved, [f"{said} The rates are fitted again, and the plan's milestones are unchanged.", *side_effects])


def without_figures(study: Study, year: int) -> Edit:
    """Return the study without the figures that were entered for `year`, and with any target that they had ended."""
    moved = with_baseline(study, without_year(study.baseline, year)).study
    if year == study.baseline.year and not moved.target and (target := targets_ahead(moved)):
        moved = moved.replace(target=target).assuming(years=target.last_year)
    return Edit(moved, [f"The institution now stands at {moved.baseline.year}, and its rates are fitted again."])


def _with_any_year(institution: Institution, figures: PastYear) -> Institution:
    if (figures.year or 0) >= (institution.year or 0):
        return with_year(institution, figures)
    years = counted_years(institution) | {figures.year: figures}
    return refit(institution.replace(history=[years[year] for year in sorted(filter(None, years))]))
