"""The record of how a file was read: every decision with its ground, and what became of every row.

The page and the commands show this record and nothing else, so they cannot tell different stories.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from parity_lab.importer.choices import Choices
from parity_lab.study.words import listing, plural


class Ground(StrEnum):
    TOLD = "told"  # by the user
    PROVED = "proved"  # by the file: its arithmetic, its dates, its format, or the lack of any other candidate
    GUESSED = "guessed"  # from words or sizes


class Answer(NamedTuple):
    """One way to settle a guess. Apply it with `choices.with_options(**answer.options)`."""

    label: str
    options: Mapping[str, Any]

    @property
    def flags(self) -> str:
        """This answer's options as flags, ready to paste into a command line."""
        flags = []
        for option, value in self.options.items():
            if option == "levels":
                values = [",".join(value)]
            elif isinstance(value, Mapping):
                values = [f"{name}={item}" for name, items in value.items() for item in items]
            else:
                values = value if isinstance(value, list) else [value]
            flags += [f"--{option.replace('_', '-')} {_for_shell(str(item))}" for item in values]
        return " ".join(flags)


def answer(label: str, **options: Any) -> Answer:
    return Answer(label, options)


def _for_shell(text: str) -> str:
    """Quote a value, with double quotes where they will do, since those also work on Windows."""
    if shlex.quote(text) == text or re.search(r'["$`\\!]', text):
        return shlex.quote(text)
    return f'"{text}"'


@dataclass(frozen=True)
class Decision:
    topic: str
    """What it is about: columns, rows, groups, totals, figures, percentages, staff, as_of, order or pay."""
    ground: Ground
    sentence: str
    people: int = 0
    """How many people a guess drops or reclassifies."""
    answers: tuple[Answer, ...] = ()
    """For a guess: the answer that was taken, then the alternatives."""

    @property
    def line(self) -> str:
        """The decision as a command prints it."""
        if self.ground != Ground.GUESSED:
            return self.sentence
        taken, *others = self.answers
        alternatives = " or ".join(f"{other.flags} ({other.label})" for other in others[:3])
        return f"Guessed: {self.sentence} Confirm with {taken.flags}{alternatives and ' or change with '}{alternatives}"


class Fate(IntEnum):
    """What became of a row. A row with several figures takes the first fate that any of them has."""

    STAFF = 0
    LEFT = 1
    NOT_STARTED = 2
    OUTSIDE = 3
    REPEAT = 4
    PART = 5
    TOTAL = 6
    NO_HEADCOUNT = 7
    OTHER_PERIOD = 8
    UNREADABLE = 9
    FILTERED = 10
    TEXT = 11


FATE_WORDS = {
    Fate.STAFF: "of staff",
    Fate.LEFT: "of leavers",
    Fate.NOT_STARTED: "of people yet to start",
    Fate.OUTSIDE: "outside the model",
    Fate.OTHER_PERIOD: "of earlier periods",
    Fate.REPEAT: "repeating a person",
    Fate.TOTAL: "of totals",
    Fate.PART: "already counted in another row",
    Fate.NO_HEADCOUNT: "with no headcount",
    Fate.UNREADABLE: "skipped for a bad date",
    Fate.FILTERED: "filtered out",
    Fate.TEXT: "of titles or notes",
}


@dataclass
class Record:
    """The decisions, remarks and fates of rows in one import. Each step adds to it."""

    choices: Choices
    decisions: list[Decision] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What is worth knowing but decides nothing."""
    fates: np.ndarray = field(default_factory=lambda: np.empty(0, np.int8))
    """The `Fate` of each row below the header, by its `line`, or -1 while it has none."""

    def told(self, topic: str, sentence: str) -> None:
        self._add(Decision(topic, Ground.TOLD, sentence))

    def proved(self, topic: str, sentence: str) -> None:
        self._add(Decision(topic, Ground.PROVED, sentence))

    def guessed(self, topic: str, sentence: str, people: float, *answers: Answer) -> None:
        """Record a guess, with the answer that was taken first. It counts as told if the user gave that option."""
        if any(self.choices.has(option, value) for option, value in answers[0].options.items()):
            self.told(topic, sentence)
        else:
            self._add(Decision(topic, Ground.GUESSED, sentence, round(people), answers))

    def _add(self, decision: Decision) -> None:
        if decision not in self.decisions:
            self.decisions.append(decision)

    def remark(self, sentence: str) -> None:
        if sentence not in self.remarks:
            self.remarks.append(sentence)

    def start_account(self, rows: int, rows_of_text: int) -> None:
        self.fates = np.repeat(np.array([-1, Fate.TEXT], np.int8), [rows, rows_of_text])

    def mark(self, lines: pl.Series, fate: Fate | pl.Series) -> None:
        """Say what became of these rows. A later step's word stands, since it saw what the earlier ones kept."""
        self.fates[lines.to_numpy()] = fate.to_numpy() if isinstance(fate, pl.Series) else fate

    @property
    def guesses(self) -> list[Decision]:
        return [decision for decision in self.decisions if decision.ground == Ground.GUESSED]

    @property
    def account(self) -> dict[Fate, int]:
        """The number of rows with each fate. In a finished import they add up to the rows below the header."""
        return {fate: rows for fate in Fate if (rows := int((self.fates == fate).sum()))}

    @property
    def account_sentence(self) -> str:
        kinds = listing([f"{rows:,} {FATE_WORDS[fate]}" for fate, rows in self.account.items()])
        return f"The file has {plural(len(self.fates), 'row')} below its header: {kinds}."

    @property
    def notes(self) -> list[str]:
        """The sentences of the decisions that were not guessed, and then the remarks."""
        settled = [decision.sentence for decision in self.decisions if decision.ground != Ground.GUESSED]
        return [*settled, *self.remarks]

    @property
    def lines(self) -> list[str]:
        """The whole record as a command prints it, with the guesses last."""
        return [*self.notes, self.account_sentence, *(guess.line for guess in self.guesses)]
