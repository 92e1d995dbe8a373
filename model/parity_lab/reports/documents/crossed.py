"""The crossed groups in a document: each one's top ÷ entry as a bar, and its share of every level as a table."""

from collections.abc import Sequence

from parity_lab.analysis.diagnosis.breakdown.crossed import CrossedFigures, Crossing
from parity_lab.reports.documents.breakdown_columns import STANDING_COLOURS, STANDINGS
from parity_lab.reports.documents.pieces import Bars, Cell, Chapter, Figure, Series, TextTable, points
from parity_lab.reports.palette import INK, NEUTRAL
from parity_lab.reports.sentences.crossed import RATIO, crossed_about, crossed_details, crossed_headline, crossed_notes
from parity_lab.study.units import AMOUNT, PEOPLE, PERCENT
from parity_lab.study.words import upper_first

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
        shares = [Figure(row.shares[level] if row.shares else None, PERCENT) for level in levels]
        ratio = STANDINGS["few"] if row.ratio is None else Figure(row.ratio, AMOUNT)
        return [upper_first(row.name), Figure(row.size, PEOPLE), *shares, ratio]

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
