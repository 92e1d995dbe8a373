"""Suggesting where the table is: its sheets, its header, and its merged cells."""

from collections import Counter
from collections.abc import Sequence

from parity_lab.importer.cells import NUMBER, PERIOD, WITHHELD, key
from parity_lab.importer.files import Sheet
from parity_lab.importer.reading import Options, Question, quoted
from parity_lab.importer.suggest import words
from parity_lab.importer.suggest.draft import Draft
from parity_lab.importer.table import Table, one_table

_ROWS_SEEN = 120
_OF_GENDER = words.GENDER | words.WOMEN | words.MEN | words.Words("f")
_OF_A_SLICE = words.WOMEN | words.MEN | words.LEAVE | words.ACTIVE | words.STAFF
Row = Sequence[str | None]


def suggest_table(sheets: Sequence[Sheet], draft: Draft) -> Table:
    """Return the table that the sheets hold."""
    files = dict.fromkeys(sheet.file for sheet in sheets)
    chosen = [sheet for file in files for sheet in _chosen([own for own in sheets if own.file == file], draft)]
    rows = chosen[0].cells.head(_ROWS_SEEN).rows()
    draft.suggest(header_row=_header_row(rows))
    draft.suggest(header_rows=_header_depth(rows, draft.reading.header_row))
    table = one_table(chosen, draft.reading)

    last = [column for column in table if column.heading][-1:]
    if last and not any(last[0].heading) and 2 * last[0].cells.count() <= len(table):
        row = table.facts["row"].filter(last[0].cells.is_not_null())[0]
        text = f"Row {row} has more cells than the header. A comma in a name or a number may have split a cell."
        draft.doubt("long-rows", text, "The extra cells do not matter")
    draft.spell_columns(table, ["fill"])
    draft.suggest(fill=_merged(table))
    return table.filled(draft.reading.fill)


def _chosen(sheets: list[Sheet], draft: Draft) -> list[Sheet]:
    """Return one file's sheets that were named, or else those with a table, if they are one or are slices of one."""
    if told := [sheet for sheet in sheets if key(sheet.name) in map(key, draft.told.sheet)]:
        return told
    tables = [sheet for sheet in sheets if not sheet.hidden] or sheets
    if len(tables) > 1:
        tables = [sheet for sheet in tables if any(map(_OF_GENDER.occur_in, _top_lines(sheet, 20)))] or tables
    are_slices = all(PERIOD.search(sheet.name) or _OF_A_SLICE.make_up(sheet.name) for sheet in tables)
    if (draft.told.sheet and sheets[0].name) or (len(tables) > 1 and not are_slices):
        answers: dict[str, Options] = {
            f"{sheet.name}: {max(_top_lines(sheet, 2), key=len)[:100]}": {"sheet": sheet.name} for sheet in tables[:12]
        }
        answers["All of these"] = {"sheet": [sheet.name for sheet in tables[:12]]}
        raise Question(f"Which sheet has the staff? It has {quoted(own.name for own in sheets)}.", answers, "sheet")
    if hidden := [sheet.name for sheet in sheets if sheet.hidden > tables[0].hidden]:
        draft.notes.append(f"Hidden sheets were not read: {quoted(hidden)}.")
    return tables


def _top_lines(sheet: Sheet, rows: int) -> list[str]:
    return [sheet.name, *(", ".join(filter(None, row)) for row in sheet.cells.head(rows).rows())]


def _header_row(rows: Sequence[Row]) -> int:
    """Return the number of the last row that is no title, above the first row of data, or 0."""
    filled = [[text for text in row if text] for row in rows]
    has_amount = [any(map(_is_amount, texts)) for texts in filled]
    # A row with no amount is data too if it shares a label with rows that have one, or one recurs where few have any.
    few = sum(has_amount) < len(rows) / 4
    uses = Counter(
        cell for row, own in zip(rows, has_amount, strict=True) if own or few for cell in enumerate(row) if cell[1]
    )
    least = max(1, len(rows) / 8) if few else 0
    has_amount = [
        own or any(uses[cell] > least for cell in enumerate(row)) for row, own in zip(rows, has_amount, strict=True)
    ]
    widest = sorted(map(len, filled))[-2:][0]
    data = [
        at
        for at, texts in enumerate(filled)
        if has_amount[at] and len(texts) > widest / 2 and not any(map((words.GENDER | words.LEVEL).make_up, texts))
    ]
    # A title such as "Exported:, 3 May" looks like data, but a full row of headings follows it.
    heading = next((at for at, texts in enumerate(filled[:12]) if len(texts) >= widest and at not in data), -1)
    if sum(at < heading for at in data) < 3:
        data = [at for at in data if at > heading]
    return max((at + 1 for at in range(data[0] if data else heading + 1) if any(rows[at][1:])), default=0)


def _is_amount(text: str) -> bool:
    return bool(NUMBER.fullmatch(text) or WITHHELD.fullmatch(text)) and not PERIOD.fullmatch(text)


def _header_depth(rows: Sequence[Row], last: int) -> int:
    """Return how many rows it takes to give each column a heading of its own."""
    depth = 1
    while depth < last <= len(rows) and any((upper := rows[last - depth - 1])[1:]):
        headings = list(zip(*rows[last - depth : last], strict=True))
        named = [heading for heading in headings if any(heading)]
        names_more = any(text and not any(heading) for text, heading in zip(upper, headings, strict=True))
        if len(set(named)) == len(named) and not names_more:
            break
        depth += 1
    return depth


def _merged(table: Table) -> list[str]:
    """Return the first columns, for as long as they are largely blank and never give a label twice in a row."""
    merged = []
    for column in list(table)[:-1]:
        cells = column.cells
        if cells[0] is None or cells.null_count() < max(2, len(cells) / 3) or (cells == cells.shift()).any():
            break
        if not (column.is_dates or (words.LEAVE | words.STATUS).occur_in(column.name)):
            merged.append(column.name)
    return merged
