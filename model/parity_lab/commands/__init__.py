"""One module for each command, with `add_options(parser)` and `run(options)`, and here the output that they share.

`cli.COMMANDS` lists them. A StudyError or an OSError ends a command with its message, and exit status 2.
"""

import argparse
import errno
import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from parity_lab.saving import check_writable


def positive(text: str) -> int:
    """Parse an option that must be a whole number above 0."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def check_outputs(inputs: Sequence[Path], *outputs: Path | None) -> None:
    """Refuse an output that is one of the inputs or cannot be written. Commands call this before any work."""
    for output in filter(None, outputs):
        if output.is_file() and any(map(output.samefile, inputs)):
            raise FileExistsError(f"{output} is the input itself. Give --output another name.")
        check_writable(output)


def say(*lines: str | None) -> None:
    """Write any remarks to standard error. If it is closed or full, carry on: the results matter more."""
    text = "".join(f"{line}\n" for line in lines if line)
    if sys.stderr is not None:
        with suppress(OSError):
            _send(sys.stderr, text, sys.stderr.encoding)


def write(text: str) -> None:
    """Write all of `text` to standard output as UTF-8, or raise OSError."""
    if sys.stdout is None:
        raise OSError("standard output is closed, so there is nowhere to print the results.")
    try:
        _send(sys.stdout, text, "utf-8")
    except BrokenPipeError:
        raise
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # how Windows reports a pipe with no reader
            raise BrokenPipeError from None
        raise OSError(f"standard output: {error.strerror}. The output is incomplete.") from None


def _send(stream: TextIO, text: str, encoding: str) -> None:
    """Write all of `text`, bypassing Python's buffer, which would retry a failed write at exit and print an error."""
    if not hasattr(stream, "buffer"):  # a notebook's output, or a program's own capture
        stream.write(text)
        return
    stream.flush()
    raw = stream.buffer.raw if isinstance(stream.buffer, io.BufferedWriter) else stream.buffer
    rest = memoryview(text.encode(encoding, "backslashreplace"))
    while rest:
        rest = rest[raw.write(rest) or 0 :]
