"""`parity-lab import`: its options, and reading a file with them."""

import argparse
from collections.abc import Mapping, Sequence

import polars as pl

from parity_lab.importer import words
from parity_lab.importer.files import read_sheets
from parity_lab.importer.headcounts import Headcounts, count, select, usable_sheets
from parity_lab.importer.layout import ROLES, propose
from parity_lab.importer.problems import ImportProblem, quoted
from parity_lab.importer.rows import filtered
from parity_lab.importer.table import find_table
from parity_lab.importer.words import Gender


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sheet", metavar="S", help="the workbook's sheet")
    parser.add_argument("--header-row", type=int, metavar="N", help="the header's row, from 1 (0: no header)")
    for role, meaning in ROLES.items():
        parser.add_argument(f"--{role}", metavar="COL", help=f"the column that holds {meaning}")
    for gender in ("women", "men"):
        meaning = f"a value of the gender column that means {gender} (repeatable)"
        parser.add_argument(f"--{gender}-value", action="append", default=[], metavar="VALUE", help=meaning)
    parser.add_argument(
        "--where", action="append", default=[], metavar="COL=VALUE", help="keep only these rows (repeatable)"
    )
    parser.add_argument("--levels", metavar="A,B,C", help="the levels to keep, entry level first")


def import_file(data: bytes, options: argparse.Namespace) -> Headcounts:
    sheets = read_sheets(data)
    sheet = _sheet(sheets, options.sheet)
    if options.header_row is not None and options.header_row < 0:
        raise ImportProblem("The header's row is counted from 1, and 0 means that there is none.")
    table = find_table(sheets[sheet], options.header_row)
    where: dict[str, list[str]] = {}
    for condition in options.where:
        name, equals, value = condition.partition("=")
        if not equals:
            raise ImportProblem(f'"{condition}" is not a filter.', "--where COL=VALUE")
        where.setdefault(table.column(name), []).append(value)
    given = {role: name for role in ROLES if (name := getattr(options, role)) is not None}
    if given.keys() & {"women", "men"} and given.keys() & {"gender", "count", "total", "percent"}:
        raise ImportProblem("--women and --men name columns of counts, so they go with --level alone.")
    genders: dict[str, Gender] = dict.fromkeys(options.women_value, "women")
    genders.update(dict.fromkeys(options.men_value, "men"))

    found = count(table, propose(filtered(table, where), given), where, genders)
    if len(sheets) > 1:
        found.notes.insert(0, f'Sheet read: "{sheet}".')
    names = [level.name for level in found.levels]
    return select(found, None if options.levels is None else _split(options.levels, names))


def as_table(found: Headcounts) -> pl.DataFrame:
    schema = {"level": pl.String, "women": pl.Int64, "men": pl.Int64, "other": pl.Int64}
    return pl.DataFrame([level[:4] for level in found.levels], schema=schema, orient="row")


def _sheet(sheets: Mapping[str, pl.DataFrame], wanted: str | None) -> str:
    if wanted is None:
        found = usable_sheets(sheets)
        question = f"Which sheet? It could be {quoted(found or sheets, 20)}."
    else:
        found = [name for name in sheets if words.key(name) == words.key(wanted)]
        question = f'There is no sheet "{wanted}". ' + (
            "This file has no sheets." if "" in sheets else f"The sheets are {quoted(sheets, 80)}."
        )
    if len(found) != 1:
        raise ImportProblem(question, "--sheet S")
    return found[0]


def _split(text: str, names: Sequence[str]) -> list[str]:
    """Split at commas, except those inside a level's own name."""
    known = {words.key(name) for name in names}
    parts, levels = text.split(","), []
    while parts:
        length = next((n for n in range(len(parts), 1, -1) if words.key(",".join(parts[:n])) in known), 1)
        levels.append(",".join(parts[:length]).strip())
        parts = parts[length:]
    return levels
