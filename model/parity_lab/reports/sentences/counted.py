"""The raw counts behind a measured rate, which the fit pulled towards no difference."""

from parity_lab.fitting.flows import Flows, recent_flows
from parity_lab.study.groups import BOTH, FIRST, SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import promotion_chance
from parity_lab.study.units import PERCENT
from parity_lab.study.words import percent, plural

PULLED = "Measured rates are pulled towards no difference between the groups, the more so where the counts are small."


def counted_words(institution: Institution, at: int, rate: str, group: int | None = None) -> str | None:
    """Return a rate as counted and as used, such as "12 of 80 left, 15.0%; the model uses 13.9%".

    `at` is the level's index, `rate` the name of its field, and `group` says whose exit rate is meant. Return None for
    a rate that was not pulled, or whose counts the study no longer holds.
    """
    level, flows = institution.levels[at], recent_flows(institution.history)
    origin = dict(level.origins).get(rate)
    if flows is None or origin is None or origin.how != "measured":
        return None
    if rate == "exit_rate" and flows.leavers is not None and group is not None:
        counted = _out_of(flows.leavers[at, group], flows.opening[at, group], "left", institution, flows)
        return f"{counted}{_span(flows)}; the model uses {PERCENT.show(level.exit_rate[group])}"
    if rate == "hire_share" and flows.hires is not None:
        first, everyone = flows.hires[at, FIRST], flows.hires[at].sum()
        counted = f"{first:,.0f} of {plural(everyone, 'hire')}, {PERCENT.show(first / max(everyone, 1))}"
        return f"{counted}; the model uses {PERCENT.show(level.numbers.hire_share)}"
    if rate == "promotion_bias" and flows.promotions is not None and at:
        first, second = (
            _out_of(flows.promotions[at, g], flows.pool[at, g], institution.groups.people(g), institution, flows)
            for g in BOTH
        )
        words = f"promoted: {first}, and {second}{_span(flows)}"
        if (raw := counted_chance(institution, at)) is not None:
            words += f", a relative chance of {percent(raw)}"
        used = promotion_chance(level.numbers.promotion_bias, institution.levels[at - 1].numbers.pool_share)
        return words if used is None else f"{words}; the model uses {percent(used)}"
    return None


def counted_chance(institution: Institution, at: int) -> float | None:
    """Return the first group's chance of promotion into a level ÷ the second's as counted, or None if unknown."""
    flows = recent_flows(institution.history)
    if flows is None or flows.promotions is None or not flows.pool[at].all() or not flows.promotions[at, SECOND]:
        return None
    chances = flows.promotions[at] / flows.pool[at]
    return float(chances[FIRST] / chances[SECOND])


def _out_of(events: float, among: float, what: str, institution: Institution, flows: Flows) -> str:
    """Return "12 of 80 left, 15.0%", with "about" where the headcount at the year's start is an estimate."""
    if not round(among):
        return f"{events:,.0f} {what}, with none there before"
    years = {past.year for past in institution.history}
    follows_from_flows = flows.hires is not None and flows.promotions is not None and flows.leavers is not None
    exact = follows_from_flows or all(year is None or year - 1 in years for year in flows.years)
    return f"{events:,.0f} of {'' if exact else 'about '}{among:,.0f} {what}, {PERCENT.show(events / round(among))}"


def _span(flows: Flows) -> str:
    return f" ({len(flows.years)} years added up)" if len(flows.years) > 1 else ""
