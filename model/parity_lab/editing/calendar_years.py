"""Keeping a study's dates as time passes, or its baseline moves to another year. Its years count from the baseline."""

from parity_lab.editing.carry_over import same_institution
from parity_lab.editing.plan_scenario import plan_scenario
from parity_lab.loading.defaults import usual_assumptions
from parity_lab.study.institution import this_year
from parity_lab.study.levers.base import LAST_YEAR
from parity_lab.study.study import Scenario, Study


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
