"""An institution in pictures: its shares, pay and flows, its past, and where each course takes it."""

from collections.abc import Mapping, Sequence

import numpy as np
from plotly.colors import sample_colorscale

from parity_lab.baselines.descriptions import course_names, course_notes, without_levers
from parity_lab.baselines.flows import recent_flows
from parity_lab.baselines.track_record import shares, track_details, track_finding, track_record, trend_sentence
from parity_lab.diagnosis.leaks import FlowTest, flow_tests
from parity_lab.diagnosis.today import (
    ceiling_sentence,
    level_gaps,
    level_gaps_left_out,
    level_gaps_sentence,
    pay_sentence,
    shares_sentence,
)
from parity_lab.diagnosis.verdict import verdict
from parity_lab.engine.chance import Array
from parity_lab.engine.metrics import SHARE
from parity_lab.engine.runs import Runs, Spread, spread
from parity_lab.output.palette import GROUP_LOOKS, INK, NEUTRAL, Look, look
from parity_lab.output.plotting import Chart, Spec, bars, categories, figure, line, literal, on_panel, values
from parity_lab.output.tables import Table
from parity_lab.study.course import Course
from parity_lab.study.groups import BOTH, FIRST, SECOND, Groups
from parity_lab.study.institution import AT_SENIOR, Institution, posts
from parity_lab.study.words import PEOPLE, PERCENT, upper_first

NOT_STATUTORY = (
    "Pay is brought to full time only where working time was given. This is not a statutory return, which has its own "
    "rules on whose pay counts and how."
)
_QUARTERS = ("Lowest paid", "Lower middle", "Upper middle", "Highest paid")
_LEGEND: Spec = {"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "title": {"text": ""}, "traceorder": "normal"}
STACKED: Spec = {"legend": _LEGEND, "barmode": "stack", "bargap": 0.3, "uniformtext": {"minsize": 11, "mode": "hide"}}
WHOLE: Spec = {"range": [0, 1], "showticklabels": False, "showgrid": False}


def _tint(style: Look, strength: float) -> str:
    """Return the colour mixed with white. It is opaque, so dark text on it is legible in either theme."""
    return "#" + bytes(round(255 - (255 - part) * strength) for part in bytes.fromhex(style.colour[1:])).hex()


def split_bars(
    groups: Groups, pairs: Sequence[Sequence[int]], rows: Sequence[int], faint: Sequence[bool] = (), panel: int = 0
) -> list[Spec]:
    """Return a full-width bar for each pair of counts, split in the groups' colours and labelled at both ends."""
    counts = np.array(pairs)
    parts = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return [
        {
            "type": "bar",
            "orientation": "h",
            "name": literal(groups.heading(group)),
            "legendgroup": str(group),
            "legendrank": group,
            "x": values(parts[:, group]),
            "y": list(rows),
            "marker": {"color": [_tint(style, 0.2 if pale else 0.5) for pale in faint or [False] * len(rows)]},
            "text": [f"{count:,}" for count in counts[:, group]],
            "textfont": {"color": "#1d2528"},
            "textposition": "inside",
            "insidetextanchor": "start" if group == FIRST else "end",
            "textangle": 0,
            "hovertemplate": "%{text} (%{x:.1%})",
            **on_panel(panel),
        }
        for group, style in zip(BOTH, GROUP_LOOKS, strict=True)
    ]


def _count_table(heading: str, groups: Groups, rows: Sequence[tuple[str, Sequence[int]]]) -> list[list[str]]:
    columns = [heading, groups.heading(0), groups.heading(1), f"Share of {groups.people()}"]
    cells = [[name, f"{a:,}", f"{b:,}", PERCENT.show(a / (a + b) if a + b else np.nan)] for name, (a, b) in rows]
    return [columns, *cells[::-1]]


def _counts_chart(
    title: str, about: str, heading: str, groups: Groups, rows: Sequence[tuple[str, Sequence[int]]]
) -> Chart:
    columns, *cells = _count_table(heading, groups, rows)
    traces = split_bars(groups, [pair for _, pair in rows], range(len(rows)))
    shares = [
        {"text": row[-1], "x": 1, "y": i, "xanchor": "left", "xshift": 4, "showarrow": False}
        for i, row in enumerate(cells[::-1])
    ]
    corner = {"x": 1, "y": 1, "yref": "paper", "xanchor": "right", "yanchor": "bottom", "xshift": 50}
    shares.append({"text": literal(f"Share of {groups.people()}"), "showarrow": False, **corner})
    layout = {"height": max(220, 32 * len(rows) + 110), "margin": {"l": 8, "r": 56, "t": 30, "b": 8}, **STACKED}
    drawn = figure(traces, WHOLE, categories([name for name, _ in rows], 20), annotations=shares, **layout)
    return Chart(title, about, drawn, lambda: Table(columns, cells), simulated=False)


def shares_chart(institution: Institution) -> Chart:
    about = f"People at each level, and the share of {institution.groups.people()}. {ceiling_sentence(institution)}"
    rows = [(level.name, level.people) for level in institution.levels]
    chart = _counts_chart(shares_sentence(institution), about.strip(), "Level", institution.groups, rows)
    return chart._replace(covers=str(institution.year or ""))


def pay_chart(institution: Institution) -> Chart | None:
    if not institution.measured_pay or not (quartiles := institution.measured_pay.quartiles):
        return None
    about = f"The bars are the four pay quartiles. {NOT_STATUTORY}"
    rows = list(zip(_QUARTERS, quartiles, strict=True))
    return _counts_chart(pay_sentence(institution) or "", about, "Quartile", institution.groups, rows)


_LOW_TO_HIGH = ["#9aa0a8", "#3a9ad0", GROUP_LOOKS[0].colour, "#c8481c"]


def share_axis(institution: Institution, **more: object) -> Spec:
    return {"title": literal(f"Share of {institution.groups.people()}"), "tickformat": ".0%", **more}


def ladder_height(institution: Institution) -> int:
    return max(280, 32 * len(institution.levels) + 110)


def dots(name: str, style: Look, shares: Array, symbol: str, **more: object) -> Spec:
    """Return a trace with a marker at each level's share, with the entry level lowest."""
    marker = {"color": style.colour, "symbol": symbol, "size": 12, "line": {"width": 2, "color": style.colour}}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": literal(name),
        "x": values(shares),
        "y": list(range(len(shares))),
        "marker": marker,
        "hovertemplate": "%{x:.1%}",
        **more,
    }


def whiskers(band: Spread) -> Spec:
    """Return Plotly error bars that reach from the mean to each end of the band."""
    above, below = np.maximum(band.high - band.mean, 0), np.maximum(band.mean - band.low, 0)
    return {"array": values(above), "arrayminus": values(below), "color": NEUTRAL.colour, "thickness": 1.5, "width": 3}


def trend_chart(institution: Institution) -> Chart | None:
    if len(institution.history) < 2:
        return None
    names, years = institution.level_names, [past.year for past in institution.history]
    table = np.array([shares(past) for past in institution.history])
    colours = sample_colorscale(_LOW_TO_HIGH, np.linspace(0, 1, len(names) + 1)[1:].tolist())
    short = categories(names, 18)["ticktext"]
    traces = [
        line(name, look(i)._replace(colour=colours[i], dash="solid"), years, table[:, i], ".1%")
        | {"name": short[i], "marker": {"symbol": look(i).marker, "size": 6}}
        for i, name in enumerate(names)
    ]
    across = {"tickformat": "d", "showgrid": False, **({"dtick": 1} if len(years) < 7 else {})}
    legend = {"title": {"text": ""}, "y": 0.5, "traceorder": "normal" if table[-1, 0] > table[-1, -1] else "reversed"}
    return Chart(
        trend_sentence(institution),
        "Their share at each level, as counted at the end of each year.",
        figure(traces, across, share_axis(institution), height=ladder_height(institution), legend=legend),
        lambda: Table(["Year", *names], [[y, *map(PERCENT.show, row)] for y, row in zip(years, table, strict=True)]),
        simulated=False,
    )


def track_chart(institution: Institution) -> Chart | None:
    """Return the track record's chart, or None if the history is too short. It draws the latest backtest."""
    if (record := track_record(institution)) is None:
        return None
    trial, names = record.trials[-1], institution.level_names
    labels = [f"No change from {trial.start}", f"Projected from {trial.start}", f"What happened in {trial.end}"]
    traces = [
        dots(labels[0], NEUTRAL, trial.before, "line-ns-open"),
        dots(labels[1], GROUP_LOOKS[0], trial.projected.mean, "circle-open", error_x=whiskers(trial.projected)),
        dots(labels[2], look(3), trial.happened, "diamond"),
    ]
    columns = zip(names, trial.before, map(Spread, *trial.projected), trial.happened, strict=True)
    rows = [[name, PERCENT.show(before), projected(band), PERCENT.show(after)] for name, before, band, after in columns]
    return Chart(
        track_finding(record),
        track_details(record, institution),
        figure(traces, share_axis(institution), categories(names, 20), height=ladder_height(institution)),
        lambda: Table(["Level", *labels], rows[::-1]),
    )


def projected(band: Spread) -> str:
    mean, low, high = (PERCENT.show(float(value)) for value in band)
    return f"{mean} ({low} to {high})"


FLOW_NAMES = {"hires": "In from outside", "promotions": "Up from below", "leavers": "Out"}
READ_AS = {"against": "Loses ground", "for": "Gains ground", "even": "No clear difference", "few": "Too few to tell"}
_LOSS = "#c8481c"
_BADGE: Spec = {"yshift": 15, "bgcolor": _LOSS, "font": {"color": "white", "size": 11}}


def flows_chart(institution: Institution) -> Chart | None:
    """Return the chart of hires, promotions and leavers by level, or None if only headcounts are known."""
    found, flows = [step for step in flow_tests(institution) if not step.pooled], recent_flows(institution.history)
    if not found or not flows:
        return None
    groups, names, answer = institution.groups, institution.level_names, verdict(institution)
    kinds, traces = list(dict.fromkeys(step.kind for step in found)), []
    for panel, kind in enumerate(kinds):
        own = [step for step in found if step.kind == kind]
        faint = [step.result == "few" for step in own]
        traces += split_bars(groups, [step.counts for step in own], [step.level for step in own], faint, panel)
        traces.append(_even_marks([step for step in own if step.total], panel))
    axis = {kind: {"xref": on_panel(panel)["xaxis"]} for panel, kind in enumerate(kinds)}
    ranked = [(rank, leak.step) for rank, leak in enumerate(answer.leaks, 1) if not leak.step.pooled]
    labels = [_label(f"<b>{rank}</b>", step.even, step) | _BADGE | axis[step.kind] for rank, step in ranked]
    labels += [_label("Nobody", 0.5, step) | axis[step.kind] for step in found if not step.total]
    losses = [_loss(step) | axis[step.kind] for step in found if step.result == "against"]
    layout = {"height": max(240, 38 * len(names) + 100), "annotations": labels, "shapes": losses, **STACKED}
    derived = "".join(f" {kind.capitalize()} are worked out from the other figures." for kind in flows.worked_out)
    return Chart(
        answer.headline,
        f"Who moved in {flows.period}. The colours would meet at the mark if moves were even. Red is a clear loss, "
        f"and pale is too few to tell.{derived}",
        figure(traces, WHOLE, categories(names, 16), [FLOW_NAMES[kind] for kind in kinds], **layout),
        lambda: _numbers(found, institution),
        simulated=False,
    )


def _label(text: str, x: float, step: FlowTest) -> Spec:
    return {"text": text, "x": x, "y": step.level, "showarrow": False}


def _loss(step: FlowTest) -> Spec:
    corners = {"x0": step.share, "x1": step.even, "y0": step.level - 0.35, "y1": step.level + 0.35}
    return {"type": "rect", "fillcolor": _LOSS, "line": {"width": 0}, **corners}


def _even_marks(found: Sequence[FlowTest], panel: int) -> Spec:
    grey = NEUTRAL._replace(colour="#666d75")  # shows on the bars, and in the legend of either theme
    marks = dots("If even", grey, np.array([step.even for step in found]), "line-ns-open", **on_panel(panel))
    return marks | {"y": [step.level for step in found], "marker": marks["marker"] | {"size": 22}, "cliponaxis": False}


def _numbers(found: Sequence[FlowTest], institution: Institution) -> Table:
    groups, rows = institution.groups, []
    for step in sorted(found, key=lambda step: -step.level):
        figures = [*(f"{count:,}" for count in step.counts), PERCENT.show(step.share), PERCENT.show(step.even)]
        rows.append([institution.level_names[step.level], FLOW_NAMES[step.kind], *figures, READ_AS[step.result]])
    headings = [*map(groups.heading, BOTH), f"Share of {groups.people()}", "If even"]
    return Table(["Level", "Flow", *headings, "Verdict"], rows)


_LOOKS = {"typical": GROUP_LOOKS[FIRST], "steady": look(1), "even": look(3)}
_ROW_OFFSETS = {"typical": 0.22, "steady": 0.0, "even": -0.22}


def courses_chart(institution: Institution, results: Mapping[Course, Runs]) -> Chart:
    """Return each level's share today and at the end of each course. `results` are the baseline's on each."""
    levels, names = institution.level_names, course_names(institution)
    today = np.array([level.share for level in institution.levels])
    ends = {course: spread(runs[SHARE][-1, : len(levels), FIRST]) for course, runs in results.items()}
    traces = [dots(upper_first(institution.now), NEUTRAL, today, "line-ns-open")]
    for course, end in ends.items():
        rows, style = (np.arange(len(levels)) + _ROW_OFFSETS[course]).tolist(), _LOOKS[course]
        traces.append(dots(names[course], style, end.mean, style.marker, error_x=whiskers(end), y=rows))
    table = [
        [level, PERCENT.show(today[i]), *(projected(Spread(*(figures[i] for figures in end))) for end in ends.values())]
        for i, level in enumerate(levels)
    ]
    senior = results[institution.course or "typical"][SHARE][:, AT_SENIOR, FIRST].mean(axis=-1)
    return Chart(
        f"In {institution.when(len(senior) - 1)}, {institution.groups.people()} hold {PERCENT.show(senior[-1])} of "
        f"{posts(institution, AT_SENIOR)} {without_levers(institution)}, "
        f"against {PERCENT.show(senior[0])} {institution.now}.",
        " ".join(["Lines span the middle 80% of simulated futures.", *course_notes(institution)]),
        figure(traces, share_axis(institution), categories(levels, 20), height=ladder_height(institution)),
        lambda: Table(["Level", upper_first(institution.now), *(names[course] for course in ends)], table[::-1]),
    )


_NARROWEST = 0.1  # so that a gap of a fraction of a percent does not fill the chart
_LABEL_ROOM = 1.4


def level_pay_chart(institution: Institution) -> Chart | None:
    """Return the chart, or None if no level's gap can be shown."""
    if not (gaps := level_gaps(institution).gaps):
        return None
    groups, levels = institution.groups, [institution.levels[i] for i in gaps]
    shown = [PERCENT.show(gap) for gap in gaps.values()]
    trace = bars("Gap", NEUTRAL, list(gaps.values()), range(len(gaps)), orientation="h", hoverinfo="skip")
    trace |= {"text": shown, "textposition": "outside", "cliponaxis": False}
    reach = _LABEL_ROOM * max(_NARROWEST, *map(abs, gaps.values()))
    across = {"range": [-reach if min(gaps.values()) < 0 else 0, reach], "showticklabels": False, "showgrid": False}
    across |= {"zeroline": True, "zerolinecolor": INK}
    names = categories([level.name for level in levels], 20)
    rows = [[level.name, *map(PEOPLE.show, level.pay or ()), gap] for level, gap in zip(levels, shown, strict=True)]
    return Chart(
        level_gaps_sentence(institution) or "",
        f"The gap in mean pay at each level. Above 0, {groups.people(SECOND)} are paid more. "
        f"{level_gaps_left_out(institution)}".strip(),
        figure([trace], across, names, height=max(160, 32 * len(gaps) + 60), bargap=0.3),
        lambda: Table(["Level", *(f"Mean pay, {groups.people(group)}" for group in BOTH), "Gap"], rows[::-1]),
        simulated=False,
    )
