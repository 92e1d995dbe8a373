"""What every scenario shares: the baseline institution and the assumptions."""

from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import Institution
from parity_lab.study.presets import PRESETS, paper_team, preset_of
from parity_lab.study.study import changed_assumptions, opening_study
from ui import markup, widgets
from ui.state import edit, visit, with_baseline

_OWN = "own"


def use_baseline(baseline: Institution) -> None:
    edit(lambda study: with_baseline(study, baseline))


def baseline_picker() -> None:
    current = visit()
    baseline = current.study.baseline
    preset = preset_of(baseline)
    institutions = {key: item.institution for key, item in PRESETS.items()}
    names = {key: institution.name for key, institution in institutions.items()}
    if own := current.own:
        institutions[_OWN], names[_OWN] = own, f"{own.name} (your own)"
    tied = widgets.bound("baseline", preset or _OWN, lambda key: use_baseline(institutions[key]))
    widgets.choose("Institution", names, **tied)
    if preset == "paper":
        tied = widgets.bound("paper-share", baseline.levels[0].people[0], lambda women: use_baseline(paper_team(women)))
        st.slider("Women today", 0, 100, format="%d%%", **tied)
    if preset:
        markup.text(PRESETS[preset].source, "small")


def assumptions_editor() -> None:
    study = visit().study
    changed = changed_assumptions(study)
    # The label stays the same, since a new label would close the panel.
    panel = st.expander("Assumptions", key="assumptions", on_change="rerun")
    if changed:
        markup.text("● Changed: " + ", ".join(Assumptions.params()[name].label for name in changed), "small")
        st.button("Reset assumptions", size="small", on_click=_reset)
    if not panel.open:
        return
    with panel:
        markup.text("These apply to the baseline and to every scenario alike.", "small")
        for group, params in groupby(Assumptions.params().items(), lambda item: item[1].section):
            if group:
                st.markdown(f"**{group}**")
            for name, param in params:
                value = getattr(study.assumptions, name)
                widgets.field(param, f"assume-{name}", value, partial(_assume, name), name in changed)


def _assume(name: str, value: Any) -> None:
    edit(lambda study: study.under(value) if name == "rules" else study.assuming(**{name: value}))


def _reset() -> None:
    edit(lambda study: study.but(assumptions=opening_study(study.baseline).assumptions))
