"""The chapters on what happens if nothing changes, and on the options."""

import math
from collections.abc import Sequence
from itertools import starmap

from parity_lab.baselines.courses import other_courses
from parity_lab.baselines.descriptions import no_plan, other_courses_sentence
from parity_lab.baselines.presets import is_real
from parity_lab.baselines.track_record import track_sentence
from parity_lab.compare.caveats import NOT_MEASURED
from parity_lab.compare.charts import CHARTS
from parity_lab.compare.findings import (
    NEAR_PARITY,
    Agreement,
    Comparison,
    Finding,
    Headline,
    findings,
    headline,
    nearing_parity,
)
from parity_lab.compare.outcomes import ONE_RUN, Outcome
from parity_lab.editing.edits import with_baseline
from parity_lab.engine.results import PAY_GAP, RECEIVED, SHARE, Runs
from parity_lab.output.outline import Chapter, Point, points
from parity_lab.output.tables import Cell, Quantity, Table
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import AT_ALL, Institution, where
from parity_lab.study.study import Study
from parity_lab.study.words import BOTH, SECOND, plural


def if_nothing_changes(sim: Simulator, study: Study, baseline: Runs, scope: int) -> Chapter:
    institution, share = study.baseline, Outcome(SHARE, scope)
    end, parity = headline(share, baseline, None), nearing_parity(sim, study, study.cases[0], baseline, scope)
    said = points(
        _range(end, study.assumptions.replicates),
        f"{parity}." if parity.endswith("today") else f"{parity}. {NEAR_PARITY}",
        other_courses_end(sim, study, scope),
        None if is_real(institution) else _meetings(baseline, institution, scope),
        _pay_gap(baseline, institution) if institution.has_pay else None,
    )
    if record := track_sentence(institution):
        said.append(Point(record, "Track record"))
    chart = CHARTS["share"].build(Comparison(study.replace(scenarios=()), [baseline], scope))
    return Chapter("With no new action" if institution.course else "If nothing changes", chart.title, said, chart)


def _range(end: Headline, runs: int) -> str | None:
    if runs == 1:
        return "This is one simulated future, so chance could give another."
    return f"The middle 80% of {runs:,} simulated futures end at {end.range}." if end.low < end.high else None


def _meetings(baseline: Runs, institution: Institution, scope: int) -> str | None:
    """Return what each group hears in a made-up example's meetings."""
    heard, groups = [Outcome(RECEIVED, scope, group).mean(baseline) for group in BOTH], institution.groups
    if any(map(math.isnan, heard)):
        return None
    first, second = map(RECEIVED.unit.show, heard)
    there = where(institution, scope)
    return (
        f"In 100 meetings {there}, {groups.one()} then hears {first} biased comments and {groups.one(SECOND)} {second}."
    )


def _pay_gap(baseline: Runs, institution: Institution) -> str:
    gap = Outcome(PAY_GAP, AT_ALL)
    today, end = gap.mean(baseline, 0), gap.mean(baseline)
    if math.isnan(today) or math.isnan(end):
        return "There is no pay gap to follow while one group has nobody in it."
    if gap.show(today) == gap.show(end):
        return f"With {no_plan(institution)}, the pay gap stays at {gap.show(end)}."
    return f"With {no_plan(institution)}, the pay gap goes from {gap.show(today)} to {gap.show(end)}."


def other_courses_end(sim: Simulator, study: Study, scope: int) -> str | None:
    """Return a sentence on where the share ends on the courses that the baseline does not take, if it has any."""
    if study.baseline.returns:  # their band is far wider than the courses are apart
        return None
    share, study = Outcome(SHARE, scope), study.replace(scenarios=())
    ends = {
        course: share.show(share.mean(sim.run(with_baseline(study, other).study, (), meetings=False)))
        for course, other in other_courses(study.baseline).items()
    }
    return other_courses_sentence(study.baseline, ends) if ends else None


def the_options(study: Study, results: Sequence[Runs], scope: int, meetings: bool) -> Chapter | None:
    """Return the chapter on Compare's scenarios, if there are any. Without `meetings`, it keeps to careers and pay."""
    if not study.scenarios:
        return None
    institution, found = study.baseline, findings(study, results, scope)
    when = institution.when(study.assumptions.years)
    shown = [
        Outcome(SHARE, scope),
        *[Outcome(PAY_GAP, AT_ALL)] * institution.has_pay,
        *[Outcome(RECEIVED, scope)] * meetings,
    ]
    rows = [
        [
            f"{finding.name}\n{'; '.join(finding.changes)}",
            *(f"{item.shown}\n{item.difference}".strip() for item in finding.headlines if item.outcome.plain in shown),
        ]
        for finding in found
    ]
    header = ["Scenario", *(outcome.label(institution) for outcome in shown)]
    chart = CHARTS["share"].build(Comparison(study, results, scope))
    table = Table(header, rows, f"In {when}, with each change from the baseline")
    return Chapter(
        "The options", chart.title, points(NOT_MEASURED if meetings and is_real(institution) else None), chart, table
    )


def the_pay_gap(study: Study, results: Sequence[Runs], scope: int) -> Chapter | None:
    if not study.baseline.has_pay:
        return None
    chart = CHARTS["pay"].build(Comparison(study, results, scope))
    return Chapter("The pay gap", chart.title, chart=chart)


def figures_table(study: Study, found: Sequence[Finding], checks: Sequence[Sequence[Agreement]] = ()) -> Table:
    """Return every headline figure with its range and its change. `checks` are each scenario's under the rule sets."""
    holds = {(case, item.outcome): item.holds for case, items in enumerate(checks, 1) for item in items}

    def cell(case: int, item: Headline) -> str:
        mark = {True: "✓", False: "✗", None: ""}[holds.get((case, item.outcome.plain))]
        figure = f"{item.shown} ({item.range})" if item.range else item.shown
        return f"{figure}\n{item.difference} {mark}".strip()

    rows = [
        [row[0].outcome.label(study.baseline), *starmap(cell, enumerate(row))]
        for row in zip(*(finding.headlines for finding in found), strict=True)
    ]
    caption = (
        f"Each figure is the average of {plural(study.assumptions.replicates, 'simulated future')}. Its range holds "
        "8 in 10 of them. “No clear change” means that chance could explain the difference."
    )
    if checks:
        caption += " ✓: the direction holds under all three versions of the research; ✗: they disagree."
    return Table([f"In {study.baseline.when(study.assumptions.years)}", *(one.name for one in found)], rows, caption)


def all_figures(study: Study, found: Sequence[Finding]) -> Table:
    """Return every headline figure of every scenario, as numbers."""
    rows: list[list[Cell]] = []
    for case, finding in enumerate(found):
        for item, base in zip(finding.headlines, found[0].headlines, strict=True):
            if item.is_unmeasured:
                continue
            unit = item.outcome.unit
            moved = Quantity((unit.rounded(item.mean) - unit.rounded(base.mean)) / unit.scale, unit.of_difference)
            clear = ONE_RUN if item.change and item.change.untold else "a clear change"
            change: list[Cell] = [moved, clear if item.differs else item.difference] if case else ["", ""]
            figures = (Quantity(value, unit) for value in (item.mean, item.low, item.high))
            rows.append([finding.name, item.outcome.label(study.baseline), *figures, *change])
    header = ["Scenario", "Figure", "Average", "Low (10%)", "High (90%)", "Change from baseline", "Read as"]
    return Table(header, rows, f"The figures for {study.baseline.when(study.assumptions.years)}, simulated")
