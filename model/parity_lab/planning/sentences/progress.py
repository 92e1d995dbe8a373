"""Whether an adopted plan is on track, which flow fell short, and what it now takes."""

from collections import Counter
from collections.abc import Sequence

from parity_lab.compare.target_check import at_least, times, times_each
from parity_lab.planning.catching_up import CatchUp
from parity_lab.planning.sentences.answer import instructions
from parity_lab.planning.tracking import STANDINGS, TargetProgress, TrackedFlow, basis_changes
from parity_lab.study.groups import FIRST
from parity_lab.study.institution import AT_ALL, where
from parity_lab.study.plan import Plan
from parity_lab.study.study import Study
from parity_lab.study.words import listing, plural

_FLOW_NAMES = {"hires": "hiring", "promotions": "promotion", "leavers": "retention"}
_DID = {"hires": ("were hired", "for"), "promotions": ("were promoted", "to"), "leavers": ("left", "from")}
_VERDICTS = {"ahead": "Ahead of the plan", "on track": "On track", "behind": "Behind the plan"}
_STATES = {"overdue": "without figures for {its} year", "untold": "not shown by headcounts"}
_COUNTS = {1: "one", 2: "two", 3: "three"}
_SLOW = 0.75  # of the planned number


def progress_headline(targets: Sequence[TargetProgress]) -> str:
    """Return the standing of the only target, or a count of the targets in each standing."""
    if len(targets) == 1:
        return standing(targets[0])
    counts = Counter(sorted((target.standing for target in targets), key=STANDINGS.index))
    if len(counts) == 1:
        return (
            f"{'Both' if len(targets) == 2 else 'All three'} targets are {_state(targets[0].standing, len(targets))}."
        )
    states = [f"{_COUNTS[n]} {'is' if n == 1 else 'are'} {_state(state, n)}" for state, n in counts.items()]
    return f"Of the {_COUNTS[len(targets)]} targets, {listing(states)}."


def standing(now: TargetProgress) -> str:
    """Return the sentence on whether a target is met, missed or on track."""
    check, expected = now.planned.check, now.planned.expected
    when = check.institution.when(now.year or 1)
    if now.standing == "overdue":
        return f"The target's year, {check.when}, has passed. Add its figures to see whether the target was met."
    if now.standing == "untold":
        return f"The headcounts for {when} cannot show whether this target is on track."
    actual = now.actual[now.year]
    figure = f"{check.show(actual)} in {when}"
    if now.standing == "met":
        return f"Met: {figure}, against a target of {check.shown_value}."
    if now.standing == "missed":
        return f"Missed by {_missed_by(now)}: {figure}, against a target of {check.shown_value}."
    low, high = expected.low[now.year], expected.high[now.year]
    position = "within" if now.standing == "on track" else "above" if actual > (high or 0) else "below"
    return (
        f"{_VERDICTS[now.standing]}: {figure} is {position} the plan's band of {check.show(low)} to {check.show(high)}."
    )


def cause(now: TargetProgress, plan: Plan) -> str:
    """Return which flows fell short of the plan where the target lies, a line for each."""
    if not now.year:
        return ""
    if not now.flows:
        return f"{_furthest_behind(now, plan)}To see which flow fell short, add the year's hires and leavers."
    frame = now.planned.check.institution
    everywhere = now.counted_at.named_scope(frame) == AT_ALL
    people, there = frame.groups.people(), "" if everywhere else f" {now.counted_at.where(frame)}"

    def did(kind: str) -> str:
        verb, preposition = _DID[kind]
        return verb if everywhere else f"{verb} {preposition} {now.counted_at.posts(frame)}"

    def took(flow: TrackedFlow) -> str:
        return f"{people} took {flow.first:,} of {plural(flow.everyone, 'post')}" if flow.everyone else "there was none"

    sentences = [
        f"{_FLOW_NAMES[flow.kind].capitalize()} fell short by {flow.short:,}: of the {flow.everyone:,} who "
        f"{did(flow.kind)}, {people} made up {flow.first:,}, where the plan's share is {flow.expected:,}."
        for flow in sorted(now.flows, key=lambda flow: -flow.short)
        if flow.short
    ] or [f"No flow that is known fell short of the plan's share for {people}{there}."]
    sentences += [
        f"There was less {_FLOW_NAMES[flow.kind]} than planned: {took(flow)}, "
        f"where the plan counted on {flow.planned:,}."
        for flow in now.flows
        if not flow.short and flow.first < _SLOW * flow.planned and flow.kind != "leavers"
    ]
    return "\n".join(sentences)


def what_it_now_takes(found: CatchUp, study: Study) -> str:
    baseline, checks = study.baseline, found.answer.checks
    targets, sure = listing([check.short for check in checks]), at_least(checks[0].needed)
    as_it_is = f"From {baseline.year}, the plan's levers succeed {times(*found.chances)}, for {targets}."
    if all(check.enough(chance) for check, chance in zip(checks, found.chances, strict=True)):
        return f"{as_it_is} That is still enough, if they are carried out in full from now on."
    if found.way:
        beyond = " That is beyond the plan's limits." if found.answer.shortfall else ""
        levers = instructions(found.way.interventions, baseline)
        return f"{as_it_is} It now takes this, which gets there {times_each(found.way.course.each)}: {levers}.{beyond}"
    if not found.answer.shortfall:
        return f"{as_it_is} Dropping them does better, at {times_each(found.answer.no_change.each)}."
    return f"{as_it_is} No mix of the allowed levers that was tried now gets there {sure}, even past their limits."


def basis_notice(plan: Plan, study: Study) -> str | None:
    """Return what has changed in the study since the plan was adopted, or None if nothing has."""
    if not (changed := basis_changes(plan, study)):
        return None
    return (
        f"The plan's basis has changed since it was adopted: {listing(changed)}. "
        "Its figures are still those that were adopted, and may no longer hold."
    )


def _state(standing: str, count: int) -> str:
    return _STATES.get(standing, standing).format(its="its" if count == 1 else "their")


def _missed_by(now: TargetProgress) -> str:
    check, unit = now.planned.check, now.planned.check.measure.unit
    gap = abs(unit.rounded(check.target.value) - unit.rounded(now.actual[now.year]))
    points = f"{gap:.1f} points" if round(gap, 1) else "less than 0.1 points"
    if check.target.measure != "share":
        return points
    counted = [now.people[level] for level in check.levels]
    short = check.target.people_of(sum(map(sum, counted))) - sum(pair[FIRST] for pair in counted)
    return f"{points}, or {plural(short, 'post')}"


def _furthest_behind(now: TargetProgress, plan: Plan) -> str:
    frame = now.planned.check.institution
    planned = {level: round(plan.people[level][now.year - 1]) for level in now.counted_at.levels(frame)}
    level = max(planned, key=lambda level: planned[level] - now.people[level][FIRST])
    if planned[level] <= (counted := now.people[level][FIRST]):
        return ""
    return (
        f"The number of {frame.groups.people()} is furthest behind {where(frame, level)}: {counted:,}, "
        f"where the plan has {planned[level]:,}. "
    )
