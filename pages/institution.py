"""Your institution: from a staff file or a typed table to its diagnosis. It is the baseline on every page."""

import streamlit as st

from parity_lab.baselines.descriptions import document_name
from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS, is_made_up_staff
from parity_lab.editing.uploaded import example_of
from parity_lab.output import CSV_ENCODING
from ui import markup
from ui.institution.diagnosis import show_diagnosis
from ui.institution.editor import TEMPLATE, details, open_example, tables
from ui.institution.held_file import held_totals
from ui.institution.parts import open_example_staff, show_peers, show_splitting
from ui.institution.returns import DOWNLOAD, NEW_EMPLOYER, download_panel, employer_picture, returns_panel
from ui.institution.upload import upload_panel, uploader
from ui.state import UPLOAD, visit

study = visit().study
institution = study.baseline
is_typing = NEW_EMPLOYER in st.session_state
has_file = DOWNLOAD in st.session_state or getattr(st.session_state.get(UPLOAD), "in_preview", False)
by_returns = (is_typing or institution.returns) and not has_file
if by_returns:
    markup.show("plan_title", title="Your employer" if is_typing else document_name(institution), institution="")
    returns_panel(institution)
    if not is_typing:
        employer_picture(study)
    markup.header("Use an HR export")
else:
    st.title("Your institution", anchor=False)
markup.text("Upload your HR export to see where the gap opens: in hiring, in promotion or in leaving.", "lead")

with st.container(gap="xxsmall"):
    uploader()
with st.container():
    waiting = download_panel() or upload_panel()

if not waiting:  # the rest would describe another institution than the file's
    if institution.groups.are_genders and not by_returns:
        returns_panel(institution)
    with st.expander("Type or edit the figures", key="figures"):
        details()
        tables()
        st.download_button(
            "Download a template to fill in",
            TEMPLATE.encode(CSV_ENCODING),
            "parity-lab-template.csv",
            on_click="ignore",
            size="small",
        )

if not (waiting or by_returns):
    if example := example_of(institution):
        with markup.row("example"):
            what = "a made-up example" if example.made_up else "a real example"
            markup.text(f"This is {what}, not your organisation: {example.institution.name}. {example.source}", "note")
            if not example.institution.history:
                st.button(
                    "See an example with a history", on_click=open_example, args=(PRESETS[HISTORY_PRESET].institution,)
                )
            st.button("See an example broken down", on_click=open_example_staff)
    elif is_made_up_staff(institution):
        with markup.row("example"):
            markup.text("This is a made-up example, not your organisation. Its staff were drawn at random.", "note")
            if not held_totals():
                st.button("See an example broken down", on_click=open_example_staff)
    show_splitting()
    show_peers()
    show_diagnosis(institution)
