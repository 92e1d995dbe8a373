"""The breakdown in a document: which parts differ, or where a real organisation stands among its peers."""

from collections.abc import Sequence

from parity_lab.analysis.diagnosis.breakdown.figures import Breakdown, PartFigures
from parity_lab.reports.documents.breakdown_columns import STANDING_COLOURS, STANDINGS, part_columns
from parity_lab.reports.documents.pieces import Bars, Cell, Chapter, Figure, Series, TextTable, points
from parity_lab.reports.palette import GROUP_LOOKS, INK, NEUTRAL
from parity_lab.reports.sentences.breakdown import (
    breakdown_about,
    breakdown_details,
    breakdown_headline,
    breakdown_notes,
)
from parity_lab.study.groups import FIRST
from parity_lab.study.units import PERCENT
from parity_lab.study.words import MISSING

_MOST_ON_A_SLIDE = 12
_WIDTHS = {"Name": 5, "95%": 3, "Against": 3, "Clearest": 7, "Steepest": 7, "Reaches": 3}
"""On a slide, the columns that need more room than a number, by the first word of their heading."""


def breakdown_chapter(found: Breakdown) -> Chapter:
    """Return the finding, its picture and a table of every part, for the brief and the workbook."""
    return Chapter(
        "Among its peers" if found.partition.of_peers else "Where in the organisation",
        breakdown_headline(found),
        points(*breakdown_details(found), " ".join(breakdown_notes(found))),
        _bars(found),
        _table(found, found.parts),
    )


def breakdown_slides(found: Breakdown) -> list[Chapter]:
    """Return the picture and, for an institution's own parts, the figures of as many as a slide has room for."""
    picture = breakdown_chapter(found)._replace(points=points(*breakdown_details(found)), table=None)
    if found.partition.of_peers:
        return [picture]
    listed = _most_telling(found, found.parts)
    left_out = len(found.parts) - len(listed)
    notes = [*breakdown_notes(found), *([f"The brief lists the other {left_out} too."] if left_out else [])]
    table = _table(found, listed)
    table = table._replace(prose_widths=[_WIDTHS.get(heading.split()[0], 2) for heading in table.header])
    return [picture, Chapter("Part by part", f"{table.caption}.", points(" ".join(notes)), table=table)]


def _table(found: Breakdown, parts: Sequence[PartFigures]) -> TextTable:
    columns = part_columns(found)

    def row(part: PartFigures) -> list[Cell]:
        share: list[Cell] = [Figure(None, PERCENT), MISSING]
        if part.standing != "few":
            share = [Figure(part.share, PERCENT), " to ".join(map(PERCENT.show, part.interval))]
        standing = "" if part is found.whole else STANDINGS[part.standing]
        return [part.name, *share, standing, *(cell(part) for cell in columns.values())]

    header = ["Name", "Share", "95% interval", "Against the rest", *columns]
    return TextTable(breakdown_about(found), header, [row(part) for part in (found.whole, *parts)])


def _most_telling(found: Breakdown, parts: Sequence[PartFigures]) -> list[PartFigures]:
    """Return as many parts as fit a slide, in their order. The ends of a long list would often be there by chance."""

    def priority(part: PartFigures) -> tuple[bool, bool, int]:
        return part is found.opened, part.standing in ("above", "below") or part.loss is not None, part.size

    kept = {part.name for part in sorted(parts, key=priority)[-_MOST_ON_A_SLIDE:]}
    return [part for part in parts if part.name in kept]


def _bars(found: Breakdown) -> Bars:
    shown = _most_telling(found, found.ranked)
    bars = sorted([found.whole, *shown], key=lambda part: -part.share)
    some = f": the {len(shown)} clearest or largest of {len(found.ranked)}" if len(shown) < len(found.ranked) else ""

    def colour(part: PartFigures) -> str:
        if part is found.opened and found.partition.of_peers:
            return GROUP_LOOKS[FIRST].colour
        return INK if part is found.whole else STANDING_COLOURS[part.standing]

    return Bars(
        f"{breakdown_about(found)}{some}. Green is clearly above the rest, red clearly below; grey could be chance",
        PERCENT,
        [part.name for part in bars],
        [Series("Share", [part.share for part in bars], NEUTRAL.colour)],
        [colour(part) for part in bars],
    )
