"""Entering or correcting one year's figures, to track the adopted plan."""

from collections.abc import Mapping, Sequence

from parity_lab.editing.adopting import targets_ahead
from parity_lab.editing.edits import Edit, with_baseline
from parity_lab.editing.typed.pay import MEDIAN_LEFT_OUT
from parity_lab.editing.typed.rows import TypedRows, column
from parity_lab.fitting.history import refit, with_year, without_year
from parity_lab.study.errors import StudyError
from parity_lab.study.groups import BOTH
from parity_lab.study.history_table import check_latest_year
from parity_lab.study.institution import Institution, PastYear
from parity_lab.study.plan_basis import counted_years
from parity_lab.study.study import Study

TypedPairs = Sequence[Sequence[float | None]]
"""A pair for each level, entry level first. None is a blank."""


def with_typed_figures(study: Study, year: int, columns: Mapping[str, TypedRows]) -> Edit:
    """Return the study with a year's figures as they were typed: for each kind, a row of two cells for each level."""
    counts = {
        kind: list(zip(*(column(rows, group, study.baseline.groups.heading(group)) for group in BOTH), strict=True))
        for kind, rows in columns.items()
    }
    return with_figures(study, year, counts)


def with_figures(study: Study, year: int, counts: Mapping[str, TypedPairs]) -> Edit:
    """Return the study with these figures for `year`. `counts` is keyed by the fields of a `PastYear`."""
    names = study.baseline.level_names
    given = {kind: _filled_in(kind, pairs, names) for kind, pairs in counts.items()}
    baseline = _with_any_year(study.baseline, PastYear.model_validate({"year": year, **given}))
    up_to_then = [past for past in baseline.history if (past.year or 0) <= year]
    check_latest_year(baseline.replace(history=up_to_then))
    moved, side_effects = with_baseline(study, baseline)
    said = f"The institution now stands at {year}." if year > (study.baseline.year or 0) else "No other year changes."
    if study.baseline.pay_today and not baseline.pay_today:
        side_effects = [*side_effects, MEDIAN_LEFT_OUT]
    return Edit(moved, [f"{said} The rates are fitted again, and the plan's milestones are unchanged.", *side_effects])


def without_figures(study: Study, year: int) -> Edit:
    """Return the study without the figures that were entered for `year`, and with any target that they had ended."""
    moved = with_baseline(study, without_year(study.baseline, year)).study
    if year == study.baseline.year and not moved.target and (target := targets_ahead(moved)):
        moved = moved.replace(target=target).assuming(years=target.last_year)
    return Edit(moved, [f"The institution now stands at {moved.baseline.year}, and its rates are fitted again."])


def _with_any_year(institution: Institution, figures: PastYear) -> Institution:
    if (figures.year or 0) >= (institution.year or 0):
        return with_year(institution, figures)
    years = counted_years(institution) | {figures.year: figures}
    return refit(institution.replace(history=[years[year] for year in sorted(filter(None, years))]))


def _filled_in(kind: str, pairs: TypedPairs, level_names: Sequence[str]) -> TypedPairs | None:
    """Return the pairs, or None for a flow that was left blank. Raises StudyError if only some are given."""
    if kind != "people" and all(count is None for pair in pairs for count in pair):
        return None
    if kind == "promotions":  # nobody is promoted into the entry level
        pairs = [(0, 0), *pairs[1:]]
    if blank := [name for name, pair in zip(level_names, pairs, strict=True) if None in pair]:
        what = "headcounts" if kind == "people" else kind
        raise StudyError(f"The {what} for “{blank[0]}” are missing. Type 0 where there were none.")
    return pairs
