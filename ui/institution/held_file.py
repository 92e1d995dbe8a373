"""An uploaded file while its owner checks it. Its rows are dropped on a timer, whether or not anyone comes back."""

import threading
import time
import weakref
from dataclasses import dataclass, field
from typing import Any

from parity_lab.editing.uploaded import Upload
from parity_lab.importer.arrangement import ArrangedLevel
from parity_lab.importer.decisions import Decision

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
    told: dict[str, Any] = field(default_factory=dict)
    """The visitor's answers, named as the options of `parity-lab import` are."""
    arranged_levels: list[ArrangedLevel] = field(default_factory=list)
    answered: list[Decision] = field(default_factory=list)
    """The guesses and questions that the visitor has settled. They stay on the page, to be changed back."""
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

    def tell(self, **options: Any) -> None:
        """Add answers, or take back those given as None, and have the file read again."""
        self.told = {option: value for option, value in (self.told | options).items() if value is not None}
        self.answered = [decision for decision in self.answered if self.given_answer(decision) is not None]
        self.stale, self.changes = True, self.changes + 1
        self.restart_timer()

    def given_answer(self, decision: Decision) -> int | None:
        """Return the index of the answer that the visitor gave to a guess or a question, if any."""
        given = (i for i, answer in enumerate(decision.answers) if answer.options.items() <= self.told.items())
        return next(given, None)

    def answer(self, decision: Decision, index: int) -> None:
        """Give one of a decision's answers, in place of the one that was given before."""
        earlier = self.given_answer(decision)
        taken_back = {} if earlier is None else dict.fromkeys(decision.answers[earlier].options)
        if decision not in self.answered:
            self.answered.append(decision)
        self.tell(**{**taken_back, **decision.answers[index].options})

    def arrange(self, arranged_levels: list[ArrangedLevel]) -> None:
        """Set the levels' order and names. Levels that a filter hides for now keep theirs."""
        shown = {row.level for row in arranged_levels}
        self.arranged_levels = [*arranged_levels, *(row for row in self.arranged_levels if row.level not in shown)]
        self.tell()

    def forget_answers(self) -> None:
        self.told, self.arranged_levels, self.benchmark = {}, [], None
        self.tell()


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
