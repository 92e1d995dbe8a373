"""The columns that stand beside each part in a breakdown, the same on the page and in the documents."""

from collections.abc import Callable

from parity_lab.analysis.diagnosis.breakdown.figures import SIGNIFICANCE, Breakdown, PartFigures
from parity_lab.analysis.diagnosis.breakdown.reaching import HORIZON
from parity_lab.reports.documents.pieces import Cell, Figure
from parity_lab.reports.palette import NEUTRAL, look
from parity_lab.reports.sentences.diagnosis import describe_loss
from parity_lab.study.units import PEOPLE, PERCENT, Unit
from parity_lab.study.words import MISSING, exact_percent, number

STANDINGS = {"above": "Clearly above", "below": "Clearly below", "unclear": "Could be chance", "few": "Too few to tell"}
STANDING_COLOURS = {"above": look(3).colour, "below": look(4).colour, "unclear": NEUTRAL.colour}
_PACE = Unit(2, 100)


def part_columns(found: Breakdown) -> dict[str, Callable[[PartFigures], Cell]]:
    """Return a function for each column's cells, by its heading. A column that no part can fill is left out."""
    parts = found.parts
    columns: dict[str, Callable[[PartFigures], Cell]] = {"People": lambda part: Figure(part.size, PEOPLE)}
    if any(part.loss or part.drop for part in parts):
        columns["Clearest loss or steepest drop" if any(part.loss for part in parts) else "Steepest drop"] = _weak_point
    if any(part.pay_gap is not None for part in parts):
        columns["Pay gap"] = lambda part: Figure(part.pay_gap, PERCENT)
    if starts := {part.pace.since for part in parts if part.pace}:
        since = f" since {min(starts)}" if len(starts) == 1 else ", recently"
        columns[f"Points a year{since}"] = lambda part: Figure(part.pace.yearly if part.pace else None, _PACE)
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
