"""An institution's parts, its peers and its crossed groups, in a document."""

from collections.abc import Callable, Sequence

from parity_lab.diagnosis.parts.crossed import (
    RATIO,
    CrossedFigures,
    Crossing,
    crossed_about,
    crossed_details,
    crossed_headline,
    crossed_notes,
)
from parity_lab.diagnosis.parts.figures import HORIZON, SIGNIFICANCE, Breakdown, PartFigures
from parity_lab.diagnosis.parts.sentences import breakdown_about, breakdown_details, breakdown_headline, breakdown_notes
from parity_lab.diagnosis.verdict import describe_loss
from parity_lab.output.outline import Bars, Chapter, Series, TextTable, points
from parity_lab.output.palette import GROUP_LOOKS, INK, NEUTRAL, look
from parity_lab.output.tables import Cell, Quantity
from parity_lab.study.groups import FIRST
from parity_lab.study.words import AMOUNT, MISSING, PEOPLE, PERCENT, Unit, exact_percent, number, upper_first

STANDINGS = {"above": "Clearly above", "below": "Clearly below", "unclear": "Could be chance", "few": "Too few to tell"}
STANDING_COLOURS = {"above": look(3).colour, "below": look(4).colour, "unclear": NEUTRAL.colour}
_PACE = Unit(2, 100)


def part_columns(found: Breakdown) -> dict[str, Callable[[PartFigures], Cell]]:
    """Return a function for each column's cells, by its heading. A column that no part can fill is left out."""
    parts = found.parts
    columns: dict[str, Callable[[PartFigures], Cell]] = {"People": lambda part: Quantity(part.size, PEOPLE)}
    if any(part.loss or part.drop for part in parts):
        columns["Clearest loss or steepest drop" if any(part.loss for part in parts) else "Steepest drop"] = _weak_point
    if any(part.pay_gap is not None for part in parts):
        columns["Pay gap"] = lambda part: Quantity(part.pay_gap, PERCENT)
    if starts := {part.pace.since for part in parts if part.pace}:
        since = f" since {min(starts)}" if len(starts) == 1 else ", recently"
        columns[f"Points a year{since}"] = lambda part: Quantity(part.pace.yearly if part.pace else None, _PACE)
    if any(part.years_to_benchmark is not None for part in parts):
        columns[f"Reaches {exact_percent(found.partition.whole.benchmark)}"] = _reaching
    return columns


def _weak_point(part: PartFigures) -> str:
    if part.loss:
        return describe_loss(part.loss, part.institution).title
    if part.drop is None:
        return MISSING
    below, above = part.institution.levels[part.drop.into - 1 : part.drop.into + 1]
    points = number(PERCENT.rounded(above.share) - PERCENT.rounded(below.share), 1)
    return f"{points} points into {above.name}{'' if part.drop.p < SIGNIFICANCE else ' (may be chance)'}"


def _reaching(part: PartFigures) -> str:
    if part.pace is None:
        return MISSING
    if part.years_to_benchmark is None:
        return f"Not by {part.institution.when(HORIZON)}"
    return part.institution.when(part.years_to_benchmark) if part.years_to_benchmark else "Already"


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
        share: list[Cell] = [Quantity(None, PERCENT), MISSING]
        if part.standing != "few":
            share = [Quantity(part.share, PERCENT), " to ".join(map(PERCENT.show, part.interval))]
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


_MOST_IN_A_GROUP = 6  # crossed groups, in a picture or on a slide
_MOST_LEVELS = 7  # on a slide or a page


def crossed_chapter(crossing: Crossing, every_level: bool = False) -> Chapter:
    """Return the finding, its picture, and the figures of every crossed group."""
    return _picture(crossing)._replace(table=crossed_table(crossing, every_level=every_level))


def _picture(crossing: Crossing) -> Chapter:
    said = points(*crossed_details(crossing), " ".join(crossed_notes(crossing)))
    rows = [row for row in _largest(crossing) if row.ratio is not None]
    bars = Bars(
        f"{RATIO}, by {crossing.by}. Green is clearly above the rest of its group, red clearly below",
        AMOUNT,
        [upper_first(row.name) for row in rows],
        [Series(RATIO, [row.ratio for row in rows], NEUTRAL.colour)],
        [INK if row.crossed.part is None else STANDING_COLOURS[row.standing] for row in rows],
    )
    return Chapter("Crossed groups", crossed_headline(crossing), said, bars if rows else None)


def crossed_slides(crossing: Crossing) -> list[Chapter]:
    """Return the picture, and the figures of the largest crossed groups."""
    rows = _largest(crossing)
    left_out = len(crossing.rows) - len(rows)
    table = crossed_table(crossing, rows)
    table = table._replace(prose_widths=[6, *[2] * (len(table.header) - 2), 3])
    note = points(f"The brief and the workbook also list the {left_out} smallest." if left_out else None)
    return [_picture(crossing), Chapter("Group by group", f"{table.caption}.", note, table=table)]


def crossed_table(
    crossing: Crossing, rows: Sequence[CrossedFigures] | None = None, every_level: bool = False
) -> TextTable:
    """Return the figures of `rows`, by default all. A page has room for only some levels of a long ladder."""
    count = len(crossing.levels)
    most = count if every_level else min(count, _MOST_LEVELS)
    levels = [round(step * (count - 1) / max(most - 1, 1)) for step in range(most)]

    def cells(row: CrossedFigures) -> list[Cell]:
        shares = [Quantity(row.shares[level] if row.shares else None, PERCENT) for level in levels]
        ratio = STANDINGS["few"] if row.ratio is None else Quantity(row.ratio, AMOUNT)
        return [upper_first(row.name), Quantity(row.size, PEOPLE), *shares, ratio]

    header = ["Group", "People", *(crossing.levels[level] for level in levels), RATIO]
    caption = crossed_about(crossing) + (f" ({most} of {count} levels)" if most < count else "")
    return TextTable(caption, header, [cells(row) for row in (crossing.rows if rows is None else rows)])


def _largest(crossing: Crossing) -> list[CrossedFigures]:
    """Return each group's whole, its largest crossed groups, and those who stated nothing."""
    return [
        row
        for group in crossing.figures
        for place, row in enumerate(group.rows)
        if place < _MOST_IN_A_GROUP or not row.crossed.is_stated
    ]
