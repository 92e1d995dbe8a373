"""The options that say how to read a staff file, which `import` and `fit` share."""

import argparse
from datetime import date
from typing import Any

from parity_lab.commands.console import CommandError, positive
from parity_lab.importer.choices import ONE_OF, OPTIONS, ROLES

_ONE_OF_HELP = {
    "dates": "how to read 03/04/2024",
    "bad_dates": "skip the rows whose dates cannot be read, or read those dates as blank",
    "dash": "what a dash in place of a count means",
    "pay_per": "the period that the amounts of pay are for",
}


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how to read the file")

    def repeatable(flag: str, metavar: str, meaning: str) -> None:
        group.add_argument(flag, action="append", metavar=metavar, help=f"{meaning} (repeatable)")

    group.add_argument("--strict", action="store_true", help="exit with status 2 in place of any guess")
    group.add_argument("--sheet", metavar="S", help="the workbook's sheet")
    group.add_argument("--header-row", type=int, metavar="N", help="the header's row, from 1 (0: no header)")
    for role, meaning in ROLES.items():
        group.add_argument(f"--{role}", metavar="COL", help=f"the column that holds {meaning}")
    repeatable("--where", "COL=VALUE", "keep only these rows")
    for gender in ("women", "men"):
        repeatable(f"--{gender}-value", "VALUE", f"a value of the gender column that means {gender}")
    repeatable("--group", "NAME=A,B", "in place of genders, a group and its values; the first is followed")
    repeatable("--left-value", "VALUE", "a status of people who have left")
    for option, meaning in _ONE_OF_HELP.items():
        group.add_argument(f"--{option.replace('_', '-')}", choices=ONE_OF[option], help=meaning)
    group.add_argument("--as-of", type=date.fromisoformat, metavar="YYYY-MM-DD", help="the day of the export")
    group.add_argument("--unit", type=positive, metavar="N", help="how many people a count of 1 stands for")
    repeatable("--level-total", "LEVEL=N", "a level's headcount, for a table of percentages")
    repeatable("--merge", "NAME=A,B", "make one level of several")
    group.add_argument("--merge-to", type=positive, metavar="N", help="merge small neighbours down to N levels")
    group.add_argument("--levels", metavar="A,B,C", help="the levels to keep, entry level first")


def file_answers(options: argparse.Namespace) -> dict[str, Any]:
    """Return the options as the keywords of `Choices.with_options`, which are also those of Python's `fit`."""
    if options.group and (options.women_value or options.men_value):
        raise CommandError("--group takes the place of --women-value and --men-value, so give one or the other.")
    return {name: value for name, value in vars(options).items() if name in OPTIONS}
