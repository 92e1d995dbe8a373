"""Read the groups of a table of counts, among which may be their total under any name, or none."""

import polars as pl

from parity_lab.importer import sums
from parity_lab.importer.cells import words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.counts.breakdowns import figures_by
from parity_lab.importer.counts.headings import figure_columns, measure_of, names_a_headcount
from parity_lab.importer.counts.lines import CountLines
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.groups import GroupColumn, read_groups
from parity_lab.importer.problems import people, quoted
from parity_lab.importer.tables.table import Table
from parity_lab.study.groups import Groups


def groups_of_counts(read: CountLines, table: Table, own_format: bool, record: Record) -> GroupColumn:
    column = read.columns["gender"]
    sizes = read.frame["value"].set(read.frame["measure"] != "headcount", 0)
    groups = read_groups(read.frame["label"].alias(column), sizes, record, _total_labels(read, record), own_format)
    told = [record.choices.columns.get(role, "") for role in ("women", "men")]
    if all(told) and _are_other_groups(told, table, record):
        return groups._replace(names=Groups(*told))
    return groups


def _total_labels(read: CountLines, record: Record) -> list[str]:
    """Return the label that is the sum of the others: row by row, or for whole levels, or roughly, as a guess."""
    counts = read.frame.filter(measure="headcount")
    labels = [label for label in distinct(counts["label"]) if not words.is_plainly_total(label)]
    if len(labels) < 3:
        return []
    counts = counts.filter(pl.col("label").is_in(labels))
    by_row = figures_by(counts, "label", ["year", "level", *read.breakdowns])
    by_level = figures_by(counts.group_by("year", "level", "label").agg(pl.sum("value")), "label", ["year", "level"])
    for figures in (by_row, by_level):
        if (total := sums.total_among(figures)) is not None:
            record.proved("totals", f"{quoted([total])} is the sum of the groups, so it was left out as a total.")
            return [total]

    largest = max(by_level, key=lambda label: sums.size(by_level[label]), default=None)
    if largest is None or (largest and words.gender_in(largest)) or record.choices.groups:
        return []
    slack = 1.5 * sums.rounding(counts["value"].head(5000))
    for figures in (by_row, by_level):
        cells = zip(figures[largest], *(own for label, own in figures.items() if label != largest), strict=True)
        sums_beside = [(whole, sums.size(parts)) for whole, *parts in cells if whole is not None]
        if all(parts - slack <= whole <= 1.25 * parts + (10 if largest else 1) for whole, parts in sums_beside):
            size = sums.size(figures[largest])
            sentence = f"{quoted([largest])} is about the sum of the groups, and was left out: {people(size)}."
            others = {read.columns["gender"]: [label for label in labels if label != largest]}
            record.guessed("totals", sentence, size, answer("A total", where=others))
            return [largest]
    return []


def _are_other_groups(told: list[str], table: Table, record: Record) -> bool:
    """Return whether the columns named as women and men are two of many groups, or are named for another trait."""
    if any(map(words.gender_in, told)):
        return False
    named = {column for name in told for column in table.find(name)}
    siblings = [
        name
        for name in figure_columns(table, record.choices, [])
        if name not in named and not (measure_of(name) or names_a_headcount(name) or words.gender_in(name))
    ]
    has_total = any(map(names_a_headcount, table.cells.columns))
    return len(siblings) > (1 if has_total else 2) or any(map(words.TRAIT.occur_in, told))
