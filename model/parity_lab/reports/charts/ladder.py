"""The snapshot ladder as a pyramid and as the post's table."""

import math
from collections.abc import Mapping, Sequence

import polars as pl

from parity_lab.analysis.paper.post_ladder import PostLevel, bias_for_top_share, snapshot
from parity_lab.reports.palette import GROUP_LOOKS
from parity_lab.reports.plotting import Chart, bars, categories, figure, literal, on_panel
from parity_lab.reports.tables import records
from parity_lab.study.groups import FIRST, SECOND, Groups
from parity_lab.study.words import MISSING, percent, upper_first


def chance_sentence(step: PostLevel, groups: Groups) -> str:
    """Return a sentence on each group's chance at the first promotion, which leads to `step`."""
    if step.chance is None:
        return f"At the first promotion, only {groups.people(FIRST if step.share else SECOND)} are promoted."
    return (
        f"At the first promotion, the chance of promotion for {groups.one()} is {percent(step.chance)} of that for "
        f"{groups.one(SECOND)}."
    )


def ladder_notes(steps: Sequence[PostLevel]) -> list[str]:
    notes = []
    if any(step.ran_out for step in steps):
        notes.append(
            "This bias asks for more of one group than there are. All of them are promoted, and the other group "
            "takes the posts that are left."
        )
    if steps[-1].size < 1:
        notes.append("The top has less than one person. Its shares still hold, but try a higher promotion rate.")
    return notes


def reverse_answer(first: int, second: int, rate: float, levels: int, top: float, groups: Groups) -> str:
    """Return sentences on the bias that would give the share `top` at the top."""
    journey = f"from {snapshot(first, second, rate, [])[0].row[3]}% to {percent(top)} over {levels} levels"
    bias = bias_for_top_share(first, second, rate, levels, top)
    if bias is None:
        return f"No bias can go {journey}: with {percent(rate)} promoted, one group runs out of people first."
    favour = f", which favours {groups.people()}" if round(bias, 3) < 0 else ""
    return (
        f"Going {journey} takes a promotion bias of {percent(bias, 1)} at every promotion{favour}. "
        f"{chance_sentence(snapshot(first, second, rate, [bias])[1], groups)} "
        "Past hiring can produce the same picture, so this is no evidence of bias."
    )


def ladder_table(steps: Sequence[PostLevel], groups: Groups) -> pl.DataFrame:
    chance = f"Chance of promotion into it, {groups.people()} against {groups.people(SECOND)}"
    return records(
        ["Level", *groups, "Promotions", *(f"% {name}" for name in groups), chance],
        [
            [
                f"Level {i}",
                *(f"{count:,}" for count in step.row[:3]),
                *(f"{share}%" for share in step.row[3:]),
                MISSING if step.chance is None else percent(step.chance),
            ]
            for i, step in enumerate(steps, 1)
        ],
    )


def pyramid(ladders: Mapping[str, Sequence[PostLevel]], groups: Groups) -> Chart:
    """Return a pyramid for each ladder. Sizes can differ ten-thousandfold, so widths are on a log scale."""
    traces = []
    for panel, steps in enumerate(ladders.values()):
        widths = [1.5 + math.log10(max(float(step.size), 1)) for step in steps]
        firsts = [width * float(step.share) for width, step in zip(widths, steps, strict=True)]
        for group, (name, look) in enumerate(zip(groups, GROUP_LOOKS, strict=True)):
            traces.append(
                bars(
                    groups.heading(group) if groups.are_genders else name,
                    look,
                    [width - first if group else first for width, first in zip(widths, firsts, strict=True)],
                    range(len(steps)),
                    base=[(first if group else 0) - width / 2 for width, first in zip(widths, firsts, strict=True)],
                    orientation="h",
                    hovertext=[f"{literal(name)}: {step.row[group]:,} ({step.row[3 + group]}%)" for step in steps],
                    hoverinfo="text",
                    legendgroup=str(group),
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
        f"{upper_first(groups.people())} are {first[0].row[3]}% of the entry level "
        f"and {first[-1].row[3]}% of the top{corrected}.",
        f"Each bar is a level, labelled with its share of {groups.people()}. Widths are on a log scale.",
        figure(traces, across, levels, panels, barmode="overlay", bargap=0.12, height=max(340, 38 * len(steps) + 110)),
        lambda: records(
            ["Level", *ladders],
            [
                [f"Level {i + 1}", *(percent(float(one[i].share), 1) for one in ladders.values())]
                for i in range(len(first))
            ],
        ),
    )
