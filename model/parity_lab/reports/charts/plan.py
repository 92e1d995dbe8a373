"""A plan's milestones, and each scenario's chance of being at the target."""

from collections.abc import Mapping

import numpy as np

from parity_lab.analysis.plan.plan_figures import PlannedTarget
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.engine.runs import Spread
from parity_lab.reports.palette import INK, NEUTRAL, TARGET_COLOUR, look
from parity_lab.reports.plotting import BANDS, Chart, Spec, banded, figure, line, literal
from parity_lab.reports.sentences.plan_terms import measure_label, no_plan
from parity_lab.reports.tables import records
from parity_lab.study.institution import this_year
from parity_lab.study.words import upper_first

PLAN_LOOK, _ACTUAL_LOOK = look(3), look(4)


def milestones_chart(planned: PlannedTarget, actual: Mapping[int, float]) -> Chart:
    """Return one target's milestones. `actual` is what has happened since, by the plan's year."""
    check, rows = planned.check, planned.rows
    unit, start = check.measure.unit, check.institution.year or 0
    years, form = [start + row.year for row in rows], f",.{unit.digits}f"
    _, mean, low, high, unaided = np.array(rows, float).T * unit.scale
    unaided_name = upper_first(no_plan(check.institution))
    target = {years[-1]: check.target.value * unit.scale}
    traces = [
        *banded("Plan", PLAN_LOOK, years, Spread(mean, low, high), form),
        line(unaided_name, NEUTRAL, years, unaided, form),
        _marks(f"Target: {check.shown_value}", target, form, INK, "circle-open-dot"),
    ]
    if 0 < (today := check.institution.years_until(this_year())) < len(years):
        traces.append(_marks(f"Today, {this_year()}", {this_year(): unaided[today]}, form, TARGET_COLOUR, "line-ns"))
    if actual:
        happened = {start + year: value * unit.scale for year, value in actual.items()}
        traces.append(_marks("What happened", happened, form, _ACTUAL_LOOK.colour, "diamond"))
    last, columns = rows[-1], ["Year", "Plan", "From", "To", unaided_name]

    def numbers(year: int) -> list[str]:
        shown = [check.institution.when(year), *map(check.show, rows[year][1:])]
        return [*shown, check.show(actual.get(year))] if actual else shown

    return Chart(
        f"Milestones: {check.show(last.plan)} in {check.when} on average, "
        f"against {check.show(last.no_change)} with {no_plan(check.institution)}.",
        f"{measure_label(check)}, simulated. {BANDS}",
        figure(
            traces,
            _year_axis(check, len(years)),
            {"ticksuffix": unit.suffix if unit.suffix == "%" else ""},
            hovermode="x unified",
            height=340,
        ),
        lambda: records([*columns, "What happened"] if actual else columns, [numbers(row.year) for row in rows]),
    )


def _year_axis(check: TargetCheck, years: int) -> Spec:
    title = "Year" if check.institution.year is None else ""
    return {"title": title, "showgrid": False, "tickformat": "d", **({"dtick": 1} if years < 7 else {})}


def _marks(name: str, points: Mapping[int, float], form: str, colour: str, symbol: str) -> Spec:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": literal(name),
        "x": list(points),
        "y": list(points.values()),
        "cliponaxis": False,
        "marker": {"color": colour, "symbol": symbol, "size": 13, "line": {"width": 2, "color": colour}},
        "hovertemplate": f"%{{y:{form}}}",
    }
