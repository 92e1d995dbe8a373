"""`parity-lab run`: a study's results, on standard output or in a file. Remarks go to standard error."""

import argparse
import os
import sys
from pathlib import Path

from tqdm import tqdm

from parity_lab.baselines.descriptions import small_counts_warning
from parity_lab.commands import check_outputs, positive, say, write
from parity_lab.compare.caveats import caveats
from parity_lab.documents.outputs import CHOICES, output_for, write_results
from parity_lab.loading.files import read_study, version_notice
from parity_lab.running import limits
from parity_lab.running.table import printed_table
from parity_lab.study import distinct
from parity_lab.version import MODEL_VERSION


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", type=Path, metavar="STUDY.json")
    parser.add_argument("--jobs", type=positive, default=os.cpu_count() or 1, help="cores to use (default: all)")
    parser.add_argument("--output", type=Path, metavar="FILE", help=f"save this file, by its suffix: {CHOICES}")


def run(options: argparse.Namespace) -> None:
    check_outputs([options.study], options.output)
    study, path = read_study(options.study), options.output
    total = limits.meetings(study) * (output_for(path).rule_sets if path else 1)
    say(f"Parity Lab, model version {MODEL_VERSION}.", version_notice(study), small_counts_warning(study.baseline))
    say(*(f'"{case.name}": {one}' for case in study.scenarios for one in distinct(caveats(study, case))))
    at_terminal = sys.stderr is not None and sys.stderr.isatty()
    with tqdm(total=total, unit=" meetings", unit_scale=True, leave=False, disable=not at_terminal) as bar:
        if path:
            write_results(study, path, jobs=options.jobs, progress=bar.update)
            return
        table = printed_table(study, options.jobs, bar.update)
    write(table)
