"""The options that say how to read a staff file, which `import` and `fit` share."""

import argparse
from collections.abc import Iterable
from datetime import date
from typing import Any

from parity_lab.commands.console import CommandError, positive
from parity_lab.importer.choices import ONE_OF, ROLES

_ONE_OF_HELP = {
    "dates": "how to read 03/04/2024",
    "bad_dates": "skip the rows whose dates cannot be read, or read those dates as blank",
    "dash": "what a dash in place of a count means",
    "pay_per": "the period that the amounts of pay are for",
}
_AS_GIVEN = ("sheet", "header_row", "as_of", "unit", "merge_to", "levels", "women_value", "men_value", "left_value")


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
    names = [*_AS_GIVEN, *ONE_OF, *(role.replace("-", "_") for role in ROLES)]
    if options.group and (options.women_value or options.men_value):
        raise CommandError("--group takes the place of --women-value and --men-value, so give one or the other.")
    if not_filters := [text for text in options.where or () if "=" not in text]:
        raise CommandError(f'"{not_filters[0]}" is not a filter.\nSay so with --where COL=VALUE')
    totals = [text.rpartition("=") for text in options.level_total or ()]
    if not all(name and number.strip().isdecimal() for name, _, number in totals):
        raise CommandError("A level's total needs its name and a whole number.\nSay so with --level-total LEVEL=N")
    return {name: getattr(options, name) for name in names} | {
        "where": _by_name(text.partition("=")[::2] for text in options.where or ()),
        "group": _by_name(map(_name_and_members, options.group or ())),
        "merge": _by_name(map(_name_and_members, options.merge or ())),
        "level_total": {name: int(number) for name, _, number in totals},
    }


def _name_and_members(text: str) -> tuple[str, str]:
    """Split NAME=A,B. A name alone stands for itself."""
    name, _, members = text.partition("=")
    if not name.strip():
        raise CommandError(f'"{text}" needs a name before the =.')
    return name.strip(), members or name


def _by_name(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for name, value in pairs:
        lists.setdefault(name, []).append(value)
    return lists
