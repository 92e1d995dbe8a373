"""What a breakdown shows, as sentences."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from parity_lab.diagnosis.parts.figures import FEWEST_PEOPLE, HORIZON, NOTABLE_GAP, Breakdown, LevelGap, PartFigures
from parity_lab.diagnosis.verdict import describe_loss
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import Institution, posts
from parity_lab.study.words import PERCENT, exact_percent, listing, lower_first, number, plural, upper_first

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


def breakdown_headline(found: Breakdown) -> str:
    """Return the finding. It names a part only if chance cannot explain where it stands."""
    if found.partition.of_peers:
        return peers_headline(found)
    whole = found.partition.whole
    overall = (
        f"{upper_first(whole.groups.people())} hold {PERCENT.show(found.whole.share)} of {posts(whole, found.scope)}"
    )
    if not found.ranked:
        return f"{overall}. The parts have too few people there to show."
    below = [part for part in reversed(found.ranked) if part.standing == "below"]
    above = [part for part in found.ranked if part.standing == "above"]
    clear = [f"{word} in {_named(parts)}" for word, parts in (("less", below), ("more", above)) if parts]
    if not clear:
        part = "part shown" if found.withheld else "part"
        return f"{overall}, and no {part} differs from the rest by more than chance could explain."
    return f"{overall}: clearly {', and '.join(clear)}."


def breakdown_details(found: Breakdown) -> list[str]:
    """Return what the picture does not say at a glance: the largest loss, and where the whole's gap lies."""
    if found.partition.of_peers:
        return peers_details(found)
    gap = _gap_sentences(found.gap, found.partition.whole) if found.gap else []
    return [sentence for sentence in (_largest_loss(found), *gap, _opposed_pay(found)) if sentence]


def breakdown_about(found: Breakdown) -> str:
    """Return what the picture draws."""
    whole = found.partition.whole
    when = f" in {whole.year}" if whole.year else ""
    which = f"in the {found.partition.by}" if found.partition.of_peers else f"by {found.partition.by}"
    return f"The share of {whole.groups.people()} in {posts(whole, found.scope)}{when}, {which}"


def breakdown_notes(found: Breakdown) -> list[str]:
    """Return how the figures were got, and what they cannot say."""
    whole = found.partition.whole
    notes = ["A difference is called clear only after allowing for the number of parts."]
    if found.withheld:
        notes.append(f"Withheld, so that no count under five can be worked out: {plural(found.withheld, 'part')}.")
    if found.ranked != found.parts:
        notes.append(f"With under {FEWEST_PEOPLE} people at this level, there are too few to tell.")
    if any(part.pace for part in found.ranked):
        counted = any(part.institution.course is None for part in found.ranked)
        course = f"{'counted flows or, without them, ' if counted else ''}the pace of similar organisations"
        benchmark = exact_percent(whole.benchmark)
        if any(part.years_to_benchmark is not None for part in found.ranked):
            notes.append(f"The year of reaching {benchmark} follows {course}, which is untested beyond ten years.")
        else:
            notes.append(f"Following {course}, none reaches {benchmark} by {whole.when(HORIZON)}.")
    return notes


def some_of(names: list[str], most: int) -> str:
    """Return the first few names as a list in words, and how many others there are."""
    others = len(names) - most
    return listing([*names[:most], plural(others, "other")] if others > 0 else names)


def _named(parts: Sequence[PartFigures]) -> str:
    return some_of([f"{part.name} ({PERCENT.show(part.share)})" for part in parts], 3)


def _largest_loss(found: Breakdown) -> str | None:
    losses = [(part.loss, part) for part in found.parts if part.loss]
    if not losses:
        return None
    step, part = max(losses, key=lambda pair: pair[0].lost)
    loss = describe_loss(step, part.institution)
    return f"The largest clear loss is in {part.name}: {lower_first(loss.title)}. {loss.counts} {loss.size}"


def _gap_sentences(gap: LevelGap, whole: Institution) -> list[str]:
    people, upper = whole.groups.people(), posts(whole, gap.scope)
    size = PERCENT.rounded(gap.lower_share) - PERCENT.rounded(gap.upper_share)
    sign = -1 if size < 0 else 1
    within = sign * PERCENT.rounded(gap.within)
    between = abs(size) - within
    stated = (
        f"{upper_first(people)} hold {PERCENT.show(gap.upper_share)} of {upper}, against "
        f"{PERCENT.show(gap.lower_share)} of those below: a {'rise' if size < 0 else 'drop'} of {_points(size)}."
    )
    if min(within, between) >= 0:
        split = f"Of that, {_points(within)} lie within parts, and {_points(between)} come from who works where."
    elif within < 0:
        split = f"Who works where gives {_points(between)}; within parts it is {_points(within)} the other way."
    else:
        split = f"Within parts it is {_points(within)}, and who works where hides {_points(between)} of that."
    paradox = (
        f"So the whole points one way and its parts the other: in {gap.parts_opposed} of {gap.parts_compared} parts, "
        f"the share of {people} {'drops' if size < 0 else 'rises'} towards {upper}."
    )
    return [f"{stated} {split}", paradox if gap.reverses else ""]


def _opposed_pay(found: Breakdown) -> str | None:
    """Return a sentence if the whole has a notable pay gap that none of its parts shares, and otherwise None."""
    overall, gaps = found.whole.pay_gap, [part.pay_gap for part in found.parts if part.pay_gap is not None]
    if overall is None or abs(overall) < NOTABLE_GAP or len(gaps) < 2 or any(gap * overall > 0 for gap in gaps):
        return None
    groups = found.partition.whole.groups
    return (
        f"In the whole, {groups.people()} are paid {PERCENT.show(abs(overall))} {'less' if overall > 0 else 'more'} "
        f"than {groups.people(SECOND)}, and yet that is so in none of the {len(gaps)} parts whose pay gap is known."
    )


def _points(points: float) -> str:
    return f"{number(abs(points), 1)} points"
