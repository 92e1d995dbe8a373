"""Staff files made for the tests, in the shapes that real ones have."""

import argparse
import io

import xlsxwriter
import xlwt
from odf import opendocument, table, text

from parity_lab.commands import import_
from parity_lab.importer.files.sheets import read_files

import_.add_options(PARSER := argparse.ArgumentParser())

RIGHT = [("Analyst", 12, 9, 0), ("Manager", 5, 7, 0), ("Director", 2, 4, 0)]


def imported(data, *flags):
    """`data` is a file's content, or a dict of several by name."""
    files = data if isinstance(data, dict) else {"staff": data}
    sheets = read_files({name: own.encode() if isinstance(own, str) else own for name, own in files.items()})
    return import_.imported(sheets, PARSER.parse_args(["staff", *flags]))


def counts(data, *flags):
    return imported(data, *flags).table.rows()


def history(data, *flags):
    return imported(data, "--history", *flags).table.drop("paid", strict=False)


def notes(data, *flags):
    return " ".join(imported(data, *flags).record.lines)


def guesses(data, *flags):
    return imported(data, *flags).record.guesses


def xlsx(decorate=None, /, **sheets):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(i, 0, row)
            if decorate:
                decorate(book, sheet)
    return output.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            sheet.write(i, j, value)
    book.save(output := io.BytesIO())
    return output.getvalue()


def ods(rows, repeat=1):
    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for values in rows:
        row = table.TableRow(numberrowsrepeated=repeat)
        for value in values:
            kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            cell = table.TableCell(numbercolumnsrepeated=min(repeat, 900), **kind)
            cell.addElement(text.P(text=str(value)))
            row.addElement(cell)
        sheet.addElement(row)
    document.spreadsheet.addElement(sheet)
    document.write(output := io.BytesIO())
    return output.getvalue()
