"""Sentences on today's headcounts and pay."""

from parity_lab.analysis.diagnosis.headcounts import glass_ceiling_index, largest_drop, mean_pay_gap, overall_share
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.units import PERCENT
from parity_lab.study.words import upper_first


def shares_sentence(institution: Institution) -> str:
    overall = f"{upper_first(institution.groups.people())} are {PERCENT.show(overall_share(institution.ladder))}"
    top = f" and {PERCENT.show(institution.levels[-1].share)} at the top" if len(institution.levels) > 1 else ""
    return f"{overall} of everyone{top}."


def drop_sentences(institution: Institution) -> tuple[str, str]:
    """Return a sentence on where the share drops most, and one on whether that could be chance."""
    first = institution.groups.people()
    if (drop := largest_drop(institution.ladder)) is None:
        return f"The share of {first} does not drop at any step.", ""
    below, above = institution.levels[drop.into - 1 : drop.into + 1]
    return (
        f"The share of {first} drops most from {below.name} ({PERCENT.show(below.share)}) to {above.name} "
        f"({PERCENT.show(above.share)}).",
        f"At these headcounts, that {'is unlikely to' if drop.p < 0.05 else 'could'} be chance.",
    )


def ceiling_sentence(institution: Institution) -> str:
    """Return the sentence that gives the Glass Ceiling Index, or "" if there is no index."""
    if len(institution.levels) == 1 or (index := glass_ceiling_index(institution.ladder)) is None:
        return ""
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
