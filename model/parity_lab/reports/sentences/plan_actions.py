"""The words of a plan's actions: each one's measure of success, the finding that it answers, and its evidence."""

from datetime import date
from typing import NamedTuple

from parity_lab.analysis.diagnosis.leaks import flow_tests, leaks
from parity_lab.analysis.plan.basis_changes import at_adoption
from parity_lab.analysis.plan.people import flow_moved_by, lever_flow
from parity_lab.reports.sentences.diagnosis import CAUSES, describe_loss, verdict
from parity_lab.reports.sentences.headcounts import drop_sentences
from parity_lab.reports.sentences.plan_people import flow_sentence
from parity_lab.reports.sentences.plan_terms import targets_in_words
from parity_lab.study.action import Action
from parity_lab.study.evidence import EVIDENCE, Evidence
from parity_lab.study.institution import Institution
from parity_lab.study.levers.base import Lever
from parity_lab.study.plan import Plan
from parity_lab.study.words import lower_first, plural, upper_first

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
