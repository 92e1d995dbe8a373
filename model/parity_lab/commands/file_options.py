"""The options that say how to read a staff file, which `import` and `fit` share. They are a `Reading`'s fields."""

import argparse
from pathlib import Path
from typing import Any

from parity_lab.importer.reading import Reading, choices_of, flag


def add_file_options(parser: argparse.ArgumentParser) -> None:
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


def file_answers(options: argparse.Namespace) -> dict[str, Any]:
    """Return the options as the keywords of Python's `fit`."""
    return {name: value for name, value in vars(options).items() if name in ("reading", *Reading.model_fields)}
