"""An employer's pay gap returns: its picture, the form to type one in, and picking one from the service's download."""

import polars as pl
import streamlit as st

from parity_lab.baselines.descriptions import course_notes, source
from parity_lab.baselines.employers import employer_in, entries_in, number_in
from parity_lab.baselines.presets import OWN_NAME, preset_of
from parity_lab.baselines.search import Entry, Index
from parity_lab.compare.chapters import if_nothing_changes
from parity_lab.diagnosis.returns import among_its_peers, returns_so_far
from parity_lab.editing.returns import with_employer, with_return, without_return
from parity_lab.output import points
from parity_lab.study import (
    INDUSTRIES,
    MOST_PEOPLE,
    NAME_LENGTH,
    QUARTERS,
    Institution,
    Record,
    Study,
    plural,
    this_year,
)
from ui import markup, navigation, widgets
from ui.charts import show_chart
from ui.state import edit, editing, visit
from ui.widgets import search_box
from ui.work import comparing

NEW_EMPLOYER = "new-employer"
"""In session state while another employer's first return is being typed: its name so far."""
DOWNLOAD = "service-download"
"""In session state: the returns in an uploaded download, and an index of their employers."""


def start_employer(name: str = "") -> None:
    st.session_state[NEW_EMPLOYER] = name
    navigation.go("institution")


def drop_unfinished() -> None:
    """Forget an employer that was begun, and a download from which none was picked."""
    for key in (NEW_EMPLOYER, DOWNLOAD):
        st.session_state.pop(key, None)


def return_form(key: str, is_new: bool = False) -> None:
    """Draw the form that adds a return to the baseline, or that starts another employer with one."""
    old = None if is_new else visit().baseline
    year = this_year() - 1 if old is None else min((old.year or 0) + 1, this_year())
    with st.form(f"{key}-{old and old.name}-{old and len(old.returns)}", border=False):
        with markup.fields():
            name = st.text_input("Employer", old.name if old else st.session_state.get(NEW_EMPLOYER, ""), NAME_LENGTH)
            staff = st.number_input(
                "Number of staff", 4, MOST_PEOPLE, old.staff if old else None, placeholder="Not given"
            )
            industries = {None: "Not given"} | {industry: industry for industry in INDUSTRIES}
            industry = widgets.choose(
                "Industry", industries, index=list(industries).index(old.industry if old else None)
            )
        markup.remark("Give women's share of each pay quarter, and the mean hourly pay gap. Add one year at a time.")
        with markup.fields("return-figures"):
            box: Record = {"value": None, "format": "%g", "width": 125}
            year = st.number_input("Year", min(year, 2000), this_year(), year, width=125)
            women = [st.number_input(f"{quarter} (%)", 0.0, 100.0, **box) for quarter in QUARTERS]
            gap = st.number_input("Mean gap (%)", -1000.0, 100.0, **box)
        if st.form_submit_button("Use this return" if old is None else "Save", type="primary"):
            details = {"name": name.strip() or OWN_NAME, "staff": staff, "industry": industry}
            if edit("Saved the employer's figures", with_return, old, year, women, gap, details):
                drop_unfinished()
            st.rerun()
    if old and len(old.returns) > 1:
        widgets.menu(
            "Remove a return",
            [str(one.year) for one in old.returns],
            f"{key}-remove",
            editing("Removed a return", without_return),
        )


def returns_panel(baseline: Institution) -> None:
    """Draw the form in a panel, which is open while the visitor is typing their own returns."""
    is_typing = NEW_EMPLOYER in st.session_state
    is_new = is_typing or not baseline.returns
    label = "Type a pay gap return" if is_new else "Add a return, or the number of staff"
    with st.expander(label, is_typing or not (is_new or preset_of(baseline))):
        return_form("return", is_new)
        if not is_new:
            widgets.button("Start another employer", start_employer)


def receive_download(table: pl.DataFrame) -> None:
    st.session_state[DOWNLOAD] = table, Index(entries_in(table))


def download_panel() -> bool:
    """Ask which employer to take from an uploaded download, if there is one. Return whether there is."""
    if DOWNLOAD not in st.session_state:
        return False
    table, index = st.session_state[DOWNLOAD]

    def pick(entry: Entry) -> None:
        picked = employer_in(table.filter(id=number_in(entry)))
        if edit("Picked an employer from a file", with_employer, picked):
            drop_unfinished()

    with markup.block("download", border=True):
        with markup.row():
            markup.text(f"The file has the returns of {plural(table['id'].n_unique(), 'employer')}.", "lead")
            widgets.button("Remove the file", drop_unfinished)
        search_box("Find your employer in the file", "in-download", lambda: index, pick)
    return True


def employer_picture(study: Study) -> None:
    """Draw the returns so far, where they are heading, and the peers. The documents have the same chapters."""
    with comparing(study.replace(scenarios=())) as shown:
        heading = if_nothing_changes(shown)._replace(topic="Where it is heading")
    chapters = {"returns": returns_so_far(study.baseline), "heading": heading, "peers": among_its_peers(study.baseline)}
    for key, chapter in chapters.items():
        markup.header(chapter.topic)
        picture, words = st.columns([3, 2], gap="medium")
        with picture:
            assert chapter.chart
            show_chart(chapter.chart, key, study.baseline)
        with words:
            markup.section("", chapter.points, "beside")
            if chapter.table:
                markup.captioned_table(chapter.table, "numeric")
    markup.header("What this rests on")
    markup.section("", points(*course_notes(study.baseline), source(study.baseline)), "beside")
    navigation.link("plan", "Set a target, and draft the statutory action plan →")
