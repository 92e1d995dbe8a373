"""Reads a workbook from standard input, and writes its sheets' rows to standard output.

This runs as a process of its own. A few kilobytes of spreadsheet can describe billions of cells, and the reader would
try to allocate them and abort. Here that ends only this process.

Calamine reads the cells. It shows an error, or a formula that was never computed, as a blank, and joins a raised
footnote mark to the number before it. Either would change a count, so those cells are looked up separately.
"""

import io
import pickle
import re
import sys
from collections.abc import Iterator
from datetime import timedelta
from xml.etree import ElementTree
from zipfile import ZipFile

Misread = Iterator[tuple[str, int, int, str]]
"""Cells that calamine misreads: the sheet's name, the row and the column from 0, and the right text."""

EXACT = "\u2060"
"""Ends a fraction that a workbook held as a number, so that its point is never taken for a mark of thousands."""
BETWEEN_CELLS = "\x1f"
_NOT_COMPUTED = "#NOT COMPUTED"
_UNCOMPUTED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def text_of(cell: object) -> str:
    """Return a cell as text that keeps its type: a fraction is marked as exact, and a duration is its hours."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell}{EXACT}"
    return text_of(cell.total_seconds() / 3600) if isinstance(cell, timedelta) else str(cell)


def misread_in_xlsx(data: bytes) -> Misread:
    import openpyxl  # which sees all that calamine does not, at a tenth of its speed
    from openpyxl.cell.rich_text import CellRichText, TextBlock

    values = openpyxl.load_workbook(io.BytesIO(data), data_only=True, rich_text=True)
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True):
        for written in (cell for row in sheet.rows for cell in row if cell.value is not None):
            cell = values[sheet.title].cell(written.row, written.column)
            place = sheet.title, written.row - 1, written.column - 1
            if cell.data_type == "e" or (cell.value is None and cell.data_type == "n"):
                yield *place, str(cell.value or _NOT_COMPUTED)
            elif isinstance(cell.value, CellRichText):
                runs = (run for run in cell.value if not (isinstance(run, TextBlock) and run.font.vertAlign))
                yield *place, "".join(map(str, runs))


def misread_in_xls(data: bytes) -> Misread:
    import xlrd

    for sheet in xlrd.open_workbook(file_contents=data, logfile=sys.stderr):
        for row, cells in enumerate(sheet.get_rows()):
            for column, cell in enumerate(cells):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    yield sheet.name, row, column, xlrd.error_text_from_code[cell.value]


def misread_in_ods(content: bytes) -> Misread:
    def positions(elements: Iterator[ElementTree.Element], way: str) -> Iterator[tuple[range, ElementTree.Element]]:
        end = 0
        for element in elements:
            start, end = end, end + int(element.get(f"{_TABLE}number-{way}-repeated", 1))
            yield range(start, end), element

    for sheet in ElementTree.fromstring(content).iter(f"{_TABLE}table"):
        for rows, cells in positions(sheet.iter(f"{_TABLE}table-row"), "rows"):
            for columns, cell in positions(iter(cells), "columns"):
                text = cell.findtext("{*}p") or ""  # up to any span, such as a raised mark
                if "error" in cell.attrib.values() or (text.isdigit() and cell.find("{*}p/{*}span") is not None):
                    yield from ((sheet.attrib[f"{_TABLE}name"], row, at, text) for row in rows for at in columns)


def read(data: bytes, most_unpacked: int, most_cells: int, most_rows: int) -> list[tuple[str, list[str], bool]] | str:
    """Return each sheet's name, its rows and whether it is hidden, or else the name of the limit that it is over."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum  # only ever in this process

    misread: Misread = iter(())
    if data.startswith(b"PK"):
        archive = ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > most_unpacked:
            return "unpacked"
        for name in archive.namelist():
            xml = archive.read(name) if name.endswith(".xml") else b""
            if xml.count(b"</c></row>") > most_rows:  # an empty cell has no closing tag
                return "rows"
            if name == "content.xml" and re.search(rb'"error"|[0-9]<text:span', xml):
                misread = misread_in_ods(xml)
            elif b' t="e"' in xml or b'"superscript"' in xml or (b"<f" in xml and _UNCOMPUTED.search(xml)):
                misread = misread_in_xlsx(data)
    else:
        misread = misread_in_xls(data)
    mended: dict[tuple[str, int], dict[int, str]] = {}
    for name, row, column, text in misread:
        mended.setdefault((name, row), {})[column] = text

    workbook, sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)), []
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or (sheet := workbook.get_sheet_by_name(about.name)).end is None:
            continue
        if (most_cells := most_cells - (sheet.end[0] + 1) * (sheet.end[1] + 1)) < 0:
            raise MemoryError
        rows, first_column = [], sheet.end[1] + 1 - sheet.width
        for row, cells in enumerate(sheet.iter_rows()):
            texts = [cell if type(cell) is str else text_of(cell) for cell in cells]
            if own := mended.get((about.name, row)):
                texts = [own.get(column, text) for column, text in enumerate([*texts, ""], first_column)]
            rows.append(BETWEEN_CELLS.join(texts))
        sheets.append((about.name, rows, about.visible != SheetVisibleEnum.Visible))
    return sheets


def main(memory: int, *limits: int) -> None:
    if sys.platform == "linux":  # Windows has no such limits, and macOS does not apply this one to mapped memory
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    pickle.dump(read(sys.stdin.buffer.read(), *limits), sys.stdout.buffer)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
