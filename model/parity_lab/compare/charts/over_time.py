"""Year by year: a line with its band for each scenario, led in by the institution's history."""

import math
from collections.abc import Sequence

import numpy as np

from parity_lab.baselines.courses import other_courses
from parity_lab.baselines.descriptions import baseline_label, course_names
from parity_lab.baselines.presets import is_real
from parity_lab.compare.charts.panels import (
    Comparison,
    LegendEntry,
    benchmark_key,
    round_up,
    rule,
    target_key,
    target_mark,
    target_on,
    today_key,
    with_range,
)
from parity_lab.compare.leads import bias_lead, comments_lead, lead
from parity_lab.compare.outcomes import Outcome
from parity_lab.engine.metrics import BIAS, RECEIVED, SHARE, Metric, ratio
from parity_lab.engine.runs import Runs, Spread, average, spread
from parity_lab.output.palette import INK, NEUTRAL, TARGET_COLOUR, look
from parity_lab.output.plotting import BANDS, Spec, banded, literal, values
from parity_lab.output.tables import Table
from parity_lab.study.groups import BOTH, FIRST
from parity_lab.study.institution import Institution, posts, this_year
from parity_lab.study.ladder import expected_path, year_zero
from parity_lab.study.study import Study
from parity_lab.study.words import CHANGE, upper_first

_TALL = 10_000  # beyond any axis, for a line that crosses the whole panel
_FAINT = (look(4).faded(0.55), look(5).faded(0.7))
_AXIS_ROOM, _YEAR_LABEL = 60, 34  # pixels: what a panel's labels and margins take of its width, and one year's label


def _lines(
    study: Study, results: Sequence[Runs], scope: int, metric: Metric, groups: Sequence[int], title: str, about: str
) -> Comparison:
    relative = Outcome(metric, scope).is_unmeasured(study.baseline)
    unit, cases, names = CHANGE if relative else metric.unit, [case.name for case in study.cases], study.baseline.groups
    years = [(study.baseline.year or 0) + year for year in range(study.assumptions.years + 1)]
    yearly = [runs[metric][:, scope] for runs in results]
    if relative:
        yearly = [ratio(figures, average(yearly[0])[..., None]) - 1 for figures in yearly]
    series = [[spread(figures[:, group]) for group in groups] for figures in yearly]

    def line(case: int, i: int) -> list[Spec]:
        figures = series[case][i]
        band, mean = banded(cases[case], look(case), years, Spread(*(column * unit.scale for column in figures)), "")
        who = f"{literal(names.heading(groups[i]))}, " if len(groups) > 1 else ""
        hover = [f"{who}{study.baseline.when(year)}: {with_range(figures, year, unit)}" for year in range(len(years))]
        style = {"color": look(case).colour, "width": 2.5, "dash": "dash" if i else "solid"}
        shown = {"mode": "lines", "line": style, "hovertext": hover, "hoverinfo": "text"}
        return [band | {"fillcolor": look(case).faded(0.2)}, {k: mean[k] for k in ("type", "x", "y")} | shown]

    def ending(case: int) -> str:
        last = [unit.show(figures.mean[-1]) for figures in series[case]]
        if len(groups) > 1:
            last = [f"{names.heading(group)} {shown}" for group, shown in zip(groups, last, strict=True)]
        return f"{', '.join(last)} in {study.baseline.when(study.assumptions.years)}"

    check = None if relative else target_on(study, metric, scope)
    marks = [target_mark(years[check.target.year], check.target.value * unit.scale)] if check else []
    is_later = 0 < study.baseline.years_until(this_year()) <= study.assumptions.years
    today = [rule([this_year()] * 2, [-_TALL, _TALL], TARGET_COLOUR, "dot")] if is_later else []
    top = float(np.nan_to_num([figures.high for case in series for figures in case]).max()) * unit.scale
    styles: list[LegendEntry] = [
        LegendEntry(names.heading(g), "dash" if i else "line", NEUTRAL.colour) for i, g in enumerate(groups)
    ]
    return Comparison(
        title,
        f"{about} {BANDS}",
        cases,
        [
            [*(trace for i in range(len(groups)) for trace in line(case, i)), *marks, *today]
            for case in range(len(cases))
        ],
        _year_axis(years[0], years[-1]),
        {
            "range": [-100 if relative else 0, round_up(max([top, *(mark["y"][0] for mark in marks)]))],
            "ticksuffix": unit.suffix,
            "nticks": 5,
        },
        [
            *(styles if len(groups) > 1 else []),
            *([LegendEntry(f"Today, {this_year()}", "dot", TARGET_COLOUR)] if today else []),
            *([target_key(check)] if check else []),
        ],
        lambda: Table(
            ["Year", *(f"{name}: {names[group]}" for name in cases for group in groups)],
            [[year, *(with_range(f, i, unit) for case in series for f in case)] for i, year in enumerate(years)],
        ),
        right_margin=8,  # for half of the last year's label
        endings=[ending(case) for case in range(len(cases))],
    )


def _year_axis(first: int, last: int, *between: int) -> Spec:
    margin = 0.07 * (last - first)  # for the end labels
    return {
        "tickvals": sorted({first, *between, last}),
        "tickformat": "d",
        "tickangle": 0,
        "ticklabelstandoff": 6,  # below the y axis's lowest label
        "range": [first - margin, last + margin],
        "showgrid": False,
    }


def past_shares(institution: Institution, scope: int) -> dict[int, float]:
    """Return the first group's counted share in each calendar year of the history."""
    people = {
        past.year: np.array(past.people)[list(institution.levels_in(scope))].sum(axis=0) for past in institution.history
    }
    return {year: float(pair[FIRST] / pair.sum()) for year, pair in people.items() if year and pair.sum()}


def share(study: Study, results: Sequence[Runs], scope: int, width: int) -> Comparison:
    """Return the chart of the first group's share year by year, with the institution's past and the benchmark."""
    institution = study.baseline
    about = f"The share of {institution.groups.people()} in {posts(institution, scope)}."
    plain = _lines(study, results, scope, SHARE, [FIRST], lead(study, results, scope), about)
    past, parity = past_shares(institution, scope), 100 * institution.benchmark
    now = institution.year or 0
    first, last = min([now, *past]), now + study.assumptions.years
    others, others_key = _other_courses(study, scope)
    drawn = [
        parity,
        *(100 * value for value in past.values()),
        *(y for panel in (*plain.panels, others) for trace in panel for y in trace["y"] if abs(y) < _TALL),
    ]
    low, high = max(0, 10 * math.floor(min(drawn) / 10 - 0.1)), min(100, 10 * math.ceil(max(drawn) / 10 + 0.1))

    today = 100 * Outcome(SHARE, scope).mean(results[0], 0)
    marks = [
        rule([first, last], [parity, parity], NEUTRAL.colour, "dot"),
        rule([now, now], [today - (high - low) / 25, today + (high - low) / 25], INK, "solid"),
    ]
    key = [today_key(institution), benchmark_key(institution)]
    if len(past) > 1:
        hover = [f"{year}: {SHARE.unit.show(value)}" for year, value in past.items()]
        marks.append(
            rule(list(past), [], INK, "solid")
            | {"y": values([100 * v for v in past.values()]), "hovertext": hover, "hoverinfo": "text"}
        )
        key.insert(0, LegendEntry("What happened", "line", INK))
    unchanged = rule(plain.panels[0][1]["x"], plain.panels[0][1]["y"], NEUTRAL.colour, "solid")
    if study.scenarios:
        key.append(LegendEntry(baseline_label(institution), "line", NEUTRAL.colour))
    year_width = (width - _AXIS_ROOM) / (last - first)
    roomy = min(now - first, last - now) * year_width >= _YEAR_LABEL
    return plain._replace(
        panels=[[*([unchanged] if case else others), *panel, *marks] for case, panel in enumerate(plain.panels)],
        x=_year_axis(first, last, *([now] if roomy else [])),
        y=plain.y | {"range": [low, high]},
        key=[*key, *others_key, *plain.key],
    )


def _other_courses(study: Study, scope: int) -> tuple[list[Spec], list[LegendEntry]]:
    """Return a faint line for the expected share on each course that the baseline does not take, and their key."""
    names, levels = course_names(study.baseline), list(study.baseline.levels_in(scope))
    lines, key = [], []
    for (course, other), colour in zip(other_courses(study.baseline).items(), _FAINT, strict=False):
        if rules := other.course_rules:
            path = [year_zero(other.ladder), *expected_path(other.ladder, rules, study.assumptions.years)]
            shares = [100 * year.people[levels, :, FIRST].sum() / year.people[levels].sum() for year in path]
            years = [(other.year or 0) + year for year in range(len(path))]
            hover = {"y": values(shares), "hovertext": names[course], "hoverinfo": "text"}
            lines.append(rule(years, [], colour, "dash") | hover)
            key.append(LegendEntry(names[course], "dash", colour))
    return lines, key


def comments(study: Study, results: Sequence[Runs], scope: int, _width: int) -> Comparison:
    what = "the biased comments that one person hears in 100 meetings"
    return _on_meetings(study, results, scope, RECEIVED, comments_lead(study, results, scope), what)


def bias(study: Study, results: Sequence[Runs], scope: int, _width: int) -> Comparison:
    what = "a person's chance of making a biased comment, when not outnumbered"
    return _on_meetings(study, results, scope, BIAS, bias_lead(study, results, scope), what)


def _on_meetings(
    study: Study, results: Sequence[Runs], scope: int, metric: Metric, title: str, what: str
) -> Comparison:
    real = is_real(study.baseline)
    about = f"The change from the baseline in {what}. Nobody measured that here." if real else f"{upper_first(what)}."
    return _lines(study, results, scope, metric, BOTH, title, about)
