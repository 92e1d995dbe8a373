"""What a baseline rests on: what is measured, what is fitted or assumed, and what would improve it most."""

import polars as pl

from parity_lab.fitting.flows import recent_flows
from parity_lab.fitting.history import observed_growth
from parity_lab.reports.sentences.baseline import promotion_chances
from parity_lab.reports.sentences.counted import counted_words
from parity_lab.reports.tables import records
from parity_lab.study.groups import BOTH
from parity_lab.study.institution import Institution
from parity_lab.study.origins import HOW, How, Origin
from parity_lab.study.units import PERCENT
from parity_lab.study.words import MISSING, listing, percent, plural, upper_first

RATES = {
    "exit_rate": "exit rates",
    "hire_share": "who is hired",
    "outside_hires": "how many posts are filled from outside",
    "promotion_bias": "the promotion gap",
}
EVENTS = {"exit_rate": "leaver", "hire_share": "hire", "outside_hires": "post", "promotion_bias": "promotion"}
_HEADINGS = (
    "Level",
    "Exit rate, {first}",
    "Exit rate, {second}",
    "{First} among hires",
    "Posts filled from outside",
    "Chance of promotion into it, {first} against {second}",
    "Yearly growth",
)


def origin_words(rate: str, origin: Origin) -> str:
    """Return how one level's rate was obtained, such as "measured, from 41 leavers"."""
    if origin.is_drawn:
        return f"assumed: each run draws its own, mostly within a factor of {origin.spread:g}"
    if origin.how != "measured":
        return origin.words
    pulled = "" if origin.share is None else ", and pulled towards no difference"
    return f"measured, from {plural(origin.events, EVENTS[rate])}{pulled}"


def rates_by_level(institution: Institution) -> pl.DataFrame:
    """Return a table of each level's rates, top level first: with their raw counts, or else with their origin."""
    groups, chances = institution.groups, promotion_chances(institution)

    def cell(at: int, rate: str, shown: str | None, group: int | None = None) -> str:
        origin = getattr(institution.levels[at].origins, rate)
        if origin.is_solved:
            return f"Not known ({origin.words})"
        if shown is None:
            return MISSING
        return upper_first(counted_words(institution, at, rate, group) or f"{shown} ({origin_words(rate, origin)})")

    rows = [
        [
            level.name,
            *(cell(i, "exit_rate", PERCENT.show(level.exit_rate[group]), group) for group in BOTH),
            cell(i, "hire_share", PERCENT.show(level.numbers.hire_share)),
            cell(i, "outside_hires", PERCENT.show(level.outside_hires)) if i else MISSING,
            cell(i, "promotion_bias", percent(chances[i]) if i in chances else None) if i else MISSING,
            PERCENT.show(level.growth),
        ]
        for i, level in enumerate(institution.levels)
    ]
    return records([groups.fill(heading) for heading in _HEADINGS], rows[::-1])


def basis(institution: Institution) -> dict[str, str]:
    """Return the institution's rates in words, under a heading for each origin: measured, fitted or assumed."""
    found: dict[How, list[str]] = {how: [] for how in sorted(HOW, key=lambda how: how != "measured")}
    flows = recent_flows(institution.history)
    for rate, label in RATES.items():
        levels = institution.levels[rate in ("outside_hires", "promotion_bias") :]
        for how, items in found.items():
            origins = {lv.name: origin for lv in levels if (origin := getattr(lv.origins, rate)).how == how}
            if not origins:
                continue
            words = label + _where(list(origins), [level.name for level in levels])
            if how == "measured" and rate != "outside_hires":
                derived = flows and f"{EVENTS[rate]}s" in flows.worked_out
                count = plural(sum(origin.events for origin in origins.values()), EVENTS[rate])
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


def _where(some: list[str], every: list[str]) -> str:
    others = [name for name in every if name not in some]
    if not others:
        return ""
    if min(len(some), len(others)) > 3:
        return f" at {len(some)} levels"
    return f" at {listing(some)}" if len(some) <= len(others) else f" except at {listing(others)}"


def most_helpful(institution: Institution) -> str:
    """Return a sentence that asks for the cheapest further figure that would improve the baseline."""
    flows, years = recent_flows(institution.history), len(institution.history)
    missing = [kind for kind in ("hires", "leavers") if flows is None or getattr(flows, kind) is None]
    if institution.caveat:
        wanted = "the exact figures, which were kept out of this shared copy"
    elif missing:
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
