"""What a visit holds of an upload: its rows while their owner checks them, and then its totals by column.

The rows are dropped on a timer, whether or not anyone comes back, and the totals go with the session. Both lie only in
the visitor's session: not in the study, the tab's copy, a link or a cache.
"""

import threading
import time
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from parity_lab.diagnosis.breakdown import Partition
from parity_lab.diagnosis.crossed import Crossing
from parity_lab.diagnosis.splitting import KeptTotals
from parity_lab.editing.uploaded import Upload
from parity_lab.importer.reading import Options, Reading, parsed
from parity_lab.study import Institution
from ui.state import visit

KEPT_SECONDS = 600
"""How long the rows outlive the upload, or the last change to how it is read."""
MOST_CELLS = 25_000_000
"""Of all visitors' files together, about 500 MB. Beyond it, the files that have been left longest go early."""


@dataclass(eq=False)
class HeldFile:
    names: list[str]
    rows: Upload | None
    """The file as far as it has been read, or None once it has been dropped."""
    earlier: "HeldFile | None" = None
    """The file before this one, until this one is confirmed."""
    confirmed: bool = False
    """Whether it has ever been made the baseline."""
    in_preview: bool = True
    told: Reading = field(default_factory=Reading)
    earlier_told: list[Reading] = field(default_factory=list)
    """What had been told before each answer, so that answers can be taken back."""
    name: str | None = None
    benchmark: float | None = None
    changes: int = 0
    stale: bool = True
    _timer: threading.Timer | None = None

    def __post_init__(self) -> None:
        self.restart_timer()

    def restart_timer(self) -> None:
        """Start the countdown again. The timer's reference is weak, so a file that is removed goes at once."""
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(KEPT_SECONDS, _drop_rows, [weakref.ref(self)])
        self._timer.daemon = True
        self._timer.start()
        weakref.finalize(self, self._timer.cancel)
        with _LOCK:
            _HELD[self] = time.monotonic()

    def tell(self, told: Reading) -> None:
        """Have the file read again as this says."""
        if told != self.told:
            self.earlier_told.append(self.told)
        self.told, self.stale, self.changes = told, True, self.changes + 1
        self.restart_timer()

    def answer(self, options: Options) -> None:
        """Take one of a question's answers."""
        self.tell(self._without_what_rests_on(options).with_options(**options))

    def change(self, **fields: Any) -> None:
        """Set fields to exactly these values. None leaves one to be suggested again."""
        self.tell(self._without_what_rests_on(fields).without(*fields).with_options(**fields))

    def take_back(self) -> None:
        self.told = self.earlier_told.pop()
        self.tell(self.told)

    def _without_what_rests_on(self, fields: Options) -> Reading:
        """Return what was told, without what it said of the columns that these fields are about to replace."""
        if not {"sheet", "header_row", "header_rows"}.isdisjoint(fields):
            return parsed(self.told.model_dump(exclude_unset=True, include={"sheet"} | ({"header_row"} - set(fields))))
        return self.told.without(*(name for column in fields for name in _RESTING_ON.get(column, ())))


_RESTING_ON = {
    "level": ("levels", "merge", "left_out", "level_total"),
    "gender": ("women_value", "men_value", "other_value", "group"),
    "status": ("left_value", "waiting_value", "staff_value", "trust"),
    "pay": ("pay_per", "pay_unit", "pay_for"),
    "fte": ("full_time", "pay_for"),
}
_HELD: "weakref.WeakKeyDictionary[HeldFile, float]" = weakref.WeakKeyDictionary()
_LOCK = threading.Lock()


def make_room(wanted: HeldFile) -> None:
    """Drop the rows of the files that have been left longest, until the rest fit in `MOST_CELLS`."""
    with _LOCK:
        latest_first = sorted(_HELD, key=lambda held: (held is not wanted, -_HELD[held]))
    room = MOST_CELLS
    for held in latest_first:
        cells = sum(sheet.cells.height * sheet.cells.width for sheet in rows.sheets) if (rows := held.rows) else 0
        if cells > room and held is not wanted:
            held.rows = None
        else:
            room -= cells


def _drop_rows(reference: "weakref.ref[HeldFile]") -> None:
    if held := reference():
        held.rows = held.earlier = None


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
    baseline = visit().baseline
    held.totals = held.totals.following(baseline)
    if not held.totals.is_whole(baseline):
        held.parts_by = _column_of(baseline, held.totals.partitions, held.parts_by)
        held.crossed_by = _column_of(baseline, held.totals.crossings, held.crossed_by)
    return held


def _column_of(baseline: Institution, seen: Mapping[str, Partition | Crossing], chosen: str | None) -> str | None:
    """Return the column that the baseline was taken from, among those that have been seen, or else the chosen one."""
    fitting = [column for column, divided in seen.items() if divided.name_of(baseline)]
    return fitting[0] if fitting and chosen not in fitting else chosen


def shown_partition() -> Partition | None:
    """Return the parts by the chosen column, while the baseline is the whole or one of them."""
    held = held_totals()
    partition = held.totals.partition(held.parts_by) if held and held.parts_by else None
    return partition if partition and partition.holds(visit().baseline) else None


def shown_crossing() -> Crossing | None:
    """Return the crossed groups by the chosen column, while the baseline is the whole or follows one of them."""
    held, baseline = held_totals(), visit().baseline
    if held is None or held.crossed_by is None:
        return None
    crossing = held.totals.crossing(held.crossed_by)
    return crossing if held.totals.is_whole(baseline) or crossing.name_of(baseline) else None
