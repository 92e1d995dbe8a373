"""What today's headcounts and pay show before any simulation, as figures and as sentences."""

from itertools import pairwise
from typing import NamedTuple

from scipy.stats import fisher_exact

from parity_lab.baselines.pooled_pay import gap_from_levels
from parity_lab.study.groups import FIRST, SECOND
from parity_lab.study.institution import SMALL_COUNT, Institution, Level
from parity_lab.study.words import PERCENT, upper_first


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


def overall_share(institution: Institution) -> float:
    return institution.people[FIRST] / sum(institution.people)


def mean_pay_gap(institution: Institution) -> float | None:
    """Return today's mean pay gap: from each person's pay if that was known, or else from each level's mean."""
    return institution.measured_pay.mean_gap if institution.measured_pay else gap_from_levels(institution)


def level_gaps(institution: Institution) -> dict[int, float]:
    """Return 1 − the first group's mean pay ÷ the second's, by the level's index.

    A level has none where a group has fewer than five people, or where its pay was pooled or filled in.
    """
    # A study from an earlier release says that pay was pooled, but not where.
    if "pay" in institution.altered and not any(level.pay_estimated for level in institution.levels):
        return {}
    return {
        i: 1 - level.pay[FIRST] / level.pay[SECOND]
        for i, level in enumerate(institution.levels)
        if level.pay and min(level.people) >= SMALL_COUNT and not level.pay_estimated
    }


def shares_sentence(institution: Institution) -> str:
    overall = f"{upper_first(institution.groups.people())} are {PERCENT.show(overall_share(institution))}"
    top = f" and {PERCENT.show(institution.levels[-1].share)} at the top" if len(institution.levels) > 1 else ""
    return f"{overall} of everyone{top}."


def drop_sentences(institution: Institution) -> tuple[str, str]:
    """Return a sentence on where the share drops most, and one on whether that could be chance."""
    first = institution.groups.people()
    if (drop := largest_drop(institution)) is None:
        return f"The share of {first} does not drop at any step.", ""
    return (
        f"The share of {first} drops most from {drop.below.name} ({PERCENT.show(drop.below.share)}) to "
        f"{drop.above.name} ({PERCENT.show(drop.above.share)}).",
        f"At these headcounts, that {'is unlikely to' if drop.p < 0.05 else 'could'} be chance.",
    )


def ceiling_sentence(institution: Institution) -> str:
    """Return the sentence that gives the Glass Ceiling Index, or "" if there is no index."""
    if len(institution.levels) == 1 or not institution.levels[-1].share:
        return ""
    index = overall_share(institution) / institution.levels[-1].share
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
    first, second = institution.groups.people(), institution.groups.people(SECOND)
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
