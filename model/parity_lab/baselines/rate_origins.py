"""What a baseline rests on: what is measured, what is fitted or assumed, and what would improve it most."""

from collections.abc import Collection
from itertools import pairwise

from parity_lab.baselines.flows import Flows, recent_flows
from parity_lab.baselines.history import observed_growth
from parity_lab.output.tables import Cell, Quantity, Table
from parity_lab.study.course import HOW, How, Origin
from parity_lab.study.groups import BOTH, FIRST, SECOND
from parity_lab.study.institution import Institution, Level
from parity_lab.study.ladder import promotion_chance
from parity_lab.study.small_counts import any_small
from parity_lab.study.words import PEOPLE, PERCENT, listing, percent, plural, upper_first

PULLED = "Measured rates are pulled towards no difference between the groups, the more so where the counts are small."
_RATES = {
    "exit_rate": "exit rates",
    "hire_share": "who is hired",
    "outside_hires": "how many posts are filled from outside",
    "promotion_bias": "the promotion gap",
}
_ABOVE_ENTRY = ("outside_hires", "promotion_bias")
_EVENTS = {"exit_rate": "leaver", "hire_share": "hire", "outside_hires": "post", "promotion_bias": "promotion"}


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
        if (raw := _counted_chance(institution, at)) is not None:
            words += f", a relative chance of {percent(raw)}"
        used = promotion_chance(level.numbers.promotion_bias, institution.levels[at - 1].numbers.pool_share)
        return words if used is None else f"{words}; the model uses {percent(used)}"
    return None


def rates_by_level(institution: Institution) -> Table:
    """Return each level's rates, one to a row, top level first: with their raw counts, or else with their origin."""
    groups = institution.groups
    rows: list[list[Cell]] = []
    for at, level in reversed(list(enumerate(institution.levels))):
        origins = dict(level.origins)
        for name, param in Level.params(groups).items():
            value = getattr(level, name)
            if name == "people" or value is None or (at == 0 and name in _ABOVE_ENTRY):
                continue
            if name in origins and origins[name].is_solved:
                rows.append([level.name, param.label, "not known", origins[name].words])
                continue
            if name == "pay" and any_small(level.people) and "pay" not in institution.altered:
                rows.append([level.name, param.label, "withheld", "a group here has fewer than five people"])
                continue
            how = "as given" if value else "assumed"
            if name in origins:
                how = _origin_words(name, origins[name])
            elif name == "pay" and level.pay_estimated:
                how = "pooled or filled in"
            unit = PERCENT if param.kind == "share" else PEOPLE
            for group in BOTH if param.pair else [None]:
                label = param.label if group is None else f"{param.label}, {groups.people(group)}"
                figure = Quantity(value if group is None else value[group], unit)
                rows.append([level.name, label, figure, counted_words(institution, at, name, group) or how])
    return Table(["Level", "Rate", "Value", "How it was got"], rows, "Each level's rates")


def basis(institution: Institution) -> dict[str, str]:
    """Return the institution's rates in words, under a heading for each origin: measured, fitted or assumed."""
    found: dict[How, list[str]] = {how: [] for how in sorted(HOW, key=lambda how: how != "measured")}
    flows = recent_flows(institution.history)
    for rate, label in _RATES.items():
        levels = institution.levels[rate in _ABOVE_ENTRY :]
        for how, items in found.items():
            origins = {lv.name: origin for lv in levels if (origin := getattr(lv.origins, rate)).how == how}
            if not origins:
                continue
            words = label + _where(list(origins), [level.name for level in levels])
            if how == "measured" and rate != "outside_hires":
                derived = flows and f"{_EVENTS[rate]}s" in flows.worked_out
                count = plural(sum(origin.events for origin in origins.values()), _EVENTS[rate])
                words += f" ({count}{', worked out from the other figures' if derived else ''})"
            items.append(words)
    if not any(level.growth for level in institution.levels):
        found["assumed"].append("no growth")
    period = f" in {flows.period}" if flows and flows.years[0] else ""
    return {
        upper_first(HOW[how]) + (period if how == "measured" else ""): "; ".join(items)
        for how, items in found.items()
        if items
    }


def most_helpful(institution: Institution) -> str:
    """Return a sentence that asks for the cheapest further figure that would improve the baseline."""
    flows, years = recent_flows(institution.history), len(institution.history)
    missing = [kind for kind in ("hires", "leavers") if flows is None or getattr(flows, kind) is None]
    if missing:
        wanted = f"last year's {listing(missing)} by level, since they show where the gap comes from"
    elif years < 2 and flows and flows.promotions is None:
        wanted = "the year before's headcounts, since promotions follow from them"
    elif flows and flows.promotions is None:
        wanted = "last year's promotions by level, since the years are too far apart to work them out"
    elif flows and len(flows.years) < 3:
        wanted = "another year's figures, since three years steady the rates and give a track record"
    elif not institution.has_pay:
        wanted = "mean pay by level and group, which adds the pay gap"
    else:
        wanted = "next year's figures, to check this baseline against"
    return f"What would help most: {wanted}."


def growth_sentence(institution: Institution) -> str | None:
    """Return a sentence on the observed growth, or None if there was none or the baseline already grows."""
    growth = observed_growth(institution)
    if growth is None or not any(growth[1]) or any(level.growth for level in institution.levels):
        return None
    whole, by_level = growth
    change = f"{'grew' if whole > 0 else 'shrank'} by {percent(abs(whole), 1)} a year" if whole else "did not change"
    span = f" (levels: {percent(min(by_level), 1)} to {percent(max(by_level), 1)})" if len(set(by_level)) > 1 else ""
    return f"Of late the headcount {change}{span}. The baseline keeps today's size."


def promotion_sentence(institution: Institution) -> str | None:
    """Return the range of `_promotion_chances`, with how it was got, or None if there are none."""
    if not (chances := _promotion_chances(institution)):
        return None
    groups = institution.groups
    some_solved = any(level.origins.promotion_bias.is_solved for level in institution.levels)
    where = f", into {institution.name_levels(chances)}" if some_solved else ""
    hows = {institution.levels[i].origins.promotion_bias.how for i in chances}
    basis = listing([words for how, words in HOW.items() if how in hows])
    if "measured" not in hows:
        basis += ", not measured here"
    elif (flows := recent_flows(institution.history)) and "promotions" in flows.worked_out:
        basis += ", with promotions worked out from headcounts, hires and leavers"
    measured = [i for i in chances if institution.levels[i].origins.promotion_bias.how == "measured"]
    counted = [chance for i in measured if (chance := _counted_chance(institution, i)) is not None]
    if counted and _range(counted) != _range(chances.values()):
        basis += f"; {_range(counted)} in the raw counts"
    return (
        f"For {groups.one()}, the chance of promotion is {_range(chances.values())} of that for "
        f"{groups.one(SECOND)}{where} ({basis})."
    )


def _counted_chance(institution: Institution, at: int) -> float | None:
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


def _origin_words(rate: str, origin: Origin) -> str:
    """Return how one level's rate was obtained, such as "measured, from 41 leavers"."""
    if origin.is_drawn:
        return f"assumed: each run draws its own, mostly within a factor of {origin.spread:g}"
    if origin.how != "measured":
        return origin.words
    pulled = "" if origin.share is None else ", and pulled towards no difference"
    return f"measured, from {plural(origin.events, _EVENTS[rate])}{pulled}"


def _where(some: list[str], every: list[str]) -> str:
    others = [name for name in every if name not in some]
    if not others:
        return ""
    if min(len(some), len(others)) > 3:
        return f" at {len(some)} levels"
    return f" at {listing(some)}" if len(some) <= len(others) else f" except at {listing(others)}"


def _promotion_chances(institution: Institution) -> dict[int, float]:
    """Return the first group's chance of promotion ÷ the second's, by the index of the level promoted into.

    A level whose promotion bias was solved for the course is left out, since that figure measures nothing.
    """
    found = {
        i: promotion_chance(level.promotion_bias, below.pool_share)
        for i, (below, level) in enumerate(pairwise(institution.ladder), 1)
        if not level.origins.promotion_bias.is_solved
    }
    return {i: chance for i, chance in found.items() if chance is not None}


def _range(chances: Collection[float]) -> str:
    return " to ".join(dict.fromkeys([percent(min(chances)), percent(max(chances))]))
