"""The answer to "what would it take?", in sentences. Each is made from the figures that are shown beside it."""

from collections.abc import Sequence

from parity_lab.baselines.descriptions import no_plan, without_levers
from parity_lab.compare.target_check import TargetCheck, at_least, times
from parity_lab.planning.record import PlannedTarget, costs
from parity_lab.planning.search import SearchResult
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import Lever
from parity_lab.study.plan import Plan, Projection
from parity_lab.study.target import SingleTarget, Target
from parity_lab.study.words import PERCENT, listing, lower_first, number, plural, upper_first

_FEW_RUNS = 30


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
    said = [f"{lead} {finding}. The best gets there {times(*short.chances)}, against {unaided}."]
    if short.easier:
        said.append(f"The most that your limits allow is {_changed(checks, short.easier)}.")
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
    notes = []
    if answer.ways:
        notes.append(f"Each way was confirmed, with room to spare, on {answer.fresh_runs} further simulated futures.")
    if answer.narrowly:
        notes.append("That leaves no room to spare.")
    if answer.cut_short:
        notes.append("The search stopped at this site's limit on work, so it may have missed better mixes.")
    if runs < _FEW_RUNS:
        notes.append(f"These chances rest on only {plural(runs, 'simulated future')}. Compare's assumptions set that.")
    return " ".join(notes)


def summary(plan: Plan, baseline: Institution, name: str) -> str:
    """Return the targets of the plan, which is called `name`, and how often it reaches them."""
    frame = plan.frame(baseline)
    return (
        f"{name} is for {targets_in_words(plan.target, frame)}. In its simulation it got there "
        f"{times_each(plan.course)}, against {times_each(plan.no_change)} {without_levers(frame)}."
    )


def result(planned: PlannedTarget) -> str:
    """Return a plan's chance and its average for one target."""
    check, expected = planned.check, planned.expected
    return f"{upper_first(check.short)}: reached {times(expected.chance)}, on average {check.show(expected.mean[-1])}."


def effects(plan: Plan, baseline: Institution) -> list[str]:
    """Return what the plan does to the pay gap, and to the other group's chance of promotion."""
    own, unaided, frame = plan.course.effects, plan.no_change.effects, plan.frame(baseline)
    if not (own and unaided):
        return []

    def against(figure: float, usual: float) -> str:
        return f"{PERCENT.show(figure)}, against {PERCENT.show(usual)} with {no_plan(frame)}."

    said = []
    if own.pay_gap is not None and unaided.pay_gap is not None:
        widens = abs(PERCENT.rounded(own.pay_gap)) > abs(PERCENT.rounded(unaided.pay_gap))
        lead = "It widens the pay gap, to" if widens else "It leaves the pay gap at"
        said.append(f"{lead} {against(own.pay_gap, unaided.pay_gap)}")
    if own.others_promoted is not None and unaided.others_promoted:
        into = f" into {plan.target.posts(frame)}" if plan.target.levels(frame).start else ""
        lead = f"For {frame.groups.one(SECOND)}, the yearly chance of promotion{into} averages"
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
