"""`parity-lab fit`: a study fitted to a history."""

import argparse
from pathlib import Path

from parity_lab.commands.console import CommandError, check_output, positive, say, write
from parity_lab.fitting.table import fit_table
from parity_lab.loading.files import write_study
from parity_lab.loading.history_file import bare_study, read_history_file
from parity_lab.reports.sentences.baseline import baseline_notes
from parity_lab.reports.sentences.rate_origins import basis, growth_sentence, most_helpful
from parity_lab.saving import save
from parity_lab.study.errors import StudyError


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "history", type=Path, metavar="HISTORY.csv",
        help="year, level, gender and headcount, and any of hires, leavers, promotions and pay",
    )  # fmt: skip
    parser.add_argument("--through", type=positive, metavar="YEAR", help="the last year to use (default: the latest)")
    parser.add_argument("--output", type=Path, metavar="STUDY.json", help="save the study in place of printing it")


def run(options: argparse.Namespace) -> None:
    check_output(options.output, [options.history])
    try:
        imported = read_history_file(options.history)
        institution, notes = fit_table(imported.table, imported.pay_gap, through=options.through)
    except StudyError as error:
        raise CommandError(str(error)) from None
    say(*imported.notes, *(f"{kind}: {what}." for kind, what in basis(institution).items()), *notes)
    say(*baseline_notes(institution), *filter(None, [growth_sentence(institution), most_helpful(institution)]))
    text = write_study(bare_study(institution)) + "\n"
    if options.output:
        save(options.output, text)
    else:
        write(text)
