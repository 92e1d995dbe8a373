"""Pooling the pay in a typed table as it comes in, just as a file's is pooled."""

from parity_lab.fitting.pooled_pay import with_small_pay_pooled
from parity_lab.study.institution import Institution

MEDIAN_LEFT_OUT = (
    "The median pay gap and the quartiles were left out, as they came from each person's pay in the earlier figures. "
    "The mean gap now comes from the levels' means. Undo brings them back."
)


def pooled(institution: Institution, notes: list[str]) -> Institution:
    """Return the institution without the pay of fewer than five people, and note the levels whose pay that moved."""
    safe = with_small_pay_pooled(institution)
    moved = [i for i, level in enumerate(safe.levels) if level.pay != institution.levels[i].pay]
    if moved and safe.has_pay:
        notes.append(
            f"Pay at {safe.name_levels(moved)} was pooled, as a study never holds that of fewer than five people."
        )
    elif moved:
        notes.append("Pay was left out, as each group has fewer than five people.")
    return safe
