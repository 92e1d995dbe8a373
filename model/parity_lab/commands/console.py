"""What the commands share: their input, their output and their way to fail."""

import argparse
import io
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO


class CommandError(Exception):
    """Ends the command with this message, and exit status 2."""


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def read(path: Path, limit: int) -> bytes:
    """Enough of the file to tell whether it is over the limit."""
    with path.open("rb") as file:
        return file.read(limit + 1)


def say(*lines: str) -> None:
    """Write to standard error. Results matter more than remarks, so a closed or full one is passed over."""
    text = "".join(f"{line}\n" for line in lines)
    if isinstance(sys.stderr, io.StringIO):
        sys.stderr.write(text)
    elif sys.stderr is not None:
        with suppress(OSError):
            _send(sys.stderr, text.encode(sys.stderr.encoding, "backslashreplace"))


def write(text: str) -> None:
    """Write all of `text` to standard output as UTF-8, or fail."""
    if sys.stdout is None:
        raise CommandError("standard output is closed, so there is nowhere to print the results.")
    try:
        _send(sys.stdout, text.encode())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CommandError(f"standard output: {error.strerror}. The output is incomplete.") from None


def _send(stream: TextIO, data: bytes) -> None:
    """Past Python's buffer, which would try a failed write again at exit. A raw write may take only a part."""
    stream.flush()
    raw = stream.buffer.raw if isinstance(stream.buffer, io.BufferedWriter) else stream.buffer
    rest = memoryview(data)
    while rest:
        rest = rest[raw.write(rest) or 0 :]
