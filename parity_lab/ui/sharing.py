"""Saving, opening and downloading a study."""

from collections.abc import Sequence

import streamlit as st

from parity_lab.model import MODEL_VERSION
from parity_lab.model.runs import Runs
from parity_lab.model.study import Study
from parity_lab.model.study_file import read_study, write_study
from parity_lab.model.table import results_table, to_csv

from . import markup
from .state import edit, visit


def _file_name(what: str, extension: str) -> str:
    return f"parity-lab-{what}-model-{MODEL_VERSION}.{extension}"


def download_menu(study: Study, results: Sequence[Runs]) -> None:
    with st.popover("Download", size="small"):
        st.download_button(
            "Results (CSV)",
            lambda: to_csv(results_table(study, results)).encode("utf-8-sig"),
            _file_name("results", "csv"),
            "text/csv",
            on_click="ignore",
            width="stretch",
        )


def study_menu(study: Study) -> None:
    with st.popover("Save or open", size="small"):
        if not visit().private:
            markup.text("The address bar holds this whole study. Copy it to share or keep it.")
        st.download_button(
            "Save the study (JSON)",
            lambda: write_study(study),
            _file_name("study", "json"),
            "application/json",
            on_click="ignore",
        )
        st.file_uploader("Open a saved study", "json", key="study-file", on_change=_open, max_upload_size=1)


def _open() -> None:
    if upload := st.session_state["study-file"]:
        edit(
            lambda _: read_study(upload.getvalue()),
            "That file could not be opened, so your study is unchanged.",
        )
