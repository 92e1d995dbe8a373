"""What somebody should know before they pass a study on."""

from parity_lab.loading.presets import preset_of
from parity_lab.study.institution import Institution
from parity_lab.study.small_counts import SMALL_COUNT, small_counts
from parity_lab.study.study import Study
from parity_lab.study.words import listing, plural


def small_counts_warning(institution: Institution, *, still: bool = False) -> str | None:
    """Return a sentence that names each kind of small count and its levels. None if there is none, or for a preset."""
    if preset_of(institution):
        return None
    kinds_by_rows: dict[tuple[str, ...], list[str]] = {}
    for counts in small_counts(institution):
        kinds_by_rows.setdefault(counts.where, []).append(counts.figures)
    if not kinds_by_rows:
        return None
    found = "; ".join(f"{listing(kinds)} at {listing(list(rows))}" for rows, kinds in kinds_by_rows.items())
    return f"Counts from 1 to {SMALL_COUNT - 1} could {'still ' if still else ''}point to a person: {found}."


def readable_contents(study: Study) -> str:
    """Return a sentence that lists what a link or a saved file tells its reader."""
    baseline = study.baseline
    if preset_of(baseline):
        return "Anyone with the link or a file can read what you typed: names, actions, owners, costs and rates."
    held = {
        "your headcounts": True,
        "each level's rates": True,
        f"{plural(len(baseline.history), 'year')} of history": baseline.history,
        "mean pay": baseline.has_pay,
        "today's pay gap": baseline.pay_today,
        "the plan with its actions": study.plan,
    }
    return f"Anyone with the link or a file can read {listing([what for what, there in held.items() if there])}."
