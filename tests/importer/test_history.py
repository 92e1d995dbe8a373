"""The history that the fit reads: the right table, or a message that names the row and the cause."""

import pytest

from parity_lab import StudyError, fit
from parity_lab.importer.choices import Choices
from parity_lab.importer.files.sheets import read_sheets
from parity_lab.importer.problems import ImportProblem
from parity_lab.importer.steps import import_sheets
from parity_lab.reports.csv_text import to_csv
from tests.importer.files import history

HEADER = "year,level,gender,headcount,hires,leavers"
ROWS = [
    f"{year},{level},{gender},{size + year - 2021},{size // 10},{size // 10 - 1}"
    for year in (2021, 2022, 2023)
    for level, size in (("Oak", 200), ("Elm", 40))
    for gender in ("Women", "Men")
]
CLEAN = "\n".join([HEADER, *ROWS])


def read(text, encoding="utf-8"):
    return import_sheets(read_sheets(text.encode(encoding)), Choices(history=True, for_fit=True))


def without(text):
    return "\n".join(row for row in CLEAN.splitlines() if text not in row)


def test_the_table_is_sorted_and_typed_however_it_was_saved():
    table = read(CLEAN).table
    assert table.rows()[:3] == [
        (2021, "Oak", "women", 200, 20, 19),
        (2021, "Oak", "men", 200, 20, 19),
        (2021, "Elm", "women", 40, 4, 3),
    ]
    shuffled = sorted(ROWS, key=lambda row: ("Women" in row, -int(row[:4])))
    saved = "\n".join(["Our staff", "", HEADER.title(), *shuffled, "Total,,,1,2,3", "", "Source: HR"]).replace(",", ";")
    assert read(saved, "utf-16").table.equals(table)
    assert read(to_csv(table)).table.equals(table)


def test_the_order_that_the_user_chose_is_kept_and_a_plainly_reversed_one_is_turned():
    chosen = history(CLEAN, "--levels", "Elm,Oak")
    assert read(to_csv(chosen)).table.equals(chosen)
    titled = to_csv(chosen).replace("Elm", "Director").replace("Oak", "Analyst")
    assert read(titled).table["level"][0] == "Analyst"


def test_the_own_format_stands_whatever_its_sizes_and_fit_takes_the_answers_of_import():
    data = b"year,level,gender,headcount\n" + b"".join(
        b"2025,Grade %d,%s,%d\n" % (grade, gender, 9**grade) for grade in (1, 2, 3) for gender in (b"women", b"men")
    )
    assert fit(data, strict=True).baseline.level_names == ["Grade 1", "Grade 2", "Grade 3"]
    assert fit(data, levels=["Top", "Grade 1"], merge={"Top": ["Grade 2", "Grade 3"]}).baseline.level_names[0] == "Top"
    with pytest.raises(StudyError, match=r"Guessed: .* Confirm with --levels Oak,Elm or change with --levels Elm,Oak"):
        fit(b"Level,Women,Men\nOak,20,30\nElm,5,4", strict=True)


def test_a_level_that_has_emptied_is_left_out():
    found = read(without("2023,Elm") + "\n2023,Elm,Women,0,0,0\n2023,Elm,Men,0,0,0")
    assert set(found.table["level"]) == {"Oak"}
    assert 'Left out, as they have no women or men now: "Elm".' in found.record.notes


def test_other_groups_keep_their_names():
    table = read(CLEAN.replace("Women", "Disabled").replace("Men", "Not disabled")).table
    assert table["gender"].to_list()[:2] == ["Disabled", "Not disabled"]


def test_a_missing_year_and_a_blank_flow_are_noted():
    assert "no figures for 2022" in " ".join(read(without("2022")).record.notes)
    table, record, *_ = read(CLEAN.replace("2022,Elm,Men,41,4", "2022,Elm,Men,41,"))
    assert "Row 9 does not give the hires, so hires were not used for 2022." in record.notes
    assert table["hires"].is_null().to_list() == [year == 2022 for year in table["year"]]


def test_an_undated_snapshot_reads_back():
    table = history("Level,Women,Men\nOak,20,30\nElm,0,4")
    assert table["year"].null_count() == 4
    assert read(to_csv(table)).table.equals(table)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (without("2022,Elm"), 'no headcount at level "Elm" in 2022'),
        (without("2021,Elm,Men"), 'no headcount of men at level "Elm" in 2021'),
        (without("Elm,Men"), 'no headcount of men at level "Elm"'),
        (
            CLEAN.replace("2023,Elm", "2023,Ash"),
            'Level "Elm" has nobody after 2022 .Row 9., and "Ash" first appears in 2023',
        ),
        (CLEAN.replace("Men,41", "Men,-41"), 'Row 9 holds "-41" in column "headcount", but .* negative'),
        (CLEAN.replace("Men,41,4", "Men,41,-4"), 'Row 9 holds "-4" in column "hires"'),
        (CLEAN.replace("Men,41", "Men,41.5"), "Row 9 holds 41.5 .* not a whole number"),
        (CLEAN.replace("Men,41", "Men,"), "Row 9 has a blank count"),
        (CLEAN.replace("Men,41,4,3", "Men,41,4,60"), "Row 9 has more leavers than staff: 60 men"),
        (CLEAN.replace("Men,40,4,3", "Men,40,4,600"), "Row 5 has more leavers than staff"),
        (CLEAN.replace("2022,Elm,Men", "20x2,Elm,Men"), 'Row 9 holds "20x2"'),
        (CLEAN.replace("2022,Elm,Men", ",Elm,Men"), "Row 9 is blank"),
        (f"{CLEAN}\n{ROWS[2]}", 'Level "Elm" for 2021 is counted again in row 14'),
        (f"{HEADER}\n{ROWS[0]}", "Row 2 .* women.* men"),
        (CLEAN.replace("Women", "1").replace("Men", "2"), 'holds "1", "2"'),
        (HEADER, "no rows"),
    ],
    ids=lambda value: value if len(value) < 70 else "",
)
def test_a_bad_history_names_the_row_and_the_cause(text, words):
    with pytest.raises(ImportProblem, match=words):
        read(text)
