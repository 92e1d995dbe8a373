"""The answers to Plan's follow-up questions, in words."""

from collections.abc import Iterator

from parity_lab.analysis.plan.attribution import Split
from parity_lab.study.words import lower_first


def split_headline(split: Split) -> str:
    show, parts = split.outcome.show_change, split.shown
    if not any(split.parts[title].direction and part for title, part in parts.items()):
        untold = any(part.untold for part in split.parts.values())
        return "One simulated future cannot tell." if untold else "No lever clearly moves this figure."
    up, down = max(parts, key=parts.__getitem__), min(parts, key=parts.__getitem__)
    if parts[up] > 0 > parts[down]:
        return (
            f"The levers pull in opposite directions: {lower_first(up)} {show(parts[up])} and "
            f"{lower_first(down)} {show(parts[down])}, with {show(split.whole)} in all."
        )
    most = up if parts[up] > 0 else down
    if len(parts) == 1:
        return f"{most} is the only lever, and gives {show(split.whole)}."
    return f"{most} does the most: {show(parts[most])}, of {show(split.whole)} in all."


def interactions(split: Split) -> Iterator[str]:
    """Yield a sentence for each pair of levers whose joint effect differs from the sum of their own."""
    parts = split.shown
    for one, other, extra in split.pairs:
        both, size = f"{one} and {lower_first(other)}", split.outcome.show_change(abs(extra.mean)).removeprefix("+")
        if parts[one] * parts[other] <= 0:
            way = "higher" if extra.mean > 0 else "lower"
            yield f"{both} interact: together they leave the figure {size} {way} than their own effects add up to."
        elif extra.mean * parts[one] > 0:
            yield f"{both} reinforce each other: together they do more than apart, by {size}."
        else:
            yield f"{both} overlap: together they do less than the sum of each alone, by {size}."
