"""An institution's past: its trend, and the model's track record on it."""

import numpy as np
from plotly.colors import sample_colorscale

from parity_lab.engine.chance import Array
from parity_lab.engine.runs import Spread
from parity_lab.fitting.track_record import shares, track_record
from parity_lab.reports.palette import GROUP_LOOKS, NEUTRAL, Look, look
from parity_lab.reports.plotting import Chart, Spec, categories, figure, line, literal, values
from parity_lab.reports.sentences.track_record import track_details, track_finding, trend_sentence
from parity_lab.reports.tables import records
from parity_lab.study.institution import Institution
from parity_lab.study.units import PERCENT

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
        lambda: records(["Year", *names], [[y, *map(PERCENT.show, row)] for y, row in zip(years, table, strict=True)]),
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
        lambda: records(["Level", *labels], rows[::-1]),
    )


def projected(band: Spread) -> str:
    mean, low, high = (PERCENT.show(float(value)) for value in band)
    return f"{mean} ({low} to {high})"
