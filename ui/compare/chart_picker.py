"""One comparison chart at a time, so that nothing is drawn before it is wanted."""

from collections.abc import Sequence

import streamlit as st

from parity_lab.engine.runs import Runs
from parity_lab.reports.charts.compare import CHARTS
from parity_lab.study.institution import AT_ALL, AT_SENIOR, Institution
from parity_lab.study.study import Study
from ui import markup, widgets
from ui.charts import show_chart
from ui.state import edit

_TRIAL_THRESHOLD = 50


def scope_names(institution: Institution) -> dict[int, str]:
    names = institution.level_names
    if len(names) == 1:
        return {AT_ALL: "Whole institution"}
    pooled = {
        AT_SENIOR: f"Senior levels ({names[institution.first_senior]} and up)",
        AT_ALL: "Whole institution",
    }
    return pooled | {i: name + " (level)" * (name in pooled.values()) for i, name in enumerate(names)}


def from_address(name: str, options: Sequence[str]) -> dict[str, object]:
    """Arguments that keep a widget's choice in the address bar. The first option is the default."""
    asked = st.query_params.get(name)
    value = asked if asked in options else options[0]
    return widgets.bound(name, value, lambda new: st.query_params.update({name: new}))


def chart_picker(study: Study, results: Sequence[Runs], large: bool) -> None:
    labels = {key: kind.label for key, kind in CHARTS.items()}
    places = {str(place): name for place, name in scope_names(study.baseline).items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = widgets.switch("Chart", labels, label_visibility="collapsed", **from_address("chart", list(labels)))
        place = next(iter(places))
        if chosen != "levels" and len(places) > 1:
            tied = from_address("level", list(places))
            place = widgets.choose("Level", places, label_visibility="collapsed", width=280, **tied)
    if chosen == "leavers" and study.assumptions.exit_threshold is None:
        _offer_threshold()
    else:
        show_chart(CHARTS[chosen].build(study, results, int(place)), "compare", large)


def _offer_threshold() -> None:
    def switch_on() -> None:
        edit(lambda study: study.assuming(exit_threshold=_TRIAL_THRESHOLD))

    markup.text(
        "For now women and men leave at the same rate, whatever they go through. With an exit threshold, people also "
        "leave once their costs have grown too high, so those who stay are more outnumbered. It is an assumption "
        "with no data behind it.",
        "note",
    )
    st.button(f"Try a threshold of {_TRIAL_THRESHOLD}", on_click=switch_on)
