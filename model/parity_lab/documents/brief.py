"""The brief: one HTML file that needs no network. It prints on two pages, or about four with a plan."""

import json
from collections.abc import Sequence
from pathlib import Path

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from parity_lab.compare.findings import findings
from parity_lab.compare.rule_check import agreements
from parity_lab.diagnosis.parts.chapters import breakdown_chapter, crossed_chapter
from parity_lab.documents.assumptions import limit_points
from parity_lab.documents.contents import CREDIT, SIMULATION, OnScreen, contents
from parity_lab.output.outline import Bars, LineChart, Picture, Series
from parity_lab.output.palette import INK, NEUTRAL
from parity_lab.output.plotting import Spec, figure, literal, shortened
from parity_lab.output.tables import Quantity
from parity_lab.output.templating import templates
from parity_lab.output.text import isolated
from parity_lab.planning.chapters import milestone_tables
from parity_lab.running.simulator import Simulator
from parity_lab.study.study import Study

_WIDTH = 325
_SIDES = {1: "top right", 0: "middle right", -1: "bottom right"}
_GRID = "#e3e6e4"


def printed(picture: Picture, user_names: Sequence[str]) -> go.Figure:
    """Return a document's picture as a Plotly figure that is sized for the printed brief."""
    labels = [literal(isolated(shortened(label, 28), user_names)) for label in picture.labels]
    traces, x, y, height = _bars(picture, labels) if isinstance(picture, Bars) else _lines(picture, labels)
    legend = len(picture.series) > 1
    return figure(
        traces,
        x,
        y,
        template={},
        width=_WIDTH,
        height=height + (20 if legend else 0),
        margin={"l": 4, "r": 4 if isinstance(picture, Bars) else 42, "t": 4, "b": 4},
        font={"size": 10, "family": "Helvetica, Arial, sans-serif", "color": INK},
        showlegend=legend,
        legend={
            "orientation": "h",
            "x": 0,
            "xref": "container",
            "y": 0,
            "yref": "container",
            "yanchor": "bottom",
            "traceorder": "normal",
            "font": {"size": 9},
        },
        bargap=0.25,
    )


def _numbers(series: Series, picture: Picture) -> list[float | None]:
    return [Quantity(value, picture.unit).number for value in series.values]


def _bars(picture: Bars, labels: list[str]) -> tuple[list[Spec], Spec, Spec, int]:
    rows = list(range(len(labels)))
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": literal(series.name),
            "x": _numbers(series, picture),
            "y": rows,
            "text": [str(Quantity(value, picture.unit)) for value in series.values],
            "textposition": "outside",
            "cliponaxis": False,
            "constraintext": "none",
            "marker": {"color": list(picture.colours) or series.colour},
        }
        for series in picture.series
    ]
    known = [0, *(value for series in picture.series for value in _numbers(series, picture) if value)]
    room = 0.3 * (max(known) - min(known) or 1)
    across = {"visible": False, "range": [min(known) - (room if min(known) < 0 else 0), max(known) + room]}
    names = {"tickvals": rows, "ticktext": labels, "showgrid": False, "autorange": "reversed", "ticklabelstandoff": 4}
    count = len(rows) * len(traces)
    return traces, across, names, 14 + count * (20 if count < 7 else 15 if count < 16 else 12)


def _lines(picture: LineChart, labels: list[str]) -> tuple[list[Spec], Spec, Spec, int]:
    years = list(range(len(labels)))
    edge = {"type": "scatter", "mode": "lines", "x": years, "line": {"width": 0}, "showlegend": False}
    low, high = picture.band
    shade = {"fill": "tonexty", "fillcolor": NEUTRAL._replace(colour=high.colour).faded(0.16)}
    traces = [edge | {"y": _numbers(low, picture)}, edge | {"y": _numbers(high, picture)} | shade]
    for series in picture.series:
        end = "" if series.dashed or series.counted else str(Quantity(series.values[-1], picture.unit))
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers" if series.counted else "lines+text",
                "name": literal(series.name),
                "x": years,
                "y": _numbers(series, picture),
                "text": [*[""] * (len(years) - 1), f" <b>{end}</b>"],
                "textposition": _SIDES[picture.nudge(series)],
                "cliponaxis": False,
                "textfont": {"color": series.colour},
                "marker": {"size": 4},
                "line": {
                    "color": series.colour,
                    "width": 1 if series.dashed else 2,
                    "dash": "dash" if series.dashed else "solid",
                },
            }
        )
    ticks = years[:: picture.label_every(5)]
    across = {
        "tickvals": ticks,
        "ticktext": [labels[i] for i in ticks],
        "showgrid": False,
        "tickangle": 0,
        "range": [-0.3, years[-1] + 0.1],
    }
    bottom, top, step = picture.scale
    form = f".{picture.scale_digits}{'%' if picture.unit.suffix == '%' else 'f'}"
    return traces, across, {"range": [bottom, top], "dtick": step, "tickformat": form, "gridcolor": _GRID}, 170


_FOLDER = Path(__file__).with_name("templates")
_TEMPLATES = templates(_FOLDER)


def brief(sim: Simulator, study: Study, screen: OnScreen) -> str:
    """Return the study's brief as one self-contained HTML page."""
    said = contents(sim, study, screen)
    checked = agreements(sim, study, said.scope) if study.scenarios else []
    breakdowns = [breakdown_chapter(said.breakdown)] if said.breakdown else []
    breakdowns += [crossed_chapter(said.crossing)] if said.crossing else []
    chapters = [*said.background, *breakdowns, said.options, *said.planned.chapters]
    pictures = {each.topic: printed(each.picture, said.names) for each in chapters if each and each.picture}
    return _TEMPLATES.get_template("brief.html").render(
        said=said,
        breakdowns=breakdowns,
        study=study,
        user_names=said.names,
        findings=findings(study, said.results, said.scope),
        agreements=[{}, *({item.outcome: item for item in items} for items in checked)],
        milestones=milestone_tables(said.planned.plan, study.baseline) if said.planned.plan else [],
        figures={topic: json.loads(figure.to_json(validate=False)) for topic, figure in pictures.items()},
        limits=limit_points(),
        simulation=SIMULATION,
        credit=CREDIT,
        link=screen.link,
        css=(_FOLDER / "brief.css").read_text("utf-8"),
        plotly=get_plotlyjs(),
    )
