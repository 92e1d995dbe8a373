"""The chapters on the plan: the one that was adopted, as it was stored, or else a proposal for the study's targets."""

from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.baselines.descriptions import no_plan
from parity_lab.baselines.presets import preset_of
from parity_lab.baselines.rate_origins import most_helpful
from parity_lab.compare.target_check import TargetCheck, checks_of, in_hundred
from parity_lab.editing.edits import plan_scenario
from parity_lab.output.chart import AMBER, GREEN, VIOLET, Chart, Series, rows_chart
from parity_lab.output.outline import Chapter, Point, points
from parity_lab.output.tables import Cell, Quantity, Table
from parity_lab.planning.catching_up import catch_up
from parity_lab.planning.charts import milestones_chart, sensitivity_chart
from parity_lab.planning.edits import targets_ahead
from parity_lab.planning.figures import costs, people_rows, planned_targets
from parity_lab.planning.risks import most_at_risk, sensitivities
from parity_lab.planning.search import SearchResult, find_plan
from parity_lab.planning.sentences import actions as plan_actions
from parity_lab.planning.sentences import actions as plan_people
from parity_lab.planning.sentences import answer as words
from parity_lab.planning.sentences import progress as plan_progress
from parity_lab.planning.sentences.actions import UNKNOWN_EFFECT
from parity_lab.planning.sentences.answer import instructions, measure_label, ways_headline, yardstick_sentence
from parity_lab.planning.sentences.follow_ups import main_risk, other_risks
from parity_lab.planning.tracking import TargetProgress, at_adoption, progress
from parity_lab.running.simulator import Simulator
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Action, Plan, TargetResult, Way
from parity_lab.study.study import Study
from parity_lab.study.target import Target
from parity_lab.study.words import PEOPLE, PER_HUNDRED, PERCENT, POINTS, listing, lower_first, upper_first


def the_ways(plan: Plan, baseline: Institution, status: str) -> Chapter:
    """Return the plan beside the other ways and no change. `status` marks the plan, as "Adopted" or "Proposed"."""
    frame = plan.frame(baseline)
    checks = checks_of(plan.target, frame)
    unaided = tuple(milestones.result for milestones in plan.no_change.each)
    ways = [
        *plan.ways,
        Way(name=upper_first(no_plan(frame)), interventions=(), results=unaided, effects=plan.no_change.effects),
    ]
    names = [f"{status}: {plan.name}", *(way.name for way in ways[1:])]
    rows = [
        [f"{name}\n{upper_first(instructions(way.interventions, frame))}".strip(), *map(_cell, checks, way.results)]
        for name, way in zip(names, ways, strict=True)
    ]
    header = ["Way", *(upper_first(check.short) for check in checks)]
    if all(
        gaps := [way.effects and way.effects.pay_gap is not None and PERCENT.show(way.effects.pay_gap) for way in ways]
    ):
        header, rows = [*header, "Pay gap"], [[*row, str(gap)] for row, gap in zip(rows, gaps, strict=True)]
    caption = f"Each way's simulated chance and average, with its levers from {frame.when(plan.years.start)}"
    return Chapter(
        "The options", ways_headline(plan, baseline), (), _chances(checks, ways), Table(header, rows, caption)
    )


def _cell(check: TargetCheck, result: TargetResult) -> str:
    return f"{in_hundred(result.chance)} in 100\non average {check.show(result.mean)}"


def _chances(checks: Sequence[TargetCheck], ways: Sequence[Way]) -> Chart:
    series = [
        Series(upper_first(check.short), [in_hundred(way.results[i].chance) / 100 for way in ways], style, "bars")
        for i, (check, style) in enumerate(zip(checks, (GREEN, AMBER, VIOLET), strict=False))
    ]
    about = f"Times in 100 that {'the' if len(series) == 1 else 'each'} target is reached."
    return rows_chart("", about, PER_HUNDRED, [way.name for way in ways], series)


_RISKS = "The risks"


def the_risks(sim: Simulator, study: Study, plan: Plan, target: Target) -> Chapter:
    """Return the risks to these targets under the plan's levers, counted from the study's own baseline."""
    try:
        found = sensitivities(sim, study, plan.levers_for(study.baseline), target)
    except StudyError as error:
        return Chapter(_RISKS, "The assumptions could not be tried.", points(str(error), UNKNOWN_EFFECT))
    first = most_at_risk(found)
    moved_on = plan.year and study.baseline.year != plan.year
    said = points(
        *other_risks(first),
        *(main_risk(each) for each in found if each is not first),
        f"These chances start from the figures for {study.baseline.year}." if moved_on else None,
        UNKNOWN_EFFECT,
        *dict.fromkeys(lever.caution for lever in plan.interventions),
    )
    return Chapter(_RISKS, main_risk(first), said, sensitivity_chart(plan.name, first, study))


_ACTION_COLUMNS = ("Lever", "Action", "Owner", "Done by", "Measure of success", "Finding that it answers", "Evidence")


def milestone_tables(plan: Plan, baseline: Institution) -> list[Table]:
    """Return a table for each target."""
    tables = []
    for planned in planned_targets(plan, baseline):
        check = planned.check
        rows: list[list[Cell]] = [
            [upper_first(check.institution.when(year)), *(Quantity(value, check.measure.unit) for value in figures)]
            for year, *figures in planned.rows[plan.years.start if plan.years.start > 1 else 0 :]
        ]
        header = ["Year", "Plan", "Low (10%)", "High (90%)", upper_first(no_plan(check.institution))]
        tables.append(Table(header, rows, f"Milestones: {lower_first(measure_label(check))}"))
    return tables


def yearly_people_table(plan: Plan, baseline: Institution) -> Table:
    """Return each year's flows under the plan, without it and, where any is known, in the year before it."""
    frame, rows = plan.frame(baseline), list(people_rows(plan, baseline))
    cases = ["plan", no_plan(frame), "actual last year" if plan.year is None else f"actual in {plan.year}"]
    columns = [
        (flow, case)
        for flow in range(len(plan_people.YEARLY_FLOWS))
        for case in range(len(cases))
        if rows[0].flows[flow][case] is not None
    ]
    header = ["Year", "Level", *(f"{plan_people.YEARLY_FLOWS[flow]}:\n{cases[case]}" for flow, case in columns)]
    cells: list[list[Cell]] = [
        [upper_first(frame.when(row.year)), row.level, *(_people(row.flows[flow][case]) for flow, case in columns)]
        for row in rows
    ]
    caption = (
        f"{upper_first(baseline.groups.people())} to hire, to promote and to keep each year, as simulated averages. "
        "To keep is to have still on the staff at the year's end"
    )
    actual = ". An actual figure that was not given is worked out from the others" if baseline.history else ""
    return Table(header, cells, caption + actual)


def in_people(plan: Plan, baseline: Institution) -> Chapter | None:
    """Return whole people over the plan's span, or None where nobody moves."""
    header, rows = plan_people.span_cells(plan, baseline)
    if len(header) == 1:
        return None
    caption = plan_people.span_caption(plan, baseline)
    headline, *more = plan_people.arrival_sentences(plan, baseline) or [f"{caption}."]
    table = Table(
        [name.replace(": ", ":\n") for name in header], rows, f"{caption}: simulated averages, in whole people"
    )
    yearly = yearly_people_table(plan, baseline)
    return Chapter("The plan, in people", headline, points(*more), table=table, data=[yearly])


def the_actions(plan: Plan, baseline: Institution) -> Chapter:
    """Return the table of actions. A lever with no action yet gets a row to fill in."""
    rows: list[list[Cell]] = []
    for lever in plan_actions.lever_words(plan, baseline):
        unfilled = [Action(lever=lever.lever)] if lever.lever else []
        for action in list(lever.actions.values()) or unfilled:
            rows.append(
                [
                    lever.instruction,
                    action.what or "To be chosen",
                    action.owner or plan_actions.NOT_SET,
                    plan_actions.due_date(action),
                    action.success or lever.success,
                    action.finding or lever.finding,
                    plan_actions.evidence_line(action, plan, baseline) if action.what else "",
                ]
            )
    table = Table(_ACTION_COLUMNS, rows, prose=True)
    return Chapter("The actions", plan_actions.actions_headline(plan), points(plan_actions.UNKNOWN_EFFECT), table=table)


def _people(count: float | None) -> Quantity:
    return Quantity(count, POINTS if isinstance(count, float) and count < 10 else PEOPLE)


_TOPIC, _PROPOSAL, _PROGRESS = "The plan", "A proposed plan, not yet adopted", "Are we on track?"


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
    chapters, tables = [], milestone_tables(plan, study.baseline)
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
        chart = milestones_chart(planned, now.actual if now else {})
        chapters.append(Chapter(title, headline, said, chart, details=[tables[position]]))
    asked = [Point(f"{upper_first(instructions(plan.interventions, frame))}.", plan.name)]
    if effects := words.effects(plan.way, plan, study.baseline):
        asked.append(Point(" ".join(effects), "What else it does"))
    if priced := costs(plan, study.target):
        asked.append(Point(words.money(priced), "At the prices entered"))
    first, *others = chapters
    return [first._replace(points=[*first.points, *asked]), *others]
