"""Files as people save them, saved readings, and what is refused."""

import io
import zipfile

import pytest

from parity_lab import fit
from parity_lab.cli import main
from parity_lab.importer import files
from tests.importer.files import asked, counts, ods, remarks, right_at_once_or_after, xls, xlsx
from ui.institution.editor import TEMPLATE

CLEAN = [("Staff", 1200, 1400, 0), ("Manager", 24, 41, 0)]
WIDE = [["Level", "Women", "Men"], ["Staff", 1200, 1400], ["Manager", 24, 41]]
LONG = "Level,Gender,Count\nStaff,{f},1200\nStaff,{m},1400\nManager,{f},24\nManager,{m},41\n"
PEOPLE = "".join(f"{level},F\n" * women + f"{level},M\n" * men for level, women, men, _ in CLEAN[::-1])

SAME_AS_CLEAN = {
    "people": "Level,Sex\n" + PEOPLE,
    "people, no header": PEOPLE,
    "people, title and footer": "Staff by gender\n\nLevel,Sex\n" + PEOPLE + '\nTotal: 2665\n"Source: HR, 2024"\n',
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


ANSWERS = {
    "french, garbled": "--women-value F\u201aminin",
    "breakdown": "--sum Site",
    "top first, with parts": "--where Heading=",
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_files_as_people_save_them(name):
    right_at_once_or_after(ANSWERS.get(name, ""), SAME_AS_CLEAN[name], CLEAN)


def test_the_template_and_the_commands_own_output_read_back(tmp_path, capsys):
    (path := tmp_path / "staff.csv").write_text(TEMPLATE)
    assert main(["import", str(path)]) == 0
    out, err = capsys.readouterr()
    assert out == "level,women,men,other\nStaff,120,140,0\nManager,24,41,0\n"
    assert 'hires "Hires"' in err
    assert counts(out, "--strict") == counts(TEMPLATE)


def test_a_saved_reading_reads_next_years_export_in_one_step_or_says_how_it_no_longer_fits(tmp_path, capsys):
    def run(text, *flags):
        (path := tmp_path / "staff.csv").write_text(text)
        status = main(["import", str(path), *flags])
        return status, "".join(capsys.readouterr())

    rows = "Taso,Suku,Tila,Toimi\n" + "Oak,1,On,a\nOak,2,On,b\nOak,2,Pois,c\nElm,1,On,d\nElm,2,On,e\n" * 3
    answers = [
        "--level",
        "Taso",
        "--gender",
        "Suku",
        "--women-value",
        "1",
        "--left-value",
        "Pois",
        "--levels",
        "Oak,Elm",
    ]
    saved = str(tmp_path / "reading.json")
    assert run(rows)[0] == 2
    assert run(rows, *answers, "--save-reading", saved)[0] == 0
    status, said = run(rows + "Elm,1,On,f\n", "--reading", saved, "--strict")
    assert (status, "Elm,4,3,0" in said) == (0, True)
    assert fit(rows.encode(), reading=saved).baseline.level_names == ["Oak", "Elm"]
    for changed, how in [
        (rows + "Fir,1,On,f\n", 'no place for "Fir"'),
        (rows + "Elm,3,On,f\n", 'holds "3"'),
        (rows + "Elm,1,Loma,f\n", 'holds "Loma"'),
        (rows.replace("Taso", "Aste"), 'no column "Taso"'),
        (rows.replace("Toimi", "Loppu"), 'does not know the columns "Loppu"'),
    ]:
        status, said = run(changed, "--reading", saved)
        assert (status, how in said) == (2, True)


def test_the_level_is_found_among_decoys_and_rows_can_be_filtered():
    header = "Age,Left,Education,EmployeeCount,EmployeeNumber,Gender,JobLevel,JobRole,StockOptionLevel,Years\n"
    rows = [f"3{i},{'No' if i else 'Yes'},2,1,{7 * i},{'FM'[i % 2]},{1 + i // 6},IT,{i % 3},4\n" for i in range(8)]
    assert counts(header + "".join(rows)) == [("1", 2, 3, 0), ("2", 1, 1, 0)]
    assert counts(header + "".join(rows), "--status ''")[0] == ("1", 3, 3, 0)
    assert counts(header + "".join(rows), "--where left=no")[0] == ("1", 2, 3, 0)


def test_others_and_rows_without_a_level_are_reported():
    data = "Level,Gender\n" + "A,F\nA,M\n" * 3 + "A,Non-binary\n,F\nn/a,M\nA,\n"
    assert counts(data) == [("A", 3, 3, 2)]
    assert "6 of staff and 4 outside the model" in remarks(data)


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
    ("data", "answer", "expected"),
    [
        (LONG.format(f=2, m=1), "--women-value 2 --men-value 1", CLEAN),
        (LONG.format(f="M", m="H"), "--women-value m", CLEAN),
        ("Nivel,H,M\nA,4,3\n", "--women M --men H", [("A", 3, 4, 0)]),
        ("Period,Level,Women,Men\nOld,A,1,2\nNew,A,3,4\n", "--where Period=New", [("A", 3, 4, 0)]),
        ("Level,Kind,Women,Men\nA,FTE,1,2\nA,Headcount,3,4\n", "--where Kind=Headcount", [("A", 3, 4, 0)]),
        ("Grade,Band,Sex\nA,x,F\nA,y,M\n", "--level Grade", [("A", 1, 1, 0)]),
        (xlsx(a=WIDE, b=WIDE), "--sheet B", CLEAN),
        (NESTED, "--levels 'mitarbeiter,Prof., Emeriti'", [("Mitarbeiter", 59, 101, 0), ("Prof., Emeriti", 12, 36, 0)]),
        *((SUPPRESSED.format(c), "--levels A", [("A", 3, 4, 0)]) for c in ("[c]", "<5", "*", "", "-2")),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_where_a_file_is_ambiguous_it_asks(data, answer, expected):
    right_at_once_or_after(answer, data, expected)


@pytest.mark.parametrize(
    ("data", "earlier"),
    [
        (YEARS, "--where Year=2023"),
        ("Year,Level,Sex\n2023,A,F\n" + "2023,A,M\n" * 2 + "2024,A,F\n" * 3 + "2024,A,M\n" * 4, "--where Year=2023"),
        (";;2023;2024\nA;F;1;3\nA;M;2;4\n", "--count 2023"),
    ],
)
def test_periods_are_never_added_up(data, earlier):
    assert counts(data) == [("A", 3, 4, 0)]
    assert counts(data, earlier) == [("A", 1, 2, 0)]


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
        (lambda: "Level;Women;Men\nA;1,5;2\nB;2.5;4\n", "mixes decimal"),
        (lambda: 'Level,Women,Men\n"A,1,2\nB,3,4\nC,1,1\n', "quotation mark"),
        (lambda: "Level,Total,% women\nA,10,140\n", "over 100%"),
        (lambda: "Level,Sex\n" + "".join(f"L{i},F\nL{i},M\n" for i in range(31)), "31 levels"),
        (lambda: "Level,Total,% women\nA,10,\nB,5,20\n", "row 2, % women"),
        (lambda: "Level,Sex,Headcount\nA,F,ten\nA,M,6\nB,F,2\nB,M,3", 'row 2, Headcount holds "ten"'),
        (lambda: xlsx(lambda _, sheet: sheet.write_formula(2, 2, "=A1+1", None, "#VALUE!"), a=WIDE), '"#VALUE!"'),
        (lambda: xlsx(a={3: [None, *WIDE[0]], 4: [None, *WIDE[1]], 5: [None, "Manager", "[c]", 41]}), "row 6, Women"),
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
    assert words in asked(make())


@pytest.mark.parametrize(
    ("limit", "make", "words"),
    [
        (("MAX_BYTES", 2**20), lambda: b"a" * (2**20 + 1), "more than 1 MB"),
        (("MAX_UNPACKED", 2**20), lambda: packed(2**20 + 1), "more than 1 MB once unpacked"),
        (("MAX_ROWS", 50), lambda: "Level,Sex\n" + "A,F\n" * 200, "more than 50 rows"),
        (("MAX_ROWS", 50), lambda: xlsx(a=[["A", "F"]] * 200), "more than 50 rows"),
    ],
)
def test_the_limits(monkeypatch, limit, make, words):
    monkeypatch.setattr(files, *limit)
    assert words in asked(make())


def test_formatted_empty_rows_do_not_count_towards_the_limit(monkeypatch):
    def format_rows(book, sheet):
        for row in range(3, 400):
            sheet.write_blank(row, 1, None, book.add_format({"bold": True}))

    monkeypatch.setattr(files, "MAX_ROWS", 200)
    assert counts(xlsx(format_rows, a=WIDE)) == CLEAN
    assert counts("Level,Women,Men\nStaff,1200,1400\n" + ",,\n" * 20 + "Manager,24,41\n" + ",,\n" * 350) == CLEAN


def rewritten(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as before, zipfile.ZipFile(output := io.BytesIO(), "w") as after:
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new))
    return output.getvalue()


def test_what_a_workbook_hides_or_raises_is_not_misread():
    def decorate(book, sheet):
        if sheet.name == "Old":
            return sheet.hide()
        sheet.activate()
        sheet.write_rich_string(1, 1, "1200", book.add_format({"font_script": 1}), "2")
        return sheet.set_row(2, options={"hidden": True})

    data = xlsx(decorate, Old=[WIDE[0], ["Staff", 1, 1]], Now=WIDE)
    assert counts(data) == CLEAN
    assert 'Hidden sheets were not read: "Old".' in remarks(data)
    marked = ods([WIDE[0], ["Staff", "1200MARK", 1400], WIDE[2]])
    assert counts(rewritten(marked, b"MARK", b'<text:span text:style-name="T1">1</text:span>')) == CLEAN


def test_an_error_or_a_formula_that_was_never_computed_is_no_blank_date():
    rows = [["Level", "Sex", "Exit date"], ["A", "F", "2024-06-05"], *[["A", "F"], ["A", "M"]] * 3, ["A", "M", "ERROR"]]
    formula = xlsx(lambda _, sheet: sheet.write_formula(8, 2, "=TODAY()", None, 7), a=rows)
    error = b'"string" office:string-value="" office:kind="error"><text:p>ERROR'
    for data in (
        rewritten(formula, b"<v>7</v></c></row></sheetData>", b"<v></v></c></row></sheetData>"),
        xlsx(lambda _, sheet: sheet.write_formula(8, 2, "=1/0", None, "#DIV/0!"), a=rows),
        rewritten(ods(rows), b'"string"><text:p>ERROR', error),
    ):
        right_at_once_or_after("--bad-dates skip", data, [("A", 3, 3, 0)])


def test_a_few_of_thousands_of_levels_can_be_kept():
    data = "Level,Women,Men\nA,3,4\n" + "".join(f"T{i},1,2\n" for i in range(2100))
    assert counts(data, "--levels A") == counts(data, "--where Level=A") == [("A", 3, 4, 0)]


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
    assert [row[0] for row in counts(data, f"--levels '{','.join(names)}'")] == names


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ({"L10": 5, "L2": 90, "L1": 20}, "L1 L2 L10"),
        ({"Director": 9, "Intern": 4, "Manager": 30, "Staff": 90}, None),
        ({"Director": 9, "Manager": 30, "Staff": 90}, "Staff Manager Director"),
        ({"G1": 2, "G2": 20, "G3": 90}, None),
        ({"Oak": 90, "Elm": 50, "Fir": 30}, None),
        ({"A": 90, "B": 50, "C": 30}, None),
        ({"Sales Executive": 90, "Manager": 20, "Director": 5}, None),
    ],
)
def test_an_order_goes_ahead_only_on_numbers_or_titles_that_sizes_bear_out(sizes, expected):
    data = "Level,Sex\n" + "".join(f"{name},F\n{name},M\n" * size for name, size in sizes.items())
    if expected:
        assert [row[0] for row in counts(data)] == expected.split()
    else:
        assert "Are these the levels" in asked(data)


def test_merging_keeps_an_unknown_count_unknown():
    assert "is not known" in asked(SUPPRESSED.format("[c]"), "--merge Both=A,B")


def test_too_many_levels_can_be_merged():
    data = "Level,Women,Men\n" + "".join(f"G{i},{40 - i},{41 - i}\n" for i in range(1, 33))
    assert "--merge-to 30" in asked(data)
    order = ",".join(f"G{i}" for i in range(1, 33))
    assert counts(data, f"--merge-to 30 --levels {order}")[-2:] == [
        ("G29 to G30", 21, 23, 0),
        ("G31 to G32", 17, 19, 0),
    ]
    assert counts(data, "--merge Top=G32,G31 --levels G1,Top") == [("G1", 39, 40, 0), ("Top", 17, 19, 0)]
