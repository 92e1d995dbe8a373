"""Staff files made for the tests, in the shapes that real ones have."""

import argparse
import io
import shlex

import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text

from parity_lab.commands import import_
from parity_lab.study.errors import StudyError

import_.add_options(PARSER := argparse.ArgumentParser())

RIGHT = [("Analyst", 12, 9, 0), ("Manager", 5, 7, 0), ("Director", 2, 4, 0)]
IN_ORDER = "--levels Analyst,Manager,Director"


def run(data, flags=""):
    """Return the import and its table. `data` is a file's content, or a dict of several by name."""
    files = data if isinstance(data, dict) else {"staff": data}
    files = {name: own.encode() if isinstance(own, str) else own for name, own in files.items()}
    return import_.imported(files, PARSER.parse_args(["staff", *shlex.split(flags)]))


def imported(data, flags=""):
    return run(data, flags)[0]


def counts(data, flags=""):
    return run(data, flags)[1].rows()


def history(data, flags=""):
    """Return the history table before its pay is pooled."""
    return imported(data, f"--history {flags}").totals.history().drop("part", "paid", strict=False)


def remarks(data, flags=""):
    return " ".join(imported(data, flags).remarks())


def asked(data, flags=""):
    """Return the questions or the error that stop the import."""
    with pytest.raises(StudyError) as caught:
        run(data, f"--history {flags}")
    return str(caught.value)


def right_at_once_or_after(answer, data, expected=RIGHT):
    """With no answer the file must be right at once. Otherwise it must ask, and name the answer's first option."""
    if answer:
        assert answer.split()[0] in asked(data)
    assert counts(data, answer) == expected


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
