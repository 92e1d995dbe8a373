"""The plan: the one that was adopted, as it was stored, or else a proposal for the study's target."""

from collections.abc import Sequence

from parity_lab.analysis.plan import tracking
from parity_lab.analysis.plan.adopting import in_compare
from parity_lab.analysis.plan.plan_figures import check_of, costs, steps
from parity_lab.analysis.plan.search import find_plan
from parity_lab.loading.presets import preset_of
from parity_lab.reports.documents.outlook import BAND, band, year_labels
from parity_lab.reports.documents.parts import Chapter, LineChart, Point, Series, points
from parity_lab.reports.documents.plan_tables import in_people
from parity_lab.reports.palette import INK, NEUTRAL, look
from parity_lab.reports.sentences import plan as words
from parity_lab.reports.sentences import plan_progress
from parity_lab.reports.sentences.chances import odds, times
from parity_lab.reports.sentences.rate_origins import most_helpful
from parity_lab.running.simulator import Simulator
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from parity_lab.study.words import listing, lower_first

_TOPIC = "The plan"
_PLANNED = look(3).colour


def planning(sim: Simulator, study: Study, way: int | None = None) -> tuple[Plan | None, list[Chapter]]:
    """Return the plan to show and the chapters about it. There are none without a plan or a target.

    `way` numbers the proposal that is on the screen. Without it the adopted plan comes first, then one in Compare.
    """
    if study.plan and way is None:
        return study.plan, [_adopted(study.plan, study), in_people(study.plan, study.baseline)]
    if not study.target:
        return None, []
    try:
        answer = find_plan(sim, study, study.target)
    except StudyError as error:
        return None, [Chapter(_TOPIC, "No plan could be searched for.", points(str(error)))]
    caveat = words.caveat(answer, study.assumptions.replicates)
    if not answer.options:
        return None, [Chapter(_TOPIC, words.verdict(answer), points(caveat))]
    if way is None:
        plan = next((option for option in answer.options if in_compare(option, study)), answer.options[0])
    else:
        plan = answer.options[way if way < len(answer.options) else 0]
    if study.plan == plan.replace(target=study.target):
        return planning(sim, study)
    others = "; ".join(lower_first(option.name) for option in answer.options if option is not plan)
    more = points(f"Other ways to the target: {others}." if others else None, caveat)
    headline = _outcome(plan, study.baseline, "this proposal") if answer.ways else words.verdict(answer)
    part = Chapter(
        "A proposed plan, not yet adopted", headline, _content(plan, study) + more, _chart(plan, study.baseline)
    )
    return plan, [part, in_people(plan, study.baseline)]


def _adopted(plan: Plan, study: Study) -> Chapter:
    baseline, said = study.baseline, _content(plan, study)
    headline = _outcome(plan, baseline, "the adopted plan")
    if now := tracking.progress(plan, baseline):
        said = [*points(plan_progress.cause(plan, baseline, now), words.adopted(plan, baseline)), *said[1:]]
        headline = plan_progress.standing(plan, baseline, now)
    return Chapter(_TOPIC, headline, said, _chart(plan, baseline, now))


def _outcome(plan: Plan, baseline: Institution, name: str) -> str:
    target = check_of(plan, baseline).words
    return f"The target is {target}. In the simulation, {name} gets there {times(plan.course.chance)}."


def _content(plan: Plan, study: Study) -> list[Point]:
    """Its result, then each lever with its usual actions, then any money."""
    result = (
        f"{words.result(check_of(plan, study.baseline), plan.course)} The test is {odds(plan.target.chance)}, and "
        f"with no change it is reached {times(plan.no_change.chance)}."
    )
    levers = [
        Point(f"{_usually(step.actions)} {step.caution}".strip(), step.instruction)
        for step in steps(plan, study.baseline)
    ]
    money = costs(plan, study.target)
    priced = [Point(words.money(money, plan.target.year), "At the prices entered")] if money else []
    return [Point(result, plan.name), *levers, *priced]


def _chart(plan: Plan, baseline: Institution, now: tracking.PlanProgress | None = None) -> LineChart:
    check, course, years = check_of(plan, baseline), plan.course, range(plan.target.year + 1)
    series = [
        Series("The plan", course.mean, _PLANNED),
        Series("No change", plan.no_change.mean, NEUTRAL.colour),
        Series(f"Target, {check.value}", [plan.target.value] * len(years), INK, dashed=True),
    ]
    if now and now.actual:
        series.append(Series("Counted", [now.actual.get(year) for year in years], INK, counted=True))
    about = f"Milestones: {lower_first(check.label)}. {BAND}"
    edges = band(course.low, course.high, _PLANNED)
    return LineChart(about, check.measure.unit, year_labels(check.institution, years), series, edges)


def no_plan_yet(study: Study) -> Chapter:
    kinds = dict.fromkeys(type(lever) for scenario in study.scenarios for lever in scenario.interventions)
    said = [
        Point(f"{study.baseline.groups.fill(kind.summary)} {_usually(kind.actions)}".strip(), kind.title)
        for kind in kinds
    ]
    how = "Parity Lab's Plan page turns a target and a year into people to hire, to promote and to keep."
    helpful = None if preset_of(study.baseline) else most_helpful(study.baseline)
    levers = " These are the levers behind the options." if kinds else ""
    return Chapter(_TOPIC, f"No plan has been chosen yet.{levers}", [*said, Point(how, "Next"), *points(helpful)])


def _usually(actions: Sequence[str]) -> str:
    return f"Usual actions: {listing([lower_first(action) for action in actions])}." if actions else ""
