"""A confirmed file's totals by column, and the columns that the visitor chose. They outlive the file's rows.

They lie only in the visitor's session: not in the study, the tab's copy, a link or a cache.
"""

from dataclasses import dataclass

import streamlit as st

from parity_lab.analysis.diagnosis.breakdown.crossed import Crossing
from parity_lab.analysis.diagnosis.breakdown.partition import Partition
from parity_lab.analysis.diagnosis.splitting.kept import KeptTotals
from ui.state import visit

_TOTALS = "held-totals"


@dataclass
class HeldTotals:
    totals: KeptTotals
    parts_by: str | None = None
    crossed_by: str | None = None


def hold_totals(totals: KeptTotals | None, parts_by: str | None = None, crossed_by: str | None = None) -> None:
    st.session_state[_TOTALS] = totals and HeldTotals(totals, parts_by, crossed_by)


def forget_totals() -> None:
    hold_totals(None)


def held_totals() -> HeldTotals | None:
    """Return the visitor's totals, brought in line with the baseline, which an edit or Undo may have changed."""
    held: HeldTotals | None = st.session_state.get(_TOTALS)
    if held is None:
        return None
    baseline = visit().study.baseline
    held.totals = held.totals.following(baseline)
    if not held.totals.is_whole(baseline):
        held.parts_by = _among(held.totals.columns_with_part(baseline), held.parts_by)
        held.crossed_by = _among(held.totals.columns_with_crossed(baseline), held.crossed_by)
    return held


def _among(fitting: list[str], chosen: str | None) -> str | None:
    return fitting[0] if fitting and chosen not in fitting else chosen


def shown_partition() -> Partition | None:
    """Return the parts by the chosen column, while the baseline is the whole or one of them."""
    held = held_totals()
    partition = held.totals.partition(held.parts_by) if held and held.parts_by else None
    return partition if partition and partition.holds(visit().study.baseline) else None


def shown_crossing() -> Crossing | None:
    """Return the crossed groups by the chosen column, while the baseline is the whole or follows one of them."""
    held, baseline = held_totals(), visit().study.baseline
    if held is None or held.crossed_by is None:
        return None
    crossing = held.totals.crossing(held.crossed_by)
    return crossing if held.totals.is_whole(baseline) or crossing.followed_in(baseline) else None
