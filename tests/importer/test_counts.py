"""Tables of counts in their many layouts. Unless a test says otherwise, the answer is RIGHT."""

import pytest

from tests.importer.files import (
    IN_ORDER,
    RIGHT,
    asked,
    counts,
    history,
    imported,
    remarks,
    right_at_once_or_after,
    xlsx,
)


def table(header, row, after=""):
    """A line, or several, for each level. The pattern may use {level}, {w} and {m}, and those less one or doubled."""
    lines = [
        row.format(level=level, w=w, m=m, w1=w - 1, m1=m - 1, w2=2 * w, m2=2 * m, all=w + m) for level, w, m, _ in RIGHT
    ]
    return "\n".join([header, *lines, after])


WIDE = table("Level,Women,Men", "{level},{w},{m}")
EARLIER = table("Level,Women,Men", "{level},{w1},{m2}")
LAYOUTS = {
    "a total among genders": table(
        "Stufe;Geschlecht;Anzahl", "{level};Belegschaft;{all}\n{level};w;{w}\n{level};m;{m}"
    ),
    "a total among sites": table(
        "Level,Ort,Women,Men", "{level},Nord,{w1},1\n{level},Süd,1,{m1}\n{level},Konzern,{w},{m}"
    ),
    "a total among headings": table(",Nord,,Süd,,Konzern,\nLevel,F,M,F,M,F,M", "{level},{w1},1,1,{m1},{w},{m}"),
    "a total row by another name": WIDE + "Hele selskapet,19,20",
    "two merged columns": table("Grade,Site,Sex,N", "{level},A,F,{w1}\n,,M,{m1}\n,B,F,1\n,,M,1"),
    "merged cells, any words": table("Niveau;Régime;Femmes;Hommes", "{level};Siège;{w1};{m1}\n;Agences;1;1"),
    "gender above the parts": table("Level,Women,,Men,\n,Fixed,Open,Fixed,Open", "{level},{w1},1,{m1},1"),
    "parts above gender": table("Ebene;Vollzeit;;Teilzeit;\n;Frauen;Männer;Frauen;Männer", "{level};{w1};{m1};1;1"),
    "three header rows": table(
        ",2023,,,,2024,,,\n,A,,B,,A,,B,\nLevel,F,M,F,M,F,M,F,M", "{level},9,9,1,1,{w1},{m1},1,1"
    ),
    "numbers beside percentages": table(",Women,,Men,\nLevel,No.,%,No.,%", "{level},{w},40.5,{m},59.5"),
    "gender above years": table(",Women,,Men,\nLevel,2023,2024,2023,2024", "{level},{w1},{w},{m2},{m}"),
    "years in headings": table("Level,Women 2024,Men 2024,Women 2023,Men 2023", "{level},{w},{m},{w1},{m2}"),
    "financial years": table("Level,Sex,2022/23,2023/24,Change", "{level},F,{w1},{w},1\n{level},M,{m1},{m},1"),
    "side by side": table("2023,,,,2024,,\nLevel,Women,Men,,Level,Women,Men", "{level},{w1},{m2},,{level},{w},{m}"),
    "a column a level": "Sexe;Director;Manager;Analyst;Total\nHommes;4;7;9;20\nFemmes;2;5;12;19\nEnsemble;6;12;21;39",
    "levels across, by year": "Year,,Analyst,Manager,Director\n2023,F,1,1,1\n2023,M,2,2,2\n2024,F,12,5,2\n2024,M,9,7,4",
    "a block a year": f"Stand 31.12.2024\n{WIDE}\nStand 31.12.2023\n{EARLIER}",
    "a block with its columns swapped": f"2023\n{EARLIER}\n2024\n" + table("Level,Men,Women", "{level},{m},{w}"),
    "a block a gender, and a total": "".join(
        table(f"{title}\nNivel,2023,2024", "{level},3," + n)
        for title, n in (("Mujeres", "{w}"), ("Hombres", "{m}"), ("Total", "{all}"))
    ),
    "titles in the corner": table("Women,2023,2024", "{level},1,{w}") + table("Men,2023,2024", "{level},1,{m}"),
    "a block a level": table("Gender,Count", "{level}\nFemale,{w}\nMale,{m}"),
    "blocks under one header": table("Level,Headcount\nWomen", "{level},{w}") + table("Men", "{level},{m}"),
    "flows in rows": table(
        "Ebene,Kennzahl,Frauen,Männer", "{level},Zugänge,2,1\n{level},Ist,{w},{m}\n{level},Abgänge,1,1"
    ),
    "flows in columns": table("Level,Sex,Joiners,In post,Exits", "{level},F,2,{w},1\n{level},M,1,{m},1"),
    "flows above genders": table(",Headcount,,Hires,\nLevel,Women,Men,Women,Men", "{level},{w},{m},1,1"),
    "footnote marks": "Level,Women²,Men\nAnalyst¹,12*,9 (1)\nManager,5[a],7³ ⁴\nDirector,2 p,4†\n* Provisional\n",
    "percentages and a total": "Level,Women,Men,Staff\nAnalyst,57,43,21\nManager,42,58,12\nDirector,33,67,6",
    "a decoy": table("Security level,Position,Women,Men", "Basic,{level},{w1},{m1}\nHigh,{level},1,1"),
    "a total under merged cells": table("Level,Shift,F,M", "{level},Day,{w1},{m1}\n,Night,1,1", ",Total,19,20"),
    "a total for each block": table("Level,Shift,F,M", "{level},Day,{w1},{m1}\n,Night,1,1\n{level} total,,{w},{m}"),
    "a blank gender that is a total": table("Level,Gender,N", "{level},,{all}\n,F,{w}\n,M,{m}"),
    "a total with no gender": table(
        "Site,Sex,Level,N", "A,F,{level},{w1}\nA,M,{level},{m}\nB,F,{level},1\nAcme,,{level},{all}"
    ),
    "fixed-term staff": table(",Open,,Fixed-term,\nLevel,F,M,F,M", "{level},{w1},{m1},1,1"),
    "a part that the total shows": WIDE.replace("Manager", "Graduates,3,2\nManager") + "Total,19,20",
    "one group of a total": table("Ebene;Insgesamt;darunter Frauen", "{level};{all};{w}"),
    "shares for each site": "Ort,Level,N,% F\nA,Analyst,20,55\nB,Analyst,1,100\nA,Manager,12,42\nB,Director,6,33",
    "blocks under two header rows": "".join(
        table(f"{title}\nLevel,June,\n,2023,2024", "{level},1," + n) for title, n in (("Men", "{m}"), ("Women", "{w}"))
    ),
    "a total in capitals": WIDE + "SUMA,19,20",
    "titles in two cells": f"Year,2023\n{EARLIER}\nYear,2024\n{WIDE}",
    "a row of units": table("Year,Level,Women,Men\n,,-,-", "2024,{level},{w},{m}", "Total,,19,20"),
    "grade numbers": "Level,Grade,F,M\nDirector,3,2,4\nAnalyst,1,12,9\nManager,2,5,7",
    "a file a year": {"staff 2023.csv": EARLIER, "staff_2024.csv": WIDE},
    "a sheet a gender": xlsx(
        Women=[["Level", "Count"], *(row[:2] for row in RIGHT)], Men=[["Level", "Count"], *(row[::2] for row in RIGHT)]
    ),
}


ANSWERS = {
    "a total row by another name": IN_ORDER,
    "two merged columns": "--sum Site",
    "merged cells, any words": "--sum Régime",
    "gender above the parts": "--sum Heading",
    "parts above gender": "--sum Heading",
    "three header rows": "--sum Heading",
    "side by side": "--level '2024 Level'",
    "flows in rows": "--where Kennzahl=Ist",
    "a decoy": "--sum 'Security level'",
    "a total under merged cells": "--where Shift=Day --where Shift=Night",
    "a total for each block": f"--sum Shift {IN_ORDER}",
    "a total with no gender": "--sum Site",
    "fixed-term staff": "--sum Heading",
    "a part that the total shows": IN_ORDER,
    "shares for each site": "--sum Ort",
    "a total in capitals": IN_ORDER,
    "titles in two cells": f"--where 'Block=Block 2' {IN_ORDER}",
    "grade numbers": "--level Level",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_headcounts(name):
    right_at_once_or_after(ANSWERS.get(name, ""), LAYOUTS[name])


TOTALS = "--level-total Analyst=21 --level-total Manager=12 --level-total Director=6"
KINDS = "{level},Full-time,{w1},{m1}\n{level},Part-time,1,1\n{level},Permanent,{w1},1\n{level},Temporary,1,{m1}"


@pytest.mark.parametrize(
    ("data", "answer"),
    [
        ("Level,Women,Men\nAnalyst,57.1,42.9\nManager,41.7,58.3\nDirector,33.3,66.7", TOTALS),
        ("Level,Women,Men\nAnalyst,0.57,0.43\nManager,0.42,0.58\nDirector,0.33,0.67", TOTALS),
        ("Level,Women,Men\nAnalyst,57,43\nManager,42,58\nDirector,33,67", TOTALS),
        ("Level,% women\nAnalyst,57\nManager,42\nDirector,33", TOTALS),
        ("Level,Women,Men\nAnalyst,11.6,9.2\nManager,5,7\nDirector,2,4", "--unit 1"),
        (table("Leavers by level\nLevel,Women,Men", "{level},{w},{m}"), "--unit 1"),
        (table("Level,Sex,Töissä,Tulleet", "{level},F,{w},1\n{level},M,{m},2"), "--count Töissä"),
        (table("Level,Sex,Staff number", "{level},F,{w}\n{level},M,{m}"), ""),
        (table("Taso,Naiset,Miehet", "{level},{w},{m}"), "--women Naiset --men Miehet"),
        (table("Level,Sex,N", "{level},Nainen,{w}\n{level},Man,{m}"), "--women-value Nainen"),
        (f"Then\n{EARLIER}Now\n{WIDE}", "--where Block=Now"),
        (table("Level,Status,F,M", "{level},Active,{w},{m}\n{level},Inactive,1,1"), "--where Status=Active"),
        (table("Plan,Level,F,M", "Ist,{level},{w},{m}\nSoll,{level},{w2},{m2}"), "--where Plan=Ist"),
        (table("Year,Level,F,M", "2024 actual,{level},{w},{m}\n2024 plan,{level},1,1"), "--where 'Year=2024 actual'"),
        (table("Level,Kind,Women,Men", KINDS), "--where Kind=Full-time --where Kind=Part-time"),
        (table("Wave,Level,F,M", "Count of 2023,{level},{w1},1\nCount of 2024,{level},{w},{m}"), "--year Wave"),
        (WIDE + "Employees,19,20", IN_ORDER),
        (table("Level,Sex,FY23,FY24,FY26 target", "{level},F,3,{w},30\n{level},M,3,{m},30"), "--where Heading="),
        (WIDE.replace("Manager", "davon: Teilzeit,3,1\nManager"), IN_ORDER),
        (WIDE.replace("Manager", "of which: new,3,1\nManager") + "Total,19,20", ""),
        (WIDE.replace("Director", "Lower ranks,17,16\nDirector") + "Total,19,20", ""),
        (WIDE.replace("Director,2", "Director,[c]"), "--cell 'row 4, Women=2'"),
    ],
)
def test_what_the_figures_do_not_settle_is_a_question(data, answer):
    right_at_once_or_after(answer, data)


def test_a_pivot_table_may_have_levels_and_groups_in_one_column():
    data = table("Row Labels,Count of ID", "{level},{all}\nFemale,{w}\nMale,{m}", "Grand Total,39")
    assert (
        counts(data, "--level 'Row Labels' --gender 'Row Labels' --women-value Female --count 'Count of ID'") == RIGHT
    )


def test_a_typed_number_fills_only_its_own_cell():
    data = "Grade,Full-time women,Full-time men,Part-time women,Part-time men\nStaff,50,40,20,9\nDirector,25,40,10,[c]"
    assert counts(data, "--sum Heading --cell 'row 3, Part-time men=3'")[1] == ("Director", 35, 43, 0)


def test_all_questions_come_at_once_each_with_its_option():
    data = "Rank,Site,Sex,N\n" + "".join(f"{a},{b},{c},7\n" for a in ("Oak", "Elm") for b in "NS" for c in "12")
    questions = asked(data)
    assert questions.count("Question: ") == 3
    assert all(option in questions for option in ("--women-value 1 --men-value 2", "--levels", "--sum Site"))


def test_each_groups_own_percentages_are_not_taken_for_people():
    assert "add up to 100" in asked("Level,Women,Men\nAnalyst,63,45\nManager,26,35\nDirector,11,20")


@pytest.mark.parametrize("title", ["Staff in thousands\n", "Personal in 1000\n", ""])
def test_thousands_are_not_rounded_to_people(title):
    data = title + "Level,Women,Men\nL1,12.4,9.125\nL2,0.3,0.7"
    right_at_once_or_after("--unit 1000", data, [("L1", 12400, 9125, 0), ("L2", 300, 700, 0)])


def test_totals_allow_for_rounding_and_a_mismatch_is_asked_about():
    rounded = "Level,Women,Men\nL1,2400,1800\nL2,1000,1400\nL3,410,800\n"
    assert len(counts(rounded + "Total,3820,3990")) == 3
    assert "The total is 8,810, but these levels come to 7,810" in asked(rounded + "Total,4810,4000")


def test_blocks_with_other_columns_are_not_read_under_the_first_header():
    data = table("Men\nLevel,2022,2023", "{level},3,{m}") + table("Women\nLevel,2023,2024", "{level},{w},3")
    assert "is not known" in asked(data)
    assert counts(data, "--count 2023") == RIGHT


def test_full_time_equivalents_are_rounded_without_a_question():
    wide, long = "Level,Women FTE,Men FTE\nA,30.5,40.2", "Level,Sex,FTE\nA,F,30.5\nA,M,40.2"
    for data, flags in ((wide, ""), (wide, "--women 'Women FTE' --men 'Men FTE'"), (long, "--count FTE")):
        assert counts(data, flags) == [("A", 31, 40, 0)]


def test_a_workbooks_number_is_never_read_again_as_text():
    assert counts(xlsx(a=[["Level", "Women FTE", "Men FTE"], ["A", 120.125, 110.375]])) == [("A", 120, 110, 0)]


def test_flows_and_pay_are_kept_for_the_history():
    assert history(LAYOUTS["flows in columns"]).row(0) == (None, "Analyst", "women", 12, 2, 1)
    assert history(LAYOUTS["flows above genders"]).columns[-2:] == ["headcount", "hires"]
    assert history(LAYOUTS["a block a year"]).select("year", "headcount").rows()[1::6] == [(2023, 18), (2024, 9)]
    paid = "Level,Sex,Site,N,Mean pay\nY,F,a,1,20000\nY,F,b,3,40000\nY,M,a,2,30000"
    assert history(paid, "--sum Site").row(0) == (None, "Y", "women", 4, 35000)


def test_any_columns_or_values_can_be_the_groups():
    wide = table("Level,White,Asian,Black", "{level},{m},{w1},1")
    long = table("Level,Ethnicity,Sex,N", "{level},White,F,{m}\n{level},Asian,F,{w1}\n{level},Black,M,1")
    for data in (wide, long):
        assert counts(data, "--group Minority=Asian,Black --group White") == RIGHT
        assert history(data, "--group Minority=Asian,Black")["gender"].to_list()[:2] == ["Minority", "Others"]


DIVIDED = ",Naiset,,Miehet,\nLevel,Fast,Viss,Fast,Viss\nAnalyst,11,1,8,1\nManager,4,1,6,1\nDirector,1,1,3,1\n"


@pytest.mark.parametrize("answer", ["--women Naiset --men Miehet", "--women-value Naiset --men-value Miehet"])
def test_an_answer_about_unknown_headings_takes_all_their_columns(answer):
    assert counts(table("Nivå,Naiset,Miehet", "{level},{w},{m}"), answer) == RIGHT
    assert counts(DIVIDED, f"{answer} --sum '{'Heading 2' if 'value' in answer else 'Heading'}'") == RIGHT


def test_a_dash_or_a_missing_row_is_nobody_only_when_someone_says_so():
    expected = [("L1", 12, 9, 0), ("L2", 0, 7, 0)]
    right_at_once_or_after("--dash zero", "Level,Women,Men\nL1,12,9\nL2,-,7\n", expected)
    right_at_once_or_after("--blank zero", "Level,Sex,N\nL1,F,12\nL1,M,9\nL2,M,7\n", expected)
    assert counts("Row Labels,F,M,Grand Total\nL1,12,9,21\nL2,,7,7\nGrand Total,12,16,28\n") == expected


@pytest.mark.parametrize(
    "data",
    [
        "Level,Sex,Mean\nA,F,301\nA,M,310\nB,F,450\nB,M,470",
        "Mean salary\nLevel,Women,Men\nA,30100,31000\nB,45000,47020",
        "Level,Women's pay,Men's pay\nA,30100,31000\nB,45000,47020",
    ],
)
def test_a_table_of_mean_pay_is_not_taken_for_people(data):
    assert "no headcounts" in asked(data)


def test_a_share_in_brackets_leaves_the_count():
    assert counts("Level,Women n (%),Men n (%)\nA,120 (57.1%),90 (42.9%)\n") == [("A", 120, 90, 0)]


def test_every_row_and_column_is_accounted_for():
    data = table("Staff\nLevel,Women,Men,Code", "{level},{w},{m},x", "Not stated,1,1\nTotal,20,21\n\nSource: HR")
    assert imported(data).account == {
        "of staff": 3,
        "outside the model": 2,
        "of titles or notes": 1,
    }
    assert 'ignore "Code"' in remarks(data)
