"""What the importer raises when it cannot read a file, or when only the user can settle a doubt."""

from collections.abc import Iterable

MAX_BYTES = 100 * 2**20
MAX_ROWS = 1_000_000
MAX_UNPACKED = 800 * 2**20
MAX_CELLS = 20_000_000
MAX_COLUMNS = 1000
HEAD_ROOM = 100  # rows allowed above the limit, for titles and footers
SMALLER = "Remove the columns that are not needed, or count people by level and gender first."
PICK_LEVELS = "--levels A,B,C"


class ImportProblem(ValueError):
    """Raised when a file cannot be imported.

    The message is written for the file's owner. `flags` are the command-line options that would settle it, if any.
    """

    def __init__(self, message: str, flags: str = "") -> None:
        super().__init__(message)
        self.flags = flags

    @property
    def with_flags(self) -> str:
        return f"{self}\nSay so with {self.flags}" if self.flags else str(self)


class Question(ImportProblem):
    """Raised when the user must settle a doubt, because no answer is likely enough to guess.

    `topic` is sheet, column, filter, groups, left, dates, bad_dates, as_of, unit, totals, counts or levels.
    `subject` is the role that needs a column, or the column whose values are the `options`.
    """

    def __init__(self, topic: str, message: str, flags: str, options: Iterable[str] = (), subject: str = "") -> None:
        super().__init__(message, flags)
        self.topic, self.options, self.subject = topic, list(options), subject


def too_many_rows() -> ImportProblem:
    return ImportProblem(f"The file has more than {MAX_ROWS:,} rows. Count people by level and gender first.")


def quoted(values: Iterable[object], most: int = 8) -> str:
    """Return the first `most` values in quotes for a message, and say how many more there are."""
    shown = [f'"{str(value)[:90] or "(blank)"}"' for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def people(count: float) -> str:
    return f"{count:,.0f} {'person' if count == 1 else 'people'}"
