"""A plan's milestones, its people and its actions, as tables."""

from parity_lab.analysis.plan.people import people_rows
from parity_lab.analysis.plan.plan_figures import planned_targets
from parity_lab.reports.documents.pieces import Cell, Chapter, Figure, TextTable, points
from parity_lab.reports.sentences import plan_actions, plan_people
from parity_lab.reports.sentences.plan_terms import measure_label, no_plan
from parity_lab.study.action import Action
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Plan
from parity_lab.study.units import PEOPLE, POINTS
from parity_lab.study.words import lower_first, upper_first

_ACTION_COLUMNS = ("Lever", "Action", "Owner", "Done by", "Measure of success", "Finding that it answers", "Evidence")
_NARROWEST = 11


def milestone_tables(plan: Plan, baseline: Institution) -> list[TextTable]:
    """Return a table for each target."""
    tables = []
    for planned in planned_targets(plan, baseline):
        check = planned.check
        rows: list[list[Cell]] = [
            [upper_first(check.institution.when(year)), *(Figure(value, check.measure.unit) for value in figures)]
            for year, *figures in planned.rows[plan.years.start if plan.years.start > 1 else 0 :]
        ]
        header = ["Year", "Plan", "Low (10%)", "High (90%)", upper_first(no_plan(check.institution))]
        tables.append(TextTable(f"Milestones: {lower_first(measure_label(check))}", header, rows))
    return tables


def yearly_people_table(plan: Plan, baseline: Institution) -> TextTable:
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
    return TextTable(caption + actual, header, cells)


def in_people(plan: Plan, baseline: Institution) -> Chapter | None:
    """Return whole people over the plan's span, or None where nobody moves."""
    header, rows = plan_people.span_cells(plan, baseline)
    if len(header) == 1:
        return None
    caption = plan_people.span_caption(plan, baseline)
    headline, *more = plan_people.arrival_sentences(plan, baseline) or [f"{caption}."]
    table = TextTable(
        f"{caption}: simulated averages, in whole people", [name.replace(": ", ":\n") for name in header], rows
    )
    return Chapter("The plan, in people", headline, points(*more), table=table)


def the_actions(plan: Plan, baseline: Institution) -> Chapter:
    """Return the table of actions. A lever with no action yet gets a row to fill in."""
    rows: list[list[Cell]] = []
    for words in plan_actions.lever_words(plan, baseline):
        unfilled = [Action(lever=words.lever)] if words.lever else []
        for action in list(words.actions.values()) or unfilled:
            rows.append(
                [
                    words.instruction,
                    action.what or "To be chosen",
                    action.owner or plan_actions.NOT_SET,
                    plan_actions.due_date(action),
                    action.success or words.success,
                    action.finding or words.finding,
                    plan_actions.evidence_line(action, plan, baseline) if action.what else "",
                ]
            )
    table = TextTable("", _ACTION_COLUMNS, rows, _widths(rows))
    return Chapter("The actions", plan_actions.actions_headline(plan), points(plan_actions.UNKNOWN_EFFECT), table=table)


def _widths(rows: list[list[Cell]]) -> list[int]:
    """Return widths that grow with each column's amount of text, though more slowly, so that none is squeezed out."""
    lengths = (sum(len(str(row[i])) for row in rows) / max(len(rows), 1) for i in range(len(_ACTION_COLUMNS)))
    return [max(_NARROWEST, round(length**0.65)) for length in lengths]


def _people(count: float | None) -> Figure:
    return Figure(count, POINTS if isinstance(count, float) and count < 10 else PEOPLE)
