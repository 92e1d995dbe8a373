"""`parity-lab import`: a staff file's headcounts by level."""

import argparse
from pathlib import Path

from parity_lab.commands.console import CommandError, read, say, write
from parity_lab.importer import command as importer
from parity_lab.importer.problems import MAX_BYTES, ImportProblem
from parity_lab.reports.csv_text import to_csv


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV, XLSX or ODS")
    importer.add_options(parser)


def run(options: argparse.Namespace) -> None:
    try:
        found = importer.import_file(read(options.file, MAX_BYTES), options)
    except ImportProblem as error:
        raise CommandError(f"{error}\nSay so with {error.flags}" if error.flags else str(error)) from None
    say(*found.notes)
    write(to_csv(importer.as_table(found)))
