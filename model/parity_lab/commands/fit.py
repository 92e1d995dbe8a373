"""`fit`, in Python and as a command: the importer reads a history, and a baseline is fitted to it."""

import argparse
import logging
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl
from polars import col

from parity_lab.baselines.courses import UNUSED_COURSE, with_course
from parity_lab.baselines.descriptions import baseline_notes, basis, growth_sentence, most_helpful, small_counts_warning
from parity_lab.baselines.employers import employer_in, entries_in, number_in
from parity_lab.baselines.history import fit_table
from parity_lab.baselines.search import Index, words_in
from parity_lab.commands import check_outputs, positive, say
from parity_lab.commands.import_ import add_file_options, deliver, told_in
from parity_lab.importer.files import MAX_BYTES, read_files
from parity_lab.importer.reading import Reading, told_by
from parity_lab.importer.service import is_from_the_service, service_returns
from parity_lab.importer.steps import Import
from parity_lab.loading.defaults import bare_study
from parity_lab.loading.files import write_study
from parity_lab.saving import read_up_to
from parity_lab.study import COURSES, Institution, Study, StudyError, explained, plural, shown

HistorySource = str | PathLike[str] | bytes | pl.DataFrame


def fit(
    history: HistorySource,
    *,
    through: int | None = None,
    course: str | None = None,
    benchmark: float | None = None,
    employer: str | int | None = None,
    strict: bool = False,
    **answers: Any,
) -> Study:
    """Fit a baseline to a history of headcounts, and of hires, leavers and promotions where they are known.

    Notes on what was read, left out, guessed or assumed go to the "parity_lab" logger.

    Args:
        history: A file's path, its bytes, or a DataFrame, with the columns year, level, gender and headcount.
        through: The last year to use. By default the latest.
        course: How shares move where only headcounts are known: "typical" (the default), "steady" or "even".
        benchmark: The followed group's share at parity. By default 0.5 for women, and for any other group its share
            of the whole staff.
        employer: If `history` is a download from the UK's gender pay gap service, the name or number of the employer.
        strict: Whether to raise in place of any guess about the file.
        answers: How to read the file: the options of `parity-lab import`, with _ for -. One that repeats takes a
            list, and one of the form NAME=VALUE takes a dict, as in `levels=["Staff", "Manager"]` and
            `where={"Site": "North"}`. `reading` is the path of a saved reading.

    Returns:
        A study with no scenarios.

    Raises:
        StudyError: The history cannot be read or fitted, or the course is unknown. The message says why.
        OSError: The file cannot be read.

    Example:
        >>> study = fit(b"year,level,gender,headcount\\n2025,Staff,women,40\\n2025,Staff,men,60")
    """
    institution, notes, _ = _fitted(history, through, course, benchmark, employer, strict, told_by(**answers))
    for note in notes:
        logging.getLogger("parity_lab").warning(note)
    return bare_study(institution)


def _fitted(
    history: HistorySource,
    through: int | None,
    course: str | None,
    benchmark: float | None,
    employer: str | int | None,
    strict: bool,
    told: Reading,
) -> tuple[Institution, list[str], Reading]:
    """Return the institution that `fit` gives with its notes, and how the file was read."""
    if course is not None and course not in COURSES:
        raise StudyError(f"The course {shown(course)} is unknown. Allowed: {', '.join(COURSES)}.")
    sheets = read_files({"": _as_bytes(history)})
    if employer is not None or is_from_the_service(sheets):
        table = service_returns(sheets)
        rows = _picked(table.filter(col.year <= through) if through else table, str(employer or ""))
        with explained():
            picked = employer_in(rows, course=course, benchmark=benchmark or 0.5)
        return picked, [f"Read the returns of {picked.name}, employer {picked.employer}."], told
    found = Import(sheets, told)
    institution, notes = fit_table(found.settled(strict).history(), found.pay_gap, through=through, benchmark=benchmark)
    if course:
        institution = with_course(institution, course)
    unused = [UNUSED_COURSE] if course and not institution.course else []
    return institution, [*found.remarks(), *notes, *unused], found.reading


def _picked(table: pl.DataFrame, asked: str) -> pl.DataFrame:
    """Return the returns of the one employer that has this number, this name, or all these words in its name."""
    alike, words = Index(entries_in(table)).find(asked), set(words_in(asked))
    holding = [entry for entry in alike if words <= set(words_in(entry.name))]
    exact = [entry for entry in holding if words == set(words_in(entry.name))] or holding
    if asked.isdecimal():
        numbers = [int(asked)]
    else:
        numbers = list(map(number_in, exact)) if asked else table["id"].unique().to_list()
    if len(numbers) == 1 and (rows := table.filter(id=numbers[0])).height:
        return rows
    choices = "".join(f"\n  --employer {number_in(entry)}    ({entry.name})" for entry in alike)
    count = plural(table["id"].n_unique(), "employer")
    raise StudyError(f"The file has the returns of {count}. Name one of them with --employer NAME.{choices}")


def _as_bytes(history: HistorySource) -> bytes:
    """Return a history as a file's content, so that a DataFrame passes the checks that a file does."""
    if isinstance(history, str | PathLike):
        return read_up_to(history, MAX_BYTES)
    if isinstance(history, bytes):
        return history
    return pl.DataFrame(history).write_csv().encode()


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
    parser.add_argument(
        "--employer", metavar="NAME", help="in the UK gender pay gap service's download, a name or number"
    )
    parser.add_argument("--output", type=Path, metavar="STUDY.json", help="save the study in place of printing it")
    add_file_options(parser)


def run(options: argparse.Namespace) -> None:
    check_outputs([options.history], options.output, options.save_reading)
    institution, notes, reading = _fitted(
        options.history,
        options.through,
        options.course,
        options.benchmark,
        options.employer,
        options.strict,
        told_in(options),
    )
    say(*notes, *(f"{kind}: {what}." for kind, what in basis(institution).items()), *baseline_notes(institution))
    say(growth_sentence(institution), most_helpful(institution), small_counts_warning(institution))
    deliver(options, write_study(bare_study(institution)) + "\n", reading)
