"""Who has left, by a column of statuses."""

import polars as pl

from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.labels import distinct, labels
from parity_lab.importer.cells.words import Words
from parity_lab.importer.choices import Choices
from parity_lab.importer.problems import ImportProblem, Question, quoted
from parity_lab.importer.tables.table import SAMPLE, Table

_MOST_STATUSES = 25
_FILLER = words.STAFF | words.STATUS | Words("flag indicator still currently company job work assignment hr")
_MARRIED = Words("marital married single")
_STAYING = words.ACTIVE | words.PART | Words("working leave absence maternity parental probation fixed")


def find_status(table: Table, columns: dict[str, str], choices: Choices) -> str | None:
    """A column that the user has filtered on has been dealt with."""
    if (given := choices.columns.get("status")) is not None:
        return table.column(given) if given else None
    seen = set(columns.values()) | {name for wanted in choices.where for name in table.find(wanted)}
    found = {
        cells.name: strength
        for cells in table.sample
        if cells.name not in seen and cells.n_unique() <= _MOST_STATUSES and (strength := _evidence(cells, choices))
    }
    if found or "exit-date" in columns:
        return max(found, key=lambda name: found[name], default=None)
    # In a short extract every column is there for a reason, and in any language a status is mostly one value.
    rows = table.cells.filter(~table.cells[columns["id"]].is_duplicated()) if "id" in columns else table.cells
    spare = [cells for cells in rows.head(SAMPLE) if cells.name not in seen and cells.n_unique() < len(cells) / 2]
    return next((cells.name for cells in spare if len(spare) <= 2 and _is_lopsided(cells)), None)


def _is_lopsided(cells: pl.Series) -> bool:
    values = distinct(cells)
    if not 1 < len(values) <= 4 or len(cells) < 20 or any(len(value) > 30 or value[0].isdigit() for value in values):
        return False
    explained = any(
        map((words.PART | words.LEVEL | words.JOB | words.GENDER | _MARRIED).occur_in, [cells.name, *values])
    )
    return max(cells.unique_counts()) >= 0.7 * len(cells) and (not explained or words.STATUS.occur_in(cells.name))


def _evidence(cells: pl.Series, choices: Choices) -> int:
    values = distinct(cells)
    if not values or dates.holds_dates(cells, bare=False):
        return 0
    if choices.left and set(map(words.key, choices.left)) <= set(map(words.key, values)):
        return 5
    if _flag(cells.name, values) is not None:
        return 4
    named = words.STATUS.make_up(cells.name, _FILLER | words.ACTIVE)
    if numbers.mostly_numbers(cells):
        return int(named and len(values) > 1)
    active, left = any(map(words.ACTIVE.occur_in, values)), any(map(_means_left, values))
    if left and (named or active):
        return 3 if named else 2
    varied = cells.n_unique() > 1 and any(_is_unclear(value) for value in values)
    if any(words.LEAVE.make_up(value, _FILLER) for value in values) and not _MARRIED.occur_in(
        " ".join([cells.name, *values])
    ):
        return 1
    a_reason = words.LEAVE.occur_in(cells.name) and cells.n_unique() > 1
    return int((varied and (named or any(words.ACTIVE.make_up(value) for value in values))) or a_reason)


def _flag(header: str, values: list[str]) -> list[str] | None:
    """In a column such as "Left?" or "Active?", the values that mean having left."""
    answers = {value: " ".join(words.tokens(words.key(value))) for value in values}
    if all(answer in words.YES | words.NO for answer in answers.values()):
        for asked, means_left in ((words.LEAVE | Words("inactiv*"), words.YES), (words.ACTIVE, words.NO)):
            if asked.make_up(header, _FILLER):
                return [value for value, answer in answers.items() if answer in means_left]
    return None


def _means_left(value: str) -> bool:
    if Words("inactiv* inaktiv* inactif*").occur_in(value):
        return True
    negated = words.NOT.occur_in(value)
    if (words.ACTIVE | words.STAFF).occur_in(value) and negated:
        return True
    return words.LEAVE.occur_in(value) and not negated and not _STAYING.occur_in(value)


def _is_unclear(value: str) -> bool:
    return not (_means_left(value) or _STAYING.occur_in(value) or words.is_not_given(value))


def have_left(cells: pl.Series, choices: Choices, notes: list[str]) -> pl.Series:
    """Raises a Question if the words do not settle it."""
    cells = labels(cells)
    values = distinct(cells)
    if choices.left is not None:
        if absent := set(map(words.key, choices.left)) - set(map(words.key, [*values, ""])):
            raise ImportProblem(f'Column "{cells.name}" has no value {quoted(absent)}. It holds {quoted(values, 20)}.')
        left = [value for value in values if words.key(value) in map(words.key, choices.left)]
    elif (flagged := _flag(cells.name, values)) is not None:
        left = flagged
    else:
        left = list(filter(_means_left, values))
        about_employment = not words.STATUS.occur_in(cells.name) or words.STATUS.make_up(
            cells.name, _FILLER | words.ACTIVE
        )
        if any(map(_is_unclear, values)) or not about_employment:
            message = f'Column "{cells.name}" holds {quoted(values, 12)}. Which of these mean that a person has left?'
            raise Question("left", message, '--left-value VALUE (or --status "" for none)', values, cells.name)
    if left:
        notes.append(f'In "{cells.name}", {quoted(left)} was read as having left.')
    return cells.is_in(left).fill_null(False)
