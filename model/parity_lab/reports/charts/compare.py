"""The charts that compare a study's scenarios."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from parity_lab.analysis.outcomes import where
from parity_lab.engine.metrics import COST, COST_PARTS, LEAVERS_BY_CAUSE, RECEIVED
from parity_lab.engine.runs import Runs, Spread, average, leaving_rate, spread
from parity_lab.reports.palette import NEUTRAL, look
from parity_lab.reports.plotting import (
    BANDS,
    WHISKERS,
    Chart,
    banded,
    bars,
    categories,
    figure,
    literal,
    on_panel,
    whiskers,
)
from parity_lab.reports.tables import records
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.study import Study
from parity_lab.study.units import AMOUNT
from parity_lab.study.words import listing, percent

GENDERS = ("Women", "Men")
_SHARE_AXIS = {"title": "Share of women", "tickformat": ".0%", "rangemode": "tozero"}
Show = Callable[[float], str]


def _share(value: float) -> str:
    return percent(value, 1)


def _cell(figures: Spread, at: int | tuple[int, ...], show: Show) -> str:
    mean, low, high = (float(column[at]) for column in figures)
    return "–" if math.isnan(mean) else f"{show(mean)} ({show(low)} to {show(high)})"


def _range_title(study: Study, subject: str, last: Sequence[float], show: Show) -> str:
    """The lowest and the highest scenario in the last year."""
    known = sorted((v, case.name) for v, case in zip(last, study.cases, strict=True) if not math.isnan(v))
    if not known:
        return f"In year {study.assumptions.years}, there is no figure for {subject}: that group is empty."
    (low, lowest), (high, highest) = known[0], known[-1]
    span = (
        f"is {show(low)}"
        if show(low) == show(high)
        else f"runs from {show(low)} ({lowest}) to {show(high)} ({highest})"
    )
    return f"In year {study.assumptions.years}, {subject} {span}."


def by_level(study: Study, results: Sequence[Runs], _place: int = 0) -> Chart:
    names, years = study.baseline.level_names, study.assumptions.years
    today = [rung.share for rung in study.baseline.ladder]
    last = [spread(runs.figures["share"][-1, : len(names), FIRST]) for runs in results]
    cases = [case.name for case in study.cases]
    x = range(len(names))
    # Bars, since scenarios often agree on headcounts exactly and lines would hide each other.
    traces = [
        bars(
            name,
            look(i),
            x,
            last[i].mean,
            look(i).pattern,
            error_y=whiskers(last[i]),
            hovertemplate="%{y:.1%}",
        )
        for i, name in enumerate(cases)
    ]
    traces.insert(0, bars("Today", NEUTRAL, x, today, hovertemplate="%{y:.1%}"))
    traces[0]["marker"] = {"color": NEUTRAL.faded(0.1), "line": {"color": NEUTRAL.colour, "width": 1.5}}
    drawn = figure(traces, categories(names), _SHARE_AXIS, hovermode="x unified", bargroupgap=0.08)
    subject = f"the share of women {where(study.baseline, len(names) - 1)}"
    return Chart(
        _range_title(study, subject, [float(figures.mean[-1]) for figures in last], percent),
        f"Women at each level, today and in year {years}. {WHISKERS}",
        drawn,
        lambda: records(
            ["Level", "Today", *cases],
            [[name, _share(today[i]), *(_cell(f, i, _share) for f in last)] for i, name in enumerate(names)],
        ),
    )


def _over_time(
    study: Study, results: Sequence[Runs], place: int, metric: str, subject: str, about: str, axis: str
) -> Chart:
    is_share = metric == "share"
    genders, show, form = ([FIRST], _share, ".1%") if is_share else ([FIRST, SECOND], AMOUNT.show, ".2f")
    years = range(study.assumptions.years + 1)
    series = [
        (i, case.name, gender, spread(runs.figures[metric][:, place, gender]))
        for gender in genders
        for i, (case, runs) in enumerate(zip(study.cases, results, strict=True))
    ]
    told = SECOND if metric == "bias" else FIRST
    last = [float(figures.mean[-1]) for _, _, gender, figures in series if gender == told]
    lines: dict[bytes, list[str]] = {}
    for case, runs in zip(study.cases, results, strict=True):
        lines.setdefault(runs.figures[metric][:, place].tobytes(), []).append(case.name)
    hidden = [f"{listing(names)} share one line." for names in lines.values() if len(names) > 1]
    drawn = figure(
        [t for i, name, gender, figures in series for t in banded(name, look(i), years, figures, form, gender)],
        {"title": "Year", "showgrid": False, **({"dtick": 1} if len(years) < 7 else {})},
        _SHARE_AXIS if is_share else {"title": axis, "rangemode": "tozero"},
        () if is_share else GENDERS,
        hovermode="x unified",
    )
    return Chart(
        _range_title(study, subject.format(where(study.baseline, place)), last, percent if is_share else AMOUNT.show),
        " ".join([about, BANDS, *hidden]),
        drawn,
        lambda: records(
            ["Year", *(name if is_share else f"{GENDERS[gender]}: {name}" for _, name, gender, _ in series)],
            [[year, *(_cell(figures, year, show) for *_, figures in series)] for year in years],
        ),
    )


def share_over_time(study: Study, results: Sequence[Runs], place: int) -> Chart:
    return _over_time(study, results, place, "share", "the share of women {}", "Women, year by year.", "")


def comments_over_time(study: Study, results: Sequence[Runs], place: int) -> Chart:
    subject = "the number of comments per meeting that a woman receives {}"
    about = "Biased comments about their gender that a person hears in each meeting they attend."
    return _over_time(study, results, place, RECEIVED.name, subject, about, "Comments per meeting")


def bias_over_time(study: Study, results: Sequence[Runs], place: int) -> Chart:
    about = "Bias is a person's chance of making a biased comment when their gender is not outnumbered."
    return _over_time(study, results, place, "bias", "men's average bias {}", about, "Average bias, 0 to 1")


def stacked_parts(
    study: Study, parts: dict[str, list[np.ndarray]], totals: Sequence[Spread], axis: str, show: Show
) -> tuple[Any, Callable[[], pl.DataFrame]]:
    """A bar for each scenario and gender, split into `parts`, each a (gender,) array for every scenario."""
    cases = [case.name for case in study.cases]
    traces = []
    for step, ((part, means), pattern) in enumerate(zip(parts.items(), ("", "/", "."), strict=False)):
        traces.append(bars(part, NEUTRAL, [np.nan], [0], pattern, orientation="h", legendgroup=part))
        for i, name in enumerate(cases):
            for gender in (FIRST, SECOND):
                total = Spread(*(column[[gender]] for column in totals[i]))
                more = {
                    **on_panel(gender),
                    **({"error_x": whiskers(total)} if step == len(parts) - 1 else {}),
                    "showlegend": False,
                    "legendgroup": part,
                    "hovertemplate": f"{literal(name)}<br>{part}: %{{x:,.2f}}<extra></extra>",
                }
                traces.append(bars(part, look(i), means[i][[gender]], [i], pattern, orientation="h", **more))
    rows = {**categories(cases, 18), "autorange": "reversed"}
    drawn = figure(traces, {"title": axis, "rangemode": "tozero"}, rows, GENDERS, barmode="stack")
    return drawn, lambda: records(
        ["Scenario", "Group", *parts, "Total"],
        [
            [name, GENDERS[g], *(show(means[i][g]) for means in parts.values()), _cell(totals[i], g, show)]
            for i, name in enumerate(cases)
            for g in (FIRST, SECOND)
        ],
    )


def costs(study: Study, results: Sequence[Runs], place: int) -> Chart:
    labels = ("Hearing comments", "Objecting", "Being confronted")
    parts = {
        label: [average(runs[metric][-1, place]) for runs in results]
        for label, metric in zip(labels, COST_PARTS, strict=True)
    }
    totals = [spread(runs[COST][-1, place]) for runs in results]
    subject = f"the cost to a woman {where(study.baseline, place)}"
    return Chart(
        _range_title(study, subject, [float(total.mean[FIRST]) for total in totals], AMOUNT.show),
        f"Each person's cost for the year, in the model's own units, which are not money. {WHISKERS}",
        *stacked_parts(study, parts, totals, "Cost units", AMOUNT.show),
    )


def leavers(study: Study, results: Sequence[Runs], place: int) -> Chart:
    rates = [[100 * leaving_rate(runs, cause, place) for cause in LEAVERS_BY_CAUSE] for runs in results]
    labels = ("Ordinary exits", "Past the threshold")
    parts = {label: [rate[i] for rate in rates] for i, label in enumerate(labels)}
    women, men = parts[labels[1]][0]
    return Chart(
        f"In the baseline, {_share(women / 100)} of women and {_share(men / 100)} of men "
        f"{where(study.baseline, place)} leave each year over their costs.",
        f"Leavers by cause, over all {study.assumptions.years} years. No data lies behind the threshold. {WHISKERS}",
        *stacked_parts(
            study, parts, [spread((a + b)[:, None]) for a, b in rates], "Leavers a year, per 100", AMOUNT.show
        ),
    )


class Kind(NamedTuple):
    label: str
    build: Callable[[Study, Sequence[Runs], int], Chart]


CHARTS = {
    "levels": Kind("Women by level", by_level),
    "share": Kind("Women over time", share_over_time),
    "comments": Kind("Comments", comments_over_time),
    "bias": Kind("Bias", bias_over_time),
    "costs": Kind("Who bears the cost", costs),
    "leavers": Kind("Who leaves", leavers),
}
