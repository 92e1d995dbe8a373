"""What the visitor is looking at: the chart, the level and so on. It lives in the address, and links carry it."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from parity_lab.compare.charts import CHARTS, opening_charts
from parity_lab.study import AT_ALL, AT_SENIOR, Record, SavedView, Study

RESEND = "resend-values"
"""In session state: for how many more runs the browser's widgets may differ from what it last reported."""
STUDY_PARAM = "s"
UNSAVED_PARAM = "unsaved"
_NOT_CARRIED = (STUDY_PARAM, UNSAVED_PARAM, "view")


def get(name: str, options: Collection[str]) -> str:
    """Return this choice from the address, or the first option if it is missing or unknown."""
    asked = st.query_params.get(name, "")
    return asked if asked in options else next(iter(options))


def put(name: str, value: str | None) -> None:
    """Set one parameter of the address, or remove it if `value` is None."""
    if value is None:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != value:
        st.query_params[name] = value


def show(key: str, value: Any) -> None:
    """Set a widget's value unless it already has it, so as not to disturb a visitor who is moving it."""
    if key not in st.session_state or st.session_state[key] != value or st.session_state.get(RESEND):
        st.session_state[key] = value


def choice(name: str, options: Collection[str]) -> Record:
    """Return the arguments that make a widget keep its choice in the address."""
    show(name, get(name, options))
    return {"key": name, "on_change": lambda: put(name, st.session_state[name])}


def choices() -> dict[str, str]:
    """Return the parameters of the address that describe the view, which links carry."""
    return {name: value for name, value in st.query_params.items() if name not in _NOT_CARRIED}


def focus(study: Study) -> int:
    """Return the scope that the visitor has chosen, which every page's sentences and charts are about."""
    scopes = (study.baseline.usual_scope, AT_SENIOR, AT_ALL, *range(len(study.baseline.levels)))
    return int(get("level", [str(scope) for scope in scopes])) if study.baseline.has_several_levels else AT_ALL


def mode() -> str:
    """Return the display mode: "page", "present" for a projector, or "chart" for the chart alone."""
    return get("view", ("page", "present", "chart"))


def with_view(study: Study) -> Study:
    """Return the study as it is saved: with the level and the charts that are on the screen."""
    chart, beside = chosen_charts(study)
    return study.replace(view=SavedView(level=study.baseline.scopes[focus(study)], chart=chart, beside=beside))


def saved_choices(study: Study) -> dict[str, str | None]:
    """Return the query parameters that show a study as it was saved. None stands for the usual choice."""
    if study.view is None:
        return {"level": None}
    baseline = study.baseline
    unusual = {baseline.scopes[scope]: str(scope) for scope in baseline.scope_labels if scope != baseline.usual_scope}
    return {"level": unusual.get(study.view.level or ""), "chart": study.view.chart, "beside": study.view.beside}


def chosen_charts(study: Study) -> tuple[str, str]:
    """Return the two charts that the address names, or else those that the study opens on."""
    possible = opening_charts(study)
    first = get("chart", possible)
    return first, get("beside", [name for name in possible if name != first])


def shows_meetings(study: Study) -> bool:
    """Return whether either of the chosen charts needs the meetings."""
    return any(CHARTS[name].needs_meetings for name in chosen_charts(study))


def front(study: Study) -> int | None:
    """Return the case that was last touched, if any was."""
    return int(get("front", [str(case) for case in range(len(study.cases))])) or None
