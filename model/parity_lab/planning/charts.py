"""A plan's charts: its milestones, its risks, and each lever's part."""

from collections.abc import Sequence

from parity_lab.baselines.descriptions import no_plan
from parity_lab.compare.charts import calendar, today_marks, year_axis
from parity_lab.compare.target_check import TargetCheck, in_hundred, odds, times
from parity_lab.output.chart import (
    AMBER,
    BANDS,
    GREEN,
    RED,
    TARGET,
    VIOLET,
    Axis,
    Chart,
    Mark,
    Series,
    rows_chart,
)
from parity_lab.output.tables import Table
from parity_lab.planning.record import PlannedTarget
from parity_lab.planning.risks import Sensitivity
from parity_lab.planning.tracking import actual_figures
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Way
from parity_lab.study.words import PER_HUNDRED, plural, upper_first

_MOST_RISKS = 6


def measure_label(check: TargetCheck) -> str:
    """Return what a target measures, and where: "Share of women in senior levels"."""
    groups = check.institution.groups
    subject = check.metric.label.format(people=groups.people(), one=groups.one())
    against = f", against {groups.one(SECOND)}" if check.measure.relative else ""
    return f"{subject} {check.target.where(check.institution)}{against}"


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
    return rows_chart("", "Times in 100 that a target is reached.", PER_HUNDRED, [way.name for way in ways], series)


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
    chart = rows_chart(found.headline, about, PER_HUNDRED, [each.name for each in shown], [bars])
    numbers = Table(["Assumption", "Reached", "Without the levers"], rows)
    return chart._replace(scale=Axis(PER_HUNDRED, span=(0, 1.15)), numbers=numbers)  # with room for the figures
