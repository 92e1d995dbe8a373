"""A plan's actions: those on offer, the edits to them, and the figures, findings and evidence that go with each."""

from typing import NamedTuple

from parity_lab.diagnosis.leaks import flow_tests, leaks
from parity_lab.diagnosis.returns import returns_sentence
from parity_lab.diagnosis.verdict import CAUSES, describe_loss, drop_sentences, verdict
from parity_lab.planning.answer import flow_moved_by, lever_sentence, targets_in_words
from parity_lab.planning.tracking import at_adoption
from parity_lab.study import (
    EVIDENCE,
    LEVERS,
    LISTED,
    MAX_ACTIONS,
    WHOLE_PLAN,
    Action,
    Evidence,
    Institution,
    Lever,
    Listed,
    ListedAction,
    Plan,
    Study,
    StudyError,
    lower_first,
    plural,
    upper_first,
)

NO_EVIDENCE = "No research is listed for this action."
UNKNOWN_EFFECT = "A lever is an outcome. The model does not know how far any action moves it."


def actions_on_offer(lever: str | None, baseline: Institution) -> list[Action]:
    """Return the actions to pick from for a type of lever: those with research behind them, then other usual ones.

    An employer with returns gets those that a statutory plan may have.
    """

    def serves(item: Evidence | Listed) -> bool:
        return lever in item.levers if lever else not item.levers

    listed = [Action(lever=lever, what=name, evidence=item.evidence) for name, item in LISTED.items() if serves(item)]
    if baseline.returns and listed:
        return listed
    researched = [
        Action(lever=lever, what=item.action, evidence=key)
        for key, item in EVIDENCE.items()
        if item.helps and serves(item)
    ]
    return [*researched, *(Action(lever=lever, what=usual) for usual in (LEVERS[lever].actions if lever else ()))]


def with_action(study: Study, action: Action) -> Study:
    actions = _adopted(study).actions
    if len(actions) == MAX_ACTIONS:
        raise StudyError(f"A plan holds {MAX_ACTIONS} actions, and is full. Remove one first.")
    if study.statement and action.what in LISTED.keys() - {own.name for own in study.statement.actions}:
        listed = [*study.statement.actions, ListedAction(name=action.what)]
        study = study.replace(statement=study.statement.replace(actions=listed))
    return _with_actions(study, [*actions, action])


def with_action_changed(study: Study, position: int, **changes: object) -> Study:
    """Return the study with one action changed. One that is rewritten loses the research that it was picked from."""
    actions = list(_adopted(study).actions)
    changed = actions[position].replace(**changes)
    if (
        "what" in changes
        and changed.evidence
        and not changed.what.startswith((EVIDENCE[changed.evidence].action, *LISTED))
    ):
        changed = changed.replace(evidence=None)
    earliest = min(study.made_in, _adopted(study).year or study.made_in)
    if "due" in changes and changed.due and changed.due.year < earliest:
        raise StudyError(f"{changed.due:%Y} is before the plan, which counts from {earliest}. Check the year.")
    actions[position] = changed
    return _with_actions(study, actions)


def without_action(study: Study, position: int) -> Study:
    return _with_actions(study, [action for i, action in enumerate(_adopted(study).actions) if i != position])


def _adopted(study: Study) -> Plan:
    if not study.plan:
        raise StudyError("Actions belong to an adopted plan, and there is none.")
    return study.plan


def _with_actions(study: Study, actions: list[Action]) -> Study:
    return study.replace(plan=_adopted(study).replace(actions=actions))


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
        success = lever_sentence(plan, lever, frame) or targets
        finding = _finding(lever, then)
        found.append(
            LeverWords(lever.type, lever.describe(frame), success, finding, lever.caution, actions(lever.type))
        )
    overall = returns_sentence(then) if then.returns else verdict(then).headline
    return [*found, LeverWords(None, WHOLE_PLAN, targets, overall, "", actions(None))]


def evidence_line(action: Action, plan: Plan, baseline: Institution) -> str:
    """Return what research found of a picked action. A trial's yardstick stands beside the lever's size."""
    if action.evidence is None:
        return NO_EVIDENCE
    item = EVIDENCE[action.evidence]
    for lever in plan.interventions:
        if lever.type == action.lever and item.yardstick:
            return f"In this plan, {lower_first(lever.wording(baseline.groups))}; {item.yardstick}. {_cited(item)}"
    return f"{item.found}. {_cited(item)}"


def found_not_to_work() -> dict[str, str]:
    """Return what research found, for each popular action that did not work."""
    return {item.action: f"{item.found}. {_cited(item)}" for item in EVIDENCE.values() if not item.helps}


def actions_headline(plan: Plan) -> str:
    if not plan.actions:
        return "No actions have been chosen yet."
    settled = sum(bool(action.owner and action.due) for action in plan.actions)
    return f"{plural(len(plan.actions), 'action')}, {settled} with an owner and a date."


def _cited(item: Evidence) -> str:
    return f"({upper_first(item.kind)}: {item.source}.)"


def _finding(lever: Lever, institution: Institution) -> str:
    """Return the clearest loss in the lever's own flow or, failing that, what the diagnosis does say."""
    if not (kind := flow_moved_by(lever)):
        return "None: the diagnosis is of careers, and this lever acts on the meetings."
    if institution.returns:
        return f"{returns_sentence(institution)} Returns cannot tell what part {CAUSES[kind]} plays."
    tests = flow_tests(institution)
    for step in leaks(tests):
        if step.kind == kind:
            leak = describe_loss(step, institution)
            return f"{leak.title}. {leak.counts}"
    drop, _ = drop_sentences(institution)
    if any(step.kind == kind for step in tests):
        return f"{drop} The figures show no clear loss in {CAUSES[kind]}."
    return f"{drop} The figures cannot tell what part {CAUSES[kind]} plays."
