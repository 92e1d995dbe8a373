"""The study that is open, kept outside widget state. Every change to it passes through here, and can be undone."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial
from hashlib import sha256
from itertools import count
from typing import Annotated, Any, NamedTuple

import streamlit as st
from pydantic import BeforeValidator
from pydantic_core import to_json

from parity_lab.baselines.presets import is_real, preset_of
from parity_lab.compare.edits import with_requirements
from parity_lab.editing.edits import (
    Edit,
    as_of_today,
    home_study,
    is_named_by_hand,
    matching_level,
    with_baseline,
    with_scenario,
)
from parity_lab.loading.defaults import dated
from parity_lab.loading.migration import in_current_format
from parity_lab.running import limits
from parity_lab.study import Institution, Lever, Study, StudyError, explained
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
class KnownList:
    """An editable list as it was last drawn: a digest and a number for each item."""

    marks: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    used: int = 0

    def remove(self, position: int) -> None:
        """Note which item went, since two alike cannot be told apart afterwards."""
        del self.marks[position], self.numbers[position]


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
    """Digests of what the visitor entered and then asked a link for, and of what came in a link."""
    downloadable: set[str] = field(default_factory=set)
    """Digests of own institutions that the visitor agreed to download with their small counts."""
    saved: set[str] = field(default_factory=set)
    """Digests of the studies that are in files, and of their institutions."""
    own: Institution | None = None
    """The last own institution, which stays on offer beside the presets."""
    unsaved: KeptStudy | None = None
    """The last study that was kept out of the address bar, so that Back cannot lose it."""

    lists: dict[str, KnownList] = field(default_factory=dict)
    whole: KeptStudy | None = None
    """The study as it was on the whole, when `part` was opened."""
    part: Institution | None = None
    """The part or crossed group that was last made the baseline."""

    @property
    def baseline(self) -> Institution:
        return self.study.baseline

    @property
    def private(self) -> bool:
        """Whether the study holds anything of the visitor's own that they have not asked to put in a link."""
        return not _entered(self.study) <= self.linkable

    def allow_link(self, study: Study) -> None:
        self.linkable |= _entered(study)

    @property
    def may_download(self) -> bool:
        return _figures(self.study.baseline) in self.linkable | self.downloadable

    def allow_download(self) -> None:
        self.downloadable.add(_figures(self.study.baseline))

    def mark_saved(self, study: Study) -> None:
        self.saved |= {_digest(study), _figures(study.baseline)}

    @property
    def has_unsaved_work(self) -> bool:
        """Whether closing the tab would lose the study, or an own institution, that is in no address and no file."""
        if self.token is None and self.unsaved and _digest(self.study) not in self.saved:
            return True
        return self.own is not None and _figures(self.own) not in self.saved | self.linkable


def _entered(study: Study) -> set[str]:
    """Return a digest of each thing in the study that a person entered about an organisation."""
    baseline, key = study.baseline, preset_of(study.baseline)
    typed: list[object] = [*(study.plan.actions if study.plan else ()), *filter(None, [study.statement])]
    typed += [cost for one in study.targets for cost in (one.leaver_cost, *(own.cost for own in one.levers)) if cost]
    if is_real(baseline):
        typed += [case.name for case in study.scenarios if is_named_by_hand(case, baseline.groups)]
    if key and is_real(baseline):
        typed += [level.exit_rate for level in baseline.levels if level.origins.exit_rate.how == "given"]
        typed += [level.growth for level in baseline.levels if level.growth]
    return {*map(_digest, typed), *([] if key else [_figures(baseline)])}


def _digest(value: object) -> str:
    return sha256(to_json(value)).hexdigest()[:16]


def _figures(institution: Institution) -> str:
    """Return a digest of the baseline's figures, which are what a link would disclose.

    The senior levels and the benchmark are left out, since they are a reader's choices.
    """
    return _digest(institution.model_copy(update={"senior_from": None, "benchmark": 0.5}))


def identities(name: str, items: Sequence[Hashable]) -> list[int]:
    """Return a lasting number for each item of an editable list, so that its widgets never pass to another item.

    An item keeps its number when it is changed in place, or when others come and go. No number is used twice.
    """
    known = visit().lists.setdefault(name, KnownList())
    marks = [_digest(item) for item in items]
    if len(marks) != len(known.marks):
        kept = {
            new + i: known.numbers[old + i]
            for old, new, size in SequenceMatcher(None, known.marks, marks, autojunk=False).get_matching_blocks()
            for i in range(size)
        }
        fresh = count(known.used)
        known.numbers = [kept[i] if i in kept else next(fresh) for i in range(len(marks))]
        known.used = next(fresh)
    known.marks = marks
    return known.numbers


def visit() -> Visit:
    """Return this visitor's state, which is created on first use."""
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    current: Visit = st.session_state["visit"]
    return current


def edit(
    done: str,
    change: Callable[..., Study | Edit],
    *arguments: Any,
    refusal: str = "That change was not made.",
    looking: Mapping[str, str | None] | None = None,
) -> bool:
    """Call `change` with the open study and `arguments`, as a step of Undo called `done`. Return if it was accepted.

    `looking` changes the view in the same step. If the change is refused, the study and the view stay as they were, and
    the visitor is shown `refusal` with the reason.
    """
    current, looking = visit(), dict(looking or {})
    try:
        with explained(current.study.baseline.groups):
            changed = change(current.study, *arguments)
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


def editing(done: str, change: Callable[..., Study | Edit], *arguments: Any, **more: Any) -> Callable[..., Any]:
    """Return a widget's callback that makes this `edit`, with any value that it is given as the last argument."""
    return partial(edit, done, change, *arguments, **more)


def use_baseline(baseline: Institution, done: str = "Changed the institution") -> bool:
    return edit(done, with_baseline, dated(baseline))


set_benchmark = editing("Changed parity", lambda study, share: study.with_details(benchmark=share))


def add_scenario(name: str | None = None, levers: Sequence[Lever] = ()) -> None:
    """Add a scenario, with the assumptions that its levers need, and bring it to the front."""
    looking = {"front": str(len(visit().study.cases))}
    edit(
        "Added a scenario", lambda study: with_requirements(with_scenario(study, name, levers), levers), looking=looking
    )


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
