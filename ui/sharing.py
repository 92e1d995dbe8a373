"""Saving, opening, presenting and downloading a study."""

from collections.abc import Callable, Sequence

import streamlit as st

from parity_lab.analysis.robustness import Agreement
from parity_lab.engine.runs import Runs
from parity_lab.reports.brief import brief
from parity_lab.reports.csv_text import to_csv
from parity_lab.reports.workbook import workbook
from parity_lab.running.table import results_table
from parity_lab.study.files import read_study, write_study
from parity_lab.study.study import Study
from ui import markup, navigation
from ui.compare import rule_check
from ui.hosting.address import site_address
from ui.state import STUDY_PARAM, address_params, edit, visit

Agreements = Sequence[Sequence[Agreement]] | None


def toolbar_buttons(study: Study, results: Sequence[Runs], agreements: Agreements) -> None:
    params = address_params()
    link = site_address(**params) if STUDY_PARAM in params else None
    if st.context.is_embedded:
        if link:
            st.link_button("Open in Parity Lab", link, size="small")
    elif navigation.presenting():
        st.button("Stop presenting", on_click=navigation.present, args=(False,), size="small")
    else:
        _downloads(study, results, agreements, link)
        _study_menu(study)
        st.button("Present", on_click=navigation.present, args=(True,), size="small")


def _offer(label: str, what: str, extension: str, make: Callable[[], str | bytes]) -> None:
    """The file is made only when it is asked for."""
    st.download_button(label, make, f"{markup.file_stem(what)}.{extension}", on_click="ignore", width="stretch")


def _downloads(study: Study, results: Sequence[Runs], agreements: Agreements, link: str | None) -> None:
    with st.popover("Download", size="small"):
        if agreements is None:
            rule_check.request_button(study, "Prepare a brief to print", "check-brief", width="stretch")
        else:
            _offer("Brief to print (HTML)", "brief", "html", lambda: brief(study, results, agreements, link))
        _offer("Workbook (Excel)", "workbook", "xlsx", lambda: workbook(study, results, link))
        _offer("Results (CSV)", "results", "csv", lambda: to_csv(results_table(study, results)).encode("utf-8-sig"))


def _study_menu(study: Study) -> None:
    with st.popover("Save or open", size="small"):
        if not visit().private:
            markup.text("The address bar holds this whole study. Copy it to share or keep it.")
        _offer("Save the study (JSON)", "study", "json", lambda: write_study(study))
        st.file_uploader("Open a saved study", "json", key="study-file", on_change=_open, max_upload_size=1)


def _open() -> None:
    if upload := st.session_state["study-file"]:
        edit(lambda _: read_study(upload.getvalue()), "That file could not be opened, so your study is unchanged.")
