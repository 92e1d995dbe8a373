"""The snapshot ladder as a pyramid and as the post's table."""

import math
from collections.abc import Mapping, Sequence

import polars as pl

from parity_lab.analysis.snapshot import Step
from parity_lab.reports.palette import GROUP_LOOKS
from parity_lab.reports.plotting import Chart, bars, categories, figure, literal, on_panel
from parity_lab.reports.tables import records
from parity_lab.study.ladder import promotion_chance

Groups = tuple[str, str]


def rate(bias: float, share_below: float) -> str:
    found = promotion_chance(bias, share_below)
    return "–" if found is None else f"{100 * found:.0f}"


def ladder_table(steps: Sequence[Step], biases: Sequence[float], groups: Groups) -> pl.DataFrame:
    rates = ["–", *(rate(bias, float(below.share)) for bias, below in zip(biases, steps, strict=False))]
    columns = ["Level", *groups, "Promotions", *(f"% {group}" for group in groups)]
    return records(
        [*columns, f"{groups[0]} promoted in, per 100 {groups[1].lower()}"],
        [
            [i + 1, *(f"{count:,}" for count in step.row[:3]), *(f"{share}%" for share in step.row[3:]), rates[i]]
            for i, step in enumerate(steps)
        ],
    )


def pyramid(ladders: Mapping[str, Sequence[Step]], groups: Groups) -> Chart:
    """One pyramid for each ladder. Sizes can differ ten-thousandfold, so widths are on a log scale."""
    traces = []
    for panel, steps in enumerate(ladders.values()):
        widths = [1.5 + math.log10(max(float(step.size), 1)) for step in steps]
        firsts = [width * float(step.share) for width, step in zip(widths, steps, strict=True)]
        for side, (group, look) in enumerate(zip(groups, GROUP_LOOKS, strict=True)):
            traces.append(
                bars(
                    group,
                    look,
                    [width - first if side else first for width, first in zip(widths, firsts, strict=True)],
                    range(len(steps)),
                    "/" * side,
                    base=[first * side - width / 2 for width, first in zip(widths, firsts, strict=True)],
                    orientation="h",
                    hovertext=[f"{literal(group)}: {step.row[side]:,} ({step.row[3 + side]}%)" for step in steps],
                    hoverinfo="text",
                    legendgroup=str(side),
                    **on_panel(panel),
                )
            )
        traces.append(
            {
                "type": "scatter",
                "mode": "text",
                "x": [-width / 2 for width in widths],
                "y": list(range(len(steps))),
                "text": [f"<b>{step.row[3]}%</b> " for step in steps],
                "textposition": "middle left",
                "hoverinfo": "skip",
                "cliponaxis": False,
                **on_panel(panel),
                "showlegend": False,
            }
        )
    levels = categories([f"Level {i + 1}" for i in range(len(steps))])
    across = {"visible": False, "range": [-widths[0] * 0.8, widths[0] * 0.52]}
    panels = list(ladders) if len(ladders) > 1 else []
    first, *others = ladders.values()
    corrected = f", or {others[0][-1].row[3]}% with the correction" if others else ""
    return Chart(
        f"{groups[0]} are {first[0].row[3]}% of the entry level and {first[-1].row[3]}% of the top{corrected}.",
        f"Each bar is a level, labelled with its share of {groups[0].lower()}. Widths are on a log scale.",
        figure(traces, across, levels, panels, barmode="overlay", bargap=0.12, height=max(340, 38 * len(steps) + 110)),
        lambda: records(
            ["Level", *ladders],
            [[i + 1, *(f"{float(one[i].share):.1%}" for one in ladders.values())] for i in range(len(first))],
        ),
    )
