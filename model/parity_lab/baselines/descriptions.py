"""What a reader should know of a baseline: its name, source and course, its basis, and what sharing it reveals."""

import re

import numpy as np

from parity_lab.baselines.courses import levels_with, trend_start
from parity_lab.baselines.employers import SERVICE
from parity_lab.baselines.flows import Flows, recent_flows
from parity_lab.baselines.presets import EDITED, OWN_NAME, PRESETS, is_made_up_staff, preset, preset_of
from parity_lab.baselines.privacy import small_counts
from parity_lab.output import Chart, Mark, Quantity, Rows, Table
from parity_lab.study import (
    AT_ALL,
    BOTH,
    COURSES,
    HOW,
    PEOPLE,
    PERCENT,
    SECOND,
    SMALL_COUNT,
    Course,
    Institution,
    Level,
    Study,
    any_small,
    drifting,
    exact_percent,
    from_to,
    joined,
    listing,
    lower_first,
    mistaken,
    non_empty,
    percent,
    plural,
    promotion_chance,
    those_that_apply,
    trusted,
    upper_first,
)
from parity_lab.version import MODEL_VERSION

UNNAMED = "An unnamed organisation"


def course_names(institution: Institution) -> dict[Course, str]:
    """Return each course's name in plain words. With several years, the steady one follows part of their trend."""
    follows_trend = institution.has_origin("trend") if institution.course == "steady" else institution.has_several_years
    steady = "part of the recent trend" if follows_trend else "today's picture"
    names = ("As in similar organisations", f"If {steady} holds", "If promotion is already even")
    return dict(zip(COURSES, names, strict=True))


def without_levers(institution: Institution) -> str:
    """Return what a finding is measured against, to follow a figure: "against 31% with no change"."""
    if institution.course is None:
        return "with no change"
    if institution.returns and institution.course == "typical":
        return "with no new action"
    return f"with no new action ({course_name(institution)})"


def course_name(institution: Institution) -> str:
    """Return the name of the baseline's own course for mid-sentence, or "" if it has none."""
    return lower_first(course_names(institution)[institution.course]) if institution.course else ""


def course_summary(study: Study) -> str:
    """Return what the baseline stands for, without a full stop."""
    institution = study.baseline
    if study.assumptions.exit_threshold is not None:
        return "No lever, but with extra exits over strain, on a threshold with no data behind it"
    if institution.course is None:
        return "No change: things go on as today"
    return f"No new action, {course_name(institution)}"


def course_notes(institution: Institution) -> list[str]:
    """Return what a reader should know of the baseline's course, the weightiest first."""
    if institution.returns:
        return _returns_notes(institution)
    if institution.course == "typical":
        return [_typical_note(institution)]
    notes = []
    if even := levels_with(institution, "even"):
        into = "" if len(even) == len(institution.levels) - 1 else f" into {institution.name_levels(even)}"
        notes.append(f"This baseline assumes that promotion{into} is already even. That was not measured.")
    elif institution.course:
        name = course_name(institution)
        caution = " Most real organisations changed faster." if institution.groups.are_genders else ""
        notes.append(f"This baseline shows what happens {name}. Headcounts are no evidence of bias.{caution}")
    if held := levels_with(institution, "steady"):
        held += levels_with(institution, "steady", "hire_share")
        if adrift := [institution.levels[i].name for i in drifting(institution.ladder) if i in held]:
            notes.append(f"No promotion gap holds {listing(adrift)} steady, so the baseline will drift there.")
    return notes


def _returns_notes(institution: Institution) -> list[str]:
    course = (
        "follows how large UK employers' returns changed from 2017 to 2024, which is checked up to seven years ahead"
    )
    if institution.course != "typical":
        course = f"shows what happens {course_name(institution)}"
    notes = [
        f"The baseline {course}. Its band includes the noise in a return. A pay quarter is no grade: people are hired "
        "into all four, and promotion means moving up a quarter.",
        mistakes_note(institution),
    ]
    if institution.has_pay:
        notes.append(
            "A lever changes the pay gap only through who is in which quarter. Each quarter is assumed to be paid 1.2 "
            "times the one below, and the top 1.35 times."
        )
    if staff := institution.assumed_staff:
        known = (
            f"Only its band of staff is published ({institution.size.lower()})"
            if institution.size
            else "Its staff is not known"
        )
        notes.append(f"{known}, so {staff:,} are assumed, and no counts of people are shown until you give the number.")
    return non_empty(*notes)


def mistakes_note(institution: Institution) -> str:
    """Return sentences on the returns that look mistaken, or "" if none does."""
    odd = mistaken(institution.returns)
    if not odd:
        return ""
    which = " ".join(f"The {year} return looks out of line: {why}." for year, why in odd.items())
    if trusted(institution.returns)[-1].year in odd:
        return f"{which} With no sound return to go by, the course starts between the latest ones."
    return f"{which} Such a return is shown as filed, but does not set the course."


def _typical_note(institution: Institution) -> str:
    if not institution.groups.are_genders:
        return (
            "Each level moves slowly towards the one below, at the pace seen in 109 police forces and universities. "
            "That is untested for these groups."
        )
    own = ", and partly its own trend" if institution.has_several_years else ""
    return (
        f"The baseline follows how 109 police forces and universities changed from 2007 to 2024{own}. Many had "
        "equality policies, and none is a private firm. It is checked up to ten years ahead, and measures no bias."
    )


def pooled_pay_note(institution: Institution) -> str | None:
    if "pay" not in institution.altered:
        return None
    return (
        "So that nobody's pay can be worked out, that of fewer than five people is pooled with other people's "
        "or left out. The pay gap within those levels is not exact."
    )


def source(institution: Institution) -> str:
    """Return the text that says where the institution's figures come from."""
    if key := preset_of(institution):
        return preset(key).source
    if institution.employer is not None:
        return f"Based on returns to {SERVICE}, which this study's author may have changed or added to."
    if is_made_up_staff(institution):
        return "The figures come from a made-up staff list, and describe no real organisation."
    return "The figures are those that this study's author supplied."


def baseline_notes(institution: Institution) -> list[str]:
    """Return what a reader should know about the baseline's figures and its course."""
    notes = non_empty(institution.caveat, pooled_pay_note(institution), *course_notes(institution))
    if not institution.groups.are_genders:
        notes.append(
            "How people behave in meetings comes from research on sexism, was not measured for these groups, and may "
            "not carry over."
        )
    return notes


def file_stem(*about: str) -> str:
    """Return a download's file name, without its suffix."""
    words = re.findall(r"\w+", " ".join(part[:40] for part in about).lower())
    return "-".join(["parity-lab", *words, "model", MODEL_VERSION])


def published_name(institution: Institution) -> str:
    """Return the institution's name for a stranger, who must be told if it is made up or has no name."""
    return UNNAMED if institution.name == OWN_NAME else document_name(institution)


def document_name(institution: Institution) -> str:
    """Return the institution's name, marked if it is made up."""
    if key := preset_of(institution):
        return preset(key).label
    for example in PRESETS.values():
        if example.made_up and institution.name == example.institution.name + EDITED:
            return f"{example.institution.name} (made up, edited)"
    return institution.name


def coverage(institution: Institution, scope: int, years: int) -> str:
    """Return the levels and the simulated years that a chart is about."""
    names = institution.scope_labels
    levels = names.get(scope, names[AT_ALL])  # where there is one level, every scope is the whole institution
    span = plural(years, "year") if institution.year is None else f"{institution.year} to {institution.when(years)}"
    return f"{levels} · A simulation of {span}"


def captioned(chart: Chart, institution: Institution | None) -> Chart:
    """Return the chart as a stranger needs it: with whose figures it shows, who made it and from what source."""
    simulation = f"A simulation by Parity Lab, model version {MODEL_VERSION}: not a measurement or a forecast."
    made = simulation if chart.simulated else "Drawn by Parity Lab."
    if institution is None:
        return chart._replace(source=made)
    return chart._replace(
        subject=joined(published_name(institution), chart.subject, by=" · "),
        source=joined(made, source(institution), institution.caveat, mistakes_note(institution)),
    )


def small_counts_warning(institution: Institution, *, still: bool = False) -> str | None:
    """Return a sentence that names each kind of small count and its levels. None if there is none, or for a preset."""
    if preset_of(institution):
        return None
    kinds_by_rows: dict[tuple[str, ...], list[str]] = {}
    for figures, where in small_counts(institution).items():
        kinds_by_rows.setdefault(where, []).append(figures)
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
        "your returns and number of staff" if baseline.returns else "your headcounts": True,
        "each level's rates": True,
        f"{plural(len(baseline.history), 'year')} of history": baseline.history,
        "mean pay": baseline.has_pay and not baseline.returns,
        "today's pay gap": baseline.pay_today,
        "the plan with its actions": study.plan or study.statement,
    }
    return f"Anyone with the link or a file can read {listing(those_that_apply(held))}."


def no_plan(institution: Institution) -> str:
    """Return a short name for going on without a plan. A baseline with a course does change, so it has another."""
    return "no new action" if institution.course else "no change"


def parity_mark(institution: Institution) -> Mark:
    return Mark(f"Parity, {exact_percent(institution.benchmark)}", institution.benchmark)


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
    rows: Rows = []
    for at, level in reversed(list(enumerate(institution.levels))):
        for name, param in Level.params(groups).items():
            value = getattr(level, name)
            is_derived = name == "people" or (name == "pay" and institution.returns)
            if is_derived or value is None or (at == 0 and name in _ABOVE_ENTRY):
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
    if institution.returns:
        wanted = "an HR export with grades, hires and leavers, since returns cannot show where the gap comes from"
    elif flows is None or flows.hires is None or flows.leavers is None:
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
    if not institution.has_several_years or any(level.growth for level in institution.levels):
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
    span = from_to(percent(min(chances.values())), percent(max(chances.values())))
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
