"""Who has left, by a column of statuses."""

import re

import polars as pl

from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.labels import distinct, labels
from parity_lab.importer.cells.words import Words
from parity_lab.importer.choices import Choices, which_column
from parity_lab.importer.problems import ImportProblem, Question, quoted
from parity_lab.importer.tables.table import SAMPLE, Table

_MOST_STATUSES = 25
_MOSTLY = 0.65
_MOST_GUESSED = 8
"""An export with more columns of categories than this would call its status by a plain name."""
_FILLER = words.STAFF | words.STATUS | Words("flag indicator still currently company job position work assignment hr")
_MARRIED = Words("marital married single")
_INACTIVE = Words("inactiv* inaktiv* inactif*")
_ABSENT = Words("leave absence matern* patern* parental notice")
_TERMS = words.PART | Words("working probation fixed regular casual agency exempt intern interns ft pt")
_TRAITS = words.ASIDE | words.LEVEL | words.JOB | words.GENDER | words.PROMOTE | words.FTE | _TERMS
_ABOUT_THE_POST = Words("type function hours manager supervisor state")
_LASTING = re.compile(r"(fixed|long|short)\W?term", re.IGNORECASE)


def find_status(table: Table, columns: dict[str, str], choices: Choices) -> str | None:
    """A column that the user has filtered on has been dealt with."""
    if (given := choices.columns.get("status")) is not None:
        return table.column(given) if given else None
    filtered = {name for wanted in choices.where for name in table.find(wanted)}
    spare = [c for c in table.sample if c.name not in (*columns.values(), *filtered) and c.n_unique() <= _MOST_STATUSES]
    found = {cells.name: strength for cells in spare if (strength := _evidence(cells, choices))}
    if found or "exit-date" in columns or not all(map((words.ASIDE | words.PERIOD).occur_in, filtered)):
        return max(found, key=lambda name: found[name], default=None)

    # In any language a status is mostly one value. A column that only marks people's second rows is none.
    rows = table.cells
    if "id" in columns:
        rows = rows.filter(~rows.select(columns[role] for role in ("id", "year") if role in columns).is_duplicated())
    rows = rows.sample(min(SAMPLE, rows.height), seed=0)
    guessed = [cells.name for cells in spare if _could_be_status(rows[cells.name])]
    if len(spare) > _MOST_GUESSED or not guessed:
        return None
    if len(guessed) > 1:
        raise which_column("status", guessed, f"Most people have the same value in {quoted(guessed)}, as in a status.")
    return guessed[0]


def _could_be_status(cells: pl.Series) -> bool:
    values = distinct(cells)
    if not 1 < cells.n_unique() <= 5 or len(cells) < 20 or any(len(v) > 30 or words.is_total(v) for v in values):
        return False
    if any(value[0].isdigit() for value in values) and not set(values) <= {"0", "1"}:
        return False
    explained = (_TRAITS | _ABOUT_THE_POST).occur_in(cells.name) or all(map(_TRAITS.occur_in, values))
    lopsided = max(cells.unique_counts()) >= _MOSTLY * len(cells)
    return (lopsided or Words("stato situa*").occur_in(cells.name)) and not explained


def _names_the_status(header: str) -> bool:
    return words.STATUS.make_up(header, _FILLER | words.ACTIVE)


def _evidence(cells: pl.Series, choices: Choices) -> int:
    values = distinct(cells)
    if all(map(dates.means_no_date, values)) or dates.holds_dates(cells, bare=False):
        return 0
    if choices.left and set(map(words.key, choices.left)) <= set(map(words.key, values)):
        return 5
    if _flag(cells.name, values) is not None:
        return 4
    named = _names_the_status(cells.name)
    if numbers.mostly_numbers(cells):
        return int(named and len(values) > 1)
    active, left = any(map(words.ACTIVE.occur_in, values)), any(map(_means_left, values))
    if left and (named or active):
        return 3 if named else 2
    named &= words.key(cells.name) != "state"  # with no word of leaving in it, a place
    varied = cells.n_unique() > 1 and None in map(_means_left, values)
    if any(words.LEAVE.make_up(value, _FILLER) for value in values) and not _MARRIED.occur_in(
        " ".join([cells.name, *values])
    ):
        return 1
    a_reason = words.LEAVE.occur_in(cells.name) and cells.n_unique() > 1
    return int((varied and (named or any(words.ACTIVE.make_up(value) for value in values))) or a_reason)


def _flag(header: str, values: list[str]) -> list[str] | None:
    """In a column such as "Left?" or "Active?", the values that mean having left. A blank is "" and can mean no."""
    answers = {value: " ".join(words.tokens(words.key(value))) for value in values}
    if not all(answer in words.YES | words.NO for answer in answers.values()):
        return None
    if (words.LEAVE | _INACTIVE | Words("turnover churn*")).make_up(header, _FILLER):
        return [value for value, answer in answers.items() if answer in words.YES]
    if words.ACTIVE.make_up(header, _FILLER):
        return [value for value, answer in answers.items() if answer in words.NO] or [""]
    return None


def _means_left(value: str) -> bool | None:
    """None if the words do not say, or say both, as "Inactive, on leave" does."""
    value = _LASTING.sub("fixed", value)
    negated, absent, active = (said.occur_in(value) for said in (words.NOT, _ABSENT, words.ACTIVE))
    if _INACTIVE.occur_in(value) or (negated and (active or words.STAFF.occur_in(value))):
        return None if absent else True
    if words.LEAVE.occur_in(value):
        return None if negated or absent or active else True
    if words.END.occur_in(value):
        return None
    return False if active or absent or _TERMS.occur_in(value) or words.is_not_given(value) else None


def have_left(cells: pl.Series, choices: Choices, notes: list[str]) -> pl.Series:
    """Raises a Question if the words do not settle it."""
    cells = labels(cells)
    values = distinct(cells)
    if choices.left is not None:
        if absent := set(map(words.key, choices.left)) - set(map(words.key, [*values, ""])):
            raise ImportProblem(f'Column "{cells.name}" has no value {quoted(absent)}. It holds {quoted(values, 20)}.')
        left = [value for value in [*values, ""] if words.key(value) in map(words.key, choices.left)]
    elif (flagged := _flag(cells.name, values)) is not None:
        left = flagged
    else:
        left = list(filter(_means_left, values))
        of_other_status = words.STATUS.occur_in(cells.name) and not _names_the_status(cells.name)
        if None in map(_means_left, values) or of_other_status:
            message = f'Column "{cells.name}" holds {quoted(values, 12)}. Which of these mean that a person has left?'
            raise Question("left", message, '--left-value VALUE (or --status "" for none)', values, cells.name)
    marked = cells.fill_null("").is_in(left)
    if marked.any():
        notes.append(f'In "{cells.name}", {quoted(value or "(blank)" for value in left)} was read as having left.')
    return marked
