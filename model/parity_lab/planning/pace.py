"""The pace that a target needs, beside the paces that real organisations kept."""

from functools import lru_cache

import numpy as np
import polars as pl

from parity_lab.baselines.employers import LIKE_SHARE, SHARES, peers_changes, peers_name
from parity_lab.baselines.presets import Organisation, organisations
from parity_lab.compare.caveats import unmeasured_target
from parity_lab.compare.target_check import at_least
from parity_lab.study.institution import Institution
from parity_lab.study.returns import measured_from
from parity_lab.study.target import SingleTarget, Target
from parity_lab.study.words import FIRST, number, percent, plural

_FEWEST_ORGANISATIONS = 10
_LONGEST_SPAN = 10  # years; every organisation's history is longer
_FEWEST_PEOPLE = 50  # among fewer, one or two appointments make the pace


def target_sentences(target: Target, institution: Institution) -> list[str]:
    """Return each target, how sure it must be, and the pace that it needs."""
    return [
        f"Your target: {single.words(institution)}, {at_least(target.chance)}. {remark_on(single, institution)}".strip()
        for single in target.each
    ]


def remark_on(target: SingleTarget, institution: Institution) -> str:
    """Return the pace that a share needs and how many real organisations kept it, or a caveat on another measure."""
    if institution.returns and target.measure in ("share", "pay_gap"):
        return _what_peers_did(target, institution)
    levels = target.levels(institution)
    first, second = institution.people_in(levels)
    share = first / (first + second)
    if target.measure != "share" or target.value <= share:
        return unmeasured_target(target, institution)
    needed, span = (target.value - share) / target.year, min(target.year, _LONGEST_SPAN)
    since = "" if institution.now == "today" else f" from the figures for {institution.year}"
    needs = f"That needs {_in_points(needed)} points a year{since}."
    paces = real_paces(share, span, with_entry_level=0 in levels) if institution.groups.people() == "women" else ()
    if len(paces) < _FEWEST_ORGANISATIONS:
        return f"{needs} Too few of our real organisations are like this one to compare it with."
    return (
        f"{needs} Of {len(paces)} police forces and universities that began from a like share, "
        f"{sum(pace >= needed for pace in paces) or 'none'} kept that up for {plural(span, 'year')}."
    )


def _in_points(gain: float) -> str:
    return number(100 * gain, 1) if gain >= 0.0005 else "under 0.1"


@lru_cache(maxsize=64)
def _what_peers_did(target: SingleTarget, employer: Institution) -> str:
    """Return how many of an employer's peers changed as fast as its target needs, or "" if it is there already."""
    latest, levels = measured_from(employer.returns), target.levels(employer)
    figure, today, way = pl.mean_horizontal(SHARES[i] for i in levels), latest.share_of(levels), 1
    if target.measure == "pay_gap":
        figure, today, way = pl.col("mean_gap"), latest.mean_gap or 0, -1
    if (needed := way * (target.value - today)) <= 0:
        return ""
    like, span = peers_changes(employer.industry, figure, today, target.year)
    did = (way * like["change"] >= round(needed * span / target.year, 6)).sum()
    size = _in_points(needed).removesuffix(".0")
    since = f"{latest.year} to {employer.when(target.year)}"
    if latest != employer.returns[-1]:
        since = f"about {percent(today)}, as the {latest.year} return looks out of line"
    needs = f"From {since}, the target needs {size} point{'s' * (size != '1')}."
    if like.height < _FEWEST_ORGANISATIONS:
        return f"{needs} Too few {peers_name(employer.industry)} began near your figure to compare it with."
    what, moved = ("share", "gained") if way > 0 else ("pay gap", "cut it by")
    feat = f"{moved} this much in" if span == target.year else "kept that pace for"
    return (
        f"{needs} {did or 'None'} of {like.height:,} {peers_name(employer.industry)} that began near your {what} "
        f"{feat} {plural(span, 'year')}."
    )


@lru_cache(maxsize=64)
def real_paces(share: float, span: int, with_entry_level: bool) -> tuple[float, ...]:
    """Return the yearly change in women's share at each real organisation that once had a share near this one.

    A whole staff moves more slowly than its upper levels, so the two are not mixed.
    """
    paces = (latest_pace(organisation, share, span, with_entry_level) for organisation in organisations().values())
    return tuple(pace for pace in paces if pace is not None)


def latest_pace(organisation: Organisation, share: float, span: int, with_entry_level: bool) -> float | None:
    """Return the organisation's pace over its latest `span` years that began near `share`, or None if none did."""
    # Each level is pooled with those above it. That gives the whole staff first, and then the upper levels.
    and_above = organisation.people()[:, ::-1].cumsum(axis=1)[:, ::-1]
    pooled = and_above[:, :1] if with_entry_level else and_above[:, 1:]
    sizes = pooled.sum(axis=-1)
    shares = pooled[..., FIRST] / sizes
    distances = np.where(sizes >= _FEWEST_PEOPLE, np.abs(shares - share), np.inf)
    for start in reversed(range(len(pooled) - span)):
        nearest = distances[start].argmin()
        if distances[start, nearest] <= LIKE_SHARE:
            return float(shares[start + span, nearest] - shares[start, nearest]) / span
    return None
