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
from parity_lab.output.chart import GROUP_LOOKS, INK, NEUTRAL, Chart, Series, look, rows_chart
from parity_lab.output.outline import Chapter, points
from parity_lab.output.tables import Cell, Quantity, Table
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


def breakdown_chapter(found: Breakdown) -> Chapter:
    """Return the finding, its picture and a table of every part. Slides leave out the long table of peers."""
    table = _table(found)
    return Chapter(
        "Among its peers" if found.partition.of_peers else "Where in the organisation",
        breakdown_headline(found),
        points(*breakdown_details(found), " ".join(breakdown_notes(found))),
        _bars(found),
        None if found.partition.of_peers else table,
        [table] if found.partition.of_peers else [],
    )


def _table(found: Breakdown) -> Table:
    columns = part_columns(found)

    def row(part: PartFigures) -> list[Cell]:
        share: list[Cell] = [Quantity(None, PERCENT), MISSING]
        if part.standing != "few":
            share = [Quantity(part.share, PERCENT), " to ".join(map(PERCENT.show, part.interval))]
        standing = "" if part is found.whole else STANDINGS[part.standing]
        return [part.name, *share, standing, *(cell(part) for cell in columns.values())]

    header = ["Name", "Share", "95% interval", "Against the rest", *columns]
    return Table(header, [row(part) for part in (found.whole, *found.parts)], breakdown_about(found))


def _most_telling(found: Breakdown, parts: Sequence[PartFigures]) -> list[PartFigures]:
    """Return as many parts as fit a slide, in their order. The ends of a long list would often be there by chance."""

    def priority(part: PartFigures) -> tuple[bool, bool, int]:
        return part is found.opened, part.standing in ("above", "below") or part.loss is not None, part.size

    kept = {part.name for part in sorted(parts, key=priority)[-_MOST_ON_A_SLIDE:]}
    return [part for part in parts if part.name in kept]


def _bars(found: Breakdown) -> Chart:
    shown = _most_telling(found, found.ranked)
    bars = sorted([found.whole, *shown], key=lambda part: -part.share)
    some = f": the {len(shown)} clearest or largest of {len(found.ranked)}" if len(shown) < len(found.ranked) else ""

    def colour(part: PartFigures) -> str:
        if part is found.opened and found.partition.of_peers:
            return GROUP_LOOKS[FIRST].colour
        return INK.colour if part is found.whole else STANDING_COLOURS[part.standing]

    about = f"{breakdown_about(found)}{some}. Green is clearly above the rest, red clearly below; grey could be chance."
    series = Series("Share", [part.share for part in bars], shape="bars", colours=[*map(colour, bars)])
    return rows_chart("", about, PERCENT, [part.name for part in bars], [series])


_MOST_IN_A_GROUP = 6  # crossed groups in a picture
_MOST_LEVELS = 7  # on a slide or a page


def crossed_chapter(crossing: Crossing) -> Chapter:
    """Return the finding, its picture, and the figures of every crossed group."""
    said = points(*crossed_details(crossing), " ".join(crossed_notes(crossing)))
    rows = [row for row in _largest(crossing) if row.ratio is not None]
    colours = [INK.colour if row.crossed.part is None else STANDING_COLOURS[row.standing] for row in rows]
    chart = rows_chart(
        "",
        f"{RATIO}, by {crossing.by}. Green is clearly above the rest of its group, red clearly below.",
        AMOUNT,
        [upper_first(row.name) for row in rows],
        [Series(RATIO, [row.ratio for row in rows], shape="bars", colours=colours)],
    )
    whole = [crossed_table(crossing, every_level=True)] if len(crossing.levels) > _MOST_LEVELS else []
    headline = crossed_headline(crossing)
    return Chapter("Crossed groups", headline, said, chart if rows else None, crossed_table(crossing), data=whole)


def crossed_table(crossing: Crossing, every_level: bool = False) -> Table:
    """Return every crossed group's figures. A page has room for only some levels of a long ladder."""
    count = len(crossing.levels)
    most = count if every_level else min(count, _MOST_LEVELS)
    levels = [round(step * (count - 1) / max(most - 1, 1)) for step in range(most)]

    def cells(row: CrossedFigures) -> list[Cell]:
        shares = [Quantity(row.shares[level] if row.shares else None, PERCENT) for level in levels]
        ratio = STANDINGS["few"] if row.ratio is None else Quantity(row.ratio, AMOUNT)
        return [upper_first(row.name), Quantity(row.size, PEOPLE), *shares, ratio]

    header = ["Group", "People", *(crossing.levels[level] for level in levels), RATIO]
    caption = crossed_about(crossing) + (f" ({most} of {count} levels)" if most < count else "")
    return Table(header, [*map(cells, crossing.rows)], caption)


def _largest(crossing: Crossing) -> list[CrossedFigures]:
    """Return each group's whole, its largest crossed groups, and those who stated nothing."""
    return [
        row
        for group in crossing.figures
        for place, row in enumerate(group.rows)
        if place < _MOST_IN_A_GROUP or not row.crossed.is_stated
    ]
