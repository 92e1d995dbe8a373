"""From a table of counts in any layout to a long one, with a row for each figure."""

from dataclasses import replace
from typing import NamedTuple

import polars as pl

from parity_lab.importer.cells import words
from parity_lab.importer.counts.columns import columns_to_read
from parity_lab.importer.counts.headings import figure_columns
from parity_lab.importer.decisions import Fate, Record
from parity_lab.importer.problems import quoted
from parity_lab.importer.questions import which_column
from parity_lab.importer.tables.table import Table, unused_name


class Long(NamedTuple):
    labels: Table
    """The file's own label columns, and Gender, Year and Heading for what the figures' headings say."""
    figures: pl.DataFrame
    """Row for row: the `column` that the figure came from, and its `cell` as written."""
    group: str
    heading: str
    """The names of those two columns among the labels."""

    def set_aside(self, rows: pl.Series, fate: Fate, record: Record) -> "Long":
        return self._replace(labels=self.labels.set_aside(rows, fate, record), figures=self.figures.filter(~rows))


def unpivot(table: Table, group: str | None, record: Record) -> Long:
    """Return a row for each figure. `group` is the column that holds the groups, if they are not in the headings."""
    choices = record.choices
    figures = figure_columns(table, choices, [group] if group else [])
    used = columns_to_read(table, figures, group, choices)
    if spare := [name for name in figures if name not in used]:
        record.remark(f"Columns not used: {quoted(spare)}.")

    # A column of numbers such as an age can tell rows apart. One that describes its row, as a percentage does, cannot.
    labels = table.cells.drop(*used, *(name for name in spare if not words.PART.occur_in(name)))
    named_by_user = [column for name in [*choices.columns.values(), *choices.where] for column in table.find(name)]
    copies = [cells.name for i, cells in enumerate(labels) if any(cells.equals(other) for other in labels[:, :i])]
    labels = labels.drop(name for name in copies if name not in named_by_user)
    if not labels.width:
        raise which_column("level", table.cells.columns)

    gender, year, heading = (unused_name(name, labels.columns) for name in ("Gender", "Year", "Heading"))
    said = pl.DataFrame(list(used.values()), dict.fromkeys((gender, year, heading), pl.String), orient="row")
    said = said.select(cells for cells in said if cells.count())
    stacked = said.join(labels, how="cross", maintain_order="left_right").select(*labels.columns, *said.columns)
    cells = pl.concat(table.cells.select(column=pl.lit(name), cell=pl.col(name)) for name in used)
    long = replace(table, cells=stacked, origins=pl.concat([table.origins] * len(used)))
    return Long(long, cells, group or gender, heading)
