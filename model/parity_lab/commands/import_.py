"""`parity-lab import`: a staff file's headcounts by level, or its history. `fit` shares its options for the file."""

import argparse
from pathlib import Path

import polars as pl

from parity_lab.baselines.privacy import safe_gap, with_history_pooled, with_parts_pooled
from parity_lab.commands import check_outputs, say, write
from parity_lab.importer.files import MAX_BYTES, read_files
from parity_lab.importer.reading import Reading, choices_of, flag, told_by
from parity_lab.importer.steps import Import, adding_up, split, split_notes
from parity_lab.importer.tally import IS_LATEST, Totals
from parity_lab.output import CSV_ENCODING, to_csv
from parity_lab.saving import read_up_to, save
from parity_lab.study import GENDERS, StudyError, unused_name

_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
_WORKING_COLUMNS = ("paid", "is_own", "borrowed")


def add_file_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how to read a staff file. They are a `Reading`'s fields."""
    group = parser.add_argument_group("how to read the file", "Repeat an option to give it several values.")
    group.add_argument("--strict", action="store_true", help="exit with status 2 in place of any guess")
    group.add_argument("--reading", type=Path, metavar="FILE.json", help="a saved reading, which other options change")
    group.add_argument("--save-reading", type=Path, metavar="FILE.json", help="save the reading, to give it again")
    for name, field in Reading.model_fields.items():
        if name != "version":
            group.add_argument(
                flag(name),
                action="append" if isinstance(field.default, list | dict) else "store",
                choices=choices_of(name) or None,
                metavar=field.title or (None if choices_of(name) else "N"),
                help=field.description,
            )


def told_in(options: argparse.Namespace) -> Reading:
    """Return what the options say of how to read the file."""
    return told_by(options.reading, **{name: getattr(options, name, None) for name in Reading.model_fields})


def deliver(options: argparse.Namespace, text: str, reading: Reading, encoding: str = "utf-8") -> None:
    """Print the text or save it, and save the reading if that was asked for."""
    if options.save_reading:
        save(options.save_reading, reading.saved())
    if options.output:
        save(options.output, text.encode(encoding))
    else:
        write(text)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="CSV, TSV, XLSX, XLS or ODS")
    parser.add_argument("--history", action="store_true", help="print every year, with flows and pay, for fit")
    parser.add_argument("--by", metavar="COL", help="split by this column, and print a first column, part")
    parser.add_argument("--crossed", action="store_true", help="with --by, print each crossed group's shares")
    parser.add_argument("--output", type=Path, metavar="FILE.csv", help="save the table in place of printing it")
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    check_outputs(options.files, options.output, options.save_reading)
    if options.output and options.output.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise StudyError("import saves CSV, not a workbook. Give --output a name that ends in .csv.")
    if options.crossed and (options.by is None or options.history):
        raise StudyError("--crossed needs --by COL, and prints the latest year, so it does not go with --history.")
    are_distinct = len({path.name for path in options.files}) == len(options.files)
    files = {path.name if are_distinct else str(path): read_up_to(path, MAX_BYTES) for path in options.files}
    found, table = imported(files, options)
    say(*found.remarks())
    deliver(options, to_csv(table), found.reading, CSV_ENCODING)


def imported(files: dict[str, bytes], options: argparse.Namespace) -> tuple[Import, pl.DataFrame]:
    """Return the import, and the table that the options ask for: of the whole, by part, or of crossed groups."""
    told = told_in(options).with_options(sum=options.by)
    found = Import(read_files(files), told, options.history)
    whole, notes = found.settled(options.strict, needs_pay=options.history), found.notes
    history = whole.history()
    if found.questions:
        notes += [f"There is no pay gap until this is answered: {own}" for own in found.questions]
    elif gap := found.pay_gap and safe_gap(found.pay_gap, history.filter(IS_LATEST)):
        notes.append(f"Pay gap today: mean {gap.mean:z.1%}, median {gap.median:z.1%}. This is not a statutory return.")
        if within := ", ".join(f"{level} {own:z.1%}" for level, own in gap.within_levels.items()):
            notes.append(f"Mean gap within levels: {within}.")
    if not options.history and history["year"].n_unique() > 1:
        notes.append(f"These are the headcounts of {history['year'][-1]}, the latest. --history prints all years.")
    if not options.history and whole.groups != GENDERS:
        notes.append(f'Column women counts "{whole.groups.first}", and column men counts "{whole.groups.second}".')

    totals = whole
    if options.by is not None:
        totals = split(found, options.by)
        notes += split_notes(whole, totals, options.by)
    if options.crossed:
        return found, _crossed(whole, totals, options.by, notes)
    table = totals.history() if options.history else totals.headcounts()
    if "pay" in table:
        table = with_history_pooled(table) if totals is whole else with_parts_pooled(table, history)
    if totals is whole:
        table = table.drop("part", strict=False)
    return found, table.drop(_WORKING_COLUMNS, strict=False)


def _crossed(whole: Totals, parts: Totals, by: str, notes: list[str]) -> pl.DataFrame:
    """Return the crossed groups' table as the page shows it."""
    from parity_lab.diagnosis.splitting import crossing  # which needs SciPy, and that is slow to import

    found = crossing(adding_up(whole, parts), by, whole.headcounts().select("women", "men").rows()).picture()
    notes += [found.headline, *found.notes]
    header: list[str] = []
    for name in found.table.header:
        header.append(unused_name(name, header))
    return pl.DataFrame([list(map(str, row)) for row in found.table.rows], header, orient="row")
