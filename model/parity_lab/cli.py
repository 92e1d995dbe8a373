"""The `parity-lab` command."""

import argparse
import os
import runpy
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from tqdm import tqdm

from parity_lab.importer import command as importer
from parity_lab.importer.problems import MAX_BYTES, ImportProblem
from parity_lab.running import limits
from parity_lab.running.bulk import run_study
from parity_lab.running.table import to_csv
from parity_lab.study.files import MAX_FILE_BYTES, StudyError, read_study, version_notice
from parity_lab.version import MODEL_VERSION


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    try:
        options.action(options)
    except StudyError as error:
        print(f"parity-lab: {error}", file=sys.stderr)
        return 2
    except ImportProblem as error:
        print(f"parity-lab: {error}" + f"\nSay so with {error.flags}" * bool(error.flags), file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again on exit
    except OSError as error:
        print(f"parity-lab: {error.filename or 'error'}: {error.strerror}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="parity-lab", description="With no command, open the app.", allow_abbrev=False
    )
    parser.add_argument(
        "--version", action="version", version=f"Parity Lab {version('parity-lab')}, model {MODEL_VERSION}"
    )
    parser.add_argument("--port", type=_positive, help="the app's port (default: 8501, or the next free one)")
    parser.add_argument("--address", help="the address that the app listens on (default: 127.0.0.1)")
    parser.add_argument("--headless", action="store_true", help="do not open a browser")
    parser.set_defaults(action=_serve)
    commands = parser.add_subparsers(title="commands")

    run = commands.add_parser("run", help="print a study's results as CSV", allow_abbrev=False)
    run.add_argument("study", type=Path, metavar="STUDY.json")
    run.add_argument("--jobs", type=_positive, default=os.cpu_count() or 1, help="cores to use (default: all)")
    run.set_defaults(action=_run)

    load = commands.add_parser("import", help="print a staff file's headcounts by level", allow_abbrev=False)
    load.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV, XLSX or ODS")
    importer.add_options(load)
    load.set_defaults(action=_import)
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _serve(options: argparse.Namespace) -> None:
    # Streamlit's own command line is what picks up the theme beside the script.
    package = Path(__file__).parent
    site = package / "_site" if (package / "_site").is_dir() else package.parents[1]
    flags = {"port": options.port, "address": options.address, "headless": options.headless}
    given = [f"--server.{name}={value}" for name, value in flags.items() if value]
    sys.argv = ["streamlit", "run", str(site / "streamlit_app.py"), *given]
    runpy.run_module("streamlit", run_name="__main__")


def _read(path: Path, limit: int) -> bytes:
    """Enough of the file to tell whether it is over the limit."""
    with path.open("rb") as file:
        return file.read(limit + 1)


def _print(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()


def _run(options: argparse.Namespace) -> None:
    study = read_study(_read(options.study, MAX_FILE_BYTES))
    if notice := version_notice(study):
        print(notice, file=sys.stderr)
    total = limits.meetings(study, len(study.cases))
    with tqdm(total=total, unit=" meetings", unit_scale=True, leave=False, disable=None) as bar:
        table = run_study(study, jobs=options.jobs, progress=bar.update)
    _print(to_csv(table))


def _import(options: argparse.Namespace) -> None:
    found = importer.import_file(_read(options.file, MAX_BYTES), options)
    print(*found.notes, sep="\n", file=sys.stderr)
    _print(to_csv(importer.as_table(found)))
