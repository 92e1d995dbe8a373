"""Staff files made for the tests, in the shapes that real ones have."""

import argparse
import io

import xlsxwriter
from odf import opendocument, table, text

from parity_lab.importer import command


def imported(data, *flags):
    parser = argparse.ArgumentParser()
    command.add_options(parser)
    return command.import_file(data.encode() if isinstance(data, str) else data, parser.parse_args(flags))


def counts(data, *flags):
    return [tuple(level[:4]) for level in imported(data, *flags).levels]


def xlsx(**sheets):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(i, 0, row)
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
