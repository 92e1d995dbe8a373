"""A reading while it is being filled in."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from parity_lab.importer.cells import key
from parity_lab.importer.reading import COLUMN_FIELDS, Answers, Findings, Options, Reading, quoted
from parity_lab.importer.table import Column, Table


class Draft(Findings):
    def __init__(self, told: Reading) -> None:
        super().__init__()
        self.told = told
        """What somebody said. No suggestion overrides it."""
        self.reading = told

    def is_open(self, *fields: str) -> bool:
        """Return whether nobody has said anything about these fields."""
        return self.told.model_fields_set.isdisjoint(fields)

    def put(self, **fields: Any) -> None:
        """Set fields, told or not. This is for completing what was told, and for the file's own spelling."""
        self.reading = self.reading.model_copy(update=fields)

    def suggest(self, **options: Any) -> None:
        self.reading = self.reading.with_options(**{name: own for name, own in options.items() if self.is_open(name)})

    def guess(self, sentence: str, **options: Any) -> None:
        """Suggest what rests on words or sizes alone, and record that unless it was told."""
        if self.is_open(*options):
            self.guesses.append((sentence, options))
        self.suggest(**options)

    def ask_and_assume(self, text: str, answers: Answers, other: str = "") -> None:
        """Ask, and go on with the first answer for now, so that the other questions are found too."""
        self.ask(text, answers, other)
        self.suggest(**next(iter(answers.values()), {}))

    def doubt(self, name: str, text: str, label: str, others: Mapping[str, Options] = {}) -> None:
        """Ask about something that the user may accept as it is, unless they have."""
        if name not in self.told.accept:
            self.ask(text, {**others, label: {"accept": name}})

    def choose(self, option: str, candidates: Sequence[Column], is_plain: bool = True) -> None:
        """Take an unrivalled candidate for a column, as a guess unless its heading `is_plain`, or ask among several."""
        names, what = [column.name for column in candidates], Reading.model_fields[option].description
        if len(names) > 1 and self.is_open(option):
            text = f"{what}: which column? It could be {quoted(names)}."
            self.ask_and_assume(text, {name: {option: name} for name in names}, option)
        elif names and is_plain:
            self.suggest(**{option: names[0]})
        elif names:
            self.guess(f'{what}: "{names[0]}".', **{option: names[0]})

    def spare(self, table: Table) -> list[Column]:
        """Return the columns that hold anything and have no role yet."""
        taken = self.reading.columns_of(*COLUMN_FIELDS, "ignore")
        return [column for column in table if column.name not in taken and column.sample]

    def spell_columns(self, table: Table, fields: Iterable[str]) -> None:
        """Put the table's own names for the columns that these fields were told. Raises Question if one is missing."""
        for option in self.told.model_fields_set.intersection(fields):
            given = getattr(self.reading, option)
            if isinstance(given, dict):
                given = {table.named(name, option)[0]: values for name, values in given.items()}
            elif isinstance(given, list):
                given = [own for name in given for own in table.named(name, option)]
            elif given:
                given = table.named(given, option)[0]
            self.put(**{option: given})


def spelt(texts: Iterable[str], known: Iterable[str]) -> list[str]:
    """Return names in their known spelling. A text may hold several, with commas between, as may a known name."""
    spelling = {key(name): name for name in known}
    names = []
    for text in texts:
        pieces = text.split(",")
        while pieces:
            length = next((n for n in range(len(pieces), 1, -1) if key(",".join(pieces[:n])) in spelling), 1)
            name, pieces = ",".join(pieces[:length]).strip(), pieces[length:]
            names.append(spelling.get(key(name), name))
    return names


def holding(columns: Iterable[Column], values: Sequence[str]) -> list[Column]:
    """Return the columns that hold any of the values that somebody named."""
    return [column for column in columns if set(spelt(values, column.values)) & set(column.values)]
