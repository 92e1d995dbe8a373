"""Changes to a study whose baseline is made from pay gap returns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from parity_lab.baselines.courses import on_its_course
from parity_lab.baselines.descriptions import mistakes_note
from parity_lab.baselines.employers import from_returns
from parity_lab.baselines.presets import preset_of
from parity_lab.editing.edits import Edit, with_baseline
from parity_lab.editing.typed import made_own
from parity_lab.study import QUARTERS, Institution, Return, Study, StudyError, non_empty


def with_returns(study: Study, returns: Iterable[Return], **details: Any) -> Edit:
    """Return the study with these returns and `details` for its employer. Of two for one year, the later counts."""
    old, by_year = study.baseline, {one.year: one for one in returns}
    new = on_its_course(old.replace(returns=list(by_year.values()), **details))
    if preset_of(old) and new.name == old.name and not set(old.returns) <= set(new.returns):
        new = new.replace(name=made_own(old).name)  # so that changed figures cannot pass for the published ones
    moved, side_effects = with_baseline(study, new)
    no_gap = f"The {new.year} return has no mean gap, so the pay gap is no longer projected."
    return Edit(
        moved, non_empty(*side_effects, mistakes_note(new), no_gap if old.has_pay and not new.has_pay else None)
    )


def without_return(study: Study, year: str) -> Edit:
    return with_returns(study, [one for one in study.baseline.returns if str(one.year) != year])


def with_employer(study: Study, employer: Institution) -> Edit:
    """Return the study on an employer from a file. If that is its baseline already, the returns are added."""
    if employer.employer == study.baseline.employer:
        return with_returns(study, [*study.baseline.returns, *employer.returns])
    return with_baseline(study, employer)


def typed_return(year: int, women: Sequence[float | None], gap: float | None) -> Return:
    """Return the return with these percentages. Raises StudyError."""
    shares = [share for share in women if share is not None]
    if len(shares) < len(QUARTERS):
        raise StudyError("A return needs women's share of all four quarters.")
    if 0 < max(shares) < 1:
        raise StudyError("The shares are percentages: write 43 for 43%.")
    return Return.from_percent(year, shares, gap)


def with_return(
    study: Study,
    old: Institution | None,
    year: int,
    women: Sequence[float | None],
    gap: float | None,
    details: Mapping[str, Any],
) -> Edit:
    """Return the study with a typed return: a new employer's, or added to `old`, which may get only new details."""
    if old is None:
        return with_baseline(study, from_returns(returns=[typed_return(year, women, gap)], **details))
    typed = [typed_return(year, women, gap)] if {*women, gap} != {None} else []
    return with_returns(study, [*old.returns, *typed], **details)
