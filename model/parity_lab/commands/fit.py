"""`parity-lab fit`: a study fitted to a history."""

import argparse
from pathlib import Path

from parity_lab.baselines.descriptions import baseline_notes, small_counts_warning
from parity_lab.baselines.rate_origins import basis, growth_sentence, most_helpful
from parity_lab.commands import check_output, positive, say, write
from parity_lab.commands.import_ import add_file_options, file_answers
from parity_lab.loading.defaults import bare_study
from parity_lab.loading.files import write_study
from parity_lab.loading.history_file import fit_history_file
from parity_lab.saving import save
from parity_lab.study.course import COURSES


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "history", type=Path, metavar="HISTORY.csv",
        help="year, level, gender and headcount, and any of hires, leavers, promotions and pay",
    )  # fmt: skip
    parser.add_argument("--through", type=positive, metavar="YEAR", help="the last year to use (default: the latest)")
    parser.add_argument(
        "--course", metavar="{" + ",".join(COURSES) + "}",
        help="how shares move where only headcounts are known: as in similar organisations (the default), "
        "as today's picture or part of the recent trend holds, or with even promotion",
    )  # fmt: skip
    parser.add_argument(
        "--benchmark", type=float, metavar="SHARE",
        help="the followed group's share at parity, such as 0.2 (default: 0.5 for women, else their share of staff)",
    )  # fmt: skip
    parser.add_argument("--output", type=Path, metavar="STUDY.json", help="save the study in place of printing it")
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    for output in (options.output, options.save_reading):
        check_output(output, [options.history])
    (institution, notes), reading = fit_history_file(
        options.history, options.through, options.course, options.benchmark, options.strict, file_answers(options)
    )
    say(*notes, *(f"{kind}: {what}." for kind, what in basis(institution).items()), *baseline_notes(institution))
    say(growth_sentence(institution), most_helpful(institution), small_counts_warning(institution))
    if options.save_reading:
        save(options.save_reading, reading.saved())
    text = write_study(bare_study(institution)) + "\n"
    if options.output:
        save(options.output, text)
    else:
        write(text)
