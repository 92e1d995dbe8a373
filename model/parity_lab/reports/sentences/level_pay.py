"""Sentences on the pay gap within each level."""

from parity_lab.analysis.diagnosis.level_pay import level_gaps
from parity_lab.reports.sentences.headcounts import compared_with, more_or_less
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import Institution


def level_gaps_sentence(institution: Institution) -> str | None:
    """Return the range of the gaps within levels, or None if no level has one that can be shown."""
    if not (gaps := level_gaps(institution).gaps):
        return None
    first, second = institution.groups.people(), institution.groups.people(SECOND)
    where = "Within each level" if len(gaps) == len(institution.levels) else f"Within {institution.name_levels(gaps)}"
    least, most = min(gaps.values()), max(gaps.values())
    start = "" if more_or_less(least) == more_or_less(most) else f"from {more_or_less(least)} to "
    return f"{where}, {first} are paid {start}{compared_with(most, second)}."


def level_gaps_left_out(institution: Institution) -> str:
    """Return a sentence on the levels whose gap is not shown, and why. It is empty if there are none."""
    found = level_gaps(institution)
    reasons = {"a group has fewer than five people": found.too_few, "pay is pooled or filled in": found.estimated}
    parts = [f"{institution.name_levels(levels)}, where {why}" for why, levels in reasons.items() if levels]
    return f"No gap is given within {', or within '.join(parts)}." if parts else ""
