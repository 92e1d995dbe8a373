"""The study that is open, kept outside widget state. Every change to it passes through here, and can be undone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated, NamedTuple

import streamlit as st
from pydantic import BeforeValidator

from parity_lab.editing.calendar_years import as_of_today
from parity_lab.editing.edits import Edit, dated, home_study, matching_level, with_baseline, with_scenario
from parity_lab.editing.lever_choices import with_requirements
from parity_lab.loading.migration import in_current_format
from parity_lab.loading.presets import preset_of
from parity_lab.running import limits
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.institution import Institution
from parity_lab.study.levers import AnyLever
from parity_lab.study.levers.base import Lever
from parity_lab.study.study import Study
from ui import view

UPLOAD = "upload"
"""Where session state holds an uploaded file while its owner checks it."""
_MOST_STEPS = 50


KeptStudy = Annotated[Study, BeforeValidator(in_current_format)]
"""A study in a tab's copy, which an earlier release may have written."""


class UndoStep(NamedTuple):
    """A change, and how to take it back."""

    done: str
    study: KeptStudy
    view: Mapping[str, str | None]


@dataclass
class Visit:
    """One visitor's state. Their tab keeps a copy, so every field must be something that pydantic can put in JSON."""

    study: KeptStudy = field(default_factory=home_study)
    steps: list[UndoStep] = field(default_factory=list)
    token: str | None = None
    """The token last read from or written to the address bar."""
    edited: bool = False
    """Whether a widget changed the study just now, in which case the address bar is out of date."""
    problem: str | None = None
    side_effects: Sequence[str] = ()
    """What the last change altered besides what was asked for."""
    linkable: set[str] = field(default_factory=set)
    """Digests of own institutions that came in a link, or for which the visitor asked for one."""
    own: Institution | None = None
    """The last own institution, which stays on offer beside the presets."""
    unsaved: KeptStudy | None = None
    """The last study that was kept out of the address bar, so that Back cannot lose it."""
    set_aside: dict[str, dict[str, AnyLever]] = field(default_factory=dict)
    """Levers that were taken out, by scenario and type, so that they come back as they were."""

    @property
    def private(self) -> bool:
        return preset_of(self.study.baseline) is None and _figures(self.study) not in self.linkable

    def allow_link(self, study: Study) -> None:
        self.linkable.add(_figures(study))


def _figures(study: Study) -> str:
    """Return a digest of the baseline's figures, which are what a link would disclose.

    The senior levels and the benchmark are left out, since they are a reader's choices.
    """
    baseline = study.baseline.model_copy(update={"senior_from": None, "benchmark": 0.5})
    return sha256(baseline.model_dump_json().encode()).hexdigest()


def visit() -> Visit:
    """Return this visitor's state, which is created on first use."""
    current: Visit = st.session_state.setdefault("visit", None) or Visit()
    st.session_state["visit"] = current
    return current


def edit(
    change: Callable[[Study], Study | Edit],
    done: str = "Changed the study",
    refusal: str = "That change was not made.",
    *,
    looking: Mapping[str, str | None] | None = None,
) -> bool:
    """Apply `change` to the open study as a step that Undo can take back, and return whether it was accepted.

    `looking` changes the view in the same step. If the change is refused, the study and the view stay as they were, and
    the visitor is shown `refusal` with the reason.
    """
    current, looking = visit(), dict(looking or {})
    try:
        with explained(current.study.baseline.groups):
            changed = change(current.study)
        study, side_effects = changed if isinstance(changed, Edit) else Edit(changed)
        study = as_of_today(study)
        limits.check(study, limits.APP)
    except StudyError as error:
        current.problem = f"{refusal} {error}"
        return False
    if study != current.study:
        if "level" not in looking and study.baseline.level_names != current.study.baseline.level_names:
            looking["level"], said = _followed_focus(current.study, study.baseline)
            side_effects = [*side_effects, *said]
        step = UndoStep(done, current.study, {name: st.query_params.get(name) for name in looking})
        current.steps, current.side_effects = [*current.steps[1 - _MOST_STEPS :], step], side_effects
    _show(study, looking)
    return True


def undo() -> None:
    current = visit()
    if current.steps:
        step = current.steps.pop()
        current.side_effects = ()
        _show(step.study, step.view)


def use_baseline(baseline: Institution, done: str = "Changed the institution") -> None:
    edit(lambda study: with_baseline(study, dated(baseline)), done)


def add_scenario(name: str | None = None, levers: Sequence[Lever] = ()) -> None:
    edit(lambda study: with_scenario(study, name, levers), "Added a scenario")


def turn_on(lever: Lever) -> None:
    """Turn on the assumptions that this lever needs."""
    edit(lambda study: with_requirements(study, [lever]), "Turned an assumption on")


def open_study(study: Study, done: str = "Opened another study", **looking: str | None) -> None:
    side_effects = ["This replaced the study that was open. Undo brings it back."]
    edit(lambda _: Edit(study, side_effects), done, looking={"level": None, **looking})


def _show(study: Study, looking: Mapping[str, str | None]) -> None:
    current = visit()
    current.study, current.edited = study, True
    if preset_of(study.baseline) is None:
        current.own = study.baseline
    for name, value in looking.items():
        view.put(name, value)


def _followed_focus(study: Study, baseline: Institution) -> tuple[str | None, list[str]]:
    """Return the address's `level` for another ladder, and a sentence if that is a level of another name."""
    scope = view.focus(study)
    if scope < 0:
        return st.query_params.get("level"), []
    level = matching_level(scope, study.baseline, baseline)
    was, now = study.baseline.level_names[scope], baseline.level_names[level]
    return str(level), [] if now == was else [f"The level shown is now “{now}”, in place of “{was}”."]
