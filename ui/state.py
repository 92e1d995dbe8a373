"""The study that is open, kept outside widget state and mirrored in the address bar."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from parity_lab.running import limits
from parity_lab.study import links
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.institution import Institution
from parity_lab.study.levers.promotion_correction import PromotionCorrection
from parity_lab.study.presets import preset_of
from parity_lab.study.study import Study, opening_study

STUDY_PARAM = "s"
UNSAVED_PARAM = "unsaved"
UPLOAD = "upload"
"""Where session state holds an uploaded file while its owner checks it."""


@dataclass
class Visit:
    """One visitor's state."""

    study: Study = field(default_factory=opening_study)
    token: str | None = None
    """The token last read from or written to the address bar."""
    edited: bool = False
    """Whether a widget changed the study just now, in which case the address bar is out of date."""
    problem: str | None = None
    selected: int = -1
    """The scenario whose levers are shown."""
    linkable: set[Institution] = field(default_factory=set)
    """Own institutions that came in a link, or for which the visitor asked for one."""
    own: Institution | None = None
    """The last own institution, which stays on offer beside the presets."""
    unsaved: Study | None = None
    """The last study that was kept out of the address bar, so that Back cannot lose it."""

    @property
    def private(self) -> bool:
        return preset_of(self.study.baseline) is None and self.study.baseline not in self.linkable


def visit() -> Visit:
    current: Visit = st.session_state.setdefault("visit", None) or Visit()
    st.session_state["visit"] = current
    return current


def edit(change: Callable[[Study], Study], refusal: str = "That change was not made.") -> bool:
    """Replace the study, or keep it and say why."""
    current = visit()
    try:
        with explained():
            study = change(current.study)
        limits.check(study, limits.APP)
    except StudyError as error:
        current.problem = f"{refusal} {error}"
        return False
    current.study, current.edited = study, True
    if preset_of(study.baseline) is None:
        current.own = study.baseline
    return True


def with_baseline(study: Study, baseline: Institution) -> Study:
    """The study on another institution. What the visitor has changed is kept; the rest follows the preset."""
    was, fresh = opening_study(study.baseline), opening_study(baseline)

    def fitting(item: object) -> object:
        if isinstance(item, PromotionCorrection) and item.levels != "all":
            return item.but(levels=[name for name in item.levels if name in baseline.level_names] or "all")
        return item

    kept = [s.but(interventions=[fitting(item) for item in s.interventions]) for s in study.scenarios]
    untouched = study.scenarios == was.scenarios
    moved = fresh.but(assumptions=study.assumptions, scenarios=fresh.scenarios if untouched else kept)
    if untouched and study.assumptions.years == was.assumptions.years:
        return moved.assuming(years=fresh.assumptions.years)
    return moved


def sync_address() -> None:
    """Open the study in the address bar if it is news, then make the address bar hold the open study."""
    current, token = visit(), st.query_params.get(STUDY_PARAM)
    if not current.edited:
        if token is not None and token != current.token:
            if edit(
                lambda _: links.decode(token),
                "This link could not be opened, so another study is shown.",
            ):
                current.linkable.add(current.study.baseline)
        elif token is None and UNSAVED_PARAM in st.query_params:
            if current.unsaved:
                current.study = current.unsaved
            else:
                current.problem = (
                    "This address was for a study that was kept out of links, so an example is shown. "
                    "Open your saved study file, or enter your institution again."
                )
    current.edited = False

    params = address_params()
    current.token = params.get(STUDY_PARAM)
    if current.token is None:
        current.unsaved = current.study
    others = {k: v for k, v in st.query_params.items() if k not in (STUDY_PARAM, UNSAVED_PARAM)}
    if st.query_params.to_dict() != others | params:
        st.query_params.from_dict(others | params)


def address_params() -> dict[str, str]:
    """The query parameters that carry the open study to another page."""
    current = visit()
    try:
        return {UNSAVED_PARAM: "1"} if current.private else {STUDY_PARAM: links.encode(current.study)}
    except StudyError as error:
        current.problem = current.problem or str(error)
        return {UNSAVED_PARAM: "1"}
