"""The history that the fit reads: the right table, or a message that names the row and the cause."""

import pytest

from parity_lab import StudyError, fit
from parity_lab.output.tables import to_csv
from tests.importer.files import asked, history, remarks

HEADER = "year,level,gender,headcount,hires,leavers"
ROWS = [
    f"{year},{level},{gender},{size + year - 2021},{size // 10},{size // 10 - 1}"
    for year in (2021, 2022, 2023)
    for level, size in (("Oak", 200), ("Elm", 40))
    for gender in ("Women", "Men")
]
CLEAN = "\n".join([HEADER, *ROWS])


def without(text):
    return "\n".join(row for row in CLEAN.splitlines() if text not in row)


def test_the_table_is_sorted_and_typed_however_it_was_saved():
    table = history(CLEAN)
    assert table.rows()[1:3] == [(2021, "Oak", "men", 200, 20, 19), (2021, "Elm", "women", 40, 4, 3)]
    shuffled = sorted(ROWS, key=lambda row: ("Women" in row, -int(row[:4])))
    saved = "\n".join(["Our staff", "", HEADER.title(), *shuffled, "Total,,,1,2,3", "", "Source: HR"]).replace(",", ";")
    assert history(saved.encode("utf-16")).equals(table)
    assert history(to_csv(table)).equals(table)


def test_the_order_that_the_user_chose_is_kept_and_a_plainly_reversed_one_is_not():
    chosen = history(CLEAN, "--levels Elm,Oak")
    assert history(to_csv(chosen)).equals(chosen)
    assert history(to_csv(chosen).replace("Elm", "Director").replace("Oak", "Analyst"))["level"][0] == "Analyst"


def test_the_own_format_stands_whatever_its_sizes_and_fit_takes_the_answers_of_import():
    data = b"year,level,gender,headcount\n" + b"".join(
        b"2025,Grade %d,%s,%d\n" % (grade, gender, 9**grade) for grade in (1, 2, 3) for gender in (b"women", b"men")
    )
    assert fit(data, strict=True).baseline.level_names == ["Grade 1", "Grade 2", "Grade 3"]
    assert fit(data, levels=["Top", "Grade 1"], merge={"Top": ["Grade 2", "Grade 3"]}).baseline.level_names[0] == "Top"
    with pytest.raises(StudyError, match=r"Guessed: .* Confirm with --levels Staff,Manager"):
        fit(b"Level,Women,Men\nStaff,20,30\nManager,5,4", strict=True)


def test_a_level_that_has_emptied_is_left_out():
    data = without("2023,Elm") + "\n2023,Elm,Women,0,0,0\n2023,Elm,Men,0,0,0"
    assert set(history(data)["level"]) == {"Oak"}
    assert 'Left out, as no level: "Elm".' in remarks(data)


def test_other_groups_keep_their_names():
    table = history(CLEAN.replace("Women", "Disabled").replace("Men", "Not disabled"))
    assert table["gender"].to_list()[:2] == ["Disabled", "Not disabled"]


def test_a_blank_flow_leaves_out_that_years_flow():
    data = CLEAN.replace("2022,Elm,Men,41,4", "2022,Elm,Men,41,")
    assert history(data)["hires"].is_null().to_list() == [year == 2022 for year in history(data)["year"]]


def test_an_undated_snapshot_reads_back():
    table = history("Level,Women,Men\nOak,20,30\nElm,0,4", "--levels Oak,Elm")
    assert table["year"].null_count() == 4
    assert history(to_csv(table)).equals(table)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (without("2022,Elm"), 'no headcount of women at "Elm" in 2022'),
        (without("2021,Elm,Men"), 'no headcount of men at "Elm" in 2021'),
        (CLEAN.replace("2023,Elm", "2023,Ash"), '"Elm" has nobody after 2022, and "Ash" began then'),
        (CLEAN.replace("Men,41", "Men,-41"), 'row 9, headcount holds "-41"'),
        (CLEAN.replace("Men,41", "Men,41.5"), "row 9, headcount is not whole"),
        (CLEAN.replace("Men,41", "Men,"), 'row 9, headcount holds "(blank)"'),
        (CLEAN.replace("Men,41,4,3", "Men,41,4,60"), "“Elm” in 2022 loses more men than it had: 60 who left"),
        (CLEAN.replace("Men,42,4,3", "Men,42,200,3"), "“Elm” gains more men than it can hold: 200 hired"),
        (CLEAN.replace("2022,Elm,Men", "20x2,Elm,Men"), "no year in 1 row, from row 9"),
        (f"{CLEAN}\n{ROWS[2]}", 'Level "Elm" is counted again in row 14'),
        (CLEAN.replace("Women", "1").replace("Men", "2"), 'holds "1", "2"'),
        (HEADER, "no rows"),
    ],
    ids=lambda value: value if len(value) < 70 else "",
)
def test_a_bad_history_names_the_row_and_the_cause(text, words):
    assert words in asked(text)
    with pytest.raises(StudyError):
        fit(text.encode())
