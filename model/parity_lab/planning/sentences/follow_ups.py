"""The answers to "how sure is this?" and "which lever does the work?", in sentences."""

from collections.abc import Iterator

from parity_lab.compare.target_check import in_hundred, odds, times
from parity_lab.planning.attribution import Split
from parity_lab.planning.risks import COURSE, Sensitivity, Swing
from parity_lab.study.words import listing, lower_first

_MOST_NAMED = 3
_LIKELY, _NOTABLE = 0.5, 0.2  # a chance without the levers, and a rise in it, that are worth a warning


def setting_words(swing: Swing, setting: str) -> str:
    return setting if swing.label == COURSE else f"{swing.label}: {setting}"


def main_risk(found: Sensitivity) -> str:
    """Return the assumption that can lower the chance of reaching the target most, and by how much."""
    target, centre = found.check.short, found.centre.with_levers
    if in_hundred(found.lowest) == in_hundred(centre):
        return f"The chance of reaching {target} is {in_hundred(centre)} in 100, and no assumption tried lowers it."
    swing = found.swings[0]
    setting, lowest = swing.worst
    return (
        f"{swing.label} matters most. Set to “{setting}”, it takes the chance of reaching {target} "
        f"from {in_hundred(centre)} in 100 to {in_hundred(lowest)}."
    )


def other_risks(found: Sensitivity) -> Iterator[str]:
    """Yield what else can make the levers fail the test, and what could make them needless."""
    check, test = found.check, odds(found.check.needed)
    failing = [swing for swing in found.swings if not check.enough(swing.worst[1])]
    if not check.enough(found.centre.with_levers):
        yield f"As the study stands, the chance is already below the {test} that is asked for."
    elif not failing:
        yield f"It stays at {test} or better under each assumption, moved one at a time."
    elif others := [f"“{setting_words(swing, swing.worst[0])}” ({times(swing.worst[1])})" for swing in failing[1:]]:
        more = [f"{len(others) - _MOST_NAMED} more"] if len(others) > _MOST_NAMED else []
        yield f"It also falls below {test} with {listing([*others[:_MOST_NAMED], *more])}."
    else:
        yield f"That is below the {test} that is asked for, so it is the thing to measure first."
    yield from _needless(found)


def _needless(found: Sensitivity) -> Iterator[str]:
    unaided = {
        setting_words(swing, setting): chances.no_change
        for swing in found.swings
        for setting, chances in swing.settings.items()
    }
    best = max(unaided, key=unaided.__getitem__, default=None)
    if best and unaided[best] >= max(_LIKELY, found.centre.no_change + _NOTABLE):
        yield (
            f"The levers may also add less than they seem to: with “{best}”, the target is reached without them "
            f"{times(unaided[best])}, against {in_hundred(found.centre.no_change)} as the study stands."
        )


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
