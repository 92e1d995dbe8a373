"""Whether an adopted plan is on track, and which flow fell short."""

from parity_lab.analysis.plan.plan_figures import check_of
from parity_lab.analysis.plan.tracking import NAMES, PlanProgress
from parity_lab.study.institution import AT_ALL, Institution
from parity_lab.study.plan import Plan
from parity_lab.study.scopes import posts, where

_DID = {"hires": ("were hired", "for"), "promotions": ("were promoted", "to"), "leavers": ("left", "from")}
_SLOW = 0.75  # of the planned number


def standing(plan: Plan, baseline: Institution, now: PlanProgress) -> str:
    check, course = check_of(plan, baseline), plan.course
    when, low, high = check.institution.when(now.year), course.low[now.year], course.high[now.year]
    if now.year not in now.actual or low is None or high is None:
        return f"The headcounts for {when} cannot show whether this target is on track."
    unit, actual = check.measure.unit, now.actual[now.year]
    side = (unit.rounded(actual) > unit.rounded(high)) - (unit.rounded(actual) < unit.rounded(low))
    verdict = {1: "Ahead of the plan", 0: "On track", -1: "Behind the plan"}[side * check.metric.better]
    place = {1: "above", 0: "within", -1: "below"}[side]
    band = f"the plan's band of {check.show(low)} to {check.show(high)}"
    return f"{verdict}: {check.show(actual)} in {when} is {place} {band}."


def cause(plan: Plan, baseline: Institution, now: PlanProgress) -> str:
    frame = plan.frame(baseline)
    if not now.flows:
        return f"{_furthest_behind(plan, frame, now)}To see which flow fell short, add the year's hires and leavers."
    people, place = frame.groups.people(), "" if now.scope == AT_ALL else f" {where(frame, now.scope)}"

    def did(kind: str) -> str:
        verb, preposition = _DID[kind]
        return verb if now.scope == AT_ALL else f"{verb} {preposition} {posts(frame, now.scope)}"

    sentences = [
        f"{NAMES[flow.kind].capitalize()} fell short by {flow.short:,}: of the {flow.everyone:,} who "
        f"{did(flow.kind)}, {people} made up {flow.first:,}, where the plan's share is {flow.expected:,}."
        for flow in sorted(now.flows, key=lambda flow: -flow.short)
        if flow.short
    ] or [f"No flow that is known fell short of the plan's share for {people}{place}."]
    sentences += [
        f"There was less {NAMES[flow.kind]} than planned: {people} took {flow.first:,} of {flow.everyone:,} posts, "
        f"where the plan counted on {flow.planned:,}."
        for flow in now.flows
        if not flow.short and flow.first < _SLOW * flow.planned and flow.kind != "leavers"
    ]
    return "\n".join(sentences)


def _furthest_behind(plan: Plan, frame: Institution, now: PlanProgress) -> str:
    planned = {level: round(plan.people[level][now.year - 1]) for level in frame.levels_in(now.scope)}
    level = max(planned, key=lambda level: planned[level] - now.people[level])
    if planned[level] <= now.people[level]:
        return ""
    return (
        f"The number of {frame.groups.people()} is furthest behind {where(frame, level)}: {now.people[level]:,}, "
        f"where the plan has {planned[level]:,}. "
    )
