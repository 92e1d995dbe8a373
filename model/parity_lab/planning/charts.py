"""A plan's charts: its milestones, its risks, and each lever's part."""

from collections.abc import Mapping

import numpy as np

from parity_lab.baselines.descriptions import no_plan
from parity_lab.compare.charts import calendar, today_marks, year_axis
from parity_lab.compare.target_check import in_hundred, odds, times
from parity_lab.output.chart import BANDS, GREEN, NEUTRAL, RED, TARGET, Axis, Chart, Look, Mark, Series, rows_chart
from parity_lab.output.tables import Table
from parity_lab.planning.attribution import Split
from parity_lab.planning.figures import PlannedTarget
from parity_lab.planning.risks import Sensitivity
from parity_lab.planning.sentences.answer import measure_label
from parity_lab.planning.sentences.follow_ups import setting_words, split_headline
from parity_lab.study.study import Study
from parity_lab.study.words import PER_HUNDRED, upper_first

_MOST_RISKS = 6


def milestones_chart(planned: PlannedTarget, actual: Mapping[int, float]) -> Chart:
    """Return one target's milestones. `actual` is what has happened since, by the plan's year."""
    check, last = planned.check, planned.rows[-1]
    institution, years = check.institution, calendar(check.institution, last.year)
    _, mean, low, high, unaided = np.array(planned.rows, float).T
    series = [
        Series("Plan", mean, GREEN, at=years, band=(low, high), weight="front"),
        Series(upper_first(no_plan(institution)), unaided, at=years),
    ]
    if actual:
        series.append(Series("What happened", [*actual.values()], RED, "dots", [years[0] + year for year in actual]))
    return Chart(
        f"Milestones: {check.show(last.plan)} in {check.when} on average, "
        f"against {check.show(last.no_change)} with {no_plan(institution)}.",
        f"{measure_label(check)}, simulated. {BANDS}",
        series,
        Axis(check.measure.unit),
        year_axis(institution),
        marks=[
            Mark(f"Target, {check.shown_value}", check.target.value, look=TARGET),
            *today_marks(institution, last.year),
        ],
    )


def waterfall(study: Study, name: str, style: Look, found: Split) -> Chart:
    """Return the chart that steps from the baseline's figure to the scenario's, one lever at a time."""
    outcome, parts = found.outcome, found.shown
    steps = [found.baseline, *parts.values()]
    bars = Series(
        name,
        [*steps, found.scenario],
        shape="bars",
        start=[0, *np.cumsum(steps)[:-1], 0],
        texts=[outcome.show(found.baseline), *map(outcome.show_change, parts.values()), outcome.show(found.scenario)],
        colours=[NEUTRAL.colour, *[style.colour] * len(parts), NEUTRAL.colour],
    )
    basis = " on a research paper's assumptions" if outcome.is_relative else ""
    about = (
        f"{outcome.label(study.baseline)} in {study.baseline.when(study.assumptions.years)}, simulated{basis}. "
        "Each lever's part is what it adds, averaged over every order of adding them."
    )
    if found.runs < study.assumptions.replicates:
        about += f" To be quick, the parts are measured on {found.runs} simulated futures."
    rows = [[t, outcome.show_change(part), "yes" if found.parts[t].direction else "no"] for t, part in parts.items()]
    numbers = Table(
        ["Lever", "Part", "More than chance"], [*rows, ["All together", outcome.show_change(found.whole), ""]]
    )
    chart = rows_chart(split_headline(found), about, outcome.unit, ["Baseline", *parts, name], [bars])
    return chart._replace(numbers=numbers)


def sensitivity_chart(name: str, found: Sensitivity, study: Study) -> Chart:
    """Return the chance at the worst setting of each assumption that lowers it. `name` is the plan's or scenario's."""
    check, centre = found.check, found.centre.with_levers
    lowering = [swing for swing in found.swings if in_hundred(swing.worst[1]) < in_hundred(centre)][:_MOST_RISKS]
    chances = {"As the study stands": centre} | {setting_words(one, one.worst[0]): one.worst[1] for one in lowering}
    colours = [(GREEN if check.enough(chance) else RED).colour for chance in chances.values()]
    bars = Series(name, [in_hundred(chance) / 100 for chance in chances.values()], shape="bars", colours=colours)
    ends = [in_hundred(end) for end in (centre, *(end for swing in found.swings for end in found.span(swing)))]
    moves = f"goes from {min(ends)} to {max(ends)}" if min(ends) < max(ends) else "does not change"
    about = (
        f"Times in 100 that “{name}” reaches {check.short}, with one assumption at the worst of its plausible range. "
        f"The test is {odds(check.needed)}."
    )
    if found.runs < study.assumptions.replicates:
        about += f" To be quick, effects through the meetings are measured on {found.runs} simulated futures."
    rows = [[one.label, setting, *map(times, both)] for one in found.swings for setting, both in one.settings.items()]
    title = f"The chance is {in_hundred(centre)} in 100, and {moves} as assumptions move."
    chart = rows_chart(title, about, PER_HUNDRED, list(chances), [bars])
    return chart._replace(numbers=Table(["Assumption", "Set to", "Reached", "Without the levers"], rows))
