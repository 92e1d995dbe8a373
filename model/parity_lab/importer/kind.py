"""Decide whether a table has a row for each person, or counts people."""

from math import prod

import polars as pl

from parity_lab.importer.cells import numbers, words
from parity_lab.importer.counts.headings import figure_columns, names_a_headcount, says_what_it_counts
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.groups import group_columns
from parity_lab.importer.level_column import names_the_level
from parity_lab.importer.problems import Question, quoted
from parity_lab.importer.questions import which_column
from parity_lab.importer.roster.identity import names_an_identifier
from parity_lab.importer.tables.periods import period_columns
from parity_lab.importer.tables.table import Table
from parity_lab.study.groups import GENDERS

_ROLES_OF_COUNTS = {"count", "women", "men", "total", "percent", "hires", "leavers", "promotions"}
_ROLES_OF_PEOPLE = {"id", "status", "hire-date", "exit-date"}


def counts_people(table: Table, record: Record) -> bool:
    """Return whether the table holds counts. Its shape decides: counts have one row for each mix of labels."""
    choices, sample = record.choices, table.sample
    told = {role for role, name in choices.columns.items() if name}
    if any(_is_always_one(table.cells[name]) for name in table.find(choices.columns.get("count", ""))):
        return False
    if choices.columns.get("count") == "" or told & (_ROLES_OF_COUNTS | _ROLES_OF_PEOPLE):
        return bool(told & _ROLES_OF_COUNTS)
    groups = table.find(choices.columns["gender"]) if "gender" in told else group_columns(sample, choices.groups)
    numeric = figure_columns(table, choices, groups)
    figures = [name for name in numeric if not words.NOT_A_COUNT.occur_in(name)]
    if not groups:  # then they are in the headings, or the user will have to say where they are
        gendered = any(words.gender_in(name) in GENDERS for name in numeric)
        return gendered or (bool(figures) and not sample.drop(figures).is_duplicated().any())

    figures = _possible_counts(sample, figures)
    labels = sample.drop(name for name in numeric if name in figures or words.PAY.occur_in(name))
    if _lists_people(sample, labels.drop(groups)):
        return False
    if not figures:
        _refuse_averages(sample.drop(numeric), numeric)
        return False
    named = [name for name in figures if names_a_headcount(name)]
    if not labels.is_duplicated().any():
        if any(says_what_it_counts(name) and not names_an_identifier(name) for name in figures) or _is_grid(
            labels, groups
        ):
            return True
    elif named:
        numbering = sample.select(named[0], *period_columns(labels)).n_unique() / sample.height
        if numbering > 0.95 and (names_an_identifier(named[0]) or labels.n_unique() <= labels.height / 2):
            return False  # it differs in every row, as "Employee number" does and no count would
        if numbering < 0.8 or labels.n_unique() > labels.height / 2:
            return True
    describes_people = len(numeric) > len(figures)
    if named or (labels.n_unique() > 0.6 * labels.height and not describes_people):
        sentence = f"Each of the {table.cells.height:,} rows was read as one person."
        others = [answer(f'"{name}" counts people', count=name) for name in named or figures]
        record.guessed("rows", sentence, table.cells.height, answer("A row per person", count=""), *others)
    return False


def _possible_counts(sample: pl.DataFrame, figures: list[str]) -> list[str]:
    """Return the columns of figures that could count people, which excludes pay, scores and working time.

    If there are none, a column of full-time equivalents qualifies when some of its figures are too large for one
    person.
    """
    scores = [name for name in figures if words.ASIDE.occur_in(name) and not (words.PART | words.TRAIT).occur_in(name)]
    plain = [name for name in figures if name not in scores and not (words.PAY | words.FTE).occur_in(name)]
    equivalents = filter(words.FTE.occur_in, figures)
    return plain or [name for name in equivalents if sample[name].str.contains(r"^([2-9]|\d\d)").any()]


def _lists_people(sample: pl.DataFrame, labels: pl.DataFrame) -> bool:
    """Return whether there is an identifier, a name in each row, or a count that is always 1."""
    return (
        any(names_an_identifier(name) and not names_a_headcount(name) for name in sample.columns)
        or any(len(c) > 8 and c.n_unique() > 0.9 * len(c) and not numbers.mostly_numbers(c) for c in labels)
        or any(_is_always_one(cells) for cells in sample if names_a_headcount(cells.name))
    )


def _is_always_one(cells: pl.Series) -> bool:
    return len(cells) > 6 and cells.eq_missing("1").all()


def _is_grid(labels: pl.DataFrame, groups: list[str]) -> bool:
    """Return whether the rows cover most mixes of the labels. People's own traits leave most mixes unused."""
    keys = list(dict.fromkeys([*groups, *period_columns(labels), *filter(names_the_level, labels.columns)]))
    mixes = prod(cells.n_unique() for cells in labels)
    return labels.width <= 2 or not labels.select(keys).is_duplicated().any() or 2 * labels.height >= mixes


def _refuse_averages(labels: pl.DataFrame, numeric: list[str]) -> None:
    """Stop at a table with one row for each level and group, whose only figures are pay or averages."""
    is_full_grid = labels.n_unique() == labels.height == prod(cells.n_unique() for cells in labels)
    if numeric and is_full_grid and labels.height > 3:
        asked = which_column("count", numeric)
        message = f"The table has no headcounts: it has one row for each level and group, with {quoted(numeric)}."
        raise Question("column", f"{message} Add the number of people.", asked.flags, numeric, "count")
