"""What the importer says when it cannot read, or will not guess."""

from collections.abc import Iterable
from typing import Literal

MAX_BYTES = 100 * 2**20
MAX_ROWS = 1_000_000
MAX_UNPACKED = 800 * 2**20
MAX_CELLS = 20_000_000
MAX_COLUMNS = 1000
HEAD_ROOM = 100  # rows allowed above the limit, for titles and footers
SMALLER = "Remove the columns that are not needed, or count people by level and gender first."

Topic = Literal[
    "sheet", "column", "filter", "groups", "left", "day_first", "as_of", "unit", "totals", "counts", "levels"
]


class ImportProblem(ValueError):
    """The message is for the file's owner. `flags` are the command line's way to answer it, if any."""

    def __init__(self, message: str, flags: str = "") -> None:
        super().__init__(message)
        self.flags = flags


class Question(ImportProblem):
    """Something that the file does not settle, and one of the `Choices` does.

    `subject` is the role that needs a column, or the column whose values are the `options`.
    """

    def __init__(self, topic: Topic, message: str, flags: str, options: Iterable[str] = (), subject: str = "") -> None:
        super().__init__(message, flags)
        self.topic, self.options, self.subject = topic, list(options), subject


def too_many_rows() -> ImportProblem:
    return ImportProblem(f"The file has more than {MAX_ROWS:,} rows. Count people by level and gender first.")


def quoted(values: Iterable[object], most: int = 8) -> str:
    shown = [f'"{str(value)[:90]}"' for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def counted(number: float, one: str, many: str) -> str:
    return f"{number:,.0f} {one if number == 1 else many}"
