"""An organisation with known figures, written in any shape among decoys, is read exactly, or a question offers that."""

import pytest
from hypothesis import given, settings

from parity_lab.importer.files import read_files
from parity_lab.importer.reading import Reading, parsed
from parity_lab.importer.steps import Import
from tests.importer.organisations import staff_files


def check(file):
    """Answer each question from what is true of the file, and compare every figure."""
    sheets, told = read_files({"": file.text.encode()}), Reading()
    for _ in range(4):
        found = Import(sheets, told)
        if not found.questions:
            break
        for question in found.questions:
            offered = {question.other, *(name for answer in question.answers.values() for name in answer)}
            told = told.with_options(**{name: value for name, value in file.truth.items() if name in offered})
    table = found.settled().history()
    assert table.columns[4:] == ["headcount", *file.columns, *(["paid"] if "pay" in file.columns else [])]
    read = [
        (level, gender == "men", *rest)
        for level, gender, *rest in table["level", "gender", "headcount", *file.columns].rows()
    ]
    assert read == [(c.level, c.group, c.headcount, *(getattr(c, name) for name in file.columns)) for c in file.cells]
    assert sum(found.account.values()) == file.rows
    return sheets, found


@settings(max_examples=30, deadline=None, derandomize=True)
@given(staff_files())
def test_the_figures_are_exact_and_the_saved_reading_gives_them_again_with_no_guess(file):
    sheets, found = check(file)
    again = Import(sheets, parsed(found.reading.saved().encode()).with_options(as_of=found.reading.as_of))
    assert again.settled(strict=True).history().equals(found.totals.history())


@settings(max_examples=4, deadline=None, derandomize=True)
@given(staff_files())
def test_the_check_catches_a_reader_that_swaps_women_and_men(file):
    file.cells = [cell._replace(group=1 - cell.group) for cell in file.cells]
    with pytest.raises(AssertionError):
        check(file)
