"""The draft of the statutory action plan: its actions, its texts to edit and copy, and what is still missing."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from parity_lab.baselines.descriptions import mistakes_note
from parity_lab.planning.statutory import (
    ACTION_WORDS,
    NARRATIVE_WORDS,
    NO_ADVICE,
    STATUSES,
    drafted_narrative,
    drafted_text,
    statement_of,
    still_needed,
)
from parity_lab.study import FOR_EITHER, LISTED, LONGEST_STATEMENT, ListedAction, Study
from ui import markup, widgets
from ui.state import edit, visit


def _change(**changes: Any) -> None:
    edit("Changed the statutory plan", lambda study: study.replace(statement=statement_of(study).replace(**changes)))


def _pick(names: list[str]) -> None:
    had = {action.name: action for action in statement_of(visit().study).actions}
    _change(actions=[had.get(name) or ListedAction(name=name) for name in names])


def _change_action(name: str, field: str, value: Any) -> None:
    actions = statement_of(visit().study).actions
    _change(actions=[action.replace(**{field: value}) if action.name == name else action for action in actions])


def _text(label: str, key: str, own: str, drafted: str, most: int, store: Callable[[str], None]) -> None:
    """Draw a text to edit and copy. Until it is edited, and once it is cleared, it follows the figures."""
    text = own or drafted
    tied = widgets.bound(key, text, lambda typed: store("" if typed == drafted else typed))
    words = len(text.split())
    with markup.block(f"copied-{key}"):
        st.text_area(label, max_chars=LONGEST_STATEMENT, height="content", **tied)
        with markup.row():
            markup.show("copy", what=label, label="Copy", text="")
            markup.text(f"{words} of {most} words", "small" if words <= most else "problem", inline=True)


def statutory_question(study: Study) -> None:
    statement = statement_of(study)
    markup.text(f"UK employers of 250 or more are due to publish such a plan from spring 2027. {NO_ADVICE}")
    markup.remark(mistakes_note(study.baseline), "problem")
    st.multiselect(
        "Actions, from the service's list",
        list(LISTED),
        format_func=lambda name: f"{LISTED[name].purpose}: {name}",
        wrap=True,
        **widgets.bound("listed-actions", [action.name for action in statement.actions], _pick),
    )
    markup.section("The service would still ask for", [], "plan-lever", still_needed(statement))
    with markup.block(border=True):
        drafted = drafted_narrative(study)
        _text(
            "Narrative", "narrative", statement.narrative, drafted, NARRATIVE_WORDS, lambda new: _change(narrative=new)
        )
    for action in statement.actions:
        key, change = f"listed-{list(LISTED).index(action.name)}", partial(_change_action, action.name)
        with markup.block(border=True):
            markup.section(action.name, [], "plan-lever")
            with markup.fields():
                widgets.switch("Status", STATUSES, **widgets.bound(key, action.embedded, partial(change, "embedded")))
                if action.name == FOR_EITHER:
                    tied = widgets.bound(f"{key}-for", action.for_menopause, partial(change, "for_menopause"))
                    widgets.switch("Counts for", {False: "The pay gap", True: "The menopause"}, **tied)
            drafted = drafted_text(study, action)
            _text("Supporting text", f"{key}-text", action.text, drafted, ACTION_WORDS, partial(change, "text"))
