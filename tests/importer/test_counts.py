"""Tables of counts in their many layouts. Unless a test says otherwise, the answer is RIGHT."""

import pytest

from parity_lab.importer.problems import ImportProblem, Question
from tests.importer.files import RIGHT, counts, guesses, history, imported, notes, xlsx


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


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_headcounts(name):
    assert counts(LAYOUTS[name]) == RIGHT


TOTALS = "--level-total Analyst=21 --level-total Manager=12 --level-total Director=6"


@pytest.mark.parametrize(
    ("data", "topic", "answer"),
    [
        ("Level,Women,Men\nAnalyst,57.1,42.9\nManager,41.7,58.3\nDirector,33.3,66.7", "totals", TOTALS),
        ("Level,Women,Men\nAnalyst,0.57,0.43\nManager,0.42,0.58\nDirector,0.33,0.67", "totals", TOTALS),
        (table("Level,Sex,Töissä,Tulleet", "{level},F,{w},1\n{level},M,{m},1"), "column", "--count Töissä"),
        (table("Poziom,Kobiety,Mężczyźni", "{level},{w},{m}"), "column", "--women Kobiety --men Mężczyźni"),
        (f"Then\n{EARLIER}Now\n{WIDE}", "filter", "--where Block=Now"),
        (table("Level,Status,F,M", "{level},Active,{w},{m}\n{level},Inactive,1,1"), "filter", "--where Status=Active"),
        (WIDE + "Employees,19,20", "levels", "--levels Analyst,Manager,Director"),
    ],
)
def test_what_the_figures_do_not_settle_is_a_question(data, topic, answer):
    with pytest.raises(Question) as caught:
        imported(data)
    assert caught.value.topic == topic
    assert counts(data, *answer.split()) == RIGHT


@pytest.mark.parametrize(
    ("data", "topic", "answer"),
    [
        ("Level,Women,Men\nAnalyst,57,43\nManager,42,58\nDirector,33,67", "percentages", TOTALS),
        ("Level,Women,Men\nAnalyst,11.6,9.2\nManager,5,7\nDirector,2,4", "figures", "--unit 1"),
        (table("Level,Rivi,F,M", "{level},Töissä,{w},{m}\n{level},Tulleet,1,1"), "totals", "--where Rivi=Töissä"),
        (table("Level,Sex,N", "{level},Kvinna,{w}\n{level},Man,{m}"), "groups", "--women-value Kvinna"),
        (WIDE.replace("Manager", "davon: Teilzeit,3,1\nManager"), "totals", "--levels Analyst,Manager,Director"),
        (
            table(",Staff,,Retired and returned,\nLevel,F,M,F,M", "{level},{w},{m},1,1"),
            "figures",
            "--leavers Retired_and_returned",
        ),
    ],
)
def test_what_rests_on_words_or_sizes_is_a_guess_that_an_option_settles(data, topic, answer):
    flags = [word.replace("_", " ") for word in answer.split()]
    assert topic in [guess.topic for guess in guesses(data)]
    assert topic not in [guess.topic for guess in guesses(data, *flags)]
    assert counts(data, *flags) == RIGHT


def test_each_groups_own_percentages_are_not_taken_for_people():
    shares = "Level,Women,Men\nAnalyst,63,45\nManager,26,35\nDirector,11,20"
    assert "add up to 100" in guesses(shares)[0].sentence
    with pytest.raises(Question, match="add up to 100"):
        imported(f"Staff by level (%)\n{shares}")


@pytest.mark.parametrize(
    ("title", "flags"), [("Staff in thousands\n", ()), ("Personal in 1000\n", ()), ("", ("--unit", "1000"))]
)
def test_thousands_are_not_rounded_to_people(title, flags):
    assert counts(title + "Level,Women,Men\nA,12.4,9.125\nB,0.3,0.7", *flags) == [
        ("A", 12400, 9125, 0),
        ("B", 300, 700, 0),
    ]


def test_totals_allow_for_rounding_and_suppression_and_a_mismatch_is_reported():
    rounded = "Level,Women,Men\nA,2400,1800\nB,1000,1400\nC,410,800\n"
    assert len(counts(rounded + "Konzern,3820,3990")) == 3
    assert "Check for" not in notes(rounded + "Total,3820,3990")
    assert 'The total "Total" is 8,810, but the rows that it should add up come to 7,810' in notes(
        rounded + "Total,4810,4000"
    )
    assert "differs from the groups' sum by +5" in notes("Level,Women,Men,Total\nA,12,9,26\nB,2,4,6")
    hidden = "Level,Women,Men\nA,241,183\nB,102,144\nC,[c],8\nKonzern,346,335"
    assert 'Left out as totals: "Konzern"' in notes(hidden, "--levels", "A,B")


def test_blocks_with_other_columns_are_not_read_under_the_first_header():
    with pytest.raises(ImportProblem, match="Row 7 starts another table"):
        imported(table("Men\nLevel,2022,2023", "{level},1,{m}") + table("Women\nLevel,2023,2024", "{level},1,{w}"))


def test_full_time_equivalents_are_rounded_without_a_question():
    wide, long = "Level,Women FTE,Men FTE\nA,30.5,40.2", "Level,Sex,FTE\nA,F,30.5\nA,M,40.2"
    for data, flags in ((wide, ()), (wide, ("--women", "Women FTE", "--men", "Men FTE")), (long, ("--count", "FTE"))):
        assert counts(data, *flags) == [("A", 31, 40, 0)]


def test_levels_that_add_up_by_chance_are_kept():
    assert len(counts("Level,Women,Men\nStaff,100,100\nManager,60,60\nDirector,40,40")) == 3


def test_flows_and_pay_are_kept_for_the_history():
    assert history(LAYOUTS["flows in rows"]).row(0) == (None, "Analyst", "women", 12, 2, 1)
    assert history(LAYOUTS["flows above genders"]).columns[-2:] == ["headcount", "hires"]
    assert history(LAYOUTS["a block a year"]).select("year", "headcount").rows()[1::6] == [(2023, 18), (2024, 9)]
    paid = "Level,Sex,Site,N,Mean pay\nX,F,a,1,90000\nX,M,a,9,90000\nY,F,a,1,20000\nY,F,b,3,40000\nY,M,a,2,30000"
    assert history(paid).row(0) == (None, "Y", "women", 4, 35000)


def test_any_columns_or_values_can_be_the_groups():
    wide = table("Level,White,Asian,Black", "{level},{m},{w1},1")
    long = table("Level,Ethnicity,Sex,N", "{level},White,F,{m}\n{level},Asian,F,{w1}\n{level},Black,M,1")
    for data in (wide, long):
        assert counts(data, "--group", "Minority=Asian,Black", "--group", "White") == RIGHT
        assert history(data, "--group", "Minority=Asian,Black")["gender"].to_list()[:2] == ["Minority", "White"]


DIVIDED = ",Kvinnor,,Män,\nLevel,Fast,Visstid,Fast,Visstid\nAnalyst,11,1,8,1\nManager,4,1,6,1\nDirector,1,1,3,1\n"


@pytest.mark.parametrize("data", [DIVIDED, "Nivå,Kvinnor,Män\nAnalyst,12,9\nManager,5,7\nDirector,2,4\n"])
@pytest.mark.parametrize("answer", ["--women Kvinnor --men Män", "--women-value Kvinnor --men-value Män"])
def test_an_answer_about_unknown_headings_takes_all_their_columns(data, answer):
    with pytest.raises(ImportProblem, match='"Kvinnor",'):
        imported(data)
    assert counts(data, *answer.split()) == RIGHT


@pytest.mark.parametrize(
    "note", ["- = geheim zu halten", "Figures under 5 are shown as -", "Small counts are suppressed"]
)
def test_a_dash_is_what_the_notes_say(note):
    data = "Level,Women,Men\nA,12,9\nB,-,7\n"
    with pytest.raises(Question, match='level "B" is not known'):
        imported(data + note)
    assert counts(data + "- = nil", "--levels", "A,B", "--strict")[1] == ("B", 0, 7, 0)
    assert "A dash was read as nobody" in guesses(data)[-1].sentence


@pytest.mark.parametrize(
    "data",
    [
        "Level,Sex,Mean\nA,F,301\nA,M,310\nB,F,450\nB,M,470",
        "Mean salary\nLevel,Women,Men\nA,30100,31000\nB,45000,47020",
    ],
)
def test_a_table_of_mean_pay_is_not_taken_for_people(data):
    with pytest.raises(Question, match="no headcounts"):
        imported(data)


def test_a_share_in_brackets_leaves_the_count():
    assert counts("Level,Women,Men\nA,12 (57.1%),9 (42.9%)\n") == [("A", 12, 9, 0)]


def test_two_breakdowns_in_one_column_are_not_added_up():
    kinds = "{level},Full-time,{w2},{m2}\n{level},Part-time,1,1\n{level},Permanent,{w2},1\n{level},Temporary,1,{m2}"
    data = table("Level,Kind,Women,Men", kinds)
    with pytest.raises(Question, match="same people in two ways"):
        counts(data)
    assert counts(data, "--where", "Kind=Full-time", "--where", "Kind=Part-time")[0] == ("Analyst", 25, 19, 0)


@pytest.mark.parametrize(("title", "doubted"), [("Leavers by level", True), ("Average headcount by level", False)])
def test_a_title_that_names_another_measure_makes_the_headcounts_a_guess(title, doubted):
    data = table(f"{title}\nLevel,Women,Men", "{level},{w},{m}")
    assert ("figures" in [guess.topic for guess in guesses(data)]) == doubted


def test_a_column_of_those_within_the_total_is_no_rival_for_the_level():
    assert counts(table("Laufbahn,Insgesamt,darunter Frauen", "{level},{all},{w}")) == RIGHT


def test_a_total_and_a_part_that_are_both_in_unknown_words_are_asked_about():
    with pytest.raises(Question, match='"Totaal" may be a total'):
        counts("Grade,Women,Men\nG1,412,305\nwaarvan stagiairs,33,21\nG2,233,261\nG3,97,158\nTotaal,742,724")
