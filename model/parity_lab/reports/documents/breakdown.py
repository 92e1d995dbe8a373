"""The breakdown in a document: which parts differ, or where a real organisation stands among its peers."""

from collections.abc import Sequence

from parity_lab.analysis.diagnosis.breakdown.figures import Breakdown, PartFigures
from parity_lab.reports.documents.breakdown_columns import STANDINGS, part_columns
from parity_lab.reports.documents.parts import Bars, Cell, Chapter, Figure, Series, TextTable, points
from parity_lab.reports.palette import GROUP_LOOKS, INK, NEUTRAL, look
from parity_lab.reports.sentences.breakdown import (
    breakdown_about,
    breakdown_details,
    breakdown_headline,
    breakdown_notes,
)
from parity_lab.study.groups import FIRST
from parity_lab.study.units import PERCENT
from parity_lab.study.words import MISSING

_AT_EACH_END = 6  # of a list that is too long for a slide
_WIDTHS = {"Name": 5, "interval": 3, "rest": 3, "drop": 7}
"""On a slide, the columns that need more room than a number, by the last word of their heading."""
_COLOURS = {"above": look(3).colour, "below": look(4).colour, "unclear": NEUTRAL.colour}


def breakdown_picture(found: Breakdown) -> Chapter:
    """Return the finding, with a bar for each part that a slide has room for."""
    topic = "Among its peers" if found.partition.of_peers else "Where in the organisation"
    said = points(*breakdown_details(found), " ".join(breakdown_notes(found)))
    return Chapter(topic, breakdown_headline(found), said, _bars(found, _parts_shown(found)))


def breakdown_slides(found: Breakdown) -> list[Chapter]:
    """Return the picture and, for an institution's own parts, the figures of those in it."""
    if found.partition.of_peers:
        return [breakdown_picture(found)]
    listed = found.parts if len(found.parts) <= 2 * _AT_EACH_END else _parts_shown(found)
    left_out = len(found.parts) - len(listed)
    note = points(f"The brief and the workbook also list the other {left_out}." if left_out else None)
    table = breakdown_table(found, listed)
    table = table._replace(prose_widths=[_WIDTHS.get(heading.split()[-1], 2) for heading in table.header])
    return [breakdown_picture(found), Chapter("Part by part", f"{table.caption}.", note, table=table)]


def breakdown_table(found: Breakdown, parts: Sequence[PartFigures] | None = None) -> TextTable:
    """Return a row for the whole, and one for each of `parts`, which are all of them by default."""
    parts = found.parts if parts is None else parts
    columns = part_columns(found)

    def row(part: PartFigures) -> list[Cell]:
        share: list[Cell] = [Figure(None, PERCENT), MISSING]
        if part.standing != "few":
            share = [Figure(part.share, PERCENT), " to ".join(map(PERCENT.show, part.interval))]
        standing = "" if part is found.whole else STANDINGS[part.standing]
        return [part.name, *share, standing, *(cell(part) for cell in columns.values())]

    header = ["Name", "Share", "95% interval", "Against the rest", *columns]
    return TextTable(breakdown_about(found), header, [row(part) for part in (found.whole, *parts)])


def _parts_shown(found: Breakdown) -> list[PartFigures]:
    """Return the ranked parts or, of a long list, both its ends and the part that is the baseline."""
    ends = [*found.ranked[:_AT_EACH_END], *found.ranked[-_AT_EACH_END:], found.opened]
    return [part for part in found.ranked if any(part is kept for kept in ends)]


def _bars(found: Breakdown, shown: Sequence[PartFigures]) -> Bars:
    bars = sorted([found.whole, *shown], key=lambda part: -part.share)
    ends = f": the {_AT_EACH_END} highest and lowest of {len(found.ranked)}" if len(shown) < len(found.ranked) else ""

    def colour(part: PartFigures) -> str:
        if part is found.opened and found.partition.of_peers:
            return GROUP_LOOKS[FIRST].colour
        return INK if part is found.whole else _COLOURS[part.standing]

    return Bars(
        f"{breakdown_about(found)}{ends}. Green is clearly above the rest, red clearly below; grey could be chance",
        PERCENT,
        [part.name for part in bars],
        [Series("Share", [part.share for part in bars], NEUTRAL.colour)],
        [colour(part) for part in bars],
    )
