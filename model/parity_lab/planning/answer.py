"""The answer to "what would it take?", in sentences and in whole people. Each is made from the figures beside it."""

from collections.abc import Sequence
from itertools import product

from parity_lab.baselines.courses import levels_with
from parity_lab.baselines.descriptions import no_plan, without_levers
from parity_lab.baselines.flows import KINDS
from parity_lab.compare.target_check import TargetCheck, at_least, times
from parity_lab.output import Quantity, Rows, Table
from parity_lab.planning.record import PlannedTarget, costs
from parity_lab.planning.search import SearchResult
from parity_lab.study import (
    AT_SENIOR,
    PEOPLE,
    PERCENT,
    POINTS,
    SECOND,
    SENIOR,
    Institution,
    Lever,
    Plan,
    Projection,
    SingleTarget,
    Target,
    distinct,
    joined,
    listing,
    lower_first,
    number,
    plural,
    those_that_apply,
    upper_first,
)


def targets_in_words(target: Target, institution: Institution) -> str:
    """Return the targets for the middle of a sentence."""
    return listing([single.words(institution) for single in target.each])


def instructions(levers: Sequence[Lever], institution: Institution) -> str:
    """Return what the levers ask for, for the middle of a sentence."""
    return "; ".join(lower_first(lever.describe(institution)) for lever in levers)


def times_each(projection: Projection) -> str:
    """Return the chance of reaching each target."""
    return times(*(milestones.chance for milestones in projection.each))


def verdict(answer: SearchResult) -> str:
    """Return whether the targets are within reach, need no plan or are missed, and what is left if they are.

    A mix that passes on the study's own runs is never said to miss.
    """
    checks, short = answer.checks, answer.shortfall
    first = checks[0]
    lead = "In this simulation, " + ("the targets are" if len(checks) > 1 else f"the target of {first.words} is")
    unaided, sure = f"{times_each(answer.no_change)} {without_levers(first.institution)}", at_least(first.needed)
    if answer.ways:
        return f"{lead} within reach. Each way found gets there {sure}, against {unaided}."
    if not short:
        return f"{lead} reached {unaided}, and that needs no plan."
    missed = [check.short for check, chance in zip(checks, short.chances, strict=True) if not check.enough(chance)]
    if missed:
        finding = f"out of reach: no mix of the allowed levers that was tried reaches {listing(missed)} {sure}"
    elif short.closest:
        finding = "borderline: further simulated futures did not confirm the best mix"
    else:
        finding = "borderline: the best mix adds too little for a plan"
    best = f"The best gets there {times(*short.chances)}, against {unaided}."
    return joined(f"{lead} {finding}.", best, what_is_left(answer))


def what_is_left(answer: SearchResult) -> str:
    """Return the nearest value and year that can be reached, or "" if the targets themselves can."""
    checks, short = answer.checks, answer.shortfall
    if not short:
        return ""
    first, said = checks[0], []
    if short.easier:
        said.append(f"The most that your limits allow, {at_least(first.needed)}, is {_changed(checks, short.easier)}.")
    if short.later:
        how = listing([lower_first(lever.title) for lever in short.levers]) or "no lever"
        said.append(f"The earliest found is {_changed(checks, short.later)}, with {how}.")
    elif short.looked_to > max(check.target.year for check in checks):
        said.append(f"No later year was found either, up to {first.institution.when(short.looked_to)}.")
    return " ".join(said)


def _changed(checks: Sequence[TargetCheck], targets: Sequence[SingleTarget]) -> str:
    """Return those of `targets` that differ from what was asked for."""
    pairs = zip(checks, targets, strict=True)
    return listing([target.short(check.institution) for check, target in pairs if target != check.target])


def caveat(answer: SearchResult, runs: int) -> str:
    """Return what the answer rests on. `runs` is the study's number of runs."""
    notes = {
        f"Each way was confirmed, with room to spare, on {answer.fresh_runs} further simulated futures.": answer.ways,
        "That leaves no room to spare.": answer.narrowly,
        "The search stopped at this site's limit on work, so it may have missed better mixes.": answer.cut_short,
        f"These chances rest on only {plural(runs, 'simulated future')}. Compare's assumptions set that.": runs < 30,
    }
    return " ".join(those_that_apply(notes))


def summary(plan: Plan, baseline: Institution, name: str) -> str:
    """Return the targets of the plan, which is called `name`, and how often it reaches them."""
    frame = plan.frame(baseline)
    then = f", from the figures for {plan.year}," if plan.year and plan.year != baseline.year else ""
    return (
        f"{name} is for {targets_in_words(plan.target, frame)}. In its simulation{then} it got there "
        f"{times_each(plan.course)}, against {times_each(plan.no_change)} {without_levers(frame)}."
    )


def result(planned: PlannedTarget) -> str:
    """Return a plan's chance and its average for one target."""
    check, expected = planned.check, planned.expected
    return f"{upper_first(check.short)}: reached {times(expected.chance)}, on average {check.show(expected.mean[-1])}."


def effects(plan: Plan, baseline: Institution) -> list[str]:
    """Return what the plan does to the pay gap, and to the other group's chance of promotion."""
    own, unaided, frame = plan.course.effects, plan.no_change.effects, plan.frame(baseline)

    def against(figure: float, usual: float) -> str:
        return f"{PERCENT.show(figure)}, against {PERCENT.show(usual)} with {no_plan(frame)}."

    said = []
    if own.pay_gap is not None and unaided.pay_gap is not None:
        widens = abs(PERCENT.rounded(own.pay_gap)) > abs(PERCENT.rounded(unaided.pay_gap))
        lead = "It widens the pay gap, to" if widens else "It leaves the pay gap at"
        said.append(f"{lead} {against(own.pay_gap, unaided.pay_gap)}")
    if own.others_promoted is not None and unaided.others_promoted:
        into = f" into {plan.target.posts(frame)}" if plan.target.levels(frame).start else ""
        lead = f"For {frame.groups.one(SECOND)}, the yearly chance of {frame.terms.promotion}{into} averages"
        said.append(f"{lead} {against(own.others_promoted, unaided.others_promoted)}")
    return said


def money(plan: Plan, prices: Target | None) -> str:
    """Return the plan's costs and savings, and the levers that have no cost entered. Empty if nothing is priced."""
    if not (priced := costs(plan, prices)):
        return ""
    parts = [f"{lower_first(title)} costs {number(cost)}" for title, cost in priced.levers.items()]
    if priced.saved is not None:
        change = "fewer leavers save" if priced.saved >= 0 else "more leavers cost"
        parts.append(f"{change} {number(abs(priced.saved))}")
    said = (
        f"Net {'cost' if priced.net >= 0 else 'saving'} over {plural(len(plan.years), 'year')}: "
        f"{number(abs(priced.net))}, as {listing(parts)}."
    )
    unpriced = [lower_first(lever.title) for lever in plan.interventions if lever.title not in priced.levers]
    return f"{said} No cost is entered for {listing(unpriced)}." if unpriced else said


PREPOSITIONS = {"hires": "to", "promotions": "to", "leavers": "from"}
_FLOW_OF_RATE = {
    "hire_share": "hires",
    "outside_hires": "hires",
    "promotion_bias": "promotions",
    "exit_rate": "leavers",
}


def flow_moved_by(lever: Lever) -> str | None:
    """Return the kind of flow that a lever acts on, or None for a lever on the meetings."""
    shifts = lever.effect(lever.start_year, (0,)).shifts
    return _FLOW_OF_RATE.get(shifts[0].rate) if shifts else None


def counted_at(target: SingleTarget) -> SingleTarget:
    """Return the target at whose levels people are counted. For a pay gap those are the senior ones."""
    return target.replace(level=SENIOR) if target.measure == "pay_gap" else target


def arrival_sentences(plan: Plan, baseline: Institution) -> list[str]:
    """Return who comes into each target's levels and, if a lever acts on that, who leaves them.

    The flows that a lever acts on come first.
    """
    frame, moved = plan.frame(baseline), {flow_moved_by(lever) for lever in plan.interventions}
    kinds = [kind for kind in ("promotions", "hires", "leavers") if kind in moved or kind != "leavers"]
    said = []
    for target, kind in product(plan.target.each, sorted(kinds, key=lambda kind: kind not in moved)):
        levels = counted_at(target).levels(frame)
        if sentence := _flow_sentence(plan, frame, kind, inflow_levels(kind, levels)):
            said.append(sentence)
    if said and (
        levels_with(baseline, "assumed", "exit_rate") or any(levels_with(baseline, "assumed", "outside_hires"))
    ):
        said.append("Some of the rates behind these counts are assumed, not measured.")
    return distinct(said)


def inflow_levels(kind: str, levels: range) -> range:
    """Return the levels at which a flow changes who is in `levels`. A promotion within them changes nothing."""
    return levels[:1] if kind == "promotions" else levels


def lever_sentence(plan: Plan, lever: Lever, frame: Institution) -> str | None:
    """Return the flow by which to judge a lever: where the targets lie or, failing that, wherever it acts."""
    if not (kind := flow_moved_by(lever)):
        return None
    covered, acting = plan.target.covered(frame), lever.at(frame)
    at_targets = [level for level in acting if level in covered]
    return _flow_sentence(plan, frame, kind, at_targets) or _flow_sentence(plan, frame, kind, acting)


def span_table(plan: Plan, baseline: Institution) -> Table | None:
    """Return each level's flows over the plan's years, from the top level down, or None where nobody moves."""
    frame, levels = plan.frame(baseline), range(len(plan.levels))
    kinds = [kind for kind in KINDS if _moving(plan, kind, levels)]
    if frame.assumed_staff or not kinds:
        return None
    columns = list(product(kinds, _cases(plan, frame).items()))
    return Table(
        ["Level", *(f"{upper_first(_flow_name(kind, frame))}:\n{case}" for kind, (case, _) in columns)],
        [
            [plan.levels[level], *(_out_of(projection, kind, [level]) for kind, (_, projection) in columns)]
            for level in reversed(levels)
        ],
        f"{upper_first(frame.followed)} among hires, {frame.terms.promotions} and leavers by "
        f"{frame.when(plan.target.last_year)}: simulated averages, in whole people",
    )


def yearly_table(plan: Plan, baseline: Institution) -> Table:
    """Return the first group's people to hire, to promote and to keep, by year and from the top level down."""
    frame = plan.frame(baseline)
    grids = {
        f"{verb}:\n{case}": getattr(projection, flow)
        for verb, flow in (("Hire", "hires"), (frame.terms.promote, "promotions"), ("Keep", "kept"))
        for case, projection in _cases(plan, frame).items()
    }
    rows: Rows = []
    for year, level in product(plan.years, reversed(range(len(plan.levels)))):
        counts = [grid[level][year - 1] for grid in grids.values()]
        cells = [Quantity(count, POINTS if count % 1 else PEOPLE) for count in counts]
        rows.append([upper_first(frame.when(year)), plan.levels[level], *cells])
    caption = (
        f"{upper_first(frame.followed)} to hire, to promote and to keep each year, as simulated averages. "
        "To keep is to have still on the staff at the year's end"
    )
    return Table(["Year", "Level", *grids], rows, caption)


def _flow_name(kind: str, frame: Institution) -> str:
    return frame.terms.promotions if kind == "promotions" else kind


def _cases(plan: Plan, frame: Institution) -> dict[str, Projection]:
    return {"plan": plan.course, no_plan(frame): plan.no_change}


def _flow_sentence(plan: Plan, frame: Institution, kind: str, levels: Sequence[int]) -> str | None:
    """Return "Women account for 6 of 14 promotions to Director by 2030, against…", or None where nobody moves."""
    if frame.assumed_staff or not (levels := _moving(plan, kind, levels)):
        return None
    if kind == "leavers":
        against = f"{_leavers_at_usual_rate(plan, levels):,} at the baseline's exit rate"
    else:
        against = f"{_out_of(plan.no_change, kind, levels)} with {no_plan(frame)}"
    senior = len(levels) > 1 and levels == list(frame.levels_in(AT_SENIOR))
    return (
        f"{upper_first(frame.followed)} account for about {_out_of(plan.course, kind, levels)} "
        f"{_flow_name(kind, frame)} {PREPOSITIONS[kind]} "
        f"{'the senior levels' if senior else frame.name_levels(levels)} "
        f"by {frame.when(plan.target.last_year)}, against {against}."
    )


def _leavers_at_usual_rate(plan: Plan, levels: Sequence[int]) -> int:
    """Return how many of the first group would leave under the plan, if they left at the baseline's rate.

    A plan puts more of them in post, so more can leave than with no change even where fewer in every hundred do.
    """

    def person_years(projection: Projection, level: int) -> float:
        return sum(projection.kept[level][plan.years.start - 1 :]) + projection.totals.leavers[level][0]

    usual = plan.no_change
    rates = {level: usual.totals.leavers[level][0] / (person_years(usual, level) or 1) for level in levels}
    return round(sum(rate * person_years(plan.course, level) for level, rate in rates.items()))


def _moving(plan: Plan, kind: str, levels: Sequence[int]) -> list[int]:
    """Return those of the levels at which the plan has anybody in this flow."""
    totals = getattr(plan.course.totals, kind)
    return [level for level in levels if round(sum(filter(None, totals[level])))]


def _out_of(projection: Projection, kind: str, levels: Sequence[int]) -> str:
    """Return "6 of 14". Each level is rounded on its own, so that a sum is that of the figures shown for them."""
    totals = [getattr(projection.totals, kind)[level] for level in levels]
    first = sum(round(own) for own, _ in totals)
    everyone = sum(round(own + others) for own, others in totals if others is not None)
    return f"{first:,} of {everyone:,}" if everyone else f"{first:,}"
