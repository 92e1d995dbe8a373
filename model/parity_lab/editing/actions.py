"""Adding, changing and removing the actions of the adopted plan."""

from parity_lab.study.action import MAX_ACTIONS, Action
from parity_lab.study.errors import StudyError
from parity_lab.study.evidence import EVIDENCE, evidence_for
from parity_lab.study.levers import LEVERS
from parity_lab.study.study import Study


def actions_on_offer(lever: str | None) -> list[Action]:
    """Return the actions to pick from for a type of lever: those with research behind them, then other usual ones."""
    researched = [Action(lever=lever, what=item.action, evidence=key) for key, item in evidence_for(lever).items()]
    return [*researched, *(Action(lever=lever, what=usual) for usual in (LEVERS[lever].actions if lever else ()))]


def with_action(study: Study, action: Action) -> Study:
    actions = _actions(study)
    if len(actions) == MAX_ACTIONS:
        raise StudyError(f"A plan holds {MAX_ACTIONS} actions, and is full. Remove one first.")
    return _with_actions(study, [*actions, action])


def with_action_changed(study: Study, position: int, **changes: object) -> Study:
    """Return the study with one action changed. One that is rewritten loses the research that it was picked from."""
    actions = list(_actions(study))
    changed = actions[position].replace(**changes)
    if "what" in changes and changed.evidence and not changed.what.startswith(EVIDENCE[changed.evidence].action):
        changed = changed.replace(evidence=None)
    if (
        "due" in changes
        and changed.due
        and changed.due.year < (earliest := min(study.made_in, (study.plan and study.plan.year) or study.made_in))
    ):
        raise StudyError(f"{changed.due:%Y} is before the plan, which counts from {earliest}. Check the year.")
    actions[position] = changed
    return _with_actions(study, actions)


def without_action(study: Study, position: int) -> Study:
    return _with_actions(study, [action for i, action in enumerate(_actions(study)) if i != position])


def _actions(study: Study) -> tuple[Action, ...]:
    return study.plan.actions if study.plan else ()


def _with_actions(study: Study, actions: list[Action]) -> Study:
    if not study.plan:
        raise StudyError("Actions belong to an adopted plan, and there is none.")
    return study.replace(plan=study.plan.replace(actions=actions))
