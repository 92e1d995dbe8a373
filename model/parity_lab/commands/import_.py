"""`parity-lab import`: a staff file's headcounts by level, or its history."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from parity_lab.commands.console import CommandError, check_output, read, say, write
from parity_lab.commands.file_options import add_file_options, file_answers
from parity_lab.fitting.pooled_pay import safe_gap, with_history_pooled, with_parts_pooled
from parity_lab.importer.choices import Choices
from parity_lab.importer.files.sheets import Sheet, read_files
from parity_lab.importer.parts.printed import headcounts_by_part, history_by_part, import_parts
from parity_lab.importer.problems import MAX_BYTES, ImportProblem
from parity_lab.importer.steps import Imported, import_sheets
from parity_lab.reports.csv_text import csv_file, to_csv
from parity_lab.saving import save
from parity_lab.study.history_table import PayGap

_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="CSV, TSV, XLSX, XLS or ODS; one a year")
    parser.add_argument("--history", action="store_true", help="print every year, with flows and pay, for fit")
    parser.add_argument("--by", metavar="COL", help="split by this column, and print a first column, part")
    parser.add_argument("--crossed", action="store_true", help="with --by, print each crossed group's shares")
    parser.add_argument("--output", type=Path, metavar="FILE.csv", help="save the table in place of printing it")
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    check_output(options.output, options.files)
    if options.output and options.output.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise CommandError("import saves CSV, not a workbook. Give --output a name that ends in .csv.")
    if options.crossed and (options.by is None or options.history):
        raise CommandError("--crossed needs --by COL, and prints the latest year, so it does not go with --history.")
    names = [path.name for path in options.files]
    names = names if len(set(names)) == len(names) else list(map(str, options.files))
    try:
        sheets = read_files({name: read(path, MAX_BYTES) for name, path in zip(names, options.files, strict=True)})
        found = imported(sheets, options)
    except ImportProblem as error:
        raise CommandError(error.with_flags) from None
    gap = found.pay_gap and found.today is not None and safe_gap(found.pay_gap, found.today)
    say(*(_pay_lines(gap) if gap else ()), *found.record.lines)
    table = with_history_pooled(found.table) if "pay" in found.table and options.by is None else found.table
    text = to_csv(table.drop("paid", "is_own", "borrowed", strict=False))
    if options.output:
        save(options.output, csv_file(text))
    else:
        write(text)


def imported(sheets: Sequence[Sheet], options: argparse.Namespace) -> Imported:
    """Import the sheets as the options ask: as a whole, split by a column, or as crossed groups."""
    choices = Choices(history=options.history).with_options(**file_answers(options))
    if options.by is None:
        return import_sheets(sheets, choices, options.strict)
    whole, totals = import_parts(sheets, choices, options.by, options.strict)
    if options.crossed:
        from parity_lab.commands.crossed import with_crossed_table  # it needs SciPy, which is slow to import

        return with_crossed_table(whole, totals)
    table = history_by_part(totals) if options.history else headcounts_by_part(totals)
    return whole._replace(table=with_parts_pooled(table, whole.table) if "pay" in table else table)


def _pay_lines(gap: PayGap) -> list[str]:
    lines = [f"Pay gap today: mean {gap.mean:z.1%}, median {gap.median:z.1%}. This is not a statutory return."]
    if within := ", ".join(f"{level} {own:z.1%}" for level, own in gap.within_levels.items()):
        lines.append(f"Mean gap within levels: {within}.")
    return lines
