"""Find the column that holds the level, from its heading and its values."""

from collections.abc import Sequence

import polars as pl

from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.labels import MAX_LABELS, distinct, labels
from parity_lab.importer.choices import Choices, split_names
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.ordering import are_coded, are_titles
from parity_lab.importer.pay.columns import pay_candidates
from parity_lab.importer.pay.spread import spread_within
from parity_lab.importer.problems import PICK_LEVELS, ImportProblem
from parity_lab.importer.questions import which_column

NOT_CHOSEN = "(other levels)"
_MOST_OF_PAY, _LITTLE_OF_PAY = 0.6, 0.25


def names_the_level(heading: str) -> bool:
    return words.LEVEL.make_up(heading, words.LEVEL_FILLER)


def level_column(columns: Sequence[pl.Series], record: Record) -> str:
    """Return the column's name. Asks if several are equally likely, and is a guess if its heading does not say."""
    text = [cells for cells in columns if _could_be_levels(cells)]
    titled = [cells.name for cells in text if are_titles(distinct(cells))]
    if named := [cells for cells in columns if names_the_level(cells.name) and cells.count()]:
        plainest = [cells for cells in named if words.tokens(cells.name) in (["level"], ["job", "level"])] or named
        values = distinct(plainest[0])
        rivals = [] if are_coded(values) or are_titles(values) or len(values) < 2 else titled
        return _only([*(cells.name for cells in plainest), *rivals], columns)

    # "Level of English" and "Management level 2024" only mention a level.
    mentions = [cells for cells in columns if words.LEVEL.occur_in(cells.name) and cells.n_unique() > 1]
    mentions = [cells for cells in mentions if not _is_about_something_else(cells)]
    varied = [cells for cells in text if cells.n_unique() > 1] or text
    unexplained = [cells.name for cells in varied if not _is_about_something_else(cells)]
    if titled and not any(are_coded(distinct(cells)) for cells in mentions if cells.name not in titled):
        name = _only(titled, columns)
    else:
        jobs = [cells.name for cells in text if words.JOB.occur_in(cells.name)]
        likeliest = jobs or unexplained or [cells.name for cells in varied]
        name = _only([*(cells.name for cells in mentions), *likeliest], columns)
    others = [other for other in _setting_pay([name, *unexplained], columns) if other != name]
    if others or (name not in titled and words.ASIDE.occur_in(name)):
        alternatives = [answer(other, level=other) for other in others]
        record.guessed("columns", f'The levels were read from "{name}".', 0, answer(name, level=name), *alternatives)
    return name


def _could_be_levels(cells: pl.Series) -> bool:
    if not cells.count() or numbers.mostly_numbers(cells) or dates.holds_dates(cells, bare=False):
        return False
    values = distinct(cells)
    names_people = cells.count() > 30 and len(values) > 0.9 * len(cells)
    is_yes_or_no = all(words.yes_or_no(value) is not None for value in values)
    return are_titles(values[:30]) or not (names_people or is_yes_or_no or words.STATUS.occur_in(cells.name))


def _is_about_something_else(cells: pl.Series) -> bool:
    """Return whether the heading, or else most of the values, name a matter such as working time or a site."""
    values = distinct(cells, 30)
    return words.ASIDE.occur_in(cells.name) or 2 * sum(map(words.ASIDE.occur_in, values)) > len(values)


def _only(names: list[str], columns: Sequence[pl.Series]) -> str:
    if len(names := _setting_pay(names, columns)) != 1:
        raise which_column("level", names or [cells.name for cells in columns])
    return names[0]


def _setting_pay(names: list[str], columns: Sequence[pl.Series]) -> list[str]:
    """Return the rivals for the level. If one of them explains pay, those that say next to nothing of it drop out."""
    names = list(dict.fromkeys(names))
    if len(names) < 2 or not (amounts := pay_candidates(columns)):
        return names
    pay = numbers.parse(amounts[0], "money")
    if not (overall := spread_within(pay, pl.zeros(len(pay), eager=True))):
        return names
    rivals = [cells.fill_null("") for cells in columns if cells.name in names]
    explained = {cells.name: 1 - spread_within(pay, cells) / overall for cells in rivals}
    if max(explained.values()) < _MOST_OF_PAY:
        return names
    return [name for name in names if explained[name] > _LITTLE_OF_PAY]


def level_names(cells: pl.Series, choices: Choices) -> pl.Series:
    """Return each row's level in its commonest spelling, or "". Of thousands, only the chosen ones are told apart."""
    if not cells.count():
        raise ImportProblem(f'These rows have no level: column "{cells.name}" is blank in all of them.', "--level COL")
    if cells.n_unique() > MAX_LABELS:
        values = distinct(cells)
        if choices.levels is None:
            message = f'Column "{cells.name}" has {len(values):,} different values, too many to be levels.'
            raise ImportProblem(message, f"--level COL, or {PICK_LEVELS} to keep a few")
        merged = [part for parts in choices.merge.values() for part in parts]
        wanted = set(map(words.key, split_names([*choices.levels, *merged], values)))
        unwanted = [value for value in values if words.key(value) not in wanted]
        cells = cells.set(cells.is_in(unwanted).fill_null(False), NOT_CHOSEN)
    return labels(cells).fill_null("")
