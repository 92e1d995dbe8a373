"""The `parity-lab` command. Only the chosen command's module is loaded, and only once Ctrl-C is handled."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from parity_lab.commands.console import CommandError, say
from parity_lab.version import MODEL_VERSION

_INTERRUPTED = 130
COMMANDS = {
    "run": ("run", "print a study's results as CSV, or save them as a file"),
    "import": ("import_", "print a staff file's headcounts by level"),
    "fit": ("fit", "print a study that is fitted to a history"),
}
"""Each command's module in `commands`, and its line in the help."""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else argv
    try:
        with _ending_at_ctrl_c():
            parser = _parser(arguments)
        options = parser.parse_args(arguments)
        options.action(options)
    except BrokenPipeError:
        pass  # the reader, such as `head`, has all that it wants
    except CommandError as error:
        say(f"parity-lab: {error}")
        return 2
    except OSError as error:
        reason = error.strerror or str(error)
        say(f"parity-lab: {error.filename}: {reason}" if error.filename else f"parity-lab: {reason}")
        return 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0


@contextmanager
def _ending_at_ctrl_c() -> Iterator[None]:
    """Exit at once on Ctrl-C. Libraries that are loading would swallow a KeyboardInterrupt, or print an error."""
    has_default_handler = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    may_replace = has_default_handler and threading.current_thread() is threading.main_thread()
    if may_replace:
        signal.signal(signal.SIGINT, lambda *_: os._exit(_INTERRUPTED))
    try:
        yield
    finally:
        if may_replace:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        prog="parity-lab", description="With no command, open the app.", allow_abbrev=False
    )
    parser.add_argument(
        "--version", action="version", version=f"Parity Lab {version('parity-lab')}, model {MODEL_VERSION}"
    )
    _attach(parser, "serve")
    commands = parser.add_subparsers(title="commands")
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, allow_abbrev=False)
        if name in arguments:
            _attach(command, module)
    return parser


def _attach(parser: argparse.ArgumentParser, module: str) -> None:
    command = import_module(f"parity_lab.commands.{module}")
    command.add_options(parser)
    parser.set_defaults(action=command.run)
