"""An uploaded file while its owner checks it. Its rows are dropped on a timer, whether or not anyone comes back."""

import threading
import time
import weakref
from dataclasses import dataclass, field, replace

from parity_lab.fitting.table import fit_table, with_level_words
from parity_lab.importer import arrangement, levels, steps
from parity_lab.importer.arrangement import Place
from parity_lab.importer.choices import Choices
from parity_lab.importer.decisions import Record
from parity_lab.importer.files.sheets import Sheet
from parity_lab.importer.problems import ImportProblem, Question
from parity_lab.importer.tables.stack import one_table
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import Tally
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution
from parity_lab.study.params import NAME_LENGTH

KEPT_SECONDS = 600
"""How long the rows outlive the upload, or the last change to how it is read."""
MOST_CELLS = 25_000_000
"""Of all visitors' files together, about 500 MB. Beyond it, the files that have been left longest go early."""


@dataclass
class HeldRows:
    """Everything that holds or names a person, and each step that has been reached."""

    received: dict[str, bytes]
    sheets: list[Sheet] = field(default_factory=list)
    table: Table | None = None
    tally: Tally | None = None
    proposal: levels.Proposal | None = None
    problem: ImportProblem | None = None


@dataclass(eq=False)
class HeldFile:
    names: list[str]
    rows: HeldRows | None
    earlier: "HeldFile | None" = None
    """The file before this one, until this one has been read."""
    choices: Choices = field(default_factory=lambda: Choices(history=True))
    places: list[Place] = field(default_factory=list)
    changes: int = 0
    stale: bool = True
    institution: Institution | None = None
    notes: list[str] = field(default_factory=list)
    _timer: threading.Timer | None = None

    def __post_init__(self) -> None:
        self.wind_timer()

    def wind_timer(self) -> None:
        """The timer holds no claim on the file, so a file that is discarded goes at once."""
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(KEPT_SECONDS, _drop_rows, [weakref.ref(self)])
        self._timer.daemon = True
        self._timer.start()
        weakref.finalize(self, self._timer.cancel)
        with _LOCK:
            _HELD[self] = time.monotonic()

    def choose(self, **answers: object) -> None:
        self.choices = replace(self.choices, **answers)  # type: ignore[arg-type]
        self.arrange(self.places)

    def arrange(self, places: list[Place]) -> None:
        """Levels that a filter hides for now keep their names."""
        shown = {place.level for place in places}
        self.places = [*places, *(place for place in self.places if place.level not in shown)]
        self.stale, self.changes = True, self.changes + 1
        self.wind_timer()

    def read(self, rows: HeldRows) -> None:
        """Go as far as the file and the answers allow."""
        rows.table = rows.tally = rows.proposal = rows.problem = self.institution = None
        _make_room(self)
        try:
            record = Record(self.choices)
            rows.table = one_table(rows.sheets, record)
            rows.tally = steps.sum_up(rows.table, record)
            rows.proposal = levels.propose(rows.tally, record)
            record.choices = self._with_levels(rows.proposal)
            imported = steps.finish(rows.tally, rows.proposal, record)
            self.institution = fit_table(with_level_words(imported.table), imported.pay_gap).institution
            self.notes = [*record.notes, *(guess.sentence for guess in record.guesses)]
        except Question as asked:  # a copy, since a traceback would keep the rows alive
            rows.problem = Question(asked.topic, str(asked), "", asked.options, asked.subject)
        except (ImportProblem, StudyError) as error:
            rows.problem = ImportProblem(str(error))
        self.stale = False

    def _with_levels(self, proposal: levels.Proposal) -> Choices:
        names = {level.name for level in proposal.levels}
        too_long = not proposal.non_levels.doubtful and any(len(name) > NAME_LENGTH for name in names)
        if too_long or any(place.level in names for place in self.places):
            return arrangement.choosing(self.choices, arrangement.arranged(proposal, self.places))
        return self.choices


_HELD: "weakref.WeakKeyDictionary[HeldFile, float]" = weakref.WeakKeyDictionary()
_LOCK = threading.Lock()


def _make_room(wanted: HeldFile) -> None:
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
