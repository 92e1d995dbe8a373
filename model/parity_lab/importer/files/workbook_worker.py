"""Reads a workbook from standard input, and writes its sheets as CSV to standard output.

This runs as a process of its own. A few kilobytes of spreadsheet can describe billions of cells, and
the reader would try to allocate them and abort; here that ends only this process.
"""

import csv
import html
import io
import pickle
import re
import sys
import zipfile
import zlib
from collections import Counter
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_RAISED_RUN = re.compile(rb'<r>\s*<rPr>(?:(?!</rPr>).){0,999}?"superscript".*?</r>', re.DOTALL)
_RAISED_STYLE = re.compile(rb'style:name="([^"]+)"[^>]*>\s*<style:text-properties[^>]*text-position="(?:super|[1-9])')
_HIDDEN_ROW = re.compile(rb' hidden="(?:1|true)"')
_ERROR_CELL = re.compile(rb' t="e"(?=[^<]*>(?:<f[^<]*(?:</f>)?)?<v>)| office:string-value=""(?=[^<]*"error")')
_ODS_PART = re.compile(
    rb'<table:table [^>]*?table:name="(?P<sheet>[^"]*)"'
    rb'|<table:table-row (?P<row>[^>]*visibility="(?:collapse|filter)"[^>]*)(?<!/)>(?P<cells>.*?)</table:table-row>',
    re.DOTALL,
)
_REPEATED = re.compile(rb'number-rows-repeated="(\d+)"')


class TooManyRows(Exception):
    pass


def without_footnote_marks(xml: bytes) -> bytes:
    """Remove raised text. The cell reader would join a raised 1 to the 12 before it."""
    if b'"superscript"' in xml:
        return _RAISED_RUN.sub(b"", xml)
    for style in _RAISED_STYLE.findall(xml) if b"text-position" in xml else ():
        xml = re.sub(rb'<text:span text:style-name="%s">[^<]*</text:span>' % re.escape(style), b"", xml)
    return xml


def with_errors_as_text(xml: bytes) -> bytes:
    """Make a cell such as #VALUE! plain text, as it is in a CSV file. The cell reader would leave it blank."""
    if b' t="e"' not in xml and b'"error"' not in xml:
        return xml
    return _ERROR_CELL.sub(lambda found: b' t="str"' if found[0] == b' t="e"' else b"", xml)


def hidden_ods_rows(xml: bytes) -> Counter[str]:
    """Count each sheet's hidden rows that hold anything. One element can stand for several rows."""
    hidden: Counter[str] = Counter()
    sheet = ""
    for found in _ODS_PART.finditer(xml):
        if found["sheet"] is not None:
            sheet = html.unescape(found["sheet"].decode())
        elif b"value-type" in found["cells"]:
            hidden[sheet] += int(repeated[1]) if (repeated := _REPEATED.search(found["row"])) else 1
    return hidden


def sheet_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return the name of the sheet in each part of an XLSX file, by the part's file name."""
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.get("Target", "").rpartition("/")[2] for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {parts.get(v, ""): s.get("name", "") for s in sheets for k, v in s.items() if k.endswith("}id")}


def look_inside(data: bytes, most_rows: int) -> tuple[bytes, Counter[str]]:
    """Return the workbook mended for the cell reader, and each sheet's hidden rows, which that cannot see."""
    hidden: Counter[str] = Counter()
    mended = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = sheet_names(archive)
        for part in archive.namelist():
            name = names.get(part.rpartition("/")[2])
            if name is None and not part.endswith(("sharedStrings.xml", "content.xml")):
                continue
            xml = archive.read(part)
            if xml.count(b"</c></row>") > most_rows:  # an empty cell has no closing tag
                raise TooManyRows
            if name is not None:
                hidden[name] = len(_HIDDEN_ROW.findall(xml, max(0, xml.find(b"<sheetData"))))
            if part == "content.xml":
                hidden += hidden_ods_rows(xml)
            if (plain := with_errors_as_text(without_footnote_marks(xml))) != xml:
                mended[part] = plain
        if mended:
            with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as output:
                for part in archive.namelist():
                    output.writestr(part, mended.get(part) or archive.read(part))
            data = copy.getvalue()
    return data, hidden


def read(data: bytes, most_cells: int, most_rows: int) -> list[tuple[str, bytes, bool, int]]:
    data, hidden_rows = look_inside(data, most_rows) if data.startswith(b"PK") else (data, Counter())
    workbook, sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)), []
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or (sheet := workbook.get_sheet_by_name(about.name)).end is None:
            continue
        if (most_cells := most_cells - (sheet.end[0] + 1) * sheet.width) < 0:
            raise MemoryError
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        writer.writerow(range(sheet.width))
        writer.writerows(sheet.iter_rows())
        hidden = about.visible != SheetVisibleEnum.Visible
        sheets.append((about.name, text.getvalue().encode(), hidden, hidden_rows[about.name]))
    return sheets


def main(memory: int, most_cells: int, most_rows: int) -> None:
    if sys.platform == "linux":  # Windows has no such limits, and macOS does not apply this one to mapped memory
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    result: object
    try:
        result = read(sys.stdin.buffer.read(), most_cells, most_rows)
    except TooManyRows:
        result = "rows"
    except CalamineError as error:
        result = "cells" if "limit" in str(error) else "damaged"
    except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, RuntimeError, ValueError):
        result = "damaged"
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
