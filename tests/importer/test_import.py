import io
import zipfile

import pytest

from parity_lab.cli import main
from parity_lab.importer.headcounts import Count, merged
from parity_lab.importer.ordering import order
from parity_lab.importer.problems import ImportProblem
from tests.importer.files import counts, imported, ods, xlsx
from ui.institution.upload import TEMPLATE

CLEAN = [("Staff", 1200, 1400, 0), ("Manager", 24, 41, 0)]
WIDE = [["Level", "Women", "Men"], ["Staff", 1200, 1400], ["Manager", 24, 41]]
LONG = "Level,Gender,Count\nStaff,{f},1200\nStaff,{m},1400\nManager,{f},24\nManager,{m},41\n"
PEOPLE = "".join(f"{level},F\n" * women + f"{level},M\n" * men for level, women, men, _ in CLEAN[::-1])

SAME_AS_CLEAN = {
    "people": "Level,Sex\n" + PEOPLE,
    "people, no header": PEOPLE,
    "people, title and footer": "Staff by gender\n\nLevel,Sex\n" + PEOPLE + "\nTotal: 2665\nSource: HR, 2024\n",
    "byte-order mark": "\ufeff" + LONG.format(f="Woman", m="Man"),
    "utf-16 tabs": LONG.format(f="f", m="m").replace(",", "\t").encode("utf-16"),
    "german latin-1": LONG.format(f="weiblich", m="männlich").replace(",", ";").encode("latin-1"),
    "german mac": LONG.format(f="Frauen", m="Männer").replace("\n", "\r").encode("mac_roman"),
    "french": LONG.format(f="Féminin", m="Homme").encode("cp850"),
    "spanish": LONG.format(f="Mujer", m="Hombre"),
    "case and spaces": "LEVEL , sex,n\n Staff ,FEMALE,1200\nstaff, male ,1400\n\n,,\nManager,f,24\nMANAGER,M,41",
    "sep line": "sep=|\nLevel|Women|Men\nStaff|1 200|1'400\nManager|24|41\n",
    "quoted thousands": 'Level,Women,Men\nStaff,"1,200","1,400"\nManager,24,41\n',
    "space before quote": 'Level, Women, Men\nStaff, "1,200", "1,400"\nManager, 24, 41\n',
    "stray quote": 'The 5" report\nLevel,Women,Men\nStaff,1200,1400\nManager,24,41\n',
    "decimal commas": "Stufe;Frauen;Männer\nStaff;1.200,0;1.400,0\nManager;24,0;41,0\n",
    "dotted thousands": "Stufe;W;M\nStaff;1.200;1.400\nManager;24;41\nInsgesamt;1.224;1.441\n",
    "percent": "Grade;Headcount;% women\nStaff;2600;46,15 %\nManager;65;36,9 %\n",
    "fraction": xlsx(a=[["Grade", "Total", "Female share"], ["Staff", 2600, 1200 / 2600], ["Manager", 65, 24 / 65]]),
    "unlabelled total": "Level,Women,Men\nStaff,1200,1400\nManager,24,41\n,1224,1441\n",
    "exponents and a full stop": "Level,Sex,N\nStaff,F,1.2E+03\nStaff.,M,1.4e3\nManager,F,24\nManager,M,41\n",
    "total row": "Year,Level,Women,Men\n2024,Staff,1200,1400\n2024,Manager,24,41\nTotal,,1224,1441\n",
    "merged cells": "Level,Gender,N\nStaff,F,1200\n,M,1400\nManager,F,24\n,M,41\n",
    "breakdown": "Level,Site,Sex,N\nStaff,A,F,1000\nStaff,B,F,200\nStaff,A,M,1400\nManager,A,F,24\nManager,B,M,41\n",
    "totals in three columns": (
        "job_category,race,gender,count,percentage\nAll workers,All,Female,1224,1\nAll workers,All,Male,1441,2\n"
        "Manager,White,Female,20,3\nManager,All,Female,24,4\nManager,All,Male,41,5\nManager,Totals,Both,65,6\n"
        "Staff,All,Female,1200,7\nStaff,All,Male,1400,8\nStaff,Asian,Male,300,9\n"
    ),
    "top first, with parts": (
        "Table 1\nResponsibility level,All male part-time,All female part-time,All male,All female\n"
        "Manager,1,2,41,24\nStaff,3,4,1400,1200\nNot reported,0,0,7,8\nAll responsibility levels,4,6,1448,1232\n"
    ),
    "xlsx": xlsx(Notes=[["Read me"]], Data=[[], ["Headcount by gender"], *WIDE]),
    "ods": ods(WIDE),
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_files_as_people_save_them(name):
    assert counts(SAME_AS_CLEAN[name]) == CLEAN


def test_the_template_and_the_commands_own_output_read_back(tmp_path, capsys):
    path = tmp_path / "staff.csv"
    path.write_text(TEMPLATE)
    assert main(["import", str(path)]) == 0
    out, err = capsys.readouterr()
    assert out == "level,women,men,other\nStaff,120,140,0\nManager,24,41,0\nDirector,5,13,0\n"
    assert "entry level comes first" in err
    assert counts(out) == counts(TEMPLATE)


def test_a_question_exits_non_zero_with_the_flag_that_answers_it(tmp_path, capsys):
    path = tmp_path / "staff.csv"
    path.write_text(LONG.format(f=1, m=2))
    assert main(["import", str(path)]) == 2
    assert "--women-value" in capsys.readouterr().err


def test_the_level_is_found_among_decoys_and_rows_can_be_filtered():
    header = "Age,Left,Education,EmployeeCount,EmployeeNumber,Gender,JobLevel,JobRole,StockOptionLevel,Years\n"
    rows = [f"3{i},{'No' if i else 'Yes'},2,1,{7 * i},{'FM'[i % 2]},{1 + i // 6},IT,{i % 3},4\n" for i in range(8)]
    assert counts(header + "".join(rows)) == [("1", 3, 3, 0), ("2", 1, 1, 0)]
    assert counts(header + "".join(rows), "--where", "left=no")[0] == ("1", 2, 3, 0)


def test_others_and_rows_without_a_level_are_reported():
    found = imported("Level,Gender\n" + "A,F\nA,M\n" * 3 + "A,Non-binary\n,F\nn/a,M\nA,\n")
    assert [level[:4] for level in found.levels] == [("A", 3, 3, 2)]
    assert "1 women, 1 men" in " ".join(found.notes)
    assert "undeclared genders: 2" in " ".join(found.notes)


NESTED = (
    "Titel\n;;2020\nLehre, gesamt betrachtet;männlich;137\nLehre, gesamt betrachtet;weiblich;71\n"
    "  Prof., Emeriti;männlich;36\n  Prof., Emeriti;weiblich;12\n"
    "  Mitarbeiter;männlich;101\n  Mitarbeiter;weiblich;59\n"
    "  Arbeiter;männlich;-\n  Arbeiter;weiblich;-\n______\n© Amt\n"
)
YEARS = "Year,Level,Women,Men\n2023,A,1,2\n2024,A,3,4\n"
SUPPRESSED = "Level,Women,Men\nA,3,4\nB,{},9\n"


@pytest.mark.parametrize(
    ("data", "words", "answer", "expected"),
    [
        (LONG.format(f=2, m=1), 'Column "Gender" holds "2", "1"', "--women-value 2 --men-value 1", CLEAN),
        (LONG.format(f="M", m="H"), "Male or Mujer", "--women-value m", CLEAN),
        ("Nivel,H,M\nA,4,3\n", "number of women", "--women M --men H", [("A", 3, 4, 0)]),
        (YEARS, 'Column "Year" holds several periods', "--where Year=2024", [("A", 3, 4, 0)]),
        (YEARS.replace("Year", "When"), "several periods", "--where When=2024", [("A", 3, 4, 0)]),
        ("Year,Level,Sex\n2023,A,F\n2024,A,F\n2024,A,M\n", "several periods", "--where Year=2024", [("A", 1, 1, 0)]),
        (";;2023;2024\nA;F;1;3\nA;M;2;4\n", '"2023", "2024"', "--count 2024", [("A", 3, 4, 0)]),
        ("Level,Women,Men,Women 2020,Men 2020\nA,3,4,1,2\n", "women", "--women Women --men Men", [("A", 3, 4, 0)]),
        ("Level,Kind,Women,Men\nA,FTE,2,3\nA,Headcount,3,4\n", "measures", "--where Kind=Headcount", [("A", 3, 4, 0)]),
        ("Grade,Band,Sex\nA,x,F\nA,y,M\n", "holds the level", "--level Grade", [("A", 1, 1, 0)]),
        (xlsx(a=WIDE, b=WIDE), "Which sheet", "--sheet B", CLEAN),
        *((SUPPRESSED.format(c), "Row 3", "--levels A", [("A", 3, 4, 0)]) for c in ("[c]", "<5", "*", "", "-2")),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_where_a_file_is_ambiguous_it_asks(data, words, answer, expected):
    with pytest.raises(ImportProblem) as caught:
        imported(data)
    assert words in str(caught.value)
    assert counts(data, *answer.split()) == expected


def test_an_unnamed_subtotal_is_not_taken_for_a_level():
    with pytest.raises(ImportProblem, match="may be a total"):
        imported(NESTED)
    assert counts(NESTED, "--levels", "mitarbeiter,Prof., Emeriti") == [
        ("Mitarbeiter", 59, 101, 0),
        ("Prof., Emeriti", 12, 36, 0),
    ]


def test_a_pivot_tables_blank_is_zero_when_its_total_says_so():
    assert counts("Row Labels,F,M,Grand Total\nStaff,3,4,7\nBoard,,2,2\nGrand Total,3,6,9\n")[1] == ("Board", 0, 2, 0)


def packed(size):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("content.xml", b" " * size)
    return output.getvalue()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: "Level,Women,Men\nA,1,2\nA,3,4\n", "counted again in row 3"),
        (lambda: "Level,Women,Men\nA,1,200,7\nB,3,4\n", "more cells than the header"),
        (lambda: "Level;Women;Men\nA;1,5;2\nB;2.5;4\n", "mixes decimal marks"),
        (lambda: 'Level,Women,Men\n"A,1,2\nB,3,4\n', "quotation mark"),
        (lambda: "Level,Total,% women\nA,10,140\n", "over 100%"),
        (lambda: "Level,Sex\n" + "".join(f"L{i},F\nL{i},M\n" for i in range(16)), "16 levels"),
        (lambda: "Level,Total,% women\nA,10,\nB,5,20\n", "Row 2 has a blank count"),
        (lambda: "Level,Sex,Headcount\nA,F,ten\nA,M,six\n", 'Row 2 holds "ten"'),
        (lambda: "", "empty"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" * 9, "not a table"),
        (lambda: b"\xd0\xcf\x11\xe0", "old XLS"),
        (lambda: xlsx(a=WIDE)[:-200], "damaged"),
        (lambda: packed(10), "not XLSX or ODS"),
        (lambda: b"a" * (20 * 2**20 + 1), "larger than 20 MB"),
        (lambda: "Level,Sex\n" + "A,F\n" * 500_001, "more than 500,000 rows"),
        (lambda: packed(201 * 2**20), "unpack to more than 200 MB"),
        (lambda: xlsx(a={0: ["a"], 1_000_000: [None] * 16_000 + ["b"]}), "cells"),
        (lambda: ods([["a"]], repeat=1_000_000), "workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_the_reason(make, words):
    with pytest.raises(ImportProblem, match=words):
        imported(make())


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ({"L10": 5, "L2": 90, "L1": 20}, "L1 L2 L10"),
        ({"G1": 2, "G2": 20, "G3": 90}, "G3 G2 G1"),
        ({"Director": 9, "Intern": 4, "Manager": 30, "Staff": 90}, "Intern Staff Manager Director"),
        ({"Staff": 5, "Manager": 30, "Director": 40}, "Staff Manager Director"),
        ({"Oak": 10, "Elm": 50, "Fir": 30}, "Oak Elm Fir"),
    ],
)
def test_the_proposed_order(sizes, expected):
    assert order(sizes, listed=True)[0] == expected.split()


def test_merging_keeps_an_unknown_count_unknown():
    levels = [Count("A", 1, 2, 0), Count("B", 1, 1, 0), Count("a", None, 3, 1)]
    assert [level[:4] for level in merged(levels)] == [("A", None, 5, 1), ("B", 1, 1, 0)]
