"""The last year as bars: careers by level, strain, the pay gap and leavers."""

import math
from collections.abc import Sequence

import numpy as np

from parity_lab.baselines.presets import is_real
from parity_lab.compare.charts.panels import (
    Comparison,
    LegendEntry,
    benchmark_key,
    round_up,
    target_key,
    target_mark,
    target_on,
    today_key,
    with_range,
)
from parity_lab.compare.charts.rows import FIGURE_ROOM, BarRows
from parity_lab.compare.leads import lead, leavers_lead, pay_gap_lead, strain_lead
from parity_lab.compare.outcomes import Outcome
from parity_lab.compare.target_check import TargetCheck
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import (
    COST,
    COST_PARTS,
    LEAVERS,
    LEAVERS_BY_CAUSE,
    PAY_GAP,
    PAY_GAP_PARTS,
    SHARE,
    Metric,
    ratio,
)
from parity_lab.engine.runs import Runs, average, leaving_rate, spread
from parity_lab.output.palette import INK, NEUTRAL, PART_COLOURS, look
from parity_lab.output.plotting import Spec, literal
from parity_lab.output.tables import Table
from parity_lab.study.groups import BOTH, FIRST
from parity_lab.study.institution import AT_ALL, SENIOR, scope_names
from parity_lab.study.study import Study
from parity_lab.study.words import CHANGE, PERCENT, Unit, upper_first


def careers(study: Study, results: Sequence[Runs], scope: int, width: int) -> Comparison:
    """Return the chart of the first group's share at each level in the last year, against today's and the benchmark."""
    institution, unit, cases = study.baseline, SHARE.unit, [case.name for case in study.cases]
    scopes = list(range(len(institution.levels)))
    check = target_on(study, SHARE, year=study.assumptions.years)
    marked = check.scope if check else None
    if marked is not None and marked not in scopes:
        scopes.append(marked)  # a row of its own, to carry the mark
    names = [institution.level_names[at] if at >= 0 else scope_names(institution).get(at, SENIOR) for at in scopes]
    today, parity = average(results[0][SHARE][0, scopes, FIRST]).tolist(), institution.benchmark
    last = [spread(runs[SHARE][-1, scopes, FIRST]) for runs in results]
    highest = max(parity, *today, *(float(figures.mean.max()) for figures in last), check.target.value if check else 0)
    rows = BarRows(names, 0, min(1.0, math.ceil(highest * 5 + 0.1) / 5), width)
    focus, when = {scope, *institution.levels_in(scope)}, institution.when(study.assumptions.years)
    now = upper_first(institution.now)

    def panel(case: int) -> list[Spec]:
        colours = [look(case).faded(1 if at in focus else 0.4) for at in scopes]
        hover = [
            f"{literal(name)}<br>{now}: {unit.show(today[i])}<br>{upper_first(when)}: {with_range(last[case], i, unit)}"
            for i, name in enumerate(names)
        ]
        return [
            rows.track(),
            rows.bars(last[case].mean, colours, hover),
            rows.marks([parity] * len(names), NEUTRAL.colour, "dot"),
            rows.marks(today, INK),
            *rows.words([unit.show(mean) for mean in last[case].mean]),
            *(
                [target_mark(check.target.value, rows.middles[scopes.index(marked)])]
                if check and marked is not None
                else []
            ),
        ]

    pale = "" if focus.issuperset(scopes) else " The headline leaves out the faded bars."
    return Comparison(
        lead(study, results, scope),
        f"The share of {institution.groups.people()} at each level in {when}.{pale}",
        cases,
        [panel(case) for case in range(len(cases))],
        *rows.axes,
        [today_key(institution), benchmark_key(institution), *([target_key(check)] if check else [])],
        lambda: Table(
            ["Level", now, *cases],
            [[name, unit.show(today[i]), *(with_range(f, i, unit) for f in last)] for i, name in enumerate(names)],
        ),
        rows.height,
        FIGURE_ROOM,
    )


def _stacked(
    study: Study,
    width: int,
    title: str,
    about: str,
    names: Sequence[str],
    parts: dict[str, Array],
    unit: Unit,
    today: Sequence[float] = (),
    check: TargetCheck | None = None,
) -> Comparison:
    """Return a chart of stacked bars. Each part is an array of (case, row), top row first. A target marks that row."""
    cases, sizes = [case.name for case in study.cases], np.array(list(parts.values()))[..., ::-1]
    totals, known = sizes.sum(axis=0), np.nan_to_num(sizes)
    rising, falling = np.maximum(known, 0).cumsum(axis=0), np.minimum(known, 0).cumsum(axis=0)
    bases = np.where(known >= 0, rising, falling) - known
    marked = np.nan_to_num([0, *today, check.target.value if check else 0])
    low, high = min(falling.min(), marked.min()), max(rising.max(), marked.max())
    rows = BarRows(names[::-1], -round_up(-low) if low < 0 else 0, round_up(high) if high > 0 or low == 0 else 0, width)
    shown = [[unit.show_parts(sizes[:, case, row].tolist()) for row in range(len(names))] for case in range(len(cases))]

    def panel(case: int) -> list[Spec]:
        colours = PART_COLOURS if len(parts) > 1 else [look(case).colour]
        stack = [
            rows.bars(sizes[i, case], colour, [f"{part}: {row[i]}" for row in shown[case]], bases[i, case])
            for i, (part, colour) in enumerate(zip(parts, colours, strict=False))
        ]
        marks = [rows.marks(today[::-1], INK), *([target_mark(check.target.value, rows.middles[-1])] if check else [])]
        if unit.signed:
            marks.append(rows.marks([0] * len(names), NEUTRAL.colour))
        return [rows.track(), *stack, *marks, *rows.words([unit.show(total) for total in totals[case]])]

    key = [
        LegendEntry(part, "fill", colour) for part, colour in zip(parts, PART_COLOURS, strict=False) if len(parts) > 1
    ]
    return Comparison(
        title,
        about,
        cases,
        [panel(case) for case in range(len(cases))],
        *rows.axes,
        [*key, *([today_key(study.baseline)] if today else []), *([target_key(check)] if check else [])],
        lambda: Table(
            ["Scenario", "For", *parts, "In all"],
            [
                [name, rows.names[row], *shown[case][row], unit.show(totals[case, row])]
                for case, name in enumerate(cases)
                for row in reversed(range(len(names)))
            ],
        ),
        rows.height,
        FIGURE_ROOM,
    )


def meeting_changes(
    study: Study, results: Sequence[Runs], scope: int, width: int, title: str, what: str, parts: Sequence[Metric]
) -> Comparison:
    """Return a real institution's meetings as each group's change from the baseline, in the sum of these metrics."""
    figures = np.array([[average(runs[part][-1, scope]) for runs in results] for part in parts])
    changes = ratio(figures - figures[:, :1], figures[:, 0].sum(axis=0))
    labels = [part.label for part in parts] if len(parts) > 1 else ["Change"]
    return _stacked(
        study,
        width,
        title,
        f"The change from the baseline in {what}. Nobody measured that here.",
        [upper_first(study.baseline.groups.one(group)) for group in BOTH],
        dict(zip(labels, changes, strict=True)),
        CHANGE,
    )


def strain(study: Study, results: Sequence[Runs], scope: int, width: int) -> Comparison:
    """Return the chart of each group's strain by its source. For a real institution it shows only the changes."""
    title, sources = strain_lead(study, results, scope), "hearing biased comments, objecting and being confronted"
    if is_real(study.baseline):
        return meeting_changes(study, results, scope, width, title, f"the strain of {sources}", COST_PARTS)
    return _stacked(
        study,
        width,
        title,
        f"Strain adds up {sources}. Its points are not money.",
        [upper_first(study.baseline.groups.one(group)) for group in BOTH],
        {part.label: np.array([average(runs[part][-1, scope]) for runs in results]) for part in COST_PARTS},
        COST.unit,
    )


def pay_gap(study: Study, results: Sequence[Runs], scope: int, width: int) -> Comparison:
    """Return the pay gap's chart. The whole institution comes first, as that is the figure that people quote."""
    scopes = [at for at in dict.fromkeys([AT_ALL, scope]) if at in scope_names(study.baseline)]
    check = target_on(study, PAY_GAP, year=study.assumptions.years)
    return _stacked(
        study,
        width,
        pay_gap_lead(study, results),
        study.baseline.groups.fill(
            "How much less {first} earn than {second}. Levers change who is at which level, not what a level pays."
        ),
        [scope_names(study.baseline)[at] for at in scopes],
        {part.label: np.array([average(runs[part][-1, scopes, FIRST]) for runs in results]) for part in PAY_GAP_PARTS},
        PAY_GAP.unit,
        [Outcome(PAY_GAP, at).mean(results[0], 0) for at in scopes],
        check,
    )


def leavers(study: Study, results: Sequence[Runs], scope: int, width: int) -> Comparison:
    """Return the chart of the share of each group who leave each year, by cause if the runs record one."""
    groups, by_cause = study.baseline.groups, LEAVERS_BY_CAUSE[0] in results[0]
    causes = {cause.label: cause for cause in LEAVERS_BY_CAUSE} if by_cause else {"Leavers": LEAVERS}
    parts = {label: np.array([leaving_rate(runs, cause, scope) for runs in results]) for label, cause in causes.items()}
    return _stacked(
        study,
        width,
        leavers_lead(study, results, scope),
        f"The share who leave each year, up to {study.baseline.when(study.assumptions.years)}."
        + (" No data lies behind leaving over strain." if by_cause else ""),
        [groups.heading(group) for group in BOTH],
        parts,
        PERCENT,
    )
