"""How demanding a target is, in one sentence."""

from parity_lab.analysis.plan.yardstick import Yardstick, yardstick
from parity_lab.study.institution import Institution
from parity_lab.study.target import SingleTarget
from parity_lab.study.words import number, plural

_FEWEST_ORGANISATIONS = 10


def yardstick_sentence(target: SingleTarget, institution: Institution) -> str | None:
    """Return the pace that a target needs and how many real organisations kept it. None if it needs no pace."""
    found = yardstick(target, institution)
    if found is None:
        return None
    points, since = (
        found.needed * 100,
        "" if institution.now == "today" else f" from the figures for {institution.year}",
    )
    needs = f"That needs {number(points, 1) if points >= 0.05 else 'under 0.1'} points a year{since}"
    if institution.groups.people() != "women":
        return f"{needs}. We have no real organisations' figures for this group to compare it with."
    if len(found.paces) < _FEWEST_ORGANISATIONS:
        return f"{needs}. Too few of our real organisations began from a like share to compare it with."
    return (
        f"{needs}. Of {len(found.paces)} police forces and universities that began from a like share, "
        f"{_how_many(found)} kept that up for {plural(found.span, 'year')}."
    )


def _how_many(found: Yardstick) -> str:
    if found.kept_up in (0, len(found.paces)):
        return "all" if found.kept_up else "none"
    tenths = round(10 * found.kept_up / len(found.paces))
    if tenths in (0, 10) or len(found.paces) < 2 * _FEWEST_ORGANISATIONS:
        return str(found.kept_up)
    return f"{found.kept_up} (about {tenths} in 10)"
