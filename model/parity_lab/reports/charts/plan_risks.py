"""The chance of reaching a target, as each assumption moves across its plausible range."""

from parity_lab.analysis.plan.sensitivity import Sensitivity, Swing
from parity_lab.reports.charts.plan import PLAN_LOOK
from parity_lab.reports.palette import INK, NEUTRAL
from parity_lab.reports.plotting import Chart, Spec, bars, figure, literal, wrapped
from parity_lab.reports.sentences.chances import in_hundred, odds, times
from parity_lab.reports.tables import records
from parity_lab.study.study import Study
from parity_lab.study.words import listing, lower_first

_ROOM_FOR_LABELS = 22  # along the axis, beyond 0 and 100


def sensitivity_chart(name: str, found: Sensitivity, study: Study) -> Chart:
    """Return a bar for each assumption that moves the chance. `name` is that of the plan or scenario."""
    check, centre = found.check, in_hundred(found.centre.with_levers)
    moving = [swing for swing in found.swings if _ends(found, swing) != (centre, centre)]
    spans = [_ends(found, swing) for swing in moving]
    more: Spec = {
        "base": [low for low, _ in spans],
        "hovertext": [*map(_tried, moving)],
        "hoverinfo": "text",
        "width": 0.6,
    }
    trace = bars(name, PLAN_LOOK, [high - low for low, high in spans], range(len(spans)), orientation="h", **more)
    rules = [_rule(centre, NEUTRAL.colour, "dot"), _rule(100 * check.needed, INK, "solid")]
    ends = [centre, *(end for span in spans for end in span)]
    moves = f"goes from {min(ends)} to {max(ends)}" if moving else "does not change"
    return Chart(
        f"The chance is {centre} in 100, and {moves} as assumptions move.",
        f"The chance that “{name}” reaches {check.words}. Each bar moves one assumption across its plausible range. "
        f"The dotted line is this study, and the solid one {odds(check.needed)}.{_remarks(found, moving, study)}",
        figure(
            [trace],
            {
                "title": "Times in 100",
                "range": [-_ROOM_FOR_LABELS, 100 + _ROOM_FOR_LABELS],
                "tickvals": [0, 25, 50, 75, 100],
            },
            {
                "tickvals": list(range(len(moving))),
                "ticktext": [wrapped(swing.label, 16) for swing in moving],
                "autorange": "reversed",
                "showgrid": False,
            },
            height=130 + 52 * len(spans),
            shapes=rules,
            annotations=[label for row, swing in enumerate(moving) for label in _end_labels(found, swing, row)],
        ),
        lambda: records(
            ["Assumption", "Set to", "Reached", "Without the levers"],
            [
                [swing.label, setting, *map(times, chances)]
                for swing in found.swings
                for setting, chances in swing.settings.items()
            ],
        ),
    )


def _ends(found: Sensitivity, swing: Swing) -> tuple[int, int]:
    low, high = found.span(swing)
    return in_hundred(low), in_hundred(high)


def _tried(swing: Swing) -> str:
    return "<br>".join(f"{literal(name)}: {times(chances.with_levers)}" for name, chances in swing.settings.items())


def _rule(x: float, colour: str, dash: str) -> Spec:
    line = {"color": colour, "width": 1.5, "dash": dash}
    return {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": x, "x1": x, "line": line}


def _end_labels(found: Sensitivity, swing: Swing, row: int) -> list[Spec]:
    """Return the setting that gives each end of a bar. An end that is the study itself needs none."""
    settings = {in_hundred(chances.with_levers): name for name, chances in reversed(swing.settings.items())}
    return [
        {
            "x": x,
            "y": row,
            "xanchor": anchor,
            "text": wrapped(settings[x], 13),
            "showarrow": False,
            "font": {"size": 11},
        }
        for x, anchor in zip(_ends(found, swing), ("right", "left"), strict=True)
        if x != in_hundred(found.centre.with_levers)
    ]


def _remarks(found: Sensitivity, moving: list[Swing], study: Study) -> str:
    idle = [lower_first(swing.label) for swing in found.swings if swing not in moving]
    remarks = f" No clear effect: {listing(idle)}." if idle else ""
    if found.runs < study.assumptions.replicates:
        remarks += f" To be quick, effects through the meetings are measured on {found.runs} simulated futures."
    return remarks
