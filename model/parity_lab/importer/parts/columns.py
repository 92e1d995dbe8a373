"""Find the columns that can split a file into parts, and each row's part."""

from difflib import get_close_matches

import polars as pl

from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.labels import distinct, labels
from parity_lab.importer.cells.words import Words
from parity_lab.importer.problems import ImportProblem, quoted
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import Tally

MOST_PARTS = 120
NO_ANSWER = "No answer"
"""The part of those whose cell is blank."""

_FEWEST_ROWS_A_PART = 3  # on average. A column with fewer tells people apart, as names do.
_MOST_NUMBERED_PARTS = 6  # under a heading that does not say that the numbers are codes
_NAME = Words("*name names nom prenom nombre apellido* initials")
_OF_A_PERSON = words.STAFF | Words("first last given family middle full preferred legal")
_PERSONAL = words.BIRTH | Words("e?mail phone address postcode zip comment* note notes bonus*")
_SOMEBODY = Words("manager supervisor reports boss vorgesetzte*")
_WORKPLACE = Words(
    "division* department* dept abteilung bereich departamento service site location office region country "
    "standort faculty school unit team organi[sz]ation company entity cent(er|re) branch store plant kostenstelle"
)
_TRAIT = words.TRAIT | Words(
    "ethni* etnia race raza racial hispanic indigenous age alter* edad behinder* handicap discapacidad religio* "
    "orientation lgbt* nationalit* veteran"
)


def splitting_columns(table: Table, tally: Tally) -> list[str]:
    """Return the columns worth offering, workplaces first. Names, identifiers, dates and pay are never among them."""
    if tally.figures:
        names = [name for name in tally.figures.breakdowns.values() if not words.LEVEL.make_up(name)]
    else:
        spare = [cells for cells in table.sample if cells.name not in tally.columns.values()]
        names = [cells.name for cells in spare if _holds_categories(cells, table.cells[cells.name])]
    return sorted(names, key=lambda name: not names_a_workplace(name))


def names_a_workplace(heading: str) -> bool:
    return _WORKPLACE.occur_in(heading) and not names_a_trait(heading)


def names_a_trait(heading: str) -> bool:
    """Return whether the heading is about who people are, as ethnicity is, and not about where they work."""
    return _TRAIT.occur_in(heading)


def _holds_categories(sample: pl.Series, cells: pl.Series) -> bool:
    heading = cells.name
    if _is_personal(heading) or not sample.count() or sample.n_unique() > 2 * MOST_PARTS:
        return False
    values = labels(cells).n_unique()
    if not 2 <= values <= min(MOST_PARTS, max(2, cells.count() / _FEWEST_ROWS_A_PART) + cells.has_nulls()):
        return False
    if dates.holds_dates(sample, bare=False) or words.DATE.occur_in(heading):
        return False
    if numbers.mostly_numbers(sample) and not names_a_workplace(heading):
        are_codes = all(len(value) <= 2 for value in distinct(sample))
        return are_codes and values <= _MOST_NUMBERED_PARTS
    return True


def _is_personal(heading: str) -> bool:
    """Return whether the heading is that of a person's name, identifier, contact details or pay."""
    is_name = _NAME.make_up(heading, _OF_A_PERSON) or _SOMEBODY.occur_in(heading)
    is_identifier = words.IDENTIFIER.make_up(heading, words.STAFF)
    return is_name or is_identifier or (_PERSONAL | words.PAY).occur_in(heading)


def column_named(name: str, table: Table, tally: Tally) -> str:
    """Return the column that the user means. Raises ImportProblem if there is none, or if it cannot split the file."""
    can_split = list(tally.figures.breakdowns.values()) if tally.figures else table.cells.columns
    found = table.find(name) or [column for column in can_split if words.key(column) == words.key(name)]
    if len(found) != 1:
        spelling = {words.key(column): column for column in table.cells.columns}
        nearest = [spelling[key] for key in get_close_matches(words.key(name), spelling, cutoff=0.5)]
        hint = f"The nearest: {quoted(nearest)}." if nearest else f"The columns are {quoted(spelling.values(), 40)}."
        raise ImportProblem(f'There is no column "{name}" to split by. {hint}')
    (column,) = found
    for role, what in {"level": "levels", "gender": "groups", "year": "years", "pay": "pay"}.items():
        if tally.columns.get(role) == column:
            raise ImportProblem(f'Column "{column}" holds the {what}, so it cannot also split the file into parts.')
    if column not in can_split:
        raise ImportProblem(f'Column "{column}" holds figures or dates, so it cannot split the file into parts.')
    return column


def part_names(cells: pl.Series) -> pl.Series:
    """Return each cell's part, in one spelling. Raises ImportProblem if there are too many."""
    parts = labels(cells).fill_null(NO_ANSWER).replace("", NO_ANSWER)
    if (count := parts.n_unique()) > MOST_PARTS:
        raise ImportProblem(
            f'Column "{cells.name}" has {count:,} different values, and a file can be split into {MOST_PARTS} parts '
            "at most. Choose a broader column, or keep some of its values with a filter."
        )
    return parts
