"""The sentences of a plan. Each is made from the figures that are shown beside it."""

from collections.abc import Iterator, Sequence

from parity_lab.analysis.plan.plan_figures import Costs, check_of
from parity_lab.analysis.plan.search import Answer, Shortfall
from parity_lab.analysis.plan.search_space import LeverRange, size_param
from parity_lab.analysis.plan.target_check import TargetCheck
from parity_lab.reports.sentences.chances import odds, times
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Plan, Projection
from parity_lab.study.words import listing, lower_first, number, plural

_FEW_RUNS = 30
_WAYS = {1: "This way gets", 2: "Each of these two ways gets", 3: "Each of these three ways gets"}


def target_sentence(check: TargetCheck) -> str:
    return f"The target is {check.words}, {_sure(check)}."


def allowed(rooms: Sequence[LeverRange]) -> str:
    def with_ceiling(room: LeverRange) -> str:
        param = size_param(room.kind)
        return f"{room.kind.title} up to {param.show(room.ceiling)}" if param else room.kind.title

    parts = {
        "Allowed": [with_ceiling(room) for room in rooms if room.usable],
        "Ruled out": [room.kind.title for room in rooms if room.bears and not room.allowed],
        "No room under its limit": [r.kind.title for r in rooms if r.bears and r.allowed and not r.usable],
        "For targets on the meetings only": [room.kind.title for room in rooms if not room.bears],
    }
    return " ".join(f"{heading}: {', '.join(titles)}." for heading, titles in parts.items() if titles)


def so_far(check: TargetCheck, plan: Plan) -> str:
    steps = "; ".join(lower_first(lever.describe(check.institution)) for lever in plan.interventions)
    return f"So far: {lower_first(plan.name)} ({steps}). {result(check, plan.course)} Other mixes are being tried."


def caveat(answer: Answer, runs: int) -> str:
    notes = ["The search stopped at this site's limit on work, so it may have missed better mixes."]
    notes = notes if answer.cut_short else []
    if runs < _FEW_RUNS:
        notes.append(f"These chances rest on only {plural(runs, 'simulated future')}. Compare's assumptions set that.")
    return " ".join(notes)


def adopted(plan: Plan, baseline: Institution) -> str:
    check = check_of(plan, baseline)
    return (
        f"The adopted plan aims for {check.words}. When it was made, the simulation reached that "
        f"{times(plan.course.chance)}, against {times(plan.no_change.chance)} with no change."
    )


def verdict(answer: Answer) -> str:
    check, unaided = answer.check, times(answer.no_change.chance)
    subject = f"In this simulation, the target of {check.words}"
    if answer.ways:
        how = f"{_WAYS[len(answer.ways)]} there {_sure(check)}, against {unaided} with no change"
        return f"{subject} is within reach. {how}."
    if not answer.shortfall:
        return f"{subject} needs no plan: with no change it is reached {unaided}."
    why = f"no mix that was tried gets there {_sure(check)}"
    if not answer.shortfall.tried:
        why = f"no allowed lever bears on it, and with no change it is reached {unaided}"
    return " ".join([f"{subject} is missed: {why}.", *_what_is_left(check, answer.shortfall)])


def _sure(check: TargetCheck) -> str:
    return odds(1) if check.target.chance == 1 else f"at least {odds(check.target.chance)}"


def _what_is_left(check: TargetCheck, short: Shortfall) -> Iterator[str]:
    if short.value is not None:
        value = check.at(short.value).value
        best = "The best within your limits reaches" if short.closest else "No change does best, and reaches"
        yield f"{best} a target of {value} by then."
    if short.earliest:
        how = listing([lower_first(lever.title) for lever in short.levers]) or "no change"
        yield f"The earliest year found for {check.value} is {check.institution.when(short.earliest)}, with {how}."
    elif short.looked_to > check.target.year:
        yield f"No later year was found for {check.value} either, up to {check.institution.when(short.looked_to)}."


def result(check: TargetCheck, course: Projection) -> str:
    return f"Reaches the target {times(course.chance)}. On average {check.show(course.mean[-1])} in {check.when}."


def money(costs: Costs, years: int) -> str:
    span = f"Over {plural(years, 'year')}"
    parts = []
    if costs.levers:
        parts.append(f"{span}, the levers cost {number(sum(costs.levers.values()))}.")
    if costs.saved is not None:
        people = plural(abs(costs.fewer_leavers), "person", "people")
        lead = "Against no change" if costs.levers else f"{span} and against no change"
        change = "fewer to replace saves" if costs.fewer_leavers >= 0 else "more to replace costs"
        parts.append(f"{lead}, having {people} {change} {number(abs(costs.saved))}.")
    if costs.levers and costs.saved is not None:
        parts.append(f"Net {'cost' if costs.net >= 0 else 'saving'}: {number(abs(costs.net))}.")
    if costs.unpriced:
        parts.append(f"No cost is entered for {listing([lower_first(title) for title in costs.unpriced])}.")
    return " ".join(parts)
