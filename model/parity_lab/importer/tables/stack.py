"""Choosing the sheet to read, or stacking the sheets and files that each hold a year or a gender."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from parity_lab.importer.cells import dates, numbers, words
from parity_lab.importer.choices import Choices
from parity_lab.importer.decisions import Record
from parity_lab.importer.files.sheets import Sheet
from parity_lab.importer.groups import group_columns
from parity_lab.importer.problems import MAX_ROWS, ImportProblem, Question, quoted, too_many_rows
from parity_lab.importer.tables import titles
from parity_lab.importer.tables.blocks import find_table
from parity_lab.importer.tables.periods import period_columns
from parity_lab.importer.tables.table import Table
from parity_lab.study.words import plural

_MAX_SHEETS = 200
_RUN_ON_YEAR = re.compile(r"(?:(?<=[a-z])|_|\b(?=\d{8}))(20\d\d)(?:[01]\d[0-3]\d)?(?=[._a-z ]|$)")
"""As in staff2024.csv and export_20240331.csv."""


def one_table(sheets: Sequence[Sheet], record: Record) -> Table:
    """Return the table of the chosen sheet, or those of several chosen sheets stacked into one."""
    names = sheet_names(sheets)
    chosen = _chosen(names, record.choices)
    tables = {name: find_table(sheet.cells, record.choices.header_row) for name, sheet in chosen.items()}
    table = next(iter(tables.values())) if len(tables) == 1 else _stacked(tables)
    if len(sheets) > 1:
        decide = record.proved if record.choices.sheet is None else record.told
        decide("rows", f"{'Sheet' if len(tables) == 1 else 'Read together'}: {quoted(tables)}.")
    if hidden := [name for name, sheet in names.items() if sheet.hidden and name not in chosen]:
        record.remark(f"Hidden sheets were not read: {quoted(hidden)}.")
    if rows := sum(sheet.hidden_rows for sheet in chosen.values()):
        record.remark(f"The workbook hides {plural(rows, 'row')}. Hidden rows were counted like the others.")
    for note in table.notes:
        record.remark(note)
    return replace(table, rows_of_text=sum(own.rows_of_text for own in tables.values()))


def sheet_names(sheets: Sequence[Sheet]) -> dict[str, Sheet]:
    several_files = len({sheet.file for sheet in sheets}) > 1
    return {sheet.title if several_files else sheet.name: sheet for sheet in sheets}


def _chosen(sheets: dict[str, Sheet], choices: Choices) -> dict[str, Sheet]:
    if choices.sheet is not None:
        wanted = words.key(choices.sheet)
        found = {name: sheet for name, sheet in sheets.items() if wanted in (words.key(name), words.key(sheet.name))}
        if not found:
            held = "This file has no sheets." if "" in sheets else f"The sheets are {quoted(sheets, 80)}."
            raise ImportProblem(f'There is no sheet "{choices.sheet}". {held}', "--sheet S")
        return found
    visible = {name: sheet for name, sheet in sheets.items() if not sheet.hidden} or sheets
    if len(visible) == 1:
        return visible
    tables = {name: table for name in list(visible)[:_MAX_SHEETS] if (table := _first_rows(visible[name]))}
    usable = [name for name, table in tables.items() if _shows_groups(name, table)] or list(tables)
    if unread := {sheet.file for sheet in visible.values()} - {visible[name].file for name in usable}:
        raise ImportProblem(f"No table of staff was found in {quoted(sorted(unread))}.")
    return {name: visible[name] for name in usable}


def _first_rows(sheet: Sheet) -> Table | None:
    try:
        return find_table(sheet.cells.head(60))
    except ImportProblem:
        return None


def _shows_groups(name: str, table: Table) -> bool:
    figures = [cells.name for cells in table.cells if numbers.mostly_numbers(cells)]
    return bool(group_columns(table.cells)) or any(
        words.gender_in(text) in ("women", "men") for text in [name, *figures]
    )


def _stacked(tables: dict[str, Table]) -> Table:
    first = next(iter(tables.values()))
    spelling = {words.key(name): name for name in first.cells.columns}
    frames = [t.cells.rename({n: spelling.get(words.key(n), n) for n in t.cells.columns}) for t in tables.values()]
    alike = all(2 * len(set(frame.columns) & set(first.cells.columns)) > first.cells.width for frame in frames)
    labels = _labels(tables) if alike else None
    if labels is None:
        message = f"Which sheet? It could be {quoted(tables, 20)}."
        hint = " To read them as a history, put a year in each one's name." if alike else ""
        raise Question("sheet", message + hint, "--sheet S", tables)
    if sum(frame.height for frame in frames) > MAX_ROWS:
        raise too_many_rows()
    origins = pl.concat(table.origins.with_columns(sheet=pl.lit(name)) for name, table in tables.items())
    stacked = replace(first, cells=pl.concat(frames, how="diagonal"), origins=origins)
    return stacked.adding(titles.split(origins["sheet"].replace(labels).alias("Sheet")) if labels else ())


def _labels(tables: dict[str, Table]) -> dict[str, str] | None:
    """Return a year or gender for each table, none if each has its own years, or None if nothing tells them apart."""
    own = [{v for name in period_columns(t.sample) for v in t.cells[name].unique()} for t in tables.values()]
    if all(own) and len(set().union(*own)) == sum(map(len, own)):
        return {}
    names = {name: titles.read_title(*_RUN_ON_YEAR.sub(r" \1 ", name).split(": ")) for name in tables}
    headed = {name: titles.read_title(table.title) for name, table in tables.items()}
    for read in (names, headed):
        labels = {name: f"{title.gender or ''} {title.period or ''}".strip() for name, title in read.items()}
        dated = all(dates.PERIOD.search(label) for label in labels.values())
        gendered = all(title.gender for title in read.values())
        if len(set(labels.values())) == len(labels) and (dated or gendered):
            return labels
    return None
