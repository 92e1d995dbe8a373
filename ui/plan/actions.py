"""The adopted plan's actions: under each lever, pick or write one, and give it an owner and a date."""

from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from parity_lab.loading import links
from parity_lab.output.outline import Point, points
from parity_lab.planning.edits import actions_on_offer, with_action, with_action_changed, without_action
from parity_lab.planning.sentences import actions as plan_actions
from parity_lab.planning.sentences.actions import LeverWords
from parity_lab.study.errors import StudyError
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.plan import EARLIEST_DATE, LATEST_DATE, LONGEST_ACTION, LONGEST_REMARK, Action, Plan
from parity_lab.study.study import Study
from ui import markup, widgets
from ui.state import edit, identities, visit


def actions(study: Study, plan: Plan) -> None:
    about = f"{plan_actions.actions_headline(plan)} {plan_actions.UNKNOWN_EFFECT}"
    markup.section("Actions", points(about), "plan-heading")
    try:
        links.encode(study)
    except StudyError:
        markup.text(
            "This study is now too long for a link. To keep or send it, save it as a file, under Share.", "note"
        )
    numbers = identities("actions", plan.actions)
    for words in plan_actions.lever_words(plan, study.baseline):
        with st.container(border=True, gap="xsmall", key=f"actions-{words.lever or 'plan'}"):
            said = [Point(words.success, "Measure of success"), Point(words.finding, "Finding"), Point(words.caution)]
            markup.section(words.instruction, said, "plan-lever")
            for position, action in words.actions.items():
                with st.container(gap="xxsmall", key=f"action-{numbers[position]}"):
                    _fields(numbers[position], action, words)
                    if action.due and action.due < date.today():
                        markup.text("This date has passed.", "note")
                    said = [
                        Point(action.success, "Its own measure of success"),
                        Point(action.finding, "Its own finding"),
                        Point(plan_actions.evidence_line(action, plan, study.baseline), "Evidence"),
                    ]
                    markup.section("", said)
            _adder(words.lever)
    duds = [Point(found, action) for action, found in plan_actions.found_not_to_work().items()]
    markup.section("Popular, and found not to work", duds, "plan-lever")


def _fields(number: int, action: Action, words: LeverWords) -> None:
    def tied(field: str) -> dict[str, Any]:
        return widgets.bound(f"action-{field}-{number}", getattr(action, field), partial(_change, number, field))

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.text_area("Action", max_chars=LONGEST_ACTION, height=68, placeholder="What will be done", **tied("what"))
        st.text_input("Owner", max_chars=NAME_LENGTH, width=220, **tied("owner"))
        st.date_input("Done by", None, EARLIEST_DATE, LATEST_DATE, format="YYYY-MM-DD", width=175, **tied("due"))
        with st.popover("Reword", type="tertiary"):
            st.text_area("Measure of success", max_chars=LONGEST_REMARK, placeholder=words.success, **tied("success"))
            st.text_area(
                "Finding that it answers", max_chars=LONGEST_REMARK, placeholder=words.finding, **tied("finding")
            )
        st.button("Remove", f"remove-action-{number}", on_click=_remove, args=(number,), type="tertiary")


def _adder(lever: str | None) -> None:
    offered = {
        action.what + ("" if action.evidence else " (no research listed)"): action for action in actions_on_offer(lever)
    }
    offered["Write my own"] = Action(lever=lever)
    key = f"add-action-{lever or 'plan'}"

    def add() -> None:
        edit(lambda study: with_action(study, offered[st.session_state[key]]), "Added an action")

    st.menu_button("Add an action", list(offered), key=key, on_click=add, size="small")


def _position(number: int) -> int | None:
    """Return where the action with this number now stands in the plan, or None if it has gone."""
    plan = visit().study.plan
    numbers = identities("actions", plan.actions if plan else ())
    return numbers.index(number) if number in numbers else None


def _change(number: int, field: str, value: object) -> None:
    if (position := _position(number)) is not None:
        edit(lambda study: with_action_changed(study, position, **{field: value}), "Changed an action")


def _remove(number: int) -> None:
    if (position := _position(number)) is not None:
        edit(lambda study: without_action(study, position), "Removed an action")
        visit().lists["actions"].remove(position)
