"""Find the column that holds the level, from its heading and its values."""

from collections.abc import Sequence

import polars as pl

from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.labels import MAX_LABELS, distinct, labels
from parity_lab.importer.choices import Choices, split_names
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.ordering import are_coded, are_titles
from parity_lab.importer.problems import PICK_LEVELS, ImportProblem
from parity_lab.importer.questions import which_column

NOT_CHOSEN = "(other levels)"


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
    mentions = [cells for cells in mentions if not words.ASIDE.occur_in(cells.name)]
    varied = [cells.name for cells in text if cells.n_unique() > 1] or [cells.name for cells in text]
    unexplained = [name for name in varied if not words.ASIDE.occur_in(name)]
    if titled and not any(are_coded(distinct(cells)) for cells in mentions if cells.name not in titled):
        name = _only(titled, columns)
    else:
        jobs = [cells.name for cells in text if words.JOB.occur_in(cells.name)]
        name = _only([*(cells.name for cells in mentions), *(jobs or unexplained or varied)], columns)
    others = [other for other in unexplained if other != name]
    if others or words.ASIDE.occur_in(name):
        alternatives = [answer(other, level=other) for other in others]
        record.guessed("columns", f'The levels were read from "{name}".', 0, answer(name, level=name), *alternatives)
    return name


def _could_be_levels(cells: pl.Series) -> bool:
    names_people = cells.count() > 30 and cells.n_unique() > 0.9 * len(cells) and not are_titles(distinct(cells)[:30])
    return (
        bool(cells.count())
        and not words.STATUS.make_up(cells.name)
        and not (names_people or numbers.mostly_numbers(cells) or dates.holds_dates(cells, bare=False))
    )


def _only(names: list[str], columns: Sequence[pl.Series]) -> str:
    if len(set(names)) != 1:
        raise which_column("level", dict.fromkeys(names) or [cells.name for cells in columns])
    return names[0]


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
