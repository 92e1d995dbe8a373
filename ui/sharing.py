"""The Share menu: the link, an embed, the downloads, and saving or opening the study."""

from collections.abc import Callable
from functools import lru_cache, partial

import streamlit as st

from parity_lab.baselines.descriptions import UNNAMED, file_stem, readable_contents, small_counts_warning
from parity_lab.baselines.presets import OWN_NAME, preset_of
from parity_lab.compare.caveats import NOT_MEASURED
from parity_lab.diagnosis.breakdown import Partition
from parity_lab.diagnosis.crossed import Crossing
from parity_lab.documents.outline import OnScreen, meetings_belong_in_slides
from parity_lab.documents.outputs import OUTPUTS, Maker
from parity_lab.editing.edits import Edit
from parity_lab.editing.merging import with_fewer_small_counts
from parity_lab.loading import links
from parity_lab.loading.files import read_study, write_study
from parity_lab.planning.targets import is_past_parity, opening_target
from parity_lab.running.simulator import Simulator
from parity_lab.study import NAME_LENGTH, Institution, Study, StudyError
from ui import keeping, markup, view, widgets
from ui.charts import save_buttons, shown_chart
from ui.compare.embed import embed_code
from ui.institution.editor import rename_institution
from ui.institution.held_file import shown_crossing, shown_partition
from ui.navigation import carried, site_address
from ui.plan.questions import proposal_shown
from ui.state import edit, editing, visit
from ui.work import CACHE, POOL


def link_offer() -> bool:
    """Say what sharing the open study would tell, and ask before anything of the visitor's own goes into a link.

    Return whether it may be downloaded. With small counts, that is asked once too.
    """
    current = visit()
    study = current.study
    warning = small_counts_warning(study.baseline)
    if warning:
        markup.text(warning, "note")
        _offer_merging(study)
    if current.private:
        markup.remark(readable_contents(study))
        st.button(
            "Make a link with these small counts" if warning else "Make a link",
            key="make-link",
            on_click=current.allow_link,
            args=(study,),
            type="secondary" if warning else "primary",
            width="stretch",
        )
    if not warning or current.may_download:
        return True
    st.button("Download with these small counts", "allow-download", on_click=current.allow_download, width="stretch")
    return False


def breakdown_offer() -> tuple[Partition | None, Crossing | None]:
    """Return the visitor's parts and crossed groups if the documents are to hold them."""
    partition, crossing = shown_partition(), shown_crossing()
    label = "Put the breakdown in the slides, brief and workbook"
    is_wanted = (partition or crossing) and st.checkbox(label, True, "with-breakdown", persist_state="session")
    return (partition, crossing) if is_wanted else (None, None)


def _offer_merging(study: Study) -> None:
    merged, side_effects = _merge(study)
    if merged == study:
        markup.remark("Merging levels cannot remove them.")
        return
    merges = len(merged.baseline.levels) < len(study.baseline.levels)
    label, done = (
        ("Merge small levels, leave out detail", "Merged small levels")
        if merges
        else ("Leave out the small counts", "Left out small counts")
    )
    if study.plan and not merged.plan:
        markup.text("Merging drops the adopted plan, which was made for today's levels.", "problem")

    st.button(label, key="merge-small", on_click=editing(done, _merge), type="primary", width="stretch")
    with st.expander("What this would change"):
        markup.remark(" ".join(side_effects))


@lru_cache(maxsize=16)
def _merge(study: Study) -> Edit:
    """Return the edit, with a last sentence on what is still small."""
    merged, side_effects = with_fewer_small_counts(study)
    left = small_counts_warning(merged.baseline, still=True) or "No small count is left."
    return Edit(merged, [*side_effects, left])


def site_link() -> str | None:
    """Return the address of the open study with the current view, or None if the study has no link."""
    params = carried()
    return site_address(**params) if view.STUDY_PARAM in params else None


def share_menu(page: str) -> None:
    """Draw the Share menu. Its link and its files all hold the open study, as it is on the screen."""
    menu = st.popover("Share", type="primary", size="small", key="share-menu", on_change="rerun")
    if not menu.open:
        return
    with menu, markup.block("sharing"):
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
        params = view.choices() | {view.STUDY_PARAM: links.encode(study)}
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
        if output.button:
            name = output.what.split()[-1] + suffix
            _offer(output.button, study, name, partial(document, output.make))
    if page == "compare":
        for name, which in zip(view.chosen_charts(study), ("first", "second"), strict=True):
            save_buttons(shown_chart(study, name), name, study.baseline, f"the {which} chart")
    current, browser, saved = visit(), keeping.tab(), view.with_view(study)

    def save(_: Simulator) -> str:
        current.mark_saved(study)
        browser.warn_on_closing(current.has_unsaved_work)
        return write_study(saved)

    _offer("Save the study (JSON)", study, "study.json", save)


def _offer(label: str, study: Study, name: str, make: Callable[[Simulator], str | bytes]) -> None:
    """Draw a download button. The file is made only when the button is pressed."""

    what, suffix = name.split(".")
    marked = f"{what}-altered" if study.baseline.caveat else what  # a CSV has nowhere else to say so
    filename = f"{file_stem(study.baseline.name, marked)}.{suffix}"
    st.download_button(
        label,
        partial(make, Simulator(CACHE, POOL)),
        filename,
        key=f"download-{what}",
        on_click="ignore",
        width="stretch",
    )


def _open() -> None:
    if not (upload := st.session_state["study-file"]):
        return
    refusal = "That file could not be opened, so your study is unchanged."
    try:
        saved = read_study(upload.getvalue())
    except StudyError as error:
        visit().problem = f"{refusal} {error}"
    else:
        if edit(
            "Opened a saved study",
            lambda _: saved.replace(view=None),
            refusal=refusal,
            looking=view.saved_choices(saved),
        ):
            visit().mark_saved(visit().study)
