"""The chapters on the plan: the one that was adopted, as it was stored, or else a proposal for the study's targets."""

from typing import NamedTuple

from parity_lab.analysis.plan.basis_changes import at_adoption
from parity_lab.analysis.plan.catching_up import catch_up
from parity_lab.analysis.plan.plan_figures import PlannedTarget, costs, planned_targets
from parity_lab.analysis.plan.search import SearchResult, find_plan
from parity_lab.analysis.plan.tracking import TargetProgress, progress
from parity_lab.editing.adopting import targets_ahead
from parity_lab.editing.plan_scenario import plan_scenario
from parity_lab.loading.presets import preset_of
from parity_lab.reports.documents.outlook import BAND, band, today_mark, year_labels
from parity_lab.reports.documents.pieces import Chapter, LineChart, Point, Series, points
from parity_lab.reports.documents.plan_options import the_ways
from parity_lab.reports.documents.plan_risks import the_risks
from parity_lab.reports.documents.plan_tables import in_people, the_actions
from parity_lab.reports.palette import INK, NEUTRAL, look
from parity_lab.reports.sentences import plan as words
from parity_lab.reports.sentences import plan_progress
from parity_lab.reports.sentences.plan_terms import instructions, measure_label, no_plan
from parity_lab.reports.sentences.rate_origins import most_helpful
from parity_lab.reports.sentences.yardstick import yardstick_sentence
from parity_lab.running.simulator import Simulator
from parity_lab.study.errors import StudyError
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from parity_lab.study.words import listing, lower_first, upper_first

_TOPIC, _PROPOSAL, _PROGRESS = "The plan", "A proposed plan, not yet adopted", "Are we on track?"
_PLANNED = look(3).colour


class PlanChapters(NamedTuple):
    """What a document says of the plan. A study with neither a plan nor a target has none of it."""

    plan: Plan | None = None
    options: Chapter | None = None
    targets: tuple[Chapter, ...] = ()
    """The plan and its first target, then each other target."""
    progress: Chapter | None = None
    people: Chapter | None = None
    actions: Chapter | None = None
    risks: Chapter | None = None

    @property
    def lead(self) -> str | None:
        """The one sentence that a document with a plan opens with."""
        return (self.progress or self.targets[0]).headline if self.plan else None

    @property
    def chapters(self) -> list[Chapter]:
        """The plan's chapters in reading order, except the one on the options."""
        return [chapter for chapter in (*self.targets, self.progress, self.people, self.actions, self.risks) if chapter]


def planning(sim: Simulator, study: Study, way: int | None = None) -> PlanChapters:
    """Return the chapters on the plan.

    `way` numbers the proposal that is on the screen. Without it the adopted plan comes first, then one in Compare.
    """
    if study.plan and way is None:
        return _adopted(sim, study, study.plan)
    if not study.target:
        return PlanChapters()
    try:
        answer = find_plan(sim, study, study.target)
    except StudyError as error:
        return PlanChapters(targets=(Chapter(_TOPIC, "No plan could be searched for.", points(str(error))),))
    if not answer.options:
        caveat = words.caveat(answer, study.assumptions.replicates)
        return PlanChapters(targets=(Chapter(_TOPIC, words.verdict(answer), points(caveat)),))
    if way is None:
        plan = next((option for option in answer.options if plan_scenario(option, study)), answer.options[0])
    else:
        plan = answer.options[way if way < len(answer.options) else 0]
    if study.plan and study.plan.replace(actions=()) == plan.replace(target=study.target):
        return _adopted(sim, study, study.plan)
    return _proposed(sim, study, plan, answer)


def no_plan_yet(study: Study) -> Chapter:
    """Return the chapter that stands in for a plan: the levers behind the scenarios, and what to do next."""
    kinds = dict.fromkeys(type(lever) for scenario in study.scenarios for lever in scenario.interventions)
    said = []
    for kind in kinds:
        usual = f" Usual actions: {listing([*map(lower_first, kind.actions)])}." if kind.actions else ""
        said.append(Point(f"{study.baseline.groups.fill(kind.summary)}{usual}", kind.title))
    how = "Parity Lab's Plan page turns a target and a year into people to hire, to promote and to keep."
    helpful = None if preset_of(study.baseline) else most_helpful(study.baseline)
    levers = " These are the levers behind the options." if kinds else ""
    return Chapter(_TOPIC, f"No plan has been chosen yet.{levers}", [*said, Point(how, "Next"), *points(helpful)])


def _proposed(sim: Simulator, study: Study, plan: Plan, answer: SearchResult) -> PlanChapters:
    baseline = study.baseline
    headline = words.plan_headline(plan, baseline, "this proposal") if answer.ways else words.verdict(answer)
    first, *others = _target_chapters(plan, study, [], _PROPOSAL)
    caveat = points(words.caveat(answer, study.assumptions.replicates))
    return PlanChapters(
        plan,
        the_ways(plan, baseline, "Proposed"),
        (first._replace(headline=headline, points=[*first.points, *caveat]), *others),
        people=in_people(plan, baseline),
        actions=the_actions(plan, baseline) if answer.ways else None,
        risks=the_risks(sim, study, plan, plan.target),
    )


def _adopted(sim: Simulator, study: Study, plan: Plan) -> PlanChapters:
    baseline, tracked, ahead = study.baseline, progress(plan, study.baseline), targets_ahead(study)
    first, *others = _target_chapters(plan, study, tracked, _TOPIC)
    if not tracked:
        first = first._replace(headline=words.plan_headline(plan, baseline, "the adopted plan"))
    return PlanChapters(
        plan,
        the_ways(plan, baseline, "Adopted"),
        (first, *others),
        _progress(sim, study, plan, tracked),
        in_people(plan, baseline),
        the_actions(plan, baseline),
        the_risks(sim, study, plan, ahead) if ahead else None,
    )


def _progress(sim: Simulator, study: Study, plan: Plan, tracked: list[TargetProgress]) -> Chapter | None:
    """Return what has happened since the plan was adopted, unless its one target's chapter has said it all."""
    notice, takes = plan_progress.basis_notice(plan, study), _what_it_now_takes(sim, study)
    if not tracked:
        return Chapter(_PROGRESS, notice, points(words.adopted(plan, study.baseline))) if notice else None
    said = []
    if len(tracked) > 1:
        said = [Point(plan_progress.standing(now), upper_first(now.planned.check.short)) for now in tracked]
    said += [Point(takes, "What it now takes")] if takes else []
    said += points(notice)
    return Chapter(_PROGRESS, plan_progress.progress_headline(tracked), said) if said else None


def _what_it_now_takes(sim: Simulator, study: Study) -> str | None:
    try:
        found = catch_up(sim, study)
    except StudyError as error:
        return f"What it now takes could not be worked out. {error}"
    return plan_progress.what_it_now_takes(found, study) if found else None


def _target_chapters(plan: Plan, study: Study, tracked: list[TargetProgress], topic: str) -> list[Chapter]:
    """Return a chapter for each target. The first also says what the plan asks for and costs."""
    targets, frame = planned_targets(plan, study.baseline), plan.frame(study.baseline)
    start = at_adoption(plan, study.baseline).replace(senior_from=plan.senior_from)
    chapters = []
    for position, planned in enumerate(targets):
        now, name = tracked[position] if tracked else None, upper_first(planned.check.short)
        headline = plan_progress.standing(now) if now else f"The target is {planned.check.words}."
        if now and len(targets) > 1:
            headline = f"{name}. {headline}"
        said = points(*plan_progress.cause(now, plan).splitlines()) if now else []
        said.append(Point(words.expectation(planned), f"{name}, when the plan was made" if now else name))
        if start.year == plan.year and (pace := yardstick_sentence(planned.check.target, start)):
            said.append(Point(pace, "The pace"))
        title = f"{topic}: target {position + 1}" if position else topic
        chapters.append(Chapter(title, headline, said, _chart(planned, now)))
    asked = [Point(f"{upper_first(instructions(plan.interventions, frame))}.", plan.name)]
    if effects := words.effects(plan.way, plan, study.baseline):
        asked.append(Point(" ".join(effects), "What else it does"))
    if priced := costs(plan, study.target):
        asked.append(Point(words.money(priced), "At the prices entered"))
    first, *others = chapters
    return [first._replace(points=[*first.points, *asked]), *others]


def _chart(planned: PlannedTarget, now: TargetProgress | None) -> LineChart:
    check, expected, years = planned.check, planned.expected, range(planned.check.target.year + 1)
    series = [
        Series("The plan", expected.mean, _PLANNED),
        Series(upper_first(no_plan(check.institution)), planned.no_change.mean, NEUTRAL.colour),
        Series(f"Target, {check.shown_value}", [check.target.value] * len(years), INK, dashed=True),
    ]
    if now and now.actual:
        series.append(Series("Counted", [now.actual.get(year) for year in years], INK, counted=True))
    series += today_mark(check.institution, years, planned.no_change.mean)
    about = f"Milestones: {lower_first(measure_label(check))}. {BAND}"
    edges = band(expected.low, expected.high, _PLANNED)
    return LineChart(about, check.measure.unit, year_labels(check.institution, years), series, edges)
