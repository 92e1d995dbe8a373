"""From an uploaded file and its owner's answers to an institution, keeping each step for the page to show."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from parity_lab.editing.typed.rates import with_given_rates
from parity_lab.editing.typed.rows import OWN_NAME, own_name
from parity_lab.fitting.benchmark import benchmark_note
from parity_lab.fitting.table import fit_table, with_level_words
from parity_lab.importer import arrangement, levels, steps
from parity_lab.importer.arrangement import ArrangedLevel
from parity_lab.importer.cells.labels import MAX_LABELS, distinct, labels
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
from parity_lab.study.words import upper_first

_NO_PART_OF_A_NAME = re.compile(r"\.\w+$|\(\d+\)|(?:19|20)\d\d(?:[-_./]?\d\d){0,2}")
"""In a file's name: its extension, the number of a copy, and a year or a date."""


@dataclass
class Upload:
    """A file's sheets, and the result of each step of reading them. Steps after a `problem` have none."""

    sheets: list[Sheet]
    record: Record = field(default_factory=lambda: Record(Choices()))
    table: Table | None = None
    tally: Tally | None = None
    proposal: levels.Proposal | None = None
    institution: Institution | None = None
    problem: ImportProblem | None = None

    def values_in(self, column: str) -> list[str]:
        """Return the different values in a column of the table, or none if there are too many to choose from."""
        if self.table is None or column not in self.table.cells.columns:
            return []
        cells = self.table.cells[column]
        return distinct(labels(cells)) if cells.n_unique() <= MAX_LABELS else []


def read_upload(
    sheets: list[Sheet], told: Mapping[str, Any], arranged_levels: Sequence[ArrangedLevel], current: Institution
) -> Upload:
    """Read the sheets as far as they and the answers allow. What the user typed for `current` carries over."""
    record = Record(Choices(history=True).with_options(**told))
    upload = Upload(sheets, record)
    try:
        upload.table = one_table(sheets, record)
        upload.tally = steps.sum_up(upload.table, record)
        upload.proposal = levels.propose(upload.tally, record)
        if {row.level for row in arranged_levels} & {level.name for level in upload.proposal.levels}:
            record.choices = arrangement.choosing(
                record.choices, arrangement.arranged(upload.proposal, arranged_levels)
            )
        imported = steps.finish(upload.tally, upload.proposal, record)
        fitted = fit_table(with_level_words(imported.table), imported.pay_gap)
        upload.institution, notes = with_given_rates(fitted.institution, current, keep_pay=told.get("pay") != "")
        # The page shows the benchmark with its own control.
        record.remarks += [note for note in [*fitted.notes, *notes] if note != benchmark_note(fitted.institution)]
    except Question as asked:  # a copy, since a traceback would keep the rows alive
        upload.problem = Question(asked.topic, str(asked), "", asked.options, asked.subject)
    except (ImportProblem, StudyError) as error:
        upload.problem = ImportProblem(str(error))
    return upload


def belong_together(sheets: list[Sheet], told: Mapping[str, Any]) -> bool:
    """Return whether these sheets stack into one table, as the files of several years do."""
    try:
        table = one_table(sheets, Record(Choices(history=True).with_options(**told)))
    except ImportProblem:
        return False
    return table.origins["sheet"].n_unique() > 1


def proposed_name(files: Sequence[str], read: Institution, current: Institution) -> str:
    """Return a name for an uploaded institution: the one in use if these are its later figures, or its files'."""
    is_later = read.level_names == current.level_names and (read.year or 0) > (current.year or 0)
    if is_later and own_name(current) != OWN_NAME:
        return current.name
    stems = [_NO_PART_OF_A_NAME.sub(" ", file) for file in files]
    first, *others = (re.findall(r"[^\W_][^\s_-]*", stem) for stem in stems)
    name = " ".join(word for word in first if word.isprintable() and all(word in other for other in others))
    return upper_first(name)[:NAME_LENGTH].strip() or OWN_NAME
