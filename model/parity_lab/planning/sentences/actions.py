"""A plan's people and its actions, in words."""

from datetime import date
from typing import NamedTuple

from parity_lab.baselines.descriptions import no_plan
from parity_lab.baselines.flows import KINDS
from parity_lab.diagnosis.leaks import flow_tests, leaks
from parity_lab.diagnosis.today import drop_sentences
from parity_lab.diagnosis.verdict import CAUSES, describe_loss, verdict
from parity_lab.planning.figures import (
    SpanFlow,
    WholePeople,
    flow_moved_by,
    leavers_at_usual_rate,
    lever_flow,
    moves,
    span_flow,
)
from parity_lab.planning.sentences.answer import targets_in_words
from parity_lab.planning.tracking import at_adoption
from parity_lab.study.institution import AT_SENIOR, Institution
from parity_lab.study.levers.base import Lever
from parity_lab.study.plan import EVIDENCE, Action, Evidence, Plan
from parity_lab.study.words import MISSING, listing, lower_first, percent, plural, upper_first

YEARLY_FLOWS = ("Hire", "Promote", "Keep")
"""The headings of a `PeopleRow`'s flows."""
_PREPOSITIONS = {"hires": "at", "promotions": "to", "leavers": "from"}


def flow_sentence(flow: SpanFlow, plan: Plan, baseline: Institution) -> str:
    """Return a sentence such as: Of about 14 promotions to Director by 2030, 6 women, against 4 with no change."""
    frame, (first, everyone), usual = plan.frame(baseline), flow.plan, flow.no_change
    senior = len(flow.levels) > 1 and list(flow.levels) == list(frame.levels_in(AT_SENIOR))
    levels = "the senior levels" if senior else frame.name_levels(flow.levels)
    where = f"{_PREPOSITIONS[flow.kind]} {levels} by {frame.when(plan.target.last_year)}"
    who = f"{first:,} {frame.groups.people()}"
    if first == 1 and frame.groups.are_genders:
        who = frame.groups.one().replace("a", "1", 1)
    if flow.kind == "leavers":
        return (
            f"Among leavers {where}, {who}, against {leavers_at_usual_rate(plan, flow):,} at the baseline's exit rate."
        )
    among = flow.kind if everyone is None else f"about {plural(everyone, flow.kind.removesuffix('s'))}"
    against = f"{usual.first:,}"
    if everyone and usual.everyone and usual.everyone != everyone:  # then only the shares can be compared
        who += f" ({percent(first / everyone)})"
        against = f"{percent(usual.first / usual.everyone)} of {usual.everyone:,}"
    return f"Of {among} {where}, {who}, against {against} with {no_plan(frame)}."


def arrival_sentences(plan: Plan, baseline: Institution) -> list[str]:
    """Return who comes into the levels of each target, and who is kept there. For a pay gap, the senior levels."""
    frame = plan.frame(baseline)
    spans = [frame.levels_in(AT_SENIOR) if one.measure == "pay_gap" else one.levels(frame) for one in plan.target.each]
    said = [flow_sentence(flow, plan, baseline) for levels in spans for flow in moves(plan, levels)]
    rates = {
        "leaving": [level.origins.exit_rate.how for level in baseline.levels],
        "hiring from outside": [level.origins.outside_hires.how for level in baseline.levels[1:]],
    }
    if said and (assumed := [name for name, hows in rates.items() if "assumed" in hows]):
        said.append(f"These counts rest on rates of {listing(assumed)} that are assumed, not measured.")
    return list(dict.fromkeys(said))


def span_caption(plan: Plan, baseline: Institution) -> str:
    frame = plan.frame(baseline)
    span = " to ".join(dict.fromkeys([frame.when(plan.years.start), frame.when(plan.target.last_year)]))
    return f"{upper_first(frame.groups.people())} among hires, promotions and leavers, {span}"


def span_cells(plan: Plan, baseline: Institution) -> tuple[list[str], list[list[str]]]:
    """Return a table's header and rows: each level's flows over the span, from the top level down."""
    levels = range(len(plan.levels))
    kinds = [kind for kind in KINDS if span_flow(plan, kind, levels)]
    header = [
        "Level",
        *(f"{upper_first(kind)}: {case}" for kind in kinds for case in ("plan", no_plan(plan.frame(baseline)))),
    ]
    rows = []
    for level in reversed(levels):
        row = [plan.levels[level]]
        for flow in (span_flow(plan, kind, [level]) for kind in kinds):
            row += [_out_of(flow.plan), _out_of(flow.no_change)] if flow else [MISSING, MISSING]
        rows.append(row)
    return header, rows


def _out_of(people: WholePeople) -> str:
    if people.everyone == 0:
        return "none"
    return f"{people.first:,}" if people.everyone is None else f"{people.first:,} of {people.everyone:,}"


WHOLE_PLAN = "The plan as a whole"
NOT_SET = "Not set"
NO_EVIDENCE = "No research is listed for this action."
UNKNOWN_EFFECT = "A lever is an outcome. The model does not know how far any action moves it."


class LeverWords(NamedTuple):
    """What the actions under one lever, or under the plan as a whole, have in common."""

    lever: str | None
    instruction: str
    success: str
    finding: str
    caution: str
    actions: dict[int, Action]
    """By their position in the plan."""


def lever_words(plan: Plan, baseline: Institution) -> list[LeverWords]:
    """Return the words for each lever, and last for the plan as a whole."""
    frame, then = plan.frame(baseline), at_adoption(plan, baseline)
    targets = f"{upper_first(targets_in_words(plan.target, frame))}."

    def actions(lever: str | None) -> dict[int, Action]:
        return {position: action for position, action in enumerate(plan.actions) if action.lever == lever}

    found = []
    for lever in {lever.type: lever for lever in plan.interventions}.values():
        flow = lever_flow(plan, lever, baseline)
        success = flow_sentence(flow, plan, baseline) if flow else targets
        finding = _finding(lever, then)
        found.append(
            LeverWords(lever.type, lever.describe(frame), success, finding, lever.caution, actions(lever.type))
        )
    return [*found, LeverWords(None, WHOLE_PLAN, targets, verdict(then).headline, "", actions(None))]


def evidence_line(action: Action, plan: Plan, baseline: Institution) -> str:
    """Return what research found of a picked action. A trial's yardstick stands beside the lever's size."""
    if action.evidence is None:
        return NO_EVIDENCE
    item = EVIDENCE[action.evidence]
    lever = next((lever for lever in plan.interventions if lever.type == action.lever), None)
    if lever and item.yardstick:
        return f"In this plan, {lower_first(lever.wording(baseline.groups))}; {item.yardstick}. {_cited(item)}"
    return f"{item.found}. {_cited(item)}"


def found_not_to_work() -> dict[str, str]:
    """Return what research found, for each popular action that did not work."""
    return {item.action: f"{item.found}. {_cited(item)}" for item in EVIDENCE.values() if not item.helps}


def due_date(action: Action) -> str:
    if not action.due:
        return NOT_SET
    return f"{action.due.day} {action.due:%B %Y}{' (passed)' if action.due < date.today() else ''}"


def actions_headline(plan: Plan) -> str:
    if not plan.actions:
        return "No actions have been chosen yet."
    count, loose = plural(len(plan.actions), "action"), sum(not (each.owner and each.due) for each in plan.actions)
    if not loose:
        return f"{count}, {'each ' if len(plan.actions) > 1 else ''}with an owner and a date."
    return f"{count}, of which {loose} still {'lacks' if loose == 1 else 'lack'} an owner or a date."


def _cited(item: Evidence) -> str:
    return f"({upper_first(item.kind)}: {item.source}.)"


def _finding(lever: Lever, institution: Institution) -> str:
    """Return the clearest loss in the lever's own flow or, failing that, what the diagnosis does say."""
    if not (kind := flow_moved_by(lever)):
        return "None: the diagnosis is of careers, and this lever acts on the meetings."
    tests = flow_tests(institution)
    if step := next((step for step in leaks(tests) if step.kind == kind), None):
        leak = describe_loss(step, institution)
        return f"{leak.title}. {leak.counts}"
    drop, _ = drop_sentences(institution)
    if any(step.kind == kind for step in tests):
        return f"{drop} The figures show no clear loss in {CAUSES[kind]}."
    return f"{drop} The figures cannot tell what part {CAUSES[kind]} plays."
