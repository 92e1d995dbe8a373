"""The Share menu: the link, an embed, the downloads, and saving or opening the study."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from parity_lab.analysis.plan.suggested_target import is_past_parity, opening_target
from parity_lab.editing.typed.rows import OWN_NAME
from parity_lab.loading import links
from parity_lab.loading.files import read_study, write_study
from parity_lab.loading.presets import preset_of
from parity_lab.reports.charts.compare import CHARTS
from parity_lab.reports.csv_text import csv_file, to_csv
from parity_lab.reports.documents.contents import OnScreen, meetings_belong_in_slides
from parity_lab.reports.images import file_stem
from parity_lab.reports.outputs import OUTPUTS, Maker
from parity_lab.reports.sentences.captions import UNNAMED
from parity_lab.reports.sentences.caveats import NOT_MEASURED
from parity_lab.running.job import Job
from parity_lab.running.simulator import Simulator
from parity_lab.running.table import for_download, results_table
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.study import Study
from ui import markup, view, widgets
from ui.address import STUDY_PARAM, carried
from ui.charts import unseen_saver
from ui.compare.embed import embed_code
from ui.compare.views import chosen_chart
from ui.hosting import tab
from ui.hosting.address import site_address
from ui.institution.details import rename_institution
from ui.link_offer import breakdown_offer, link_offer
from ui.plan.shown import proposal_shown
from ui.saved_view import saved_choices, with_view
from ui.state import edit, visit
from ui.work import CACHE, SCHEDULER, study_results


def site_link() -> str | None:
    """Return the address of the open study with the current view, or None if the study has no link."""
    params = carried()
    return site_address(**params) if STUDY_PARAM in params else None


def share_menu(page: str) -> None:
    """Draw the Share menu. Its link and its files all hold the open study, as it is on the screen."""
    menu = st.popover("Share", type="primary", size="small", key="share-menu", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(key="sharing", gap="xsmall"):
        study = visit().study
        _ask_for_name(study.baseline)
        may_download = link_offer()
        link = None if visit().private else _links(study, page)
        if may_download:
            _downloads(study, link, page)
        st.file_uploader("Open a saved study", "json", key="study-file", on_change=_open, max_upload_size=1)


def _ask_for_name(institution: Institution) -> None:
    """Show the name under which somebody's own figures will be published, and ask for one if there is none."""
    if preset_of(institution):
        return
    unnamed = institution.name == OWN_NAME
    if unnamed:
        markup.text(f"Your organisation has no name yet, so charts will call it “{UNNAMED}”.", "note")
    tied = widgets.bound("share-name", "" if unnamed else institution.name, rename_institution)
    st.text_input("Name on charts and documents", max_chars=NAME_LENGTH, **tied)


def _links(study: Study, page: str) -> str | None:
    """Offer the link and an embed. Returns the link to Compare."""
    try:
        params = view.choices() | {STUDY_PARAM: links.encode(study)}
    except StudyError:
        markup.text("This study is too large for a link. Save it as a file, and send that.", "note")
        return None
    link = site_address("" if page == "compare" else page, **params)
    markup.show("copy", what="The link", label="Copy the link", text=link)
    embed = embed_code(study, site_address(**params | {"view": "chart", "embed": "true"}))
    markup.show("copy", what="HTML that embeds the chart", label="Copy a chart embed", text=embed)
    return site_address(**params)


def _downloads(study: Study, link: str | None, page: str) -> None:
    scope, way = view.focus(study), proposal_shown(study) if page == "plan" else None
    wants_meetings = not meetings_belong_in_slides(study) and st.checkbox(
        "Put the meetings in the slides", key="slides-meetings", help=NOT_MEASURED
    )
    screen = OnScreen(scope, link, way, *breakdown_offer(), wants_meetings=wants_meetings)

    def document(make: Maker, sim: Simulator) -> str | bytes:
        """Return the file. If Plan shows the ways to a suggested target, the document uses that target too."""
        target = opening_target(sim, study, scope) if way is not None and not study.target else None
        is_shown = target and not is_past_parity(target, study.baseline)
        return make(sim, study.replace(target=target) if is_shown else study, screen)

    for suffix, output in OUTPUTS.items():
        if output.button and output.make:
            name = output.what.removeprefix("the ") + suffix
            _offer(output.button, study, name, partial(document, output.make))
    _offer(
        "Results (CSV)",
        study,
        "results.csv",
        lambda sim: csv_file(to_csv(for_download(results_table(study, sim.run_all(study)), study))),
    )
    if page == "compare":
        chart = chosen_chart(study)
        results = study_results(study, meetings=CHARTS[chart].needs_meetings)
        unseen_saver(partial(CHARTS[chart].build, study, results, scope), chart, study.baseline)
    current, browser, saved = visit(), tab.current(), with_view(study)

    def save(_: Simulator) -> str:
        current.mark_saved(study)
        browser.warn_on_closing(current.has_unsaved_work)
        return write_study(saved)

    _offer("Save the study (JSON)", study, "study.json", save)


def _offer(label: str, study: Study, name: str, make: Callable[[Simulator], str | bytes]) -> None:
    """Draw a download button. The file is made only when the button is pressed."""

    def made() -> str | bytes:
        with Job(SCHEDULER) as job:
            return make(Simulator(CACHE, job))

    what, suffix = name.split(".")
    marked = f"{what}-altered" if study.baseline.caveat else what  # a CSV has nowhere else to say so
    filename = f"{file_stem(study.baseline.name, marked)}.{suffix}"
    st.download_button(label, made, filename, key=f"download-{what}", on_click="ignore", width="stretch")


def _open() -> None:
    if not (upload := st.session_state["study-file"]):
        return
    refusal = "That file could not be opened, so your study is unchanged."
    try:
        saved = read_study(upload.getvalue())
    except StudyError as error:
        visit().problem = f"{refusal} {error}"
    else:
        if edit(lambda _: saved.replace(view=None), "Opened a saved study", refusal, looking=saved_choices(saved)):
            visit().mark_saved(visit().study)
