"""Fill in the labels that a table writes once for a block of rows."""

from dataclasses import replace

import polars as pl

from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.tables.periods import holds_periods
from parity_lab.importer.tables.table import Table


def with_merged_cells_filled(table: Table) -> Table:
    """Return the table with such blanks filled, if its labels then tell all rows apart, or else the table itself."""
    labels = [cells.name for cells in table.sample if not numbers.mostly_numbers(cells) or holds_periods(cells)]
    cells = table.cells
    for i, name in enumerate(labels[:-1]):
        if _is_written_once_a_block(cells[name]):
            continues = pl.any_horizontal(pl.col(labels[i + 1 :]).is_not_null())
            inner = cells[labels[i + 1]]
            ends_in_grand_total = words.is_total(inner[-1] or "") and (inner == inner[-1]).sum() == 1
            if ends_in_grand_total:
                continues &= pl.int_range(pl.len()) < pl.len() - 1
            cells = cells.with_columns(pl.when(continues).then(pl.col(name).forward_fill()).otherwise(name))
    if cells is table.cells or cells.select(labels).is_duplicated().any():
        return table
    return replace(table, cells=cells)


def _is_written_once_a_block(cells: pl.Series) -> bool:
    """Whether a column writes each label once for a block of rows, so that a blank continues the label above.

    A blank gender is often a total, so a column of genders counts only if blanks follow every written gender.
    """
    if not cells.has_nulls() or not cells[0] or (cells == cells.shift()).any():
        return False
    if any(map(words.is_woman_or_man, distinct(cells.head(20)))):
        return not (cells.is_not_null() & cells.shift(-1).is_not_null()).head(-2).any()
    return True
