"""`parity-lab run`: a study's results."""

import argparse
import os
from pathlib import Path

from tqdm import tqdm

from parity_lab.commands.console import CommandError, positive, read, say, write
from parity_lab.reports.csv_text import to_csv
from parity_lab.running import limits
from parity_lab.running.whole_study import run_study
from parity_lab.study.errors import StudyError
from parity_lab.study.files import MAX_FILE_BYTES, read_study, version_notice


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", type=Path, metavar="STUDY.json")
    parser.add_argument("--jobs", type=positive, default=os.cpu_count() or 1, help="cores to use (default: all)")


def run(options: argparse.Namespace) -> None:
    try:
        study = read_study(read(options.study, MAX_FILE_BYTES))
        if notice := version_notice(study):
            say(notice)
        total = limits.meetings(study, len(study.cases))
        with tqdm(total=total, unit=" meetings", unit_scale=True, leave=False, disable=None) as bar:
            table = run_study(study, jobs=options.jobs, progress=bar.update)
    except StudyError as error:
        raise CommandError(str(error)) from None
    write(to_csv(table))
