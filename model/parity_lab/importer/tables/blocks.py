"""From a sheet to one table: stacked blocks are joined, and their titles become a column."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from parity_lab.importer.cells import numbers, words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.problems import MAX_ROWS, ImportProblem, quoted, too_many_rows
from parity_lab.importer.tables import header, titles
from parity_lab.importer.tables.table import Table, unused_name

_SEARCHED = 60
_MAX_BLOCKS = 500


def find_table(sheet: pl.DataFrame, header_row: int | None = None) -> Table:
    """Return the sheet's table. `header_row` counts from 1, and 0 means that there is none."""
    if header_row is not None and header_row < 0:
        raise ImportProblem("The header's row is counted from 1, and 0 means that there is none.")
    filled = _cells_in_row(sheet) > 0
    rows = (filled.arg_true() + 1).alias("row")
    top = dict(zip(rows.head(_SEARCHED), sheet[rows.head(_SEARCHED) - 1].rows(), strict=True))
    main = header.main_header_row(top) if header_row is None else header_row
    spanned = header.header_rows(top, main, look_up=header_row is None) if main in top else [main]
    rows = rows.filter(rows > spanned[-1])
    if rows.is_empty():
        raise ImportProblem("There are no rows below the header.", "--header-row N")
    if len(rows) > MAX_ROWS:
        raise too_many_rows()

    head = [sheet.row(number - 1) for number in spanned] if main else [(None,) * sheet.width]
    above = [[cell for cell in row if cell] for number, row in top.items() if number < spanned[0]]
    body, footer = _without_footer(sheet.slice(spanned[-1]).filter(filled.slice(spanned[-1])), head)
    text = "\n".join(" ".join(cells) for cells in [*above, *footer])
    origins = pl.DataFrame(rows.head(body.height)).with_columns(sheet=pl.lit(None, pl.String))
    table = Table(body, origins, main, title=text)
    if footer:
        table = table.noting(f"The lines from row {rows[body.height]} on were taken for a footer.")
    first_title = " ".join(above[-1]) if above and len(above[-1]) <= 2 else None
    table = _checked(_with_blocks(table, head, first_title))
    return replace(table, rows_of_text=len(rows) - table.cells.height)


def _cells_in_row(cells: pl.DataFrame) -> pl.Series:
    return cells.select(pl.sum_horizontal(pl.all().is_not_null())).to_series()


def _without_footer(body: pl.DataFrame, head: Sequence[header.Row]) -> tuple[pl.DataFrame, list[list[str]]]:
    footer: list[list[str]] = []
    width = sum(map(bool, header.joined(head)))
    for row in body.tail(min(50, body.height - 1)).rows()[::-1]:
        cells = [cell for cell in row if cell]
        lone = len(cells) == 1 and (body[:, row.index(cells[0])] == cells[0]).sum() == 1
        has_data = len(cells) >= width and any(cell[0].isdigit() or words.is_woman_or_man(cell) for cell in cells[1:])
        if not (lone or (words.is_remark(cells[0]) and not has_data)):
            break
        footer.insert(0, cells)
    return body.head(body.height - len(footer)), footer


def _repeats_header(body: pl.DataFrame, head: Sequence[header.Row]) -> pl.Series:
    """Return which rows hold the header's cells again, in any order. The first cell may be a block's title."""
    repeats = pl.repeat(False, body.height, eager=True)
    for row in head:
        if names := [cell for cell in row[1:] if cell]:
            columns = [name for name, cell in zip(body.columns[1:], row[1:], strict=True) if cell]
            same = pl.all_horizontal(pl.col(name).is_in(names).fill_null(False) for name in columns)
            if len(names) == 1 and row[0]:
                same &= pl.nth(0).eq_missing(row[0])
            repeats |= body.select(same).to_series()
    return repeats


def _titles(body: pl.DataFrame, repeats: pl.Series, width: int) -> tuple[pl.Series, pl.Series]:
    """Return which rows are titles, and their text.

    A title is a short row just above a header, or a lone cell that is neither a figure nor a value of its column.
    """
    cells_in_row = _cells_in_row(body)
    lone = cells_in_row == 1
    title = (cells_in_row <= 2) & (cells_in_row < width) & repeats.shift(-1, fill_value=False)
    for i, cells in enumerate(body if lone.any() else ()):
        own = lone & cells.is_not_null()
        if own.any() and not (i and numbers.mostly_numbers(cells)):
            title |= own & ~cells.is_in(cells.filter(~lone).drop_nulls().implode()).fill_null(False)
    title &= ~repeats
    text = pl.repeat(None, body.height, dtype=pl.String, eager=True).alias("Block")
    if title.any():
        text[title.arg_true()] = (
            body.filter(title).select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()
        )
    return title, text


def _with_blocks(table: Table, head: Sequence[header.Row], first_title: str | None) -> Table:
    body = table.cells
    repeats = _repeats_header(body, head)
    is_title, block = _titles(body, repeats, sum(map(bool, head[-1])))
    corners = body[:, 0].filter(repeats).drop_nulls()
    titles_are_in_corners = len(head) == 1 and head[0][0] and (corners != head[0][0]).any()
    if titles_are_in_corners:
        block = block.zip_with(~repeats, body[:, 0])
        first_title, head = head[0][0], [(None, *head[0][1:])]
    block = block.forward_fill()
    if block.null_count() < len(block):
        block = block.fill_null(first_title or "")

    headings = header.joined(head)
    names: list[str] = []
    for i, parts in enumerate(headings, 1):
        # Polars would take a name such as * or ^a$ for a pattern.
        names.append(unused_name(" ".join(parts).lstrip("^*")[:200] or f"Column {i}", names))
    cells = _in_header_order(body, head[0], repeats) if len(head) == 1 else body
    cells = cells.rename(dict(zip(cells.columns, names, strict=True)))
    data = ~(repeats | is_title)
    if not data.any():
        raise ImportProblem("There are no rows below the header.", "--header-row N")
    cells, named = cells.filter(data), dict(zip(names, headings, strict=True))
    cells = cells.select(column for column in cells if named[column.name] or column.null_count() < len(column))
    kept = {name: named[name] for name in cells.columns}
    table = Table(cells, table.origins.filter(data), table.header_row, kept, table.title, table.notes)
    if found := distinct(block.filter(is_title)):
        table = table.noting(f"Read as titles, as their rows hold nothing else: {quoted(found)}.")
    block = block.filter(data)
    return table.adding(titles.split(block)) if 1 < block.n_unique() <= _MAX_BLOCKS else table


def _in_header_order(body: pl.DataFrame, head: header.Row, repeats: pl.Series) -> pl.DataFrame:
    """Put each block's columns in the order of the first block's."""
    starts = repeats.arg_true().to_list()
    if all(row[1:] == tuple(head[1:]) for row in body.filter(repeats).unique().rows()):
        return body
    blocks = [body.head(starts[0])]
    for start, end in zip(starts, [*starts[1:], body.height], strict=True):
        own, block = body.row(start), body[start:end]
        order = [own.index(name, 1) if i and name and name in own[1:] else i for i, name in enumerate(head)]
        blocks.append(pl.DataFrame({name: block[:, i] for name, i in zip(body.columns, order, strict=True)}))
    return pl.concat(blocks)


def _checked(table: Table) -> Table:
    """Refuse a header among the data, and a number that a stray separator has pushed past the last column."""
    *others, last = table.headings
    first = table.cells[:, 0]
    if (
        len(again := (first == first.name).arg_true())
        and len(again) < len(first) / 3
        and words.LEVEL.occur_in(first.name)
    ):
        raise ImportProblem(
            f"{table.source(again[0])} starts another table, with other columns. Give all blocks the same."
        )
    if not table.headings[last] and len(others) > 1 and all(table.headings[name] for name in others):
        spilled = table.cells[last].str.contains(r"^\d").arg_true()
        if len(spilled):
            raise ImportProblem(
                f"{table.source(spilled[0])} has more cells than the header. If a cell holds the separator, "
                "as 1,200 does, put it in quotes; otherwise give the last column a name."
            )
    return table
