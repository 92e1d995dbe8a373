"""What has changed, since a plan was adopted, among the things that it was worked out from."""

from typing import NamedTuple

from parity_lab.fitting.courses import usual_drift
from parity_lab.study.institution import SENIOR, Institution
from parity_lab.study.plan import Plan
from parity_lab.study.plan_basis import PlanBasis, counted_years
from parity_lab.study.study import Study


class BasisChanges(NamedTuple):
    headcounts: bool
    """Whether the headcounts have changed for the year that the plan counts from."""
    rates: bool
    pay: bool
    course: bool
    senior_levels: bool
    assumptions: list[str]


def basis_changes(plan: Plan, study: Study) -> BasisChanges | None:
    """Return the changes, or None if there are none. A later year's figures are progress, and no change of basis."""
    if not (then := plan.basis):
        return None
    baseline = study.baseline
    now = PlanBasis.of(baseline, study.assumptions, plan.year)
    moved_on = plan.year is not None and (baseline.year or 0) > plan.year
    start_is_known = not moved_on or plan.year in counted_years(baseline)
    for_senior_levels = any(single.level == SENIOR for single in plan.target.each)
    other_course = now.course != then.course and None not in (now.course, then.course)
    rates_were_refitted = moved_on or other_course
    changes = BasisChanges(
        headcounts=start_is_known and now.headcounts != then.headcounts,
        rates=now.given_rates != then.given_rates if rates_were_refitted else now.rates != then.rates,
        course=other_course,
        pay=now.pay != then.pay,
        senior_levels=for_senior_levels and plan.frame(baseline).first_senior != baseline.first_senior,
        assumptions=list(now.assumptions.departures(then.assumptions)),
    )
    # The horizon is only how far Compare looks, and the drift follows from having a history.
    follows_history = moved_on and now.assumptions.drift == usual_drift(baseline)
    idle = ("years", "drift") if follows_history else ("years",)
    changes = changes._replace(assumptions=[name for name in changes.assumptions if name not in idle])
    return changes if any(changes) else None


def at_adoption(plan: Plan, baseline: Institution) -> Institution:
    """Return the institution's counts as they stood in the plan's first year, or today's if that year is not held."""
    start = counted_years(baseline).get(plan.year)
    if not start or not plan.year or plan.year == baseline.year or not all(map(any, start.people)):
        return baseline
    levels = [level.replace(people=people) for level, people in zip(baseline.levels, start.people, strict=True)]
    history = [past for past in baseline.history if (past.year or 0) <= plan.year]
    return baseline.replace(year=plan.year, levels=levels, history=history)
