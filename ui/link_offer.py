"""Somebody's own figures leave the site only in the form that they have seen and chosen."""

from functools import lru_cache

import polars as pl
import streamlit as st

from parity_lab.privacy.merging import block_of, safe_blocks
from parity_lab.privacy.sharing import shareable
from parity_lab.reports.sentences.baseline import altered_notice
from parity_lab.reports.tables import records
from parity_lab.study.institution import Institution
from parity_lab.study.small_counts import SMALL_COUNT
from parity_lab.study.study import Study
from parity_lab.study.words import listing, plural
from ui import keeping, markup, view, widgets
from ui.state import visit

_EXACT = "exact-counts-of"
_FORMS = {False: "Protect small counts", True: "Exact counts"}
_shareable = lru_cache(maxsize=16)(shareable)
keeping.keep_entry(_EXACT, Institution | None)
keeping.keep_entry("link-asked-for", Institution)


def shared_study(exact_counts: bool = False) -> Study:
    """What links and downloads hold. Exact counts are chosen for one institution, and never carry over to another."""
    current = visit()
    exact = exact_counts or not current.private or st.session_state.get(_EXACT) == current.study.baseline
    return _shareable(current.study, exact_counts=exact)


def shared_focus() -> int:
    """The scope in focus, on the ladder that is shared."""
    study = visit().study
    scope, merged = view.focus(study), shared_study().baseline.level_names != study.baseline.level_names
    return block_of(scope, safe_blocks(study.baseline)) if merged and scope >= 0 else scope


def link_offer() -> bool:
    """Show what would be shared of a private study. True once its owner has asked for a link to that."""
    study = visit().study
    exact = _shareable(study, exact_counts=True)
    if _shareable(study, exact_counts=False) != exact:
        markup.text(f"Some of your counts are under {SMALL_COUNT}, and could point to a person.")
        tied = widgets.bound("share-form", st.session_state.get(_EXACT) == study.baseline, _choose)
        widgets.switch("In the link and the downloads", _FORMS, **tied)
    shared = shared_study()
    markup.table(_headcounts(shared.baseline), "The headcounts that will be shared", "numeric tall")
    markup.text(_contents(shared, study), "small")
    if st.session_state.get("link-asked-for") == shared.baseline:
        return True
    st.button("Make a link", type="primary", key="make-link", on_click=_allow, args=(shared,), width="stretch")
    return False


def _choose(exact: bool) -> None:
    st.session_state[_EXACT] = visit().study.baseline if exact else None


def _allow(shared: Study) -> None:
    """The address bar may hold the study only if it has nothing to protect."""
    st.session_state["link-asked-for"] = shared.baseline
    if _shareable(visit().study, exact_counts=False) == visit().study:
        visit().allow_link(shared)


def _headcounts(institution: Institution) -> pl.DataFrame:
    rows = [[level.name, *(f"{count:,}" for count in level.people)] for level in institution.levels]
    return records(["What will be shared", *map(institution.groups.heading, (0, 1))], rows[::-1])


def _contents(shared: Study, own: Study) -> str:
    baseline = shared.baseline
    held = {
        "these headcounts": True,
        "each level's rates": True,
        f"{plural(len(baseline.history), 'year')} of history": baseline.history,
        "mean pay": baseline.has_pay,
        "today's pay gap": baseline.pay_today,
        "the plan": shared.plan,
    }
    sentences = [
        f"Anyone with the link or a file can read {listing([what for what, there in held.items() if there])}.",
        altered_notice(baseline),
        "The pay of small groups is pooled." if "pay" in baseline.altered else None,
        "Your own baseline stays as it is." if shared != own else None,
    ]
    return " ".join(filter(None, sentences))
