"""The last year as bars: careers by level, strain, the pay gap and leavers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parity_lab.analysis.findings import contrast, lead
from parity_lab.analysis.outcomes import Outcome, scope_names, where
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import COST, COST_PARTS, LEAVERS, LEAVERS_BY_CAUSE, PAY_GAP, PAY_GAP_PARTS, SHARE
from parity_lab.engine.runs import Runs, average, leaving_rate, spread
from parity_lab.reports.charts.compare.panels import HEIGHT, Comparison, Key, labels, round_up, rule, with_range
from parity_lab.reports.palette import INK, NEUTRAL, PART_COLOURS, look
from parity_lab.reports.plotting import Spec, categories, literal, shortened, values
from parity_lab.reports.tables import records
from parity_lab.study.groups import BOTH, FIRST
from parity_lab.study.institution import AT_ALL
from parity_lab.study.study import Study
from parity_lab.study.units import PERCENT, Unit
from parity_lab.study.words import exact_percent, upper_first

_ROOMY = 8  # rows up to which each bar has its label above it
_TODAY = Key("Today", "tick", INK)


class _Rows(NamedTuple):
    """Horizontal bars from the bottom up, each with its name and its figure."""

    names: Sequence[str]
    low: float
    high: float
    panels: int

    @property
    def roomy(self) -> bool:
        return len(self.names) <= _ROOMY

    @property
    def thickness(self) -> float:
        return 0.34 if self.roomy else 0.7

    @property
    def height(self) -> int:
        return max(HEIGHT, len(self.names) * (31 if self.roomy else 17))

    @property
    def axes(self) -> tuple[Spec, Spec]:
        count, width = len(self.names), self.high - self.low
        if self.roomy:
            # Few rows keep the height that three would have.
            return {"visible": False, "range": [self.low, self.high]}, {
                "visible": False,
                "range": [min(0, count - 3) - 0.3, count - 0.3],
            }
        names = categories(self.names, 14) | {"range": [-0.5, count - 0.5], "tickfont": {"size": 11}}
        return {"visible": False, "range": [self.low, self.high + 0.35 * width]}, names

    def bars(self, sizes: Array, colour: str | list[str], hover: Sequence[str] = (), base: Array | float = 0) -> Spec:
        return {
            "type": "bar",
            "orientation": "h",
            "x": values(sizes),
            "y": list(range(len(self.names))),
            "base": values(np.broadcast_to(base, len(sizes))),
            "width": self.thickness,
            "marker": {"color": colour},
            "hovertext": list(hover),
            "hoverinfo": "text" if hover else "skip",
        }

    def track(self) -> Spec:
        return self.bars(np.full(len(self.names), self.high - self.low), NEUTRAL.faded(0.14), base=self.low)

    def words(self, figures: Sequence[str]) -> list[Spec]:
        count = len(self.names)
        if not self.roomy:
            return [labels([self.high] * count, range(count), [f" {figure}" for figure in figures], "middle right", 11)]
        above = [row + 0.43 for row in range(count)]
        names = [literal(shortened(name, min(34, 132 // self.panels))) for name in self.names]
        return [
            labels([self.low] * count, above, names, "middle right"),
            labels([self.high] * count, above, [f"<b>{figure}</b>" for figure in figures], "middle left"),
        ]

    def marks(self, at: Sequence[float], colour: str, dash: str = "solid") -> Spec:
        reach = self.thickness / 2 + 0.08
        x = values([position for value in at for position in (value, value, math.nan)])
        y = [position for row in range(len(at)) for position in (row - reach, row + reach, row)]
        return rule([], y, colour, dash) | {"x": x}


def careers(study: Study, results: Sequence[Runs], scope: int) -> Comparison:
    institution, unit = study.baseline, SHARE.unit
    names, cases = institution.level_names, [case.name for case in study.cases]
    today, parity = [level.share for level in institution.levels], institution.benchmark
    last = [spread(runs[SHARE][-1, : len(names), FIRST]) for runs in results]
    highest = max(parity, *today, *(float(figures.mean.max()) for figures in last))
    rows = _Rows(names, 0, min(1.0, math.ceil(highest * 5 + 0.1) / 5), len(cases))
    focus, when = institution.levels_in(scope), institution.when(study.assumptions.years)

    def panel(case: int) -> list[Spec]:
        colours = [look(case).faded(1 if level in focus else 0.4) for level in range(len(names))]
        hover = [
            f"{literal(name)}<br>Today: {unit.show(today[i])}<br>{upper_first(when)}: {with_range(last[case], i, unit)}"
            for i, name in enumerate(names)
        ]
        return [
            rows.track(),
            rows.bars(last[case].mean, colours, hover),
            rows.marks([parity] * len(names), NEUTRAL.colour, "dot"),
            rows.marks(today, INK),
            *rows.words([unit.show(mean) for mean in last[case].mean]),
        ]

    pale = " Pale levels are outside the focus." if len(focus) < len(names) else ""
    return Comparison(
        lead(study, results, scope),
        f"The share of {institution.groups.people()} at each level in {when}.{pale}",
        cases,
        [panel(case) for case in range(len(cases))],
        *rows.axes,
        [_TODAY, Key(f"Benchmark, {exact_percent(parity)}", "dot", NEUTRAL.colour)],
        lambda: records(
            ["Level", "Today", *cases],
            [[name, unit.show(today[i]), *(with_range(f, i, unit) for f in last)] for i, name in enumerate(names)],
        ),
        rows.height,
    )


def _stacked(
    study: Study,
    title: str,
    about: str,
    names: Sequence[str],
    parts: dict[str, Array],
    unit: Unit,
    today: Sequence[float] = (),
) -> Comparison:
    """Each part is (case, row), with rows from the top down."""
    cases, sizes = [case.name for case in study.cases], np.array(list(parts.values()))[..., ::-1]
    totals, known = sizes.sum(axis=0), np.nan_to_num(sizes)
    rising, falling = np.maximum(known, 0).cumsum(axis=0), np.minimum(known, 0).cumsum(axis=0)
    bases = np.where(known >= 0, rising, falling) - known
    marked = np.nan_to_num([0, *today])
    low, high = min(falling.min(), marked.min()), max(rising.max(), marked.max())
    rows = _Rows(
        names[::-1], -round_up(-low) if low < 0 else 0, round_up(high) if high > 0 or low == 0 else 0, len(cases)
    )
    shown = [[unit.show_parts(sizes[:, case, row].tolist()) for row in range(len(names))] for case in range(len(cases))]

    def panel(case: int) -> list[Spec]:
        colours = PART_COLOURS if len(parts) > 1 else [look(case).colour]
        stack = [
            rows.bars(sizes[i, case], colour, [f"{part}: {row[i]}" for row in shown[case]], bases[i, case])
            for i, (part, colour) in enumerate(zip(parts, colours, strict=False))
        ]
        return [rows.track(), *stack, rows.marks(today[::-1], INK), *rows.words([unit.show(t) for t in totals[case]])]

    key = [Key(part, "fill", colour) for part, colour in zip(parts, PART_COLOURS, strict=False) if len(parts) > 1]
    return Comparison(
        title,
        about,
        cases,
        [panel(case) for case in range(len(cases))],
        *rows.axes,
        [*key, _TODAY] if today else key,
        lambda: records(
            ["Scenario", "For", *parts, "In all"],
            [
                [name, rows.names[row], *shown[case][row], unit.show(totals[case, row])]
                for case, name in enumerate(cases)
                for row in reversed(range(len(names)))
            ],
        ),
    )


def strain(study: Study, results: Sequence[Runs], scope: int) -> Comparison:
    groups, there = study.baseline.groups, where(study.baseline, scope)
    return _stacked(
        study,
        contrast(
            study, results, Outcome(COST, scope), lambda x: f"the strain on {groups.one()} {there} is {x} points a year"
        ),
        "Strain adds up hearing biased comments, objecting and being confronted. Its points are not money.",
        [upper_first(groups.one(group)) for group in BOTH],
        {part.label: np.array([average(runs[part][-1, scope]) for runs in results]) for part in COST_PARTS},
        COST.unit,
    )


def pay_gap(study: Study, results: Sequence[Runs], scope: int) -> Comparison:
    scopes, there = list(dict.fromkeys([scope, AT_ALL])), where(study.baseline, scope)
    return _stacked(
        study,
        contrast(study, results, Outcome(PAY_GAP, scope), lambda x: f"the pay gap {there} is {x}"),
        study.baseline.groups.fill(
            "How much less {first} earn than {second}. Levers change who is at which level, not what a level pays."
        ),
        [scope_names(study.baseline)[at] for at in scopes],
        {part.label: np.array([average(runs[part][-1, scopes, FIRST]) for runs in results]) for part in PAY_GAP_PARTS},
        PAY_GAP.unit,
        [Outcome(PAY_GAP, at).mean(results[0], 0) for at in scopes],
    )


def leavers(study: Study, results: Sequence[Runs], scope: int) -> Comparison:
    groups, by_cause = study.baseline.groups, LEAVERS_BY_CAUSE[0] in results[0]
    causes = {cause.label: cause for cause in LEAVERS_BY_CAUSE} if by_cause else {"Leavers": LEAVERS}
    parts = {label: np.array([leaving_rate(runs, cause, scope) for runs in results]) for label, cause in causes.items()}
    first, second = map(PERCENT.show, np.sum(list(parts.values()), axis=0)[0])
    return _stacked(
        study,
        f"In this simulation, {first} of {groups.people()} and {second} of {groups.people(1)} "
        f"{where(study.baseline, scope)} leave each year with no change.",
        f"The share who leave each year, from now to {study.baseline.when(study.assumptions.years)}."
        + (" No data lies behind leaving over strain." if by_cause else ""),
        [groups.heading(group) for group in BOTH],
        parts,
        PERCENT,
    )
