"""Where a real organisation stands among its kind, as sentences."""

from statistics import median

import numpy as np

from parity_lab.analysis.diagnosis.breakdown.figures import Breakdown
from parity_lab.study.scopes import posts
from parity_lab.study.units import PERCENT
from parity_lab.study.words import number

_STANDINGS = {
    "above": "Its share is clearly above that of the others together.",
    "below": "Its share is clearly below that of the others together.",
    "unclear": "Chance could explain its difference from the others together, so its rank says little.",
}
_NO_VERDICT = "These are published headcounts. A share, a drop or a rank is no evidence of bias."


def peers_headline(found: Breakdown) -> str:
    """Return the opened organisation's rank and share, beside the median."""
    own, where = found.opened, posts(found.partition.whole, found.scope)
    middle = PERCENT.show(median(part.share for part in found.ranked))
    if own is None or own.standing == "few":
        return f"Among the {found.partition.by}, women hold a median of {middle} of {where}."
    return (
        f"{own.name} is {_ordinal(found.rank(own))} of {len(found.ranked)} {found.partition.by}: women hold "
        f"{PERCENT.show(own.share)} of its {where}, against a median of {middle}."
    )


def peers_details(found: Breakdown) -> list[str]:
    """Return whether its rank could be chance, and its pace beside the others'."""
    own = found.opened
    if own is None or own.standing == "few":
        return [_NO_VERDICT]
    sentences = [_STANDINGS[own.standing]]
    if own.pace:
        paces = [part.pace.yearly for part in found.ranked if part.pace]
        middle, fast = np.quantile(paces, [0.5, 0.9])
        sentences.append(
            f"Since {own.pace.since} it has moved by {yearly_points(own.pace.yearly)} points a year. "
            f"The median is {yearly_points(middle)}, and the fastest tenth kept {yearly_points(fast)} or more."
        )
    return [" ".join(sentences), _NO_VERDICT]


def yearly_points(pace: float) -> str:
    return number(pace * 100, 2, signed=True)


def _ordinal(place: int) -> str:
    suffix = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{suffix}"
