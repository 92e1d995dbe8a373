"""`parity-lab import`: a staff file's headcounts by level, or its history."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from parity_lab.commands.console import CommandError, check_output, positive, read, say, write
from parity_lab.importer import levels, reading
from parity_lab.importer.cells import words
from parity_lab.importer.choices import ROLES, Choices
from parity_lab.importer.files.sheets import Sheet, read_files
from parity_lab.importer.problems import MAX_BYTES, ImportProblem
from parity_lab.importer.tables.stack import one_table
from parity_lab.reports.csv_text import csv_file, to_csv
from parity_lab.saving import save

_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")


def add_options(parser: argparse.ArgumentParser) -> None:
    def repeatable(flag: str, metavar: str, meaning: str) -> None:
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{meaning} (repeatable)")

    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="CSV, TSV, XLSX, XLS or ODS; one a year")
    parser.add_argument("--history", action="store_true", help="print every year, with flows and pay, for fit")
    parser.add_argument("--output", type=Path, metavar="FILE.csv", help="save the table in place of printing it")
    parser.add_argument("--sheet", metavar="S", help="the workbook's sheet")
    parser.add_argument("--header-row", type=int, metavar="N", help="the header's row, from 1 (0: no header)")
    for role, meaning in ROLES.items():
        parser.add_argument(f"--{role}", dest=role, metavar="COL", help=f"the column that holds {meaning}")
    repeatable("--where", "COL=VALUE", "keep only these rows")
    for gender in ("women", "men"):
        repeatable(f"--{gender}-value", "VALUE", f"a value of the gender column that means {gender}")
    repeatable("--group", "NAME=A,B", "in place of genders, a group and its values; the first is followed")
    repeatable("--left-value", "VALUE", "a status of people who have left")
    parser.add_argument("--dates", choices=["day-first", "month-first"], help="how to read 03/04/2024")
    parser.add_argument("--as-of", type=date.fromisoformat, metavar="YYYY-MM-DD", help="the day of the export")
    parser.add_argument("--unit", type=positive, metavar="N", help="how many people a count of 1 stands for")
    repeatable("--level-total", "LEVEL=N", "a level's headcount, for a table of percentages")
    repeatable("--merge", "NAME=A,B", "make one level of several")
    parser.add_argument("--merge-to", type=positive, metavar="N", help="merge small neighbours down to N levels")
    parser.add_argument("--levels", metavar="A,B,C", help="the levels to keep, entry level first")


def run(options: argparse.Namespace) -> None:
    check_output(options.output, options.files)
    if options.output and options.output.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise CommandError("import saves CSV, not a workbook. Give --output a name that ends in .csv.")
    names = [path.name for path in options.files]
    names = names if len(set(names)) == len(names) else list(map(str, options.files))
    try:
        sheets = read_files({name: read(path, MAX_BYTES) for name, path in zip(names, options.files, strict=True)})
        found = imported(sheets, options)
    except ImportProblem as error:
        raise CommandError(f"{error}\nSay so with {error.flags}" if error.flags else str(error)) from None
    say(*found.notes)
    if gap := found.pay_gap:
        say(f"Pay gap today: mean {gap.mean:.1%}, median {gap.median:.1%}. This is not a statutory return.")
    text = to_csv(found.table)
    if options.output:
        save(options.output, csv_file(text))
    else:
        write(text)


def imported(sheets: Sequence[Sheet], options: argparse.Namespace) -> reading.Imported:
    """Return the table that the options ask for.

    --group, --merge and --levels are split only once the file's names are known, since a name may contain a comma.
    """
    choices = _choices(options)
    table = one_table(sheets, choices)
    values = [value for cells in table.sample for value in cells.drop_nulls().unique()] if options.group else []
    if options.group:
        choices = replace(choices, groups=_named_lists(options.group, [*values, *table.cells.columns]))
    tally = reading.sum_up(table, choices)
    names = [*tally.counts["level"].unique()]
    merge = _named_lists(options.merge, names)
    chosen = None if options.levels is None else _split(options.levels, [*names, *merge])
    return reading.finish(tally, levels.propose(tally, choices.history), replace(choices, merge=merge, levels=chosen))


def _choices(options: argparse.Namespace) -> Choices:
    where: dict[str, list[str]] = {}
    for condition in options.where:
        name, equals, value = condition.partition("=")
        if not equals:
            raise ImportProblem(f'"{condition}" is not a filter.', "--where COL=VALUE")
        where.setdefault(name, []).append(value)
    totals = [text.rpartition("=") for text in options.level_total]
    if not all(name and number.strip().isdecimal() for name, _, number in totals):
        raise ImportProblem("A level's total needs its name and a whole number.", "--level-total LEVEL=N")
    genders = {"women": options.women_value, "men": options.men_value}
    if options.group and any(genders.values()):
        raise ImportProblem("--group takes the place of --women-value and --men-value, so give one or the other.")
    return Choices(
        sheet=options.sheet,
        header_row=options.header_row,
        columns={role: name for role in ROLES if (name := getattr(options, role)) is not None},
        where=where,
        groups={gender: values for gender, values in genders.items() if values},
        left=options.left_value or None,
        day_first=None if options.dates is None else options.dates == "day-first",
        as_of=options.as_of,
        unit=options.unit,
        totals={name: int(number) for name, _, number in totals},
        merge_to=options.merge_to,
        history=options.history,
    )


def _named_lists(texts: Iterable[str], known: Sequence[str]) -> dict[str, list[str]]:
    """Parse options of the form NAME=A,B into lists by name. NAME alone means NAME=NAME."""
    lists: dict[str, list[str]] = {}
    for text in texts:
        name, _, members = text.partition("=")
        if not name.strip():
            raise ImportProblem(f'"{text}" needs a name before the =.')
        lists.setdefault(name.strip(), []).extend(_split(members or name, known))
    return lists


def _split(text: str, names: Sequence[str]) -> list[str]:
    """Split at commas, except those inside a known name."""
    known = {words.key(name) for name in names if "," in name}
    parts, found = text.split(","), []
    while parts:
        length = next((n for n in range(len(parts), 1, -1) if words.key(",".join(parts[:n])) in known), 1)
        found.append(",".join(parts[:length]).strip())
        parts = parts[length:]
    return found
