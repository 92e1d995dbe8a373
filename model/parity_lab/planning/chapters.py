"""A plan's charts and chapters: of the adopted one, as it was stored, or else of a proposal for the targets."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from parity_lab.baselines.descriptions import most_helpful, no_plan
from parity_lab.baselines.presets import preset_of
from parity_lab.compare.charts import calendar, today_marks, year_axis
from parity_lab.compare.target_check import TargetCheck, at_least, checks_of, in_hundred, odds, times
from parity_lab.editing.edits import CLOSEST, plan_scenario
from parity_lab.output import (
    AMBER,
    BANDS,
    GREEN,
    RED,
    TARGET,
    VIOLET,
    Axis,
    Chapter,
    Chart,
    Mark,
    Point,
    Series,
    Table,
    points,
    rows_chart,
)
from parity_lab.planning.actions import UNKNOWN_EFFECT, actions_headline, evidence_line, lever_words
from parity_lab.planning.answer import (
    arrival_sentences,
    caveat,
    effects,
    instructions,
    money,
    result,
    span_table,
    summary,
    verdict,
    what_is_left,
    yearly_table,
)
from parity_lab.planning.edits import targets_ahead
from parity_lab.planning.record import PlannedTarget, planned_targets
from parity_lab.planning.risks import Sensitivity, sensitivities
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import remark_on
from parity_lab.planning.tracking import actual_figures, at_adoption, basis_notice, progress, report, what_it_now_takes
from parity_lab.running.simulator import Simulator
from parity_lab.study import (
    MISSING,
    PER_HUNDRED,
    PERCENT,
    SECOND,
    Action,
    Institution,
    Plan,
    Study,
    StudyError,
    Target,
    Way,
    distinct,
    listing,
    lower_first,
    plural,
    upper_first,
)

_MOST_RISKS = 6


def measure_label(check: TargetCheck) -> str:
    """Return what a target measures, and where: "Share of women in senior levels"."""
    groups = check.institution.groups
    against = f", against {groups.one(SECOND)}" if check.measure.relative else ""
    return f"{check.metric.label_for(groups)} {check.target.where(check.institution)}{against}"


def milestones_chart(planned: PlannedTarget, baseline: Institution) -> Chart:
    """Return one target's milestones, with what has happened since."""
    check, expected, unaided = planned
    institution, target = check.institution, check.target
    years = calendar(institution, target.year)
    series = [
        Series("Plan", expected.mean, GREEN, at=years, band=(expected.low, expected.high), weight="front"),
        Series(upper_first(no_plan(institution)), unaided.mean, at=years),
    ]
    if actual := actual_figures(check, baseline):
        series.append(Series("What happened", [*actual.values()], RED, "dots", [years[year] for year in actual]))
    title = f"Milestones: {check.show(expected.mean[-1])} in {check.when} on average"
    if unaided.mean[-1] is not None:
        title += f", against {check.show(unaided.mean[-1])} with {no_plan(institution)}"
    return Chart(
        f"{title}.",
        f"{measure_label(check)}, simulated. {BANDS}",
        series,
        Axis(check.measure.unit),
        year_axis(institution),
        marks=[Mark(f"Target, {check.shown_value}", target.value, look=TARGET), *today_marks(institution, target.year)],
    )


def ways_chart(checks: Sequence[TargetCheck], ways: Sequence[Way]) -> Chart:
    """Return each way's chance of reaching each target."""
    series = [
        Series(upper_first(check.short), [in_hundred(way.results[i].chance) / 100 for way in ways], style, "bars")
        for i, (check, style) in enumerate(zip(checks, (GREEN, AMBER, VIOLET), strict=False))
    ]
    return rows_chart("", "Times in 100 that a target is reached.", PER_HUNDRED, [way.name for way in ways], *series)


def risks_chart(name: str, found: Sensitivity) -> Chart:
    """Return the chance of the plan or scenario `name` under the variations that lower it most. Its table has all."""
    check, shown = found.check, [found.usual, *found.risks[:_MOST_RISKS]]
    colours = [(GREEN if check.enough(each.with_levers) else RED).colour for each in shown]
    bars = Series("Reached", [in_hundred(each.with_levers) / 100 for each in shown], shape="bars", colours=colours)
    about = (
        f"Times in 100 that “{name}” reaches the target, with one assumption at an end of its plausible range. "
        f"The test is {odds(check.needed)}, and each figure rests on at least {plural(found.runs, 'simulated future')}."
    )
    rows = [[varied, *map(times, chances)] for varied, *chances in (found.usual, *found.varied)]
    numbers = Table(["Assumption", "Reached", "Without the levers"], rows)
    return rows_chart(found.headline, about, PER_HUNDRED, [each.name for each in shown], bars, numbers=numbers)


_TOPIC, _PROPOSAL, _RISKS = "The plan", "A proposed plan, not yet adopted", "The risks"
_ACTION_COLUMNS = ("Lever", "Action", "Owner", "Done by", "Measure of success", "Finding that it answers", "Evidence")
_NOT_SET = "Not set"


class PlanChapters(NamedTuple):
    """What a document says of the plan. A study with neither a plan nor a target has none of it."""

    plan: Plan | None = None
    lead: str = ""
    """The one sentence that a document with a plan opens with."""
    story: Sequence[Chapter | None] = ()
    actions: Chapter | None = None
    risks: Chapter | None = None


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
        return PlanChapters(story=[Chapter(_TOPIC, "No plan could be searched for.", points(str(error)))])
    baseline, rests_on = study.baseline, caveat(answer, study.assumptions.replicates)
    if not answer.options:
        paces = (remark_on(single, baseline) for single in study.target.each)
        return PlanChapters(story=[Chapter(_TOPIC, verdict(answer), points(*paces, rests_on))])
    if way is None:
        plan = next((option for option in answer.options if plan_scenario(option, study)), answer.options[0])
    else:
        plan = answer.options[way if way < len(answer.options) else 0]
    if study.plan and study.plan.replace(actions=()) == plan.replace(target=study.target):
        return _adopted(sim, study, study.plan)
    headline = summary(plan, baseline, "This proposal" if answer.ways else "No plan was confirmed. The closest")
    opening = Chapter(_PROPOSAL, headline, points(what_is_left(answer), rests_on))
    return _of_plan(sim, study, plan, "Proposed", opening, plan.target)


def _adopted(sim: Simulator, study: Study, plan: Plan) -> PlanChapters:
    since = points(*report(progress(plan, study.baseline)), what_it_now_takes(sim, study), basis_notice(plan, study))
    tracked = Chapter("Are we on track?", since[0].words, since[1:]) if since else None
    opening = Chapter(_TOPIC, summary(plan, study.baseline, "The adopted plan"))
    return _of_plan(sim, study, plan, "Adopted", opening, targets_ahead(study), tracked)


def _of_plan(
    sim: Simulator,
    study: Study,
    plan: Plan,
    status: str,
    opening: Chapter,
    ahead: Target | None,
    tracked: Chapter | None = None,
) -> PlanChapters:
    """Return a plan's chapters. Its risks are to the targets that are still `ahead`."""
    baseline, targets = study.baseline, _targets(plan, study, opening)
    story = [_ways(plan, baseline, status), *targets, tracked, _people(plan, baseline)]
    actions = None if plan.name == CLOSEST else the_actions(plan, baseline)
    return PlanChapters(
        plan, (tracked or targets[0]).headline, story, actions, _risks(sim, study, plan, ahead) if ahead else None
    )


def no_plan_yet(study: Study) -> Chapter:
    """Return the chapter that stands in for a plan: the levers behind the scenarios, and what to do next."""
    kinds = distinct(type(lever) for lever in study.levers)
    said = []
    for kind in kinds:
        usual = f" Usual actions: {listing([*map(lower_first, kind.actions)])}." if kind.actions else ""
        said.append(Point(f"{study.baseline.groups.fill(kind.summary)}{usual}", kind.title))
    how = "Parity Lab's Plan page turns a target and a year into people to hire, to promote and to keep."
    helpful = None if preset_of(study.baseline) else most_helpful(study.baseline)
    levers = " These are the levers behind the options." if kinds else ""
    return Chapter(_TOPIC, f"No plan has been chosen yet.{levers}", [*said, Point(how, "Next"), *points(helpful)])


def _ways(plan: Plan, baseline: Institution, status: str) -> Chapter:
    """Return the plan beside the other ways and no change. `status` marks the plan, as "Adopted" or "Proposed"."""
    frame, sure = plan.frame(baseline), at_least(plan.target.chance)
    checks, unaided = checks_of(plan.target, frame), tuple(each.result for each in plan.no_change.each)
    no_change = Way(name=upper_first(no_plan(frame)), interventions=(), results=unaided, effects=plan.no_change.effects)
    ways = [*plan.ways, no_change]
    rows = [
        [
            f"{way.name}\n{upper_first(instructions(way.interventions, frame))}".strip(),
            *(
                f"{in_hundred(found.chance)} in 100\non average {check.show(found.mean)}"
                for check, found in zip(checks, way.results, strict=True)
            ),
        ]
        for way in ways
    ]
    rows[0][0] = f"{status}: {rows[0][0]}"
    header = ["Way", *(upper_first(check.short) for check in checks)]
    gaps = [PERCENT.show(way.effects.pay_gap) for way in ways]
    if MISSING not in gaps:
        for row, cell in zip([header, *rows], ["Pay gap", *gaps], strict=True):
            row.append(cell)
    headline = f"The search found {plural(len(plan.ways), 'way')} to get there {sure}."
    if plan.name == CLOSEST:
        headline = f"No way was confirmed to get there {sure}. This is the closest."
    caption = f"Each way's simulated chance and average, with its levers from {frame.when(plan.years.start)}"
    return Chapter("The options", headline, (), ways_chart(checks, ways), Table(header, rows, caption))


def _targets(plan: Plan, study: Study, opening: Chapter) -> list[Chapter]:
    """Return a chapter for each target. The first is `opening`, with what the plan asks for and costs."""
    baseline = study.baseline
    start = at_adoption(plan, baseline).replace(senior_from=plan.senior_from)
    asked = [
        Point(f"{upper_first(instructions(plan.interventions, plan.frame(baseline)))}.", plan.name),
        Point(" ".join(effects(plan, baseline)), "What else it does"),
        Point(money(plan, study.target), "At the prices entered"),
    ]
    chapters = []
    for position, planned in enumerate(planned_targets(plan, baseline)):
        chart = milestones_chart(planned, baseline)
        if position:
            chapter = Chapter(f"{opening.topic}: target {position + 1}", result(planned))
        else:
            chapter = opening._replace(points=[*(point for point in asked if point.words), *opening.points])
        pace = remark_on(planned.check.target, start) if start.year == plan.year else None
        if pace and baseline.returns:  # what peers did is the stronger evidence
            chapter, pace = chapter._replace(headline=f"{chapter.headline} {pace}"), None
        said = [*([Point(pace, "The pace")] if pace else []), *chapter.points, Point(chart.title)]
        chapters.append(chapter._replace(points=said, chart=chart, details=[chart.table._replace(caption=chart.title)]))
    return chapters


def _people(plan: Plan, baseline: Institution) -> Chapter | None:
    if not (table := span_table(plan, baseline)):
        return None
    headline, *more = arrival_sentences(plan, baseline) or [f"{table.caption}."]
    return Chapter("The plan, in people", headline, points(*more), table=table, data=[yearly_table(plan, baseline)])


def the_actions(plan: Plan, baseline: Institution) -> Chapter:
    """Return the table of actions. A lever with no action yet gets a row to fill in."""
    rows = [
        [
            lever.instruction,
            action.what or "To be chosen",
            action.owner or _NOT_SET,
            _due_date(action.due) if action.due else _NOT_SET,
            action.success or lever.success,
            action.finding or lever.finding,
            evidence_line(action, plan, baseline) if action.what else "",
        ]
        for lever in lever_words(plan, baseline)
        for action in lever.actions.values() or ([Action()] if lever.lever else [])
    ]
    table = Table(_ACTION_COLUMNS, rows, prose=True)
    return Chapter("The actions", actions_headline(plan), points(UNKNOWN_EFFECT), table=table)


def _due_date(due: date) -> str:
    return f"{due.day} {due:%B %Y}{' (passed)' if due < date.today() else ''}"


def _risks(sim: Simulator, study: Study, plan: Plan, target: Target) -> Chapter:
    """Return the risks to these targets under the plan's levers, counted from the study's own baseline."""
    try:
        found = sensitivities(sim, study, plan.levers_for(study.baseline), target)
    except StudyError as error:
        return Chapter(_RISKS, "The assumptions could not be tried.", points(str(error)))
    riskiest, *others = sorted(found, key=lambda each: (each.risks or [each.usual])[0].with_levers)
    moved_on = plan.year and study.baseline.year != plan.year
    said = points(
        *riskiest.remarks,
        *(each.headline for each in others),
        f"These chances start from the figures for {study.baseline.year}." if moved_on else None,
        *distinct(lever.caution for lever in plan.interventions),
    )
    return Chapter(_RISKS, riskiest.headline, said, risks_chart(plan.name, riskiest))
