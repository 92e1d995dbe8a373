"""What has been typed into each table, and how it becomes a change to the open study's institution."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

import streamlit as st
from pydantic import AfterValidator

from parity_lab.editing.edits import dated, with_baseline
from parity_lab.editing.typed import headcounts, rates
from parity_lab.editing.typed import headcounts as past
from parity_lab.editing.typed.rows import Typed, TypedRows
from parity_lab.importer.reading import Question
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution
from ui import keeping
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
        rates.labels,
        rates.rows_of,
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
