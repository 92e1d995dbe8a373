"""What a baseline rests on: what is measured, what is fitted or assumed, and what would improve it most."""

import numpy as np

from parity_lab.baselines.courses import levels_with, trend_start
from parity_lab.baselines.flows import Flows, recent_flows
from parity_lab.output.tables import Cell, Quantity, Table
from parity_lab.study.groups import BOTH, SECOND
from parity_lab.study.institution import Institution, Level, any_small
from parity_lab.study.ladder import HOW, promotion_chance
from parity_lab.study.words import PEOPLE, PERCENT, listing, percent, plural, upper_first

PULLED = (
    "Measured rates are pulled towards no difference between the groups, the more so where the counts are small. "
    "The headcounts at a year's start are estimated if the year before is missing."
)
_RATES = {
    "exit_rate": "exit rates",
    "hire_share": "who is hired",
    "outside_hires": "how many posts are filled from outside",
    "promotion_bias": "the promotion gap",
}
_ABOVE_ENTRY = ("outside_hires", "promotion_bias")
_EVENTS = {"exit_rate": "leaver", "hire_share": "hire", "outside_hires": "post", "promotion_bias": "promotion"}


def basis(institution: Institution) -> dict[str, str]:
    """Return the institution's rates in words, under a heading for each origin: measured, fitted or assumed."""
    found: dict[str, list[str]] = {}
    flows = recent_flows(institution.history)
    for how, heading in HOW.items():
        if how == "measured" and flows and flows.years[0]:
            heading += f" in {flows.period}"
        for rate, words in _RATES.items():
            lowest = rate in _ABOVE_ENTRY
            levels = [i for i in levels_with(institution, how, rate) if i >= lowest]
            if not levels:
                continue
            if lowest + len(levels) < len(institution.levels):
                words += f" at {institution.name_levels(levels)}"
            if how == "measured":
                events = sum(getattr(institution.levels[i].origins, rate).events for i in levels)
                words += f" ({_events(rate, events, flows)})"
            found.setdefault(heading, []).append(words)
    if not any(level.growth for level in institution.levels):
        found.setdefault(HOW["assumed"], []).append("no growth")
    return {upper_first(heading): "; ".join(rates) for heading, rates in found.items()}


def rates_by_level(institution: Institution) -> Table:
    """Return each level's rates, one to a row and the top level first, with how each was got."""
    groups = institution.groups
    rows: list[list[Cell]] = []
    for at, level in reversed(list(enumerate(institution.levels))):
        for name, param in Level.params(groups).items():
            value = getattr(level, name)
            if name == "people" or value is None or (at == 0 and name in _ABOVE_ENTRY):
                continue
            how = _how_it_was_got(institution, at, name)
            unit = PERCENT if param.kind == "share" else PEOPLE
            if name in _RATES and getattr(level.origins, name).is_solved:
                rows.append([level.name, param.label, "not known", how])
            elif name == "pay" and any_small(level.people) and "pay" not in institution.altered:
                rows.append([level.name, param.label, "withheld", "a group here has fewer than five people"])
            elif param.pair:
                rows += [
                    [level.name, f"{param.label}, {groups.people(g)}", Quantity(value[g], unit), how] for g in BOTH
                ]
            else:
                rows.append([level.name, param.label, Quantity(value, unit), how])
    return Table(["Level", "Rate", "Value", "How it was got"], rows, "Each level's rates")


def most_helpful(institution: Institution) -> str:
    """Return a sentence that asks for the cheapest further figure that would improve the baseline."""
    flows = recent_flows(institution.history)
    if flows is None or flows.hires is None or flows.leavers is None:
        wanted = "last year's hires and leavers by level, since they show where the gap comes from"
    elif flows.promotions is None:
        wanted = "last year's promotions by level, or the year before's headcounts, from which they follow"
    elif len(flows.years) < 3:
        wanted = "another year's figures, since three years steady the rates and give a track record"
    elif not institution.has_pay:
        wanted = "mean pay by level and group, which adds the pay gap"
    else:
        wanted = "next year's figures, to check this baseline against"
    return f"What would help most: {wanted}."


def growth_sentence(institution: Institution) -> str | None:
    """Return a sentence on the recent growth, or None if the history shows none or the baseline already grows."""
    if len(institution.history) < 2 or any(level.growth for level in institution.levels):
        return None
    start, span = trend_start(institution.history)
    growth = (np.sum(institution.history[-1].people) / max(np.sum(start.people), 1)) ** (1 / span) - 1
    if not round(growth, 3):
        return None
    return (
        f"Of late the headcount {'grew' if growth > 0 else 'shrank'} by {percent(abs(growth), 1)} a year. "
        "The baseline keeps today's size, unless you give each level's growth."
    )


def promotion_sentence(institution: Institution) -> str | None:
    """Return the range of the first group's chance of promotion ÷ the second's, with how it was got.

    A level whose promotion bias was solved for the course is left out, since that figure measures nothing.
    """
    ladder, groups = institution.ladder, institution.groups
    chances = {}
    for i, level in enumerate(ladder[1:], 1):
        chance = promotion_chance(level.promotion_bias, ladder[i - 1].pool_share)
        if chance is not None and not level.origins.promotion_bias.is_solved:
            chances[i] = chance
    if not chances:
        return None
    span = " to ".join(dict.fromkeys(percent(end(chances.values())) for end in (min, max)))
    where = f", into {institution.name_levels(chances)}" if len(chances) < len(ladder) - 1 else ""
    hows = sorted({ladder[i].origins.promotion_bias.words for i in chances})
    caution = "" if "measured" in hows else ", not measured here"
    return (
        f"For {groups.one()}, the chance of promotion is {span} of that for {groups.one(SECOND)}{where} "
        f"({listing(hows)}{caution})."
    )


def _events(rate: str, count: float, flows: Flows | None) -> str:
    """Return what a measured rate rests on, such as "41 leavers"."""
    is_worked_out = flows and f"{_EVENTS[rate]}s" in flows.worked_out
    return plural(count, _EVENTS[rate]) + (", worked out from the other figures" if is_worked_out else "")


def _how_it_was_got(institution: Institution, at: int, field: str) -> str:
    """Return how a level's figure was obtained, such as "measured, from 24 leavers: 12 of 80 women and …"."""
    level = institution.levels[at]
    if field == "pay" and level.pay_estimated:
        return "pooled or filled in"
    if field not in _RATES:
        return "as given" if getattr(level, field) else "assumed"
    origin = dict(level.origins)[field]
    if origin.is_drawn:
        return f"assumed: each run draws its own, mostly within a factor of {origin.spread:g}"
    if origin.how != "measured":
        return str(origin.words)
    flows = recent_flows(institution.history)
    words = f"measured, from {_events(field, origin.events, flows)}"
    if flows and (events := getattr(flows, f"{_EVENTS[field]}s", None)) is not None:
        counts = [f"{count:,.0f}" for count in events[at]]
        if field != "hire_share":
            among = flows.opening if field == "exit_rate" else flows.pool
            counts = [f"{counts[g]} of {among[at, g]:,.0f}" for g in BOTH]
        words += institution.groups.fill(f": {counts[0]} {{first}} and {counts[1]} {{second}}, in {flows.period}")
    return words if origin.share is None else f"{words}, and pulled towards no difference"
