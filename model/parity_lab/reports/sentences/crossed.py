"""What the crossed groups show, and what a reader should know about them."""

from parity_lab.analysis.diagnosis.breakdown.crossed import CrossedFigures, Crossing
from parity_lab.analysis.diagnosis.breakdown.figures import Position
from parity_lab.study.groups import FIRST
from parity_lab.study.small_counts import any_small
from parity_lab.study.units import AMOUNT, PERCENT
from parity_lab.study.words import listing, plural, upper_first

RATIO = "Top ÷ entry"
MEETINGS_CAVEAT = (
    "The meetings' traits were not measured for crossed groups: a study of one borrows those of women and men."
)
_MOST_NAMED = 4


def crossed_headline(crossing: Crossing) -> str:
    """Return the finding: the first group's crossed group that falls furthest, if one clearly differs."""
    everyone = crossing.figures[FIRST].everyone
    if everyone.ratio is None:
        return f"There are too few to compare the top with entry, even among {everyone.name}."
    overall = f"{AMOUNT.show(everyone.ratio)} for {everyone.name}"
    row = next(iter(_clearly(crossing, "below") or _clearly(crossing, "above")), None)
    if row is None or row.shares is None or row.ratio is None:
        return f"{RATIO} is {overall}, and none of their crossed groups clearly differs from the rest."
    entry, top = (PERCENT.show(row.shares[end] or 0) for end in (0, -1))
    return (
        f"{upper_first(row.name)} are {entry} at entry and {top} at "
        f"the top: a ratio of {AMOUNT.show(row.ratio)}, against {overall}."
    )


def crossed_details(crossing: Crossing) -> list[str]:
    """Return a sentence for those clearly below the rest of the first group, and one for those clearly above."""
    people = crossing.wholes[FIRST].name.removeprefix("all ")
    found = {"lower": _clearly(crossing, "below"), "higher": _clearly(crossing, "above")}
    if len(found["lower"]) == 1:  # the headline has it
        del found["lower"]
    return [
        f"Against other {people}, the ratio is clearly {way} for "
        f"{_some([f'{row.name} ({AMOUNT.show(row.ratio or 0)})' for row in rows])}."
        for way, rows in found.items()
        if rows
    ]


def crossed_about(crossing: Crossing) -> str:
    return f"Each crossed group's share of everyone at each level, by {crossing.by}"


def crossed_notes(crossing: Crossing) -> list[str]:
    """Return what the ratio means, who is counted where, and the caveat on meetings."""
    notes = [
        f"{RATIO} is the share at {crossing.levels[-1]} divided by that at {crossing.levels[0]}: 1 is no change. "
        "“Clearly” allows for the number of groups compared."
    ]
    if unstated := sum(sum(crossed.people) for crossed in crossing.crossed if not crossed.is_stated):
        notes.append(
            f"The file does not give the {crossing.by} of {_people(unstated, crossing)}. They have rows of "
            "their own and count in every level's total, so the named groups' shares may be too low."
        )
    if crossing.outside:
        notes.append(f"In neither group, and so in no share: {_people(crossing.outside, crossing)}.")
    if crossing.withheld:
        notes.append("Figures are withheld where they rest on fewer than five people, or would give such a count back.")
    return [*notes, MEETINGS_CAVEAT]


def _people(count: int, crossing: Crossing) -> str:
    return "some people" if crossing.withheld or any_small([count]) else plural(count, "person", "people")


def _clearly(crossing: Crossing, standing: Position) -> list[CrossedFigures]:
    """Return the first group's stated crossed groups with this standing, the most extreme first."""
    rows = [row for row in crossing.figures[FIRST].crossed if row.standing == standing and row.crossed.is_stated]
    return sorted(rows, key=lambda row: row.ratio or 0, reverse=standing == "above")


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return listing([*names[:_MOST_NAMED], plural(more, "other")] if more > 0 else names)
