"""Reading the downloads of the UK's gender pay gap service, which have a row for each employer's return."""

import re
from collections.abc import Sequence

import polars as pl
from polars import col

from parity_lab.importer.cells import numbers
from parity_lab.importer.files import Sheet
from parity_lab.importer.reading import Reading
from parity_lab.importer.table import Column, one_table
from parity_lab.study import INDUSTRIES, StudyError

_QUARTERS = {
    "lower": "FemaleLowerQuartile",
    "lower_middle": "FemaleLowerMiddleQuartile",
    "upper_middle": "FemaleUpperMiddleQuartile",
    "top": "FemaleTopQuartile",
}
_FIGURES = _QUARTERS | {"mean_gap": "DiffMeanHourlyPercent"}


def is_from_the_service(sheets: Sequence[Sheet]) -> bool:
    return _header_row(sheets[0]) is not None


def service_returns(sheets: Sequence[Sheet]) -> pl.DataFrame:
    """Return the table of returns in one or several years' downloads. It keeps no other column, so no person's name."""
    table = pl.concat(map(_returns, sheets)).unique(["id", "year"], keep="last", maintain_order=True)
    if table.is_empty():
        raise StudyError("The file has no return with an EmployerId, a DueDate and all four quarters.")
    return table.sort("id", "year")


def _header_row(sheet: Sheet) -> int | None:
    rows = enumerate(sheet.cells.head(20).rows(), 1)
    return next((at for at, row in rows if _letters(_QUARTERS["top"]) in map(_letters, filter(None, row))), None)


def _letters(heading: str) -> str:
    return re.sub("[^a-z]", "", heading.lower())


def _returns(sheet: Sheet) -> pl.DataFrame:
    table = one_table([sheet], Reading(header_row=_header_row(sheet) or 1))

    def column(name: str) -> Column:
        return next((own for own in table if _letters(own.name) == _letters(name)), None) or table[table.named(name)[0]]

    def figures(name: str) -> pl.Series:
        cells = column(name).cells
        sizes = numbers(cells.str.strip_chars("-−()"), "fraction", name)
        if len(unread := (sizes.is_null() & cells.str.contains("^[^#]*[0-9]")).arg_true()):
            raise StudyError(f'Row {table.facts["row"][unread[0]]}: "{cells[unread[0]]}" in {name} is not a number.')
        return sizes.zip_with(~cells.str.contains("^[-−(]|[-−]$"), -sizes)

    due, names = column("DueDate"), column("CurrentName").cells.fill_null(column("EmployerName").cells)
    rows = pl.select(
        id=column("EmployerId").numbers("count").cast(pl.Int64),
        employer=names.str.replace_all(r"[\s\p{Cc}]+", " "),
        industry=pl.Series(map(_industry, column("SicCodes").cells.fill_null("")), dtype=pl.String),
        year=due.dates("day-first").fill_null(due.dates("month-first")).dt.year().cast(pl.Int64) - 1,
        size=column("EmployerSize").cells,
    ).with_columns(figures(heading).alias(name) for name, heading in _FIGURES.items())
    whole = rows.filter(pl.all_horizontal(col(*_QUARTERS).is_between(0, 100))).drop_nulls(["id", "employer", "year"])
    return whole.with_columns(mean_gap=pl.when(col.mean_gap.is_between(-1000, 100)).then("mean_gap"))


def _industry(codes: str) -> str | None:
    """Return the industry of the first SIC code. A spreadsheet drops a leading 0, and 1 marks the public sector."""
    code = re.search(r"\d{4,5}", codes)
    division = int(code[0]) // 1000 if code else 0
    return next((name for name, own in reversed(INDUSTRIES.items()) if own.first_division <= division < 97), None)
