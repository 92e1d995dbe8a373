"""What the importer says when it cannot, or will not guess."""

from collections.abc import Iterable

MAX_BYTES = 20 * 2**20
MAX_ROWS = 500_000
MAX_UNPACKED = 200 * 2**20
MAX_CELLS = 20_000_000
MAX_COLUMNS = 1000
SMALLER = "Remove the columns that are not needed, or count people by level and gender first."


class ImportProblem(ValueError):
    """The message is for the file's owner. `flags` are the command line's way to answer it, if any."""

    def __init__(self, message: str, flags: str = "") -> None:
        super().__init__(message)
        self.flags = flags


def too_many_rows() -> ImportProblem:
    return ImportProblem(f"The file has more than {MAX_ROWS:,} rows. Count people by level and gender first.")


def quoted(values: Iterable[object], most: int = 8) -> str:
    shown = [f'"{str(value)[:90]}"' for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")
