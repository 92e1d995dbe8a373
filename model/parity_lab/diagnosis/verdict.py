"""What the figures show before any simulation, in sentences: the shares, the pay, and where people are lost."""

from itertools import pairwise
from typing import NamedTuple

from scipy.stats import fisher_exact

from parity_lab.baselines.flows import KINDS, recent_flows
from parity_lab.baselines.privacy import gap_from_levels
from parity_lab.diagnosis.leaks import FlowResult, FlowTest, flow_tests, leaks
from parity_lab.study import (
    AT_SENIOR,
    FIRST,
    PERCENT,
    SECOND,
    SMALL_COUNT,
    Institution,
    Level,
    listing,
    number,
    plural,
    upper_first,
)


class Drop(NamedTuple):
    into: int
    """The index of the upper of the two levels."""
    below: Level
    above: Level
    p: float
    """How often chance alone would give such a drop at one step or another."""


def largest_drop(institution: Institution) -> Drop | None:
    """Return the step at which the first group's share falls most, or None if it never falls.

    Its p-value is from Fisher's exact test. The step is picked for being the worst, so p is multiplied by the number of
    steps (Bonferroni).
    """
    steps = list(pairwise(institution.levels))
    size, into = max(((below.share - above.share, i) for i, (below, above) in enumerate(steps, 1)), default=(0, 0))
    if size <= 0:
        return None
    below, above = steps[into - 1]
    p = fisher_exact([above.people, below.people], "less").pvalue
    return Drop(into, below, above, min(1.0, float(p) * len(steps)))


def mean_pay_gap(institution: Institution) -> float | None:
    """Return today's mean pay gap: from each person's pay if that was known, or else from each level's mean."""
    return institution.measured_pay.mean_gap if institution.measured_pay else gap_from_levels(institution)


def level_gaps(institution: Institution) -> dict[int, float]:
    """Return 1 − the first group's mean pay ÷ the second's, by the level's index.

    A level has none where a group has fewer than five people, or where its pay was pooled or filled in.
    """

    return {
        i: 1 - level.pay[FIRST] / level.pay[SECOND]
        for i, level in enumerate(institution.levels)
        if level.pay and min(level.people) >= SMALL_COUNT and not level.pay_estimated
    }


def shares_sentence(institution: Institution) -> str:
    overall = f"{upper_first(institution.followed)} are {PERCENT.show(institution.share)}"
    top = f" and {PERCENT.show(institution.levels[-1].share)} at the top" if institution.has_several_levels else ""
    return f"{overall} of everyone{top}."


def drop_sentences(institution: Institution) -> tuple[str, str]:
    """Return a sentence on where the share drops most, and one on whether that could be chance."""
    first = institution.followed
    if (drop := largest_drop(institution)) is None:
        return f"The share of {first} does not drop at any step.", ""
    return (
        f"The share of {first} drops most from {drop.below.name} ({PERCENT.show(drop.below.share)}) to "
        f"{drop.above.name} ({PERCENT.show(drop.above.share)}).",
        f"At these headcounts, that {'is unlikely to' if drop.p < 0.05 else 'could'} be chance.",
    )


def ceiling_sentence(institution: Institution) -> str:
    """Return the sentence that gives the Glass Ceiling Index, or "" if there is no index."""
    if not institution.has_several_levels or not institution.levels[-1].share:
        return ""
    index = institution.share / institution.levels[-1].share
    return f"The Glass Ceiling Index, their share overall ÷ their share at the top, is {index:.2f}."


def pay_sentence(institution: Institution) -> str | None:
    if (mean := mean_pay_gap(institution)) is None:
        return None
    groups, today = institution.groups, institution.measured_pay
    median = f", and {more_or_less(today.median_gap)} at the median" if today else ""
    first, second = upper_first(groups.people()), groups.people(SECOND)
    return f"{first} are paid {compared_with(mean, second)} on average{median}."


def more_or_less(gap: float) -> str:
    """Return a pay gap in words, such as "3.1% less" or "the same"."""
    if PERCENT.rounded(gap) == 0:
        return "the same"
    return f"{PERCENT.show(abs(gap))} {'more' if PERCENT.rounded(gap) < 0 else 'less'}"


def compared_with(gap: float, others: str) -> str:
    """Return a pay gap as a comparison, such as "3.1% less than men" or "the same as men"."""
    return f"{more_or_less(gap)} {'than' if PERCENT.rounded(gap) else 'as'} {others}"


def level_gaps_sentence(institution: Institution) -> str | None:
    """Return the range of the gaps within levels, or None if no level has one that can be shown."""
    if not (gaps := level_gaps(institution)):
        return None
    first, second = institution.followed, institution.groups.people(SECOND)
    where = "Within each level" if len(gaps) == len(institution.levels) else f"Within {institution.name_levels(gaps)}"
    least, most = min(gaps.values()), max(gaps.values())
    start = "" if more_or_less(least) == more_or_less(most) else f"from {more_or_less(least)} to "
    return f"{where}, {first} are paid {start}{compared_with(most, second)}."


def level_gaps_left_out(institution: Institution) -> str:
    """Return a sentence on the levels whose gap is not shown. It is empty if there are none."""
    shown = level_gaps(institution)
    if not (hidden := [i for i, level in enumerate(institution.levels) if level.pay and i not in shown]):
        return ""
    levels = institution.name_levels(hidden)
    return f"No gap is given within {levels}, where a group has under five people, or pay is pooled or filled in."


MOST_LISTED = 3
CAUSES = {"hires": "hiring", "promotions": "promotion", "leavers": "leaving"}


class Leak(NamedTuple):
    step: FlowTest
    title: str
    """Such as "Promotion into Director"."""
    counts: str
    size: str


class Diagnosis(NamedTuple):
    headline: str
    leaks: list[Leak]
    """Largest first. Only flows can show any."""
    rest: list[str]
    """What the figures say, or cannot say, about everything else."""


def verdict(institution: Institution) -> Diagnosis:
    """Return where the first group loses ground, in sentences. Without flows, it rests on headcounts alone."""
    if not (found := flow_tests(institution)):
        drop, chance = drop_sentences(institution)
        why = "Headcounts alone cannot tell whether it comes from hiring, promotion or leaving."
        return Diagnosis(drop, [], [chance, why] if chance else [])
    ranked, first = leaks(found), institution.followed
    if ranked:
        headline = f"{upper_first(first)} lose most ground in {step_name(ranked[0], institution)}."
    elif all(step.result == "few" for step in found):
        headline = f"There are too few moves to tell where {first} lose ground."
    else:
        headline = f"These figures show no step at which {first} clearly lose ground."
    listed = [describe_loss(step, institution) for step in ranked[:MOST_LISTED]]
    rest = _rest([step for step in found if not step.pooled], ranked, institution)
    steepest = [] if ranked or not largest_drop(institution) else [" ".join(drop_sentences(institution))]
    return Diagnosis(headline, listed, rest + steepest)


def step_name(step: FlowTest, institution: Institution) -> str:
    """Return a step's name for the middle of a sentence, such as "promotion into Director"."""
    if step.scope == AT_SENIOR:
        return f"{CAUSES[step.kind]}, over the senior levels"
    if step.pooled:
        return f"{CAUSES[step.kind]}, over {'the levels above entry' if step.kind == 'hires' else 'all levels'}"
    name = institution.level_names[step.level]
    return f"exits from {name}" if step.kind == "leavers" else f"{CAUSES[step.kind]} into {name}"


def describe_loss(step: FlowTest, institution: Institution) -> Leak:
    groups, names, even = institution.groups, institution.level_names, PERCENT.show(step.even)
    if step.pooled:
        against = f"{even} if it were even at each level"
    elif step.kind == "leavers":
        against = f"{even} of those who worked there"
    else:
        against = f"{even} of those in {names[step.level - 1]}" if step.level else f"parity at {even}"
    noun = step.kind.removesuffix("s")
    verb = "had" if step.kind == "promotions" else "were"
    counts = f"{upper_first(groups.people())} {verb} {step.counts[0]:,} of {plural(step.total, noun)}"
    people = number(step.lost, 0 if step.lost >= 9.5 else 1).removesuffix(".0")
    flows = recent_flows(institution.history)
    yearly = " a year" if flows and flows.years[0] else ""
    size = f"{people} {'more' if step.kind == 'leavers' else 'fewer'}{yearly} than if it were even"
    return Leak(
        step,
        upper_first(step_name(step, institution)),
        f"{counts} ({PERCENT.show(step.share)}), against {against}.",
        f"That is {size}, or {PERCENT.show(step.points)} of the posts there.",
    )


def _rest(found: list[FlowTest], ranked: list[FlowTest], institution: Institution) -> list[str]:
    named = {(step.kind, level) for step in ranked for level in step.levels}
    unnamed = [step for step in found if (step.kind, step.level) not in named]

    def with_result(wanted: FlowResult) -> str:
        levels = {
            kind: [step.level for step in unnamed if (step.kind, step.result) == (kind, wanted)] for kind in KINDS
        }
        return "; ".join(f"{CAUSES[kind]} at {institution.name_levels(own)}" for kind, own in levels.items() if own)

    possible = KINDS if institution.has_several_levels else ("hires", "leavers")
    lines = {
        "Smaller losses": "; ".join(step_name(step, institution) for step in ranked[MOST_LISTED:]),
        f"In favour of {institution.followed}": with_result("for"),
        "No clear difference": with_result("even"),
        "Too few to tell": with_result("few"),
        "Not in these figures": listing([CAUSES[k] for k in possible if all(step.kind != k for step in found)]),
    }
    return [f"{heading}: {words}." for heading, words in lines.items() if words]
