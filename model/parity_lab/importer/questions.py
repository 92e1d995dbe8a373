"""The questions that several steps ask."""

from collections.abc import Iterable

from parity_lab.importer.choices import ROLES
from parity_lab.importer.problems import Question, quoted

NAME_GROUPS = "--group NAME=A,B --group NAME=C"
_FLAGS = {
    "count": '--count COL (or --count "" for a row per person)',
    "gender": f"--gender COL, or --women COL --men COL, or for other groups {NAME_GROUPS}",
    "women": "--women COL --men COL, or --gender COL",
    "men": "--women COL --men COL, or --gender COL",
    "level": "--level COL",
}


def which_column(role: str, options: Iterable[str], why: str = "") -> Question:
    options = list(options)
    could = f"It could be {quoted(options, 20)}." if options else ""
    flags = _FLAGS.get(role, f'--{role} COL (or --{role} "" for none)')
    return Question("column", f"Which column holds {ROLES[role]}? {why or could}".strip(), flags, options, role)


def which_rows(column: str, values: Iterable[str], why: str) -> Question:
    values = list(values)
    message = f'Column "{column}" {why}: {quoted(values)}. Which should be counted?'
    return Question("filter", message, f'--where "{column}=VALUE", once for each value to add up', values, column)
