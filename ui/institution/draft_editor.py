"""The widgets for typing an institution."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from parity_lab.fitting.steady import levels_with
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution, Level
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.presets import PRESETS, preset_of
from ui import markup, widgets
from ui.institution import draft
from ui.state import visit


@dataclass
class Sheet:
    """What has been typed. It outlives the widgets, which Streamlit forgets on a page switch."""

    start: pd.DataFrame
    latest: pd.DataFrame
    name: str
    bias_source: str = "fitted"
    edition: int = 0


def sheet() -> Sheet:
    if "sheet" not in st.session_state:
        baseline = visit().study.baseline
        own = preset_of(baseline) is None
        table = draft.frame_of(baseline)
        source = "typed" if own and not levels_with(baseline, "steady") and len(baseline.levels) > 1 else "fitted"
        st.session_state["sheet"] = Sheet(table, table, baseline.name if own else "Our institution", source)
    current: Sheet = st.session_state["sheet"]
    return current


def replace_table(table: pd.DataFrame) -> None:
    current = sheet()
    current.start = current.latest = table
    current.edition += 1


def _start_from() -> None:
    if preset := st.session_state["draft-preset"]:
        replace_table(draft.frame_of(PRESETS[preset].institution))
    st.session_state["draft-preset"] = None


def _columns() -> dict[str, Any]:
    params, text = Level.params(), st.column_config.TextColumn
    columns: dict[str, Any] = {"name": text("Level", max_chars=NAME_LENGTH)}
    for name, label in draft.LABELS.items():
        explanation = params[name].help if name in params else "Into this level, from the one below."
        default = f"{draft.DEFAULTS[name]:g}" if name in draft.DEFAULTS else None
        columns[name] = text(label, help=explanation, default=default, alignment="right")
    return columns


def draft_editor() -> Institution | None:
    """Draw the table, and return its institution or say what is wrong with it."""
    current = sheet()

    def tie(name: str) -> dict[str, Any]:
        return widgets.bound(f"draft-{name}", getattr(current, name), lambda new: setattr(current, name, new))

    with st.container(horizontal=True, gap="medium"):
        st.text_input("Name", max_chars=NAME_LENGTH, width=260, **tie("name"))
        presets = {key: preset.institution.name for key, preset in PRESETS.items()}
        widgets.choose(
            "Start again from",
            presets,
            index=None,
            placeholder="An example",
            width=220,
            key="draft-preset",
            on_change=_start_from,
        )
        widgets.switch("Promotion bias", draft.BIAS_SOURCES, **tie("bias_source"))
    markup.text("Entry level first. You can paste from a spreadsheet, and add or delete rows.", "small")

    key = f"draft-table-{current.edition}-{current.bias_source}"
    if key not in st.session_state:
        current.start = current.latest.reset_index(drop=True).astype("str")  # an empty column comes back as floats
    current.latest = st.data_editor(
        current.start,
        key=key,
        num_rows="dynamic",
        hide_index=True,
        height="content",
        placeholder="",
        column_config=_columns(),
        column_order=["name", *draft.COUNTS, *draft.RATES, *draft.BIAS_COLUMNS[current.bias_source]],
        alt="Your institution's levels",
    )
    try:
        institution, notes = draft.read(current.latest, current.name, current.bias_source)
    except StudyError as error:
        markup.text(str(error), "problem")
        return None
    for note in notes:
        markup.text(note, "note")
    return institution
