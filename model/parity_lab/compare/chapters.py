"""The chapters on what happens if nothing changes, and on the options."""

from parity_lab.baselines.courses import other_courses
from parity_lab.baselines.descriptions import course_name, course_summary, no_plan
from parity_lab.baselines.presets import is_real
from parity_lab.baselines.track_record import track_sentence
from parity_lab.compare.caveats import NOT_MEASURED
from parity_lab.compare.charts import CHARTS
from parity_lab.compare.findings import NEAR_PARITY, Comparison, compared, disagreements, parity_words, parity_year
from parity_lab.compare.outcomes import Outcome, headlines
from parity_lab.editing.edits import with_baseline
from parity_lab.engine.results import PAY_GAP, RECEIVED, SHARE, Runs
from parity_lab.output import Cell, Chapter, Point, Quantity, Table, points
from parity_lab.study import AT_ALL, BOTH, MISSING, SECOND, Institution, joined, listing, plural


def if_nothing_changes(shown: Comparison) -> Chapter:
    shown, institution = shown.only(()), shown.institution
    year, chart = parity_year(shown, 0), CHARTS["share"].build(shown)
    said = points(
        _range(shown),
        joined(f"{parity_words(shown.study, year)}.", None if year == shown.study.age else NEAR_PARITY),
        other_courses_end(shown),
        None if is_real(institution) else _meetings(shown),
        _pay_gap(shown.results[0], institution) if institution.has_pay else None,
    )
    if record := track_sentence(institution):
        said.append(Point(record, "Track record"))
    return Chapter("With no new action" if institution.course else "If nothing changes", chart.title, said, chart)


def _range(shown: Comparison) -> str | None:
    if (runs := shown.study.assumptions.replicates) == 1:
        return "This is one simulated future, so chance could give another."
    (end,) = compared(shown, Outcome(SHARE, shown.scope))
    _, low, high = end.figures
    return f"The middle 80% of {runs:,} simulated futures end at {end.range}." if low < high else None


def _meetings(shown: Comparison) -> str | None:
    """Return what each group hears in a made-up example's meetings."""
    first, second = (Outcome(RECEIVED, shown.scope, group).show(shown.results[0]) for group in BOTH)
    if MISSING in (first, second):
        return None
    groups, there = shown.institution.groups, shown.institution.where(shown.scope)
    return (
        f"In 100 meetings {there}, {groups.one()} then hears {first} biased comments and {groups.one(SECOND)} {second}."
    )


def _pay_gap(baseline: Runs, institution: Institution) -> str:
    today, end = (Outcome(PAY_GAP, AT_ALL).show(baseline, year) for year in (0, -1))
    if MISSING in (today, end):
        return "There is no pay gap to follow while one group has nobody in it."
    moves = f"stays at {end}" if today == end else f"goes from {today} to {end}"
    return f"With {no_plan(institution)}, the pay gap {moves}."


def other_courses_end(shown: Comparison) -> str | None:
    """Return a sentence on where the share ends on the courses that the baseline does not take, if it has any."""
    if shown.institution.returns:  # their band is far wider than the courses are apart
        return None
    share, ends = Outcome(SHARE, shown.scope), []
    for other in other_courses(shown.institution).values():
        runs = shown.sim.run(with_baseline(shown.study, other).study, meetings=False)
        ends.append(f"{share.show(runs)} {course_name(other)}")
    return f"The share would be {listing(ends)}." if ends else None


def the_options(shown: Comparison, meetings: bool) -> Chapter | None:
    """Return the chapter on Compare's scenarios, if there are any. Without `meetings`, it keeps to careers and pay."""
    study, institution = shown.study, shown.institution
    if not study.scenarios:
        return None
    outcomes = headlines(institution, shown.scope)[: 1 + institution.has_pay + meetings]
    changes = [course_summary(study)]
    for case in study.scenarios:
        changes.append("; ".join(lever.describe(institution) for lever in case.interventions))
    rows = [
        [f"{case.name}\n{change or 'No lever is switched on'}", *(joined(o.shown, o.difference, by="\n") for o in row)]
        for case, change, *row in zip(study.cases, changes, *(compared(shown, one) for one in outcomes), strict=True)
    ]
    header = ["Scenario", *(outcome.label(institution) for outcome in outcomes)]
    table = Table(header, rows, f"In {study.last_year}, with each change from the baseline")
    chart, said = CHARTS["share"].build(shown), points(NOT_MEASURED if meetings and is_real(institution) else None)
    return Chapter("The options", chart.title, said, chart, table)


def the_pay_gap(shown: Comparison) -> Chapter:
    chart = CHARTS["pay"].build(shown)
    return Chapter("The pay gap", chart.title, chart=chart)


def figures_table(shown: Comparison, checked: bool = False) -> Table:
    """Return every headline figure with its range and its change and, if `checked`, whether the rule sets agree."""
    study, rows = shown.study, []
    checks = disagreements(shown) if checked and study.scenarios else []
    for outcome in headlines(study.baseline, shown.scope):
        marks = {case: "✗" if own[outcome] else "✓" for case, own in enumerate(checks, 1) if outcome in own}
        cells = [
            joined(joined(one.shown, one.range and f"({one.range})"), joined(one.difference, marks.get(case)), by="\n")
            for case, one in enumerate(compared(shown, outcome))
        ]
        rows.append([outcome.label(study.baseline), *cells])
    caption = (
        f"Each figure is the average of {plural(study.assumptions.replicates, 'simulated future')}. Its range holds "
        "8 in 10 of them. “No clear change” means that chance could explain the difference."
    )
    if checks:
        caption += " ✓: the direction holds under all three versions of the research; ✗: they disagree."
    return Table([f"In {study.last_year}", *(case.name for case in study.cases)], rows, caption)


def all_figures(shown: Comparison) -> Table:
    """Return every headline figure of every scenario, as numbers."""
    study, rows = shown.study, []
    for outcome in headlines(study.baseline, shown.scope):
        unit, found = outcome.as_shown(study.baseline, shown.results[0]).unit, compared(shown, outcome)
        for case, one in zip(study.cases, found, strict=True):
            figures = [Quantity(value, unit) for value in one.figures]
            moved = unit.difference(one.figures[0], found[0].figures[0])
            row: list[Cell] = [case.name, outcome.label(study.baseline), *figures]
            if one is not found[0]:
                rows.append([*row, Quantity(moved, unit.of_difference), one.reading])
            elif not outcome.is_unmeasured(study.baseline):
                rows.append([*row, "", ""])
    header = ["Scenario", "Figure", "Average", "Low (10%)", "High (90%)", "Change from baseline", "Read as"]
    return Table(header, rows, f"The figures for {study.last_year}, simulated")
