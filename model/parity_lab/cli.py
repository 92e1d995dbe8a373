"""The `parity-lab` command. Only the chosen command's module is loaded, and only once Ctrl-C is handled."""

import argparse
import os
import runpy
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import parity_lab
from parity_lab.commands import positive, say
from parity_lab.version import MODEL_VERSION

_INTERRUPTED = 130
COMMANDS = {
    "run": ("run", "print a study's results as CSV, or save them as a file"),
    "import": ("import_", "print a staff file's headcounts by level"),
    "fit": ("fit", "print a study that is fitted to a history"),
    "employers": ("employers", "for maintainers: update the UK employers' returns"),
}
"""Each command's module in `commands`, and its line in the help."""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else argv
    with _ending_at_ctrl_c():
        options = _parser(arguments).parse_args(arguments)
    try:
        options.action(options)
    except BrokenPipeError:
        pass  # the reader, such as `head`, has all that it wants
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        reason = error.strerror or str(error)
        say(f"parity-lab: {error.filename}: {reason}" if error.filename else f"parity-lab: {reason}")
        return 2
    except parity_lab.StudyError as error:  # named so, it is loaded only if it is needed
        say(f"parity-lab: {error}")
        return 2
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
    add_app_options(parser)
    parser.set_defaults(action=_serve)
    commands = parser.add_subparsers(title="commands")
    for name, (module, summary) in COMMANDS.items():
        own = commands.add_parser(name, help=summary, allow_abbrev=False)
        if name in arguments:
            command = import_module(f"parity_lab.commands.{module}")
            command.add_options(own)
            own.set_defaults(action=command.run)
    return parser


def add_app_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=positive, help="the app's port (default: 8501, or the next free one)")
    parser.add_argument("--address", help="the address that the app listens on (default: 127.0.0.1)")
    parser.add_argument("--base-path", metavar="PATH", help="serve under a sub-path, such as equality-plan")
    parser.add_argument("--headless", action="store_true", help="do not open a browser")


def _serve(options: argparse.Namespace) -> None:
    """Open the app. Streamlit's own command line is what picks up the theme beside the script."""
    package = Path(__file__).parent
    site = package / "_site" if (package / "_site").is_dir() else package.parents[1]
    flags = {"port": options.port, "address": options.address, "baseUrlPath": options.base_path}
    given = [f"--server.{name}={value}" for name, value in flags.items() if value]
    sys.argv = ["streamlit", "run", str(site / "streamlit_app.py"), f"--server.headless={options.headless}", *given]
    runpy.run_module("streamlit", run_name="__main__")
