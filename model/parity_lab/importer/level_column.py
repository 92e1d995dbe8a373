"""Which column holds the level. Its name counts for something, and so do its values."""

from collections.abc import Sequence

import polars as pl

from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.choices import which_column
from parity_lab.importer.ordering import are_coded, are_titles


def names_the_level(header: str) -> bool:
    return words.LEVEL.make_up(header, words.LEVEL_FILLER)


def level_column(columns: Sequence[pl.Series]) -> str:
    named = [cells for cells in columns if names_the_level(cells.name) and cells.count()]
    text = [cells for cells in columns if _could_be_levels(cells)]
    titled = [cells.name for cells in text if are_titles(distinct(cells))]
    if named:
        plainest = [c for c in named if words.tokens(c.name) in (["level"], ["job", "level"])] or named
        values = distinct(plainest[0])
        rivals = [] if are_coded(values) or are_titles(values) or len(values) < 2 else titled
        return _only(list(dict.fromkeys([*(cells.name for cells in plainest), *rivals])), columns)

    # "Level of English" and "Management level 2024" only mention a level.
    mentions = [cells for cells in columns if words.LEVEL.occur_in(cells.name) and cells.n_unique() > 1]
    mentions = [cells for cells in mentions if not words.ASIDE.occur_in(cells.name)]
    if titled and not any(are_coded(distinct(cells)) for cells in mentions if cells.name not in titled):
        return _only(titled, columns)
    jobs = [cells.name for cells in text if words.JOB.occur_in(cells.name)]
    varied = [cells.name for cells in text if cells.n_unique() > 1] or [cells.name for cells in text]
    varied = [name for name in varied if not words.ASIDE.occur_in(name)] or varied
    return _only(list(dict.fromkeys([*(cells.name for cells in mentions), *(jobs or varied)])), columns)


def _could_be_levels(cells: pl.Series) -> bool:
    names_people = cells.count() > 30 and cells.n_unique() > 0.9 * len(cells) and not are_titles(distinct(cells)[:30])
    return (
        bool(cells.count())
        and not words.STATUS.make_up(cells.name)
        and not (names_people or numbers.mostly_numbers(cells) or dates.holds_dates(cells, False))
    )


def _only(names: list[str], columns: Sequence[pl.Series]) -> str:
    if len(names) != 1:
        raise which_column("level", names or [cells.name for cells in columns])
    return names[0]
