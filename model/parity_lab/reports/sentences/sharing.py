"""What somebody should know before they pass a study on."""

from parity_lab.analysis.diagnosis.breakdown.figures import Breakdown
from parity_lab.study.institution import Institution
from parity_lab.study.small_counts import SMALL_COUNT, any_small, small_counts
from parity_lab.study.study import Study
from parity_lab.study.words import listing, plural

_MOST_NAMED = 5


def small_counts_warning(institution: Institution, *, still: bool = False) -> str | None:
    """Return a sentence that names each kind of small count and its levels, or None if there is none."""
    kinds_by_rows: dict[tuple[str, ...], list[str]] = {}
    for counts in small_counts(institution):
        kinds_by_rows.setdefault(counts.where, []).append(counts.figures)
    if not kinds_by_rows:
        return None
    found = "; ".join(f"{listing(kinds)} at {listing(list(rows))}" for rows, kinds in kinds_by_rows.items())
    return f"Counts from 1 to {SMALL_COUNT - 1} could {'still ' if still else ''}point to a person: {found}."


def breakdown_warning(found: Breakdown) -> str | None:
    """Return a sentence that names the parts whose figures in a document give a small count away, or None."""
    parts = (found.whole, *found.parts)
    names = [part.name for part in parts if any_small([*part.people, *(part.loss.counts if part.loss else ())])]
    if not names:
        return None
    named = names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], plural(len(names) - _MOST_NAMED, "other")]
    return f"In the breakdown, counts from 1 to {SMALL_COUNT - 1} could point to a person: {listing(named)}."


def readable_contents(study: Study) -> str:
    """Return a sentence that lists what a link or a saved file tells its reader."""
    baseline = study.baseline
    held = {
        "your headcounts": True,
        "each level's rates": True,
        f"{plural(len(baseline.history), 'year')} of history": baseline.history,
        "mean pay": baseline.has_pay,
        "today's pay gap": baseline.pay_today,
        "the plan": study.plan,
    }
    return f"Anyone with the link or a file can read {listing([what for what, there in held.items() if there])}."
