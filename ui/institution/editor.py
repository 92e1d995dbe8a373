"""The tables that edit the open study's institution, and what has been typed into each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, NamedTuple

import pandas as pd
import streamlit as st
from pydantic import AfterValidator

from parity_lab.baselines.presets import OWN_NAME, PRESETS
from parity_lab.diagnosis.scenarios import with_institution
from parity_lab.editing import typed as headcounts
from parity_lab.editing import typed as past
from parity_lab.editing import typed as rates
from parity_lab.editing.edits import Edit, dated, with_baseline
from parity_lab.editing.typed import Typed, TypedRows, with_group_names
from parity_lab.importer.reading import Question
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.study import Study, with_names_following
from parity_lab.study.words import exact_percent
from ui import keeping, markup, widgets
from ui.institution.upload import discard
from ui.state import edit, visit

DRAFTS = "institution-drafts"
EARLIER_YEAR = "institution-earlier-year"


class TableKind(NamedTuple):
    title: str
    advice: str
    labels: Callable[[Institution], list[str]]
    rows_of: Callable[[Institution], TypedRows]
    read: Callable[[Institution, TypedRows], Typed]


def earlier_year() -> int:
    today = visit().study.baseline.year or 2000
    year: int = st.session_state.get(EARLIER_YEAR, today - 3)
    return min(year, today - 1)


KINDS = {
    "headcounts": TableKind(
        "Headcounts",
        "Entry level first. Type, add and delete rows. A table that you paste is read like a file.",
        headcounts.labels,
        headcounts.rows_of,
        headcounts.with_headcounts,
    ),
    "flows": TableKind(
        "Joiners and leavers",
        "In the twelve months up to the headcounts. Any pair of columns helps.",
        past.flow_labels,
        past.flow_rows,
        past.with_flows,
    ),
    "earlier": TableKind(
        "An earlier year",
        "Headcounts at the same levels in an earlier year show the trend.",
        headcounts.labels,
        lambda institution: past.earlier_rows(institution, earlier_year()),
        lambda institution, rows: past.with_earlier(institution, rows, earlier_year()),
    ),
    "rates": TableKind(
        "Rates and pay",
        "Figures in brackets are the model's: type over one to set it, and clear yours to go back. Measured ones are "
        "pulled towards no difference, and “The rates, level by level” below has their raw counts. "
        "Leaving is the yearly exit rate. Promotion is the chance of {first} against that of {second}, so 100 is even. "
        "Outside hires are a share of vacancies, and {first} hired a share of those. Pay is yearly, at full time.",
        rates.rate_labels,
        rates.rate_rows,
        rates.with_rates,
    ),
}


@dataclass
class Draft:
    """One table as typed. It outlives the grid, which Streamlit forgets on a page switch."""

    saved: TypedRows
    """The institution's own rows. When they change from elsewhere, the draft starts again."""
    start: TypedRows
    """What the grid was given. Its edits are relative to this, and giving it other rows would reset its cursor."""
    latest: TypedRows
    edition: int = 0
    edits: dict[str, Any] = field(default_factory=dict)
    anew: bool = False
    """Whether these rows replace the table, and do not edit it."""
    problem: str = ""
    is_doubt: bool = False
    """Whether the user can overrule the problem."""
    notes: list[str] = field(default_factory=list)

    def restart(self, rows: TypedRows) -> None:
        self.start, self.latest, self.edits, self.edition = rows, rows, {}, self.edition + 1


def _in_a_new_grid(draft: Draft) -> Draft:
    """Restart the draft in a new grid, and return it.

    After a reconnection the browser still holds the old grid's edits, and would apply them twice.
    """
    draft.restart(draft.latest)
    return draft


keeping.keep_entry(DRAFTS, dict[str, Annotated[Draft, AfterValidator(_in_a_new_grid)]])
keeping.keep_entry(EARLIER_YEAR, int)


def draft_of(kind: str) -> Draft:
    drafts: dict[str, Draft] = st.session_state.setdefault(DRAFTS, {})
    rows = KINDS[kind].rows_of(visit().study.baseline)
    if kind not in drafts or drafts[kind].saved != rows:
        drafts[kind] = Draft(rows, rows, rows, drafts[kind].edition + 1 if kind in drafts else 0)
    return drafts[kind]


def forget_drafts() -> None:
    for draft in st.session_state.get(DRAFTS, {}).values():
        draft.saved = []


def start_empty() -> None:
    draft = draft_of("headcounts")
    draft.restart([[None] * 3 for _ in range(3)])
    draft.anew, draft.problem, draft.is_doubt, draft.notes = True, "", False, []


def edited(kind: str, key: str) -> None:
    """Take a grid's edits into its draft, and apply the draft."""
    draft, edits = draft_of(kind), st.session_state[key]
    width = len(KINDS[kind].labels(visit().study.baseline))
    cells = [dict(zip(map(str, range(width)), row, strict=True)) for row in draft.start]
    written = {str(at): dict(own) for at, own in edits["edited_rows"].items()}
    written |= {str(len(cells) + i): dict(own) for i, own in enumerate(edits["added_rows"])}
    cells += [{} for _ in edits["added_rows"]]
    kept = [at for at in range(len(cells)) if at not in edits["deleted_rows"]]
    draft.latest = [[(cells[at] | written.get(str(at), {})).get(str(i)) or None for i in range(width)] for at in kept]
    draft.edits = written
    apply(kind, tidy=False)


def apply(kind: str, tidy: bool = True, confirmed: bool = False) -> None:
    """Make the draft's table an edit of the open study, or keep the problem that prevents it for the page to show."""
    draft, base = draft_of(kind), visit().study.baseline
    draft.problem, draft.is_doubt, draft.notes = "", False, []
    try:
        if kind == "headcounts":
            institution, draft.notes = headcounts.with_headcounts(
                base, draft.latest, anew=draft.anew, confirmed=confirmed
            )
        else:
            institution, draft.notes = KINDS[kind].read(base, draft.latest)
    except StudyError as error:
        draft.problem, draft.is_doubt = str(error), isinstance(error, Question)
        return
    if edit(lambda study: with_baseline(study, dated(institution)), "Edited the table"):
        draft.saved, draft.anew = KINDS[kind].rows_of(visit().study.baseline), False
        cleared = kind == "rates" and any(not cell for own in draft.edits.values() for cell in own.values())
        if tidy or cleared:
            draft.restart(draft.saved)
        elif kind != "headcounts":  # a grid with fixed rows takes new figures without losing its cursor
            draft.start = draft.latest = draft.saved


def turn_over() -> None:
    """Reverse the order of the typed levels, and apply the table."""
    draft = draft_of("headcounts")
    draft.restart(draft.latest[::-1])
    apply("headcounts", confirmed=True)


TEMPLATE = (
    "Year,Level,Gender,Headcount,Hires,Leavers\n"
    "2024,Staff,Women,118,,\n2024,Staff,Men,141,,\n2024,Manager,Women,23,,\n2024,Manager,Men,41,,\n"
    "2025,Staff,Women,120,20,16\n2025,Staff,Men,140,18,16\n2025,Manager,Women,24,2,3\n2025,Manager,Men,41,2,5\n"
)


def tables() -> None:
    institution = visit().study.baseline
    titles = {name: kind.title for name, kind in KINDS.items() if name != "earlier" or institution.year}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = widgets.switch(
            "Figures", titles, default="headcounts", key="institution-table", label_visibility="collapsed"
        )
        if name == "earlier":
            tied = widgets.bound(
                "earlier-year", earlier_year(), lambda year: st.session_state.update({EARLIER_YEAR: year})
            )
            st.number_input(
                "Earlier year", 1800, (institution.year or 2000) - 1, width=150, label_visibility="collapsed", **tied
            )
    kind, draft = KINDS[name], draft_of(name)
    markup.text(institution.groups.fill(kind.advice), "small")

    if (key := f"table-{name}-{draft.edition}") not in st.session_state:
        draft.start, draft.edits = draft.latest, {}
    labels, text = kind.labels(institution), st.column_config.TextColumn
    columns = {str(i): text(label, alignment="right") for i, label in enumerate(labels)}
    st.data_editor(
        pd.DataFrame(draft.start, columns=list(columns), dtype="str"),
        key=key,
        on_change=edited,
        args=(name, key),
        num_rows="dynamic" if name == "headcounts" else "fixed",
        disabled=[] if name == "headcounts" else ["0"],
        hide_index=True,
        height="content",
        width=600 if len(labels) == 3 else "stretch",
        placeholder="",
        column_config=columns | {"0": text("Level", max_chars=NAME_LENGTH)},
        alt=f"Your institution's levels: {kind.title}",
    )
    if draft.problem:
        markup.text(
            f"{draft.problem} Until then the study keeps its last figures.",
            "note" if draft.is_doubt else "problem",
        )
    if draft.is_doubt:
        with st.container(horizontal=True):
            if draft.problem == headcounts.UPSIDE_DOWN:
                st.button("Turn it over", type="primary", on_click=turn_over)
            st.button("It is right as it is", on_click=apply, args=(name,), kwargs={"confirmed": True})
    if draft.notes:
        markup.text("\n".join(draft.notes), "note")


_EMPTY = "empty"


def open_example(preset: str) -> None:
    discard()
    forget_drafts()
    edit(lambda study: with_institution(study, PRESETS[preset].institution), "Opened an example")


def _start_again() -> None:
    if (start := st.session_state["start-again"]) == _EMPTY:
        discard()
        st.session_state["institution-table"] = "headcounts"
        start_empty()
    elif start:
        open_example(start)
    st.session_state["start-again"] = None


def rename_institution(name: str) -> None:
    edit(
        lambda study: study.replace(baseline=study.baseline.replace(name=name.strip() or OWN_NAME)),
        "Renamed the institution",
    )


def _rename_group(group: int, name: str) -> None:
    names = [name if i == group else old for i, old in enumerate(visit().study.baseline.groups)]

    def renamed(study: Study) -> Edit:
        baseline = with_group_names(study.baseline, names)
        moved = baseline.benchmark != study.baseline.benchmark
        side_effects = [f"Parity is now taken to be {exact_percent(baseline.benchmark)}."] if moved else []
        return Edit(with_names_following(study, study.replace(baseline=baseline)), side_effects)

    edit(renamed, "Renamed a group")


def _in_year(institution: Institution, year: int) -> Institution:
    return institution.replace(
        year=year, history=[past.replace(year=past.year and year) for past in institution.history]
    )


def details() -> None:
    """Draw the inputs for the institution's name, year and groups, and the menu to start again."""
    institution = visit().study.baseline
    with st.container(horizontal=True):
        st.text_input(
            "Name", max_chars=NAME_LENGTH, width=260, **widgets.bound("own-name", institution.name, rename_institution)
        )
        if institution.year:
            tied = widgets.bound(
                "own-year",
                institution.year,
                lambda year: edit(
                    lambda study: study.replace(baseline=_in_year(study.baseline, year)), "Changed the year"
                ),
            )
            st.number_input("Year", 1801, 2200, width=130, disabled=len(institution.history) > 1, **tied)
        for group, label in enumerate(("Group to follow", "Compared with")):
            tied = widgets.bound(f"own-group-{group}", institution.groups[group], partial(_rename_group, group))
            st.text_input(label, max_chars=NAME_LENGTH, width=170, **tied)
        starts = {_EMPTY: "An empty table"} | {key: preset.label for key, preset in PRESETS.items()}
        widgets.choose(
            "Start again from",
            starts,
            index=None,
            placeholder="Choose",
            width=240,
            key="start-again",
            on_change=_start_again,
        )
