"""An `Outline` as an Excel workbook: a sheet for each section, and one for the results table."""

import io
import textwrap
from collections.abc import Sequence
from functools import cache, partial
from itertools import zip_longest
from typing import Any

import polars as pl

from parity_lab.output.chart import ACCENT
from parity_lab.output.outline import Chapter, Outline
from parity_lab.output.tables import Quantity, Table, number_format
from parity_lab.output.text import new_workbook, office_text

_LINE, _TALLEST = 13, 409  # points
_HEADER = {"bold": True, "font_color": "white", "bg_color": ACCENT}
_CELL = {"bottom": 1, "bottom_color": "#dfe3e1", "valign": "top"}
_SUMMARY = "Summary"


def workbook(outline: Outline, results: pl.DataFrame, formats: Sequence[str]) -> bytes:
    """Return the outline as an Excel file. `formats` has the number format of each row of `results`."""
    sections: dict[str, list[Chapter]] = {_SUMMARY: []}
    for name, chapters in outline.sections:
        if chapters:
            sections.setdefault(name, []).extend(chapters)
    output = io.BytesIO()
    with new_workbook(output) as book:
        for name, chapters in sections.items():
            columns = zip_longest(*(table.widths for chapter in chapters for table in _tables(chapter)), fillvalue=0)
            sheet = _Sheet(book, name, [2 * max(widths) for widths in columns] or [60, 60], outline.names)
            if name == _SUMMARY:
                sheet.cover(outline)
            for chapter in chapters:
                sheet.chapter(chapter)
        _Sheet(book, "Results", [28, 8, 24, 32, 16, 12, 12, 12, 16, 12], outline.names).data(results, formats)
    return output.getvalue()


def _tables(chapter: Chapter) -> list[Table]:
    return [table for table in (chapter.table, *chapter.details, *chapter.data) if table]


def _lines(text: str, width: int) -> int:
    return sum(len(textwrap.wrap(line, width)) or 1 for line in text.split("\n"))


class _Sheet:
    """One sheet, written from the top down."""

    def __init__(self, book: Any, name: str, widths: Sequence[int], user_names: Sequence[str]) -> None:
        self._sheet, self._widths, self._row = book.add_worksheet(name), widths, 0
        self._safe = cache(partial(office_text, names=user_names))
        self._format = cache(lambda **style: book.add_format(style))
        for column, width in enumerate(widths):
            self._sheet.set_column(column, column, width)
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)

    def write(self, text: str, size: int = 10, **style: Any) -> None:
        """Write text across merged cells, and set the row's height, which Excel does not do for merged cells."""
        form = self._format(text_wrap=True, valign="top", font_size=size, reading_order=1, **style)
        self._sheet.hide_gridlines(2)
        self._sheet.merge_range(self._row, 0, self._row, len(self._widths) - 1, "", form)
        self._sheet.write_string(self._row, 0, self._safe(text), form)
        lines = _lines(text, sum(self._widths) * 11 // size)
        self._sheet.set_row(self._row, min(lines * _LINE * size / 10 + 3, _TALLEST))
        self._row += 1

    def cover(self, outline: Outline) -> None:
        self.write(outline.title, 20, bold=True)
        self.write(outline.lead, bold=True)
        self.write(" ".join([*outline.notices, f"{outline.stamp}.", outline.credit]))
        # The link is plain text, since a study's can be longer than Excel allows.
        self._sheet.write_string(self._row, 0, "Link", self._format(bold=True))
        self._sheet.write_string(self._row, 1, outline.link or "None was made.")
        self._row += 1

    def chapter(self, chapter: Chapter) -> None:
        self._row += bool(self._row)
        self.write(chapter.topic, 14, bold=True, font_color=ACCENT)
        self.write(chapter.headline, bold=True)
        for point in chapter.points:
            self.write(str(point))
        for table in _tables(chapter):
            self.table(table)

    def table(self, table: Table) -> None:
        self._row += 1
        if table.caption:
            self.write(table.caption, bold=True)
        sides = [
            "right" if any(isinstance(cell, Quantity) for cell in cells) else "left"
            for cells in zip(*table.rows, strict=True)
        ]
        for row in (table.header, *table.rows):
            look = _HEADER if row is table.header else _CELL
            for column, (cell, side) in enumerate(zip(row, sides, strict=True)):
                if isinstance(cell, Quantity) and cell.number is not None:
                    form = self._format(num_format=number_format(cell.unit), **look)
                    self._sheet.write_number(self._row, column, cell.number, form)
                else:
                    form = self._format(text_wrap=True, align=side, indent=int(side == "left" and column > 0), **look)
                    self._sheet.write_string(self._row, column, self._safe(str(cell)), form)
            lines = (_lines(str(cell), width) for cell, width in zip(row, self._widths, strict=False))
            self._sheet.set_row(self._row, min(max(lines) * _LINE + 3, _TALLEST))
            self._row += 1

    def data(self, frame: pl.DataFrame, formats: Sequence[str]) -> None:
        """Fill the sheet with a filterable table. `formats` has the number format of each row's fractions."""
        for column, name in enumerate(frame.columns):
            self._sheet.write_string(0, column, name, self._format(**_HEADER))
        for i, (row, number) in enumerate(zip(frame.rows(), formats, strict=True), 1):
            form = self._format(num_format=number)
            for j, value in enumerate(row):
                if isinstance(value, str):
                    self._sheet.write_string(i, j, self._safe(value))
                elif value is not None:
                    self._sheet.write_number(i, j, round(value, 6), form if isinstance(value, float) else None)
        self._sheet.freeze_panes(1, 0)
        self._sheet.repeat_rows(0)
        self._sheet.autofilter(0, 0, frame.height, frame.width - 1)
