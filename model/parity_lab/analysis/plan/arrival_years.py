"""When each of the study's scenarios reaches a target, and what is left once its levers stop."""

from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.analysis.comparison.differences import change
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.engine.chance import Array
from parity_lab.running import limits
from parity_lab.running.simulator import Simulator
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.base import LAST_YEAR, Lever
from parity_lab.study.study import Scenario, Study

AFTERWARDS = 20  # years


class Outlook(NamedTuple):
    name: str
    chances: Array
    """The chance of being at the target, in each year."""
    first_year: int | None
    ends: int | None = None
    """The year after which no lever acts."""
    kept: float | None = None
    """The share of the gain over no change that is left `AFTERWARDS` years on."""
    still_met: bool = False


def outlook_study(study: Study, check: TargetCheck) -> Study:
    """Return the study run on for long enough to see what lasts."""
    return study.assuming(years=min(LAST_YEAR, check.target.year + AFTERWARDS))


def outlooks(sim: Simulator, study: Study, check: TargetCheck) -> list[Outlook]:
    """Return each case's outlook on the study's own runs. To see what lasts, levers stop in the target's year."""
    target, longer, meetings = check.target, outlook_study(study, check), check.metric.needs_meetings
    suggesting = 0 if study.target else 2 + len(LEVERS)  # the most trials that its target can have taken
    limits.Budget().spend(longer, 2 * len(study.cases) - 1 + suggesting, 1, meetings)

    def values(levers: Sequence[Lever]) -> Array:
        return check.values(sim.run(longer, levers, meetings=meetings, keep=False))

    def outlook(case: Scenario, unaided: Array) -> Outlook:
        own = values(case.interventions) if case.interventions else unaided
        found = Outlook(case.name, check.chances(own), min(check.years_met(own), default=None))
        started = [lever for lever in case.interventions if any(map(lever.active, range(1, target.year + 1)))]
        if not (ending := [lever.replace(end_year=min(lever.end_year or LAST_YEAR, target.year)) for lever in started]):
            return found
        ends, after = max(lever.end_year or 0 for lever in ending), values(ending)
        then, later = (change(check.gains(after[year], unaided[year])) for year in (ends, ends + AFTERWARDS))
        kept = later.mean / then.mean if then.direction > 0 else None
        return found._replace(ends=ends, kept=kept, still_met=check.enough(check.chances(after)[ends + AFTERWARDS]))

    def every_case() -> list[Outlook]:
        unaided = values(())
        return [outlook(case, unaided) for case in study.cases]

    return sim.remember(("outlooks", longer, check), every_case)
