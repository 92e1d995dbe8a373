"""An organisation with known figures, written in any shape, is read rightly, or the doubt is marked."""

import shlex

import polars as pl
import pytest
from hypothesis import given, settings

from parity_lab.importer import groups
from parity_lab.importer.problems import Question
from tests.importer.files import imported
from tests.importer.organisations import staff_files


def check(file):
    """A guess about the order excuses only the order. Any other guess must be right, or offer the right answer."""
    try:
        found = imported(file.text, "--history")
    except Question as question:
        assert question.topic == "levels"  # noqa: PT017  # small counts can add up like a total by chance
        found = imported(file.text, "--history", "--levels", ",".join(dict.fromkeys(c.level for c in file.cells)))
    table, record = found.table, found.record
    assert table.columns[3:] == ["headcount", *file.columns, *(["paid"] if "pay" in file.columns else [])]
    read = table.select("level", pl.col("gender") == "men", "headcount", *file.columns).rows()
    truth = [(c.level, c.group, c.headcount, *(getattr(c, name) for name in file.columns)) for c in file.cells]
    assert sorted(read) == sorted(truth)
    assert read == truth or "order" in [guess.topic for guess in record.guesses]
    assert sum(record.account.values()) == file.rows
    return found


@settings(max_examples=50, deadline=None, derandomize=True)
@given(staff_files())
def test_the_figures_are_right_and_the_printed_options_settle_every_guess(file):
    found = check(file)
    if found.record.guesses:
        flags = [flag for guess in found.record.guesses for flag in shlex.split(guess.answers[0].flags)]
        assert imported(file.text, "--history", "--strict", *flags).table.equals(found.table)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(staff_files())
def test_the_check_catches_a_reader_that_swaps_women_and_men(file):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(groups, "FIRST", 1)
        patch.setattr(groups, "SECOND", 0)
        with pytest.raises(AssertionError):
            check(file)
