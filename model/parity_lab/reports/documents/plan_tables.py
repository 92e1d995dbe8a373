"""A plan's milestones and its people, as tables."""

from parity_lab.analysis.plan.plan_figures import FLOWS, check_of, milestones, people_rows
from parity_lab.reports.documents.parts import Cell, Chapter, Figure, TextTable, points
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Plan
from parity_lab.study.units import PEOPLE, POINTS
from parity_lab.study.words import lower_first, upper_first


def milestone_table(plan: Plan, baseline: Institution) -> TextTable:
    check = check_of(plan, baseline)
    rows: list[list[Cell]] = [
        [upper_first(check.institution.when(year)), *(Figure(value, check.measure.unit) for value in figures)]
        for year, *figures in milestones(plan)
    ]
    return TextTable(
        f"Milestones: {lower_first(check.label)}", ["Year", "Plan", "Low (10%)", "High (90%)", "No change"], rows
    )


def _people(count: float | None) -> Figure:
    return Figure(count, POINTS if isinstance(count, float) and count < 10 else PEOPLE)


def people_table(plan: Plan, baseline: Institution, only_year: int | None = None) -> TextTable:
    """Each flow under the plan, with no change and, where any is known, in the year before it."""
    frame, rows = plan.frame(baseline), list(people_rows(plan, baseline))
    past = "last year" if plan.year is None else f"in {plan.year}"
    known = [any(row.flows[i].last_year is not None for row in rows) for i in range(len(FLOWS))]
    header = ["Level"]
    for flow, has_past in zip(FLOWS, known, strict=True):
        header += [f"{flow}:\nplan", f"{flow}:\nno change", *([f"{flow}:\nactual {past}"] if has_past else [])]
    cells: list[list[Cell]] = [
        [
            *([] if only_year else [upper_first(frame.when(row.year))]),
            row.level,
            *(
                _people(n)
                for flow, has_past in zip(row.flows, known, strict=True)
                for n in flow[: 3 if has_past else 2]
            ),
        ]
        for row in rows
        if only_year in (None, row.year)
    ]
    when = f"in {frame.when(only_year)}" if only_year else "each year"
    caption = f"{upper_first(baseline.groups.people())} to hire, to promote and to keep {when}"
    return TextTable(caption, header if only_year else ["Year", *header], cells)


def in_people(plan: Plan, baseline: Institution) -> Chapter:
    """The plan's next year."""
    passed = baseline.year - plan.year if baseline.year and plan.year else 0
    table = people_table(plan, baseline, only_year=min(max(passed, 0) + 1, plan.target.year))
    actual = " An actual figure that was not given is worked out from the others." if baseline.history else ""
    said = points(
        f"Plan and no change are simulated averages. To keep is to have still on the staff at the year's end.{actual}",
        "The workbook has every year.",
    )
    return Chapter("The plan, in people", f"{table.caption}.", said, table=table._replace(caption=""))
