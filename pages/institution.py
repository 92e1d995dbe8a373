"""Your institution: type it or upload it, see its diagnosis, and make it the baseline."""

import streamlit as st

from parity_lab.study.editing import dated
from ui import markup, navigation
from ui.institution.diagnosis import show_diagnosis
from ui.institution.draft_editor import draft_editor
from ui.institution.upload import upload_panel
from ui.state import UPLOAD, use_baseline, visit

st.title("Your institution", anchor=False)
markup.text("Upload a staff file or type the headcounts, then use them as the baseline on every page.", "lead")

st.header("Upload it", anchor=False)
st.markdown(
    "Only the totals for each level are kept. Your file goes to the server that runs this site, and stays in its "
    "memory only until you use the totals, discard it, open another page or your session ends. Its rows are never "
    "written to a file, a log or a link. To keep it on your own computer, run `uv run parity-lab` in a copy of "
    "this project."
)
with st.container():
    upload_panel()

institution = None
if UPLOAD not in st.session_state:  # while a file is being checked, the table would only hold older numbers
    st.header("Or type it", anchor=False)
    with st.container():
        institution = draft_editor()

if institution:
    if visit().study.baseline == dated(institution):
        markup.text(f"{institution.name} is now the baseline on every page.", "answer")
        navigation.link("compare", "Compare scenarios for it →")
    else:
        st.button("Use as the baseline", type="primary", on_click=use_baseline, args=(institution,))
        markup.text("It stays out of the address bar, and is not saved, until you ask for a link.", "small")

    show_diagnosis(dated(institution))
