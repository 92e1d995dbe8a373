"""Whether a table has a row for each person, or counts people."""

import polars as pl

from parity_lab.importer import pay
from parity_lab.importer.cells import numbers, words
from parity_lab.importer.choices import Choices, which_column
from parity_lab.importer.counts.unpivot import figure_columns, names_a_headcount, says_what_it_counts
from parity_lab.importer.groups import GENDERS, group_columns
from parity_lab.importer.level_column import names_the_level
from parity_lab.importer.roster.columns import names_an_identifier
from parity_lab.importer.tables.periods import period_columns
from parity_lab.importer.tables.table import Table

_OF_COUNTS = {"count", "women", "men", "total", "percent", "hires", "leavers", "promotions"}
_OF_PEOPLE = {"id", "status", "hire-date", "exit-date"}


def counts_people(table: Table, choices: Choices) -> bool:
    given = {role for role, name in choices.columns.items() if name}
    if any(_is_always_one(table.cells[name]) for name in table.find(choices.columns.get("count", ""))):
        return False
    if choices.columns.get("count") == "" or given & (_OF_COUNTS | _OF_PEOPLE):
        return bool(given & _OF_COUNTS)
    sample = table.sample
    groups = table.find(choices.columns["gender"]) if "gender" in given else group_columns(sample, choices.groups)
    figures = [name for name in figure_columns(table, choices, groups) if not words.NOT_A_COUNT.occur_in(name)]
    if not groups:  # then they are in the headings, or the user will have to say where they are
        gendered = any(words.gender_in(name) in GENDERS for name in figures)
        return gendered or (bool(figures) and not sample.drop(figures).is_duplicated().any())

    figures = _possible_counts(sample, figures)
    labels = sample.drop(n for n in sample.columns if n in figures or (pay.names_pay(n) and n not in groups))
    if not figures or _lists_people(sample, labels.drop(groups)):
        return False
    if labels.is_duplicated().any():
        return _counts_repeated_rows(table, list(filter(names_a_headcount, figures)), labels.n_unique())
    keys = list(dict.fromkeys([*groups, *period_columns(labels), *filter(names_the_level, labels.columns)]))
    if any(map(says_what_it_counts, figures)) or labels.width <= 2 or not labels.select(keys).is_duplicated().any():
        return True
    raise which_column("count", figures)


def _possible_counts(sample: pl.DataFrame, figures: list[str]) -> list[str]:
    """Pay never counts people. Full-time equivalents do if nothing else can, and some are too large for one person."""
    plain = [name for name in figures if not (words.PAY | words.FTE).occur_in(name)]
    equivalents = filter(words.FTE.occur_in, figures)
    return plain or [name for name in equivalents if sample[name].str.contains(r"^([2-9]|\d\d)").any()]


def _lists_people(sample: pl.DataFrame, labels: pl.DataFrame) -> bool:
    """By an identifier, a name in each row, or a count that is always 1."""
    return (
        any(names_an_identifier(name) and not names_a_headcount(name) for name in sample.columns)
        or any(map(_names_each_row, labels))
        or any(_is_always_one(cells) for cells in sample if names_a_headcount(cells.name))
    )


def _counts_repeated_rows(table: Table, counting: list[str], different_labels: int) -> bool:
    """Rows with the same labels are people, unless a column plainly counts them."""
    if not counting:
        return False
    cells = table.sample[counting[0]]
    if cells.n_unique() < 0.8 * len(cells) or different_labels > len(cells) / 2:
        return True
    if names_an_identifier(cells.name) or _runs_like_numbering(table.cells[cells.name].head(100)):
        return False
    raise which_column("count", counting, f'"{cells.name}" could count people, or be each person\'s number.')


def _is_always_one(cells: pl.Series) -> bool:
    return len(cells) > 6 and cells.eq_missing("1").all()


def _names_each_row(cells: pl.Series) -> bool:
    return len(cells) > 8 and cells.n_unique() > 0.9 * len(cells) and not numbers.mostly_numbers(cells)


def _runs_like_numbering(cells: pl.Series) -> bool:
    return cells.cast(pl.Int64, strict=False).drop_nulls().is_sorted()
