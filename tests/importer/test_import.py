"""Files as people save them, the questions that they raise, and what is refused."""

import io
import zipfile

import pytest

from parity_lab.cli import main
from parity_lab.importer.files import sheets, text, workbook
from parity_lab.importer.files.workbook_worker import hidden_ods_rows
from parity_lab.importer.ordering import order
from parity_lab.importer.problems import ImportProblem
from parity_lab.importer.tables import blocks
from tests.importer.files import counts, imported, notes, ods, xls, xlsx
from ui.institution.editor import TEMPLATE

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
    "french": LONG.format(f="Féminin", m="Homme").encode("cp1252"),
    "french, garbled": LONG.format(f="Féminin", m="Homme").encode("cp850"),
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
    "xls": xls(WIDE),
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_files_as_people_save_them(name):
    assert counts(SAME_AS_CLEAN[name]) == CLEAN


def test_the_template_and_the_commands_own_output_read_back(tmp_path, capsys):
    path = tmp_path / "staff.csv"
    path.write_text(TEMPLATE)
    assert main(["import", str(path)]) == 0
    out, err = capsys.readouterr()
    assert out == "level,women,men,other\nStaff,120,140,0\nManager,24,41,0\n"
    assert 'Guessed: The entry level is "Staff"' in err
    assert counts(out) == counts(TEMPLATE)


def test_a_question_exits_non_zero_with_the_flag_that_answers_it(tmp_path, capsys):
    path = tmp_path / "staff.csv"
    path.write_text(LONG.format(f=1, m=2))
    assert main(["import", str(path)]) == 2
    assert "--women-value" in capsys.readouterr().err


def test_the_level_is_found_among_decoys_and_rows_can_be_filtered():
    header = "Age,Left,Education,EmployeeCount,EmployeeNumber,Gender,JobLevel,JobRole,StockOptionLevel,Years\n"
    rows = [f"3{i},{'No' if i else 'Yes'},2,1,{7 * i},{'FM'[i % 2]},{1 + i // 6},IT,{i % 3},4\n" for i in range(8)]
    assert counts(header + "".join(rows)) == [("1", 2, 3, 0), ("2", 1, 1, 0)]
    assert counts(header + "".join(rows), "--count", "EmployeeCount")[0] == ("1", 2, 3, 0)
    assert counts(header + "".join(rows), "--status", "")[0] == ("1", 3, 3, 0)
    assert counts(header + "".join(rows), "--where", "left=no")[0] == ("1", 2, 3, 0)


def test_others_and_rows_without_a_level_are_reported():
    found = imported("Level,Gender\n" + "A,F\nA,M\n" * 3 + "A,Non-binary\n,F\nn/a,M\nA,\n")
    assert found.table.rows() == [("A", 3, 3, 2)]
    assert "1 women, 1 men" in " ".join(found.record.notes)
    assert "undeclared genders: 2" in " ".join(found.record.notes)


NESTED = (
    "Titel\n;;2020\nLehre, gesamt betrachtet;männlich;137\nLehre, gesamt betrachtet;weiblich;71\n"
    "  Prof., Emeriti;männlich;36\n  Prof., Emeriti;weiblich;12\n"
    "  Mitarbeiter;männlich;101\n  Mitarbeiter;weiblich;59\n"
    "Verwaltung;männlich;9\nVerwaltung;weiblich;8\n"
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
        ("Level,Women,Men,Women 2020,Men 2020\nA,3,4,1,2\n", "women", "--women Women --men Men", [("A", 3, 4, 0)]),
        ("Period,Level,Women,Men\nOld,A,1,2\nNew,A,3,4\n", "several periods", "--where Period=New", [("A", 3, 4, 0)]),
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


@pytest.mark.parametrize(
    ("data", "earlier"),
    [
        (YEARS, "--where Year=2023"),
        (YEARS.replace("Year", "When"), "--where When=2023"),
        ("Year,Level,Sex\n2023,A,F\n" + "2023,A,M\n" * 2 + "2024,A,F\n" * 3 + "2024,A,M\n" * 4, "--where Year=2023"),
        (";;2023;2024\nA;F;1;3\nA;M;2;4\n", "--count 2023"),
        ("Level,Kind,Women,Men\nA,FTE,1,2\nA,Headcount,3,4\n", "--where Kind=FTE"),
    ],
)
def test_periods_and_measures_are_never_added_up(data, earlier):
    assert counts(data) == [("A", 3, 4, 0)]
    assert counts(data, *earlier.split()) == [("A", 1, 2, 0)]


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
        (lambda: "Level,Sex\n" + "".join(f"L{i},F\nL{i},M\n" for i in range(31)), "31 levels"),
        (lambda: "Level,Total,% women\nA,10,\nB,5,20\n", "Row 2 has a blank count"),
        (lambda: "Level,Sex,Headcount\nA,F,ten\nA,M,six\n", 'Row 2 holds "ten"'),
        (lambda: "", "empty"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" * 9, "not a table"),
        (lambda: b"\xd0\xcf\x11\xe0", "password"),
        (lambda: xlsx(a=WIDE)[:-200], "damaged"),
        (lambda: packed(10), "not XLSX, XLS or ODS"),
        (lambda: xlsx(a={0: ["a"], 1_000_000: [None] * 16_000 + ["b"]}), "cells"),
        (lambda: ods([["a"]], repeat=1_000_000), "workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_the_reason(make, words):
    with pytest.raises(ImportProblem, match=words):
        imported(make())


@pytest.mark.parametrize(
    ("limit", "make", "words"),
    [
        ((sheets, "MAX_BYTES", 2**20), lambda: b"a" * (2**20 + 1), "larger than 1 MB"),
        ((workbook, "MAX_UNPACKED", 2**20), lambda: packed(2**20 + 1), "unpack to more than 1 MB"),
        ((text, "MAX_ROWS", 50), lambda: "Level,Sex\n" + "A,F\n" * 200, "more than 1,000,000 rows"),
        ((blocks, "MAX_ROWS", 50), lambda: "Level,Sex\n" + "A,F\n" * 51, "more than 1,000,000 rows"),
        ((workbook, "MAX_ROWS", 50), lambda: xlsx(a=[["A", "F"]] * 200), "more than 1,000,000 rows"),
    ],
)
def test_the_limits(monkeypatch, limit, make, words):
    monkeypatch.setattr(*limit)
    with pytest.raises(ImportProblem, match=words):
        imported(make())


def test_formatted_empty_rows_do_not_count_towards_the_limit(monkeypatch):
    for module in (text, blocks, workbook):
        monkeypatch.setattr(module, "MAX_ROWS", 50)

    def format_rows(book, sheet):
        for row in range(3, 400):
            sheet.write_blank(row, 1, None, book.add_format({"bold": True}))

    assert counts(xlsx(format_rows, a=WIDE)) == CLEAN
    assert counts("Level,Women,Men\nStaff,1200,1400\n" + ",,\n" * 400 + "Manager,24,41\n" + ",,\n" * 400) == CLEAN


def test_what_a_workbook_hides_or_raises_is_not_misread():
    def decorate(book, sheet):
        if sheet.name == "Old":
            return sheet.hide()
        sheet.activate()
        sheet.write_rich_string(1, 1, "1200", book.add_format({"font_script": 1}), "2")
        sheet.write_formula(1, 3, "=A1", None, "#N/A")
        return sheet.set_row(2, options={"hidden": True})

    data = xlsx(decorate, Old=[WIDE[0], ["Staff", 1, 1]], Now=WIDE)
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"#N/A", b"#SPILL!"))
    found = imported(output.getvalue())
    assert found.table.rows() == CLEAN
    assert 'Hidden sheets were not read: "Old". The workbook hides 1 row.' in " ".join(found.record.notes)


def test_an_ods_files_hidden_rows_and_raised_marks():
    style = '<style:style style:name="T1" style:family="text"><style:text-properties style:text-position="super 58%"/>'
    plain = ods([WIDE[0], ["Staff", "1200MARK", 1400], WIDE[2]])
    with zipfile.ZipFile(io.BytesIO(plain)) as old, zipfile.ZipFile(output := io.BytesIO(), "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode().replace("MARK", '<text:span text:style-name="T1">1</text:span>')
            xml = xml.replace("<office:body>", f"{style}</style:style><office:body>")
            new.writestr(name, xml.replace("<table:table-row ", '<table:table-row table:visibility="collapse" ', 1))
    found = imported(output.getvalue())
    assert found.table.rows() == CLEAN
    assert "hides 1 row" in " ".join(found.record.notes)
    sheet = b'<table:table table:name="R&amp;D"><table:table-row table:number-rows-repeated="3" '
    row = b'table:visibility="filter"><table:table-cell office:value-type="float"/></table:table-row>'
    assert hidden_ods_rows(sheet + row) == {"R&D": 3}


def test_an_error_cell_is_text_as_it_is_in_csv():
    data = xlsx(lambda book, sheet: sheet.write_formula(2, 2, "=A1+1", None, "#VALUE!"), a=WIDE)
    with pytest.raises(ImportProblem, match='Row 3 holds "#VALUE!"'):
        imported(data)


def test_a_few_of_thousands_of_levels_can_be_kept():
    data = "Level,Women,Men\nA,3,4\n" + "".join(f"T{i},1,2\n" for i in range(2100))
    assert counts(data, "--levels", "A") == counts(data, "--where", "Level=A") == [("A", 3, 4, 0)]


def test_a_workbooks_rows_keep_their_numbers():
    with pytest.raises(ImportProblem, match="Row 6 holds"):
        imported(xlsx(a={3: [None, *WIDE[0]], 4: [None, *WIDE[1]], 5: [None, "Manager", "[c]", 41]}))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Ведущий специалист", "Начальник управления"]),
        ("cp1253", ["Διοικητικός υπάλληλος", "Προϊστάμενος τμήματος"]),
        ("shift_jis", ["一般の社員さん", "営業部の部長"]),
    ],
)
def test_other_alphabets(encoding, names):
    data = f"Level,Women,Men\n{names[0]},12,9\n{names[1]},2,4\n".encode(encoding)
    assert [row[0] for row in counts(data)] == names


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
    with pytest.raises(ImportProblem, match='level "Both" is not known'):
        imported(SUPPRESSED.format("[c]"), "--merge", "Both=A,B")


def test_too_many_levels_can_be_merged():
    data = "Level,Women,Men\n" + "".join(f"G{i},{40 - i},{41 - i}\n" for i in range(1, 33))
    with pytest.raises(ImportProblem) as caught:
        imported(data)
    assert "--merge-to 30" in caught.value.flags
    assert counts(data, "--merge-to", "30")[-2:] == [("G29 to G30", 21, 23, 0), ("G31 to G32", 17, 19, 0)]
    assert counts(data, "--merge", "Top=G32,G31", "--levels", "G1,Top") == [("G1", 39, 40, 0), ("Top", 17, 19, 0)]
    assert '"Top" merges "G31", "G32"' in notes(data, "--merge", "Top=G32,G31", "--levels", "Top")
