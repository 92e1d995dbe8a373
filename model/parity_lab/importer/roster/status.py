"""Find a roster's column of statuses, and what each status means."""

from collections.abc import Sequence
from enum import Enum, auto

import polars as pl

from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.cells.words import Words
from parity_lab.importer.choices import Choices
from parity_lab.importer.ordering import title_rank
from parity_lab.importer.problems import ImportProblem, Question, quoted
from parity_lab.importer.questions import which_column

_MOST_STATUSES = 25
_FILLER = (
    words.STAFF | words.STATUS | words.PERIOD
    | Words(r"flag indicator still currently company job position work assignment hr y n \d+")
)  # fmt: skip
_INACTIVE = Words("inactiv* inaktiv* inactif*")
_ABSENT = Words(
    "leave absence matern* patern* parental notice sick* medic* enfermedad sabbatical second* elternzeit conge"
)
_TERMS = words.PART | Words("working probation regular casual agency exempt intern interns")
_TO_START = Words("future prehire pre onboarding offer* zukunftig* kunftig* futur*")
_ALSO_OF_STAFF = Words("retire* baja bajas exit* depart* sorti* former separat* salida* leaving")
"""These mean leaving only as the first word: "Phased retirement" and "Rehired retiree" are staff."""
_NOT_FINAL = Words("return* rehir* planned pending soon prevu* geplant* previst*")
_WHY = words.STAFF | Words("*voluntar* early")


class Meaning(Enum):
    LEFT = auto()
    EMPLOYED = auto()
    TO_START = auto()
    SILENT = auto()  # a blank, or terms of work such as "Part time"
    UNCLEAR = auto()  # unknown words, or words for both, as in "Inactive, on leave"


def status_column(columns: Sequence[pl.Series], choices: Choices) -> str | None:
    """Return the column with the most evidence of being the status. With `--left-value`, it must hold that value."""
    few = [cells for cells in columns if cells.n_unique() <= _MOST_STATUSES and not words.DATE.occur_in(cells.name)]
    evidence = {cells.name: _evidence(cells) for cells in few}
    wanted = set(map(words.key, choices.left or ()))
    holding = [c.name for c in few if wanted and wanted <= set(map(words.key, distinct(c.fill_null(""))))]
    if not holding:
        return max(filter(evidence.__getitem__, evidence), key=evidence.__getitem__, default=None)
    best = [name for name in holding if evidence[name] == max(evidence[other] for other in holding)]
    if len(best) > 1:
        raise which_column("status", best)
    return best[0]


def _evidence(cells: pl.Series) -> int:
    """Return how surely a column is the status, from 0 for not at all to 4."""
    values = distinct(cells)
    if all(map(dates.means_no_date, values)) and not any(map(words.ACTIVE.occur_in, values)):
        return 0
    if _flag_meanings(cells.name, values):
        return 4
    is_named = words.STATUS.make_up(cells.name, _FILLER | words.ACTIVE)
    if numbers.mostly_numbers(cells) or dates.holds_dates(cells, bare=False):
        return int(is_named and len(values) > 1 and not words.PERIOD.occur_in(cells.name))
    if any(Words("marital married single").occur_in(text) for text in [cells.name, *values]):
        return 0
    meanings = set(map(meaning_of, values))
    says_active = any(words.ACTIVE.make_up(value, _FILLER) for value in values)
    if Meaning.LEFT in meanings and (is_named or any(map(words.ACTIVE.occur_in, values))):
        return 3 if is_named else 2
    is_named &= words.key(cells.name) != "state"  # with no word of leaving in it, a place
    is_about_leaving = words.LEAVE.occur_in(cells.name) or any(words.LEAVE.make_up(v, _FILLER) for v in values)
    is_unclear = bool(meanings & {Meaning.UNCLEAR, Meaning.TO_START}) and (is_named or says_active)
    return int((cells.n_unique() > 1 and (is_about_leaving or is_unclear)) or (is_named and says_active))


def _flag_meanings(heading: str, values: list[str]) -> dict[str, Meaning]:
    """Return the meanings in a column of yes and no such as "Left?" or "Active?". For any other, return none."""
    answers = {value: words.yes_or_no(value) for value in values if value}
    if None in answers.values():
        return {}
    if (words.LEAVE_ALONE | _INACTIVE | Words("turnover churn*")).make_up(heading, _FILLER):
        left = [value for value, said in answers.items() if said]
    elif words.ACTIVE.make_up(heading, _FILLER):
        left = [value for value, said in answers.items() if not said] or [""]
    else:
        return {}
    return {value: Meaning.LEFT if value in left else Meaning.EMPLOYED for value in [*values, ""]}


def meaning_of(value: str) -> Meaning:
    negated, absent, active = (said.occur_in(value) for said in (words.NOT, _ABSENT, words.ACTIVE))
    if _INACTIVE.occur_in(value) or (negated and (active or words.STAFF.occur_in(value))):
        return Meaning.UNCLEAR if absent else Meaning.LEFT
    if words.LEAVE.occur_in(value):
        found = [word for word in words.tokens(value) if word not in _WHY]
        is_plain = found[0] in words.LEAVE or any(word in words.LEAVE and word not in _ALSO_OF_STAFF for word in found)
        is_qualified = negated or absent or active or _NOT_FINAL.occur_in(value)
        return Meaning.LEFT if is_plain and not is_qualified else Meaning.UNCLEAR
    if words.END.occur_in(value):
        return Meaning.UNCLEAR
    if active or absent:
        return Meaning.EMPLOYED
    if _TO_START.occur_in(value):
        return Meaning.TO_START
    is_a_kind_of_post = _TERMS.occur_in(value) or words.STAFF.make_up(value) or title_rank(value) is not None
    return Meaning.SILENT if is_a_kind_of_post or words.is_not_given(value) else Meaning.UNCLEAR


def meanings_of(cells: pl.Series, choices: Choices) -> dict[str, Meaning]:
    """Return what each value means, with "" for a blank."""
    values = distinct(cells.fill_null(""))
    if choices.left is None:
        meanings = _flag_meanings(cells.name, values) or {value: meaning_of(value) for value in values}
        if Meaning.EMPLOYED in meanings.values():  # beside "Active", a plain "Term" is short for terminated
            meanings |= {value: Meaning.LEFT for value in values if words.LEAVE_ALONE.make_up(value)}
        return meanings
    wanted = set(map(words.key, choices.left))
    rest = {value: Meaning.TO_START if meaning_of(value) == Meaning.TO_START else Meaning.EMPLOYED for value in values}
    return rest | {value: Meaning.LEFT for value in values if words.key(value) in wanted}


def says(*meanings: Meaning) -> pl.Expr:
    """Return which rows' `meaning` is one of these."""
    return pl.col("meaning").is_in([meaning.value for meaning in meanings])


def likely_leavers(cells: pl.Series, choices: Choices) -> pl.Series:
    """Return the rows that a status marks as having left or, if its words are unknown, those without its commonest."""
    meanings, cells = meanings_of(cells, choices), cells.fill_null("")
    left = [value for value, meaning in meanings.items() if meaning == Meaning.LEFT]
    rare = [value for value, meaning in meanings.items() if meaning == Meaning.UNCLEAR and value not in cells.mode()]
    return cells.is_in(left or rare)


def check_understood(cells: pl.Series, meanings: dict[str, Meaning], has_dates: bool, choices: Choices) -> None:
    """Ask who has left if nothing shows it, and either no status is understood or an unclear one speaks of leaving."""
    values, found = distinct(cells), set(meanings.values())
    if absent := [value for value in choices.left or () if words.key(value) not in map(words.key, ["", *values])]:
        raise ImportProblem(f'Column "{cells.name}" has no value {quoted(absent)}. It holds {quoted(values, 20)}.')
    if Meaning.UNCLEAR not in found or Meaning.LEFT in found or has_dates or cells.n_unique() == 1:
        return
    unclear = [value for value in values if meanings[value] == Meaning.UNCLEAR]
    if unclear == values or any(map((words.LEAVE | words.END | _INACTIVE).occur_in, unclear)):
        message = f'Column "{cells.name}" holds {quoted(values, 12)}. Which of these mean that a person has left?'
        flags = f'--status "{cells.name}" --left-value VALUE (or --status "" for none)'
        raise Question("left", message, flags, values, cells.name)
