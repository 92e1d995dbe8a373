"""Taking a plan into the study, so that Compare shows it in the year and by the test that it was made for."""

from parity_lab.analysis.plan.plan_figures import check_of
from parity_lab.editing.carry_over import moved_target
from parity_lab.editing.edits import Edit, with_scenario
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.plan import Plan
from parity_lab.study.study import MAX_SCENARIOS, Study
from parity_lab.study.target import Target
from parity_lab.study.words import lower_first


def scenario_name(plan: Plan, study: Study) -> str:
    check = check_of(plan, study.baseline)
    if not check.enough(plan.course.chance):
        return f"Closest to {check.short}"
    full = f"Plan for {check.short} ({lower_first(plan.name)})"
    return full if len(full) <= NAME_LENGTH - 2 else f"Plan for {check.short}"


def in_compare(plan: Plan, study: Study) -> str | None:
    """The name of the scenario that has the plan's levers, if there is one."""
    return next((case.name for case in study.scenarios if set(case.interventions) == set(plan.interventions)), None)


def with_plan_compared(study: Study, plan: Plan, target: Target) -> Edit:
    """`target` is the plan's own, with the user's costs."""
    if not in_compare(plan, study):
        study = with_scenario(study, scenario_name(plan, study), plan.interventions)
    side_effects = [f"Compare has it as “{in_compare(plan, study)}”."]
    if study.assumptions.years != target.year:
        when = study.baseline.when
        side_effects.append(f"It now looks at {when(target.year)}, in place of {when(study.assumptions.years)}.")
    return Edit(study.replace(target=target).assuming(years=target.year), side_effects)


def with_plan_adopted(study: Study, plan: Plan, target: Target) -> Edit:
    side_effects = [
        "The plan and its milestones are now part of the study. Save the study, under Share, to track it later."
    ]
    if study.plan:
        side_effects.append("It replaces the plan that was adopted before, which Undo brings back.")
    study = study.replace(plan=plan.replace(target=target), target=target)
    if len(study.scenarios) == MAX_SCENARIOS and not in_compare(plan, study):
        return Edit(study, [*side_effects, "Compare is full, so it was not added there."])
    study, more = with_plan_compared(study, plan, target)
    return Edit(study, [*side_effects, *more])


def with_target_of_plan(study: Study) -> Edit:
    """To plan again: the adopted plan's target, in the same calendar year, unless the study has one of its own."""
    if study.target or not study.plan:
        return Edit(study)
    side_effects: list[str] = []
    target, frame = study.plan.target, study.plan.frame(study.baseline)
    return Edit(
        study.replace(target=moved_target(target, frame, study.baseline, target.level, side_effects)), side_effects
    )


def with_calendar(study: Study, year: int) -> Study:
    """For a plan that was adopted without calendar years."""
    baseline = study.baseline if study.baseline.year else study.baseline.replace(year=year)
    return study.replace(baseline=baseline, plan=study.plan.replace(year=year) if study.plan else None)
