"""Files with a row for each person. Unless a test says otherwise, the answer is RIGHT."""

from datetime import date, timedelta

import pytest

from parity_lab.importer.decisions import Fate
from parity_lab.importer.problems import Question
from tests.importer.files import RIGHT, counts, guesses, history, imported, notes, xlsx

PEOPLE = [(level, sex) for level, women, men, _ in RIGHT for sex in "F" * women + "M" * men]
GONE = [("Analyst", "F"), ("Analyst", "F"), ("Analyst", "M"), ("Manager", "F")]
NEXT_YEAR = date.today() + timedelta(365)


def roster(header, staff, others=None, who=GONE):
    """A pattern for the staff's rows, and one for more rows. They may use {i}, {level}, {sex} and {day}."""
    rows = [(staff, i, person) for i, person in enumerate(PEOPLE)]
    rows += [(others, len(PEOPLE) + i, person) for i, person in enumerate(who) if others]
    lines = [row.format(i=i, level=level, sex=sex, day=1 + i % 28) for row, i, (level, sex) in rows]
    return "\n".join([header, *lines, ""])


def marked(header, staff, leavers):
    return roster(f"Level,Sex,{header}", "{level},{sex}," + staff, "{level},{sex}," + leavers)


LEAVERS = {
    "status": marked("Employment Status", "Active", "Resigned"),
    "status in German": marked("Beschäftigungsstatus", "aktiv", "ausgetreten"),
    "status in Spanish": marked("Situación", "Activo", "Baja"),
    "status denied": marked("Statut", "Actif", "Non actif"),
    "status by any name": marked("Stan", "Current", "Former employee"),
    "status with a reason": marked("Status", "Fixed term", "Terminated - end of contract"),
    "status of the position": marked("Position Status", "Leave", "Terminated"),
    "active, or blank": marked("Active Status", "Yes", ""),
    "words for no date": marked("Exit date", "Still employed", "2024-06-05"),
    "left?": marked("Has left", "FALSE", "TRUE"),
    "active?": marked("Is active", "1", "0"),
    "beside a decoy": marked("Marital status,Termd", "Separated,0", "Single,1"),
    "day first": marked("Start date,Leaving date", "{day}/03/2015,", "{day}/03/2015,05/06/2024"),
    "month first": marked("DateofHire,DateofTermination", "3/{day}/15,N/A", "3/{day}/15,6/5/24"),
    "dots": marked("Eintrittsdatum,Austrittsdatum", "{day}.03.2015,31.12.9999", "01.03.2015,05.06.2024"),
    "month names": marked("Date d'embauche,Date de sortie", "{day} févr. 2015,", "1 août 2015,5 juin 2024"),
    "with the time": marked(
        "Hired,Last working day", "2015-03-{day:02} 00:00:00,", "2015-03-01T09:00:00Z,2024-06-05T17:00:00Z"
    ),
    "serial numbers": marked("Hire date,Exit date", "420{day:02},", "42001,45448"),
    "from and to": marked("From,To", "2015-03-{day:02},present", "2015-03-01,2024-06-05"),
    "a date that only the status explains": marked(
        "Status,Date of retirement,Relieved", "Active,2045-03-15,", "Left,2045-03-15,2024-06-05"
    ),
    "years alone": marked("Year joined,Year left", "2015,", "2015,2024"),
    "dates settle a status": marked("Status,Exit date", "A,", "T,2024-06-05"),
    "a status settles planned ends": marked("Status,End date", f"Active,{NEXT_YEAR}", "Leaver,2024-06-05"),
    "dates in a workbook": xlsx(
        a=[["Level", "Sex", "Exit date"], *PEOPLE, *([*person, date(2024, 6, 5)] for person in GONE)]
    ),
}


@pytest.mark.parametrize("name", LEAVERS)
def test_people_who_have_left_are_leavers_and_not_staff(name):
    found = history(LEAVERS[name])
    assert found["headcount"].to_list() == [12, 9, 5, 7, 2, 4]
    assert found["leavers"].to_list() == [2, 1, 1, 0, 0, 0]


TWICE = "\n".join(f"{100 + i},Director,F,Extra" for i in range(3))
ROSTERS = {
    "planned ends": marked("Contract end", "", "")
    .replace("Analyst,F,\n", f"Analyst,F,{NEXT_YEAR}\n")
    .rsplit("\n", 5)[0],
    "planned ends for all": roster("Level,Sex,Befristet bis", "{level},{sex},2090-06-15").replace("M,2090", "M,2091"),
    "future starters": marked("Start date", "2015-03-{day:02}", str(NEXT_YEAR)),
    "term time": roster("Level,Sex,Status", "{level},{sex},Full time").replace("F,Full", "F,Term"),
    "serving notice": roster("Level,Sex,Status,Exit date", "{level},{sex},Active,").replace(
        "F,Active,", f"F,Resigned,{date.today() + timedelta(60)}"
    ),
    "a flag for women": roster("Level,Female", "{level},{sex}").replace(",F\n", ",1\n").replace(",M\n", ",0\n"),
    "on leave": roster("Level,Sex,Status", "{level},{sex},Active").replace("M,Active", "M,On leave"),
    "hours as a status": roster("Level,Sex,Status", "{level},{sex},Full-time").replace("M,Full", "M,Part"),
    "kinds of contract as a status": marked("Status", "Exempt", "").rsplit("\n", 5)[0].replace("M,Ex", "M,Non-ex"),
    "mostly one value, but no status": roster("Level,Sex,Overtime,Hours", "{level},{sex},No,FT").replace(
        "Director,M,No,FT", "Director,M,Yes,PT"
    ),
    "a system's empty date": roster("Level,Sex,Exit date", "{level},{sex},1900-01-01"),
    "other past dates": roster("Level,Sex,Leave end date,Last review", "{level},{sex},,").replace(
        "F,,", "F,2024-06-05,2024-06-05"
    ),
    "hired again": roster("Level,Sex,Hired,Left", "{level},{sex},2020-03-15,").replace("F,2020-03-15,", "F,2020,2016"),
    "a date of rehire": roster("Level,Sex,Hired,Left,Rehire date", "{level},{sex},2001-03-15,,").replace(
        "F,2001-03-15,,", "F,2001-03-15,2015-05-20,2018-05-20"
    ),
    "a state that is a place": roster("Level,Sex,State", "{level},{sex},MA").replace("Manager,M,MA", "Manager,M,CT"),
    "an ID by any name": roster("Payroll ID,Level,Sex,Post", "1{i:02},{level},{sex},Main") + TWICE,
    "a coded decoy": roster("Education level,Position,Sex", "BA,{level},{sex}").replace("BA,Analyst,M", "MA,Analyst,M"),
    "birth dates": roster("Level,Sex,Born", "{level},{sex},19{day:02}-01-15"),
    "a second post, listed first": roster(f"Pers.-Nr.,Level,Sex,Post\n{TWICE}", "1{i:02},{level},{sex},Main"),
    "an identifier by any name": roster("Numer,Level,Sex,Post", "1{i:02},{level},{sex},Main") + TWICE,
    "numbers that are no counts": roster("Level,Sex,Nombre", "{level},{sex},7{i:02}3"),
    "numbers by the name of a count": roster("Level,Sex,No", "{level},{sex},{day}{i}"),
    "a decoy": roster("Niveau d'études,Poste,Sexe", "Bac,{level},{sex}").replace("Bac,Analyst,M", "Master,Analyst,M"),
    "a level once a block": "Level,Name,Sex\n"
    + "".join(f"{level if PEOPLE[i - 1][0] != level else ''},P{i},{sex}\n" for i, (level, sex) in enumerate(PEOPLE)),
    "a total below": roster("Name,Level,Sex,Salary", "P {i},{level},{sex},50000") + "Total,,,1950000",
}


@pytest.mark.parametrize("name", ROSTERS)
def test_each_person_counts_once(name):
    assert counts(ROSTERS[name]) == RIGHT


@pytest.mark.parametrize(
    ("data", "topic", "answer"),
    [
        (marked("Status", "Töissä", "Lähtenyt"), "left", "--left-value Lähtenyt"),
        (marked("Status", "Active", "Phased retirement"), "left", "--left-value Phased_retirement"),
        (marked("Status", "Active", "Contract ended"), "left", "--left-value Contract_ended"),
        (marked("Contract end date", "2025-06-30", "2024-06-05"), "as_of", "--as-of 2024-12-31"),
        (marked("Exit date", "05/12/2024", "03/04/2024"), "dates", "--dates day-first --as-of 2024-06-30"),
    ],
)
def test_what_a_roster_does_not_settle_is_a_question(data, topic, answer):
    with pytest.raises(Question) as caught:
        history(data)
    assert caught.value.topic == topic
    assert counts(data, *(word.replace("_", " ") for word in answer.split())) == RIGHT


@pytest.mark.parametrize(
    ("data", "answer"),
    [
        (marked("In dienst", "Ja", "Nee"), "--left-value Nee"),
        (marked("Site,Afd,Standing", "A,{day},On books", "A,1,Moved on"), "--status Standing --left-value Moved_on"),
        (roster("Level,Sex,Stato", "{level},{sex},Ok", "{level},{sex},Via", PEOPLE), "--left-value Via"),
        (marked("Weg", "", "x"), "--left-value x"),
        (marked("Uit", "0", "1"), "--left-value 1"),
        (marked("Estado", "Baja por maternidad", "Baja"), "--left-value Baja"),
        (marked("Tila", "Aktiivinen", "Lähtenyt"), "--left-value Lähtenyt"),
        (marked("Loppu", "", "2024-06-05"), "--exit-date Loppu"),
        (roster("Level,Sex,Badge", "{level},{sex},5{i:02}") + "Analyst,F,500", "--id Badge"),
        (roster("Name,Level,Sex", "Person {i},{level},{sex}") + "Person 0,Analyst,F", "--id Name"),
        (roster("ID,Mail,Level,Sex", "{i},p{i}@x.org,{level},{sex}") + "99,P0@x.org,Analyst,F", "--id Mail"),
    ],
)
def test_who_is_staff_by_unknown_words_is_a_guess_that_an_option_settles(data, answer):
    flags = [word.replace("_", " ") for word in answer.split()]
    assert "staff" in [guess.topic for guess in guesses(data)]
    assert [guess.topic for guess in guesses(data, *flags)] == ["order"]
    assert counts(data, *flags) == RIGHT


def test_a_filter_for_leavers_counts_them():
    data = marked("Status,Exit date", "Active,", "Left,2024-06-05")
    assert counts(data, "--where", "Status=Left") == [("Analyst", 2, 1, 0), ("Manager", 1, 0, 0)]


def test_day_and_month_are_asked_about_only_where_they_matter():
    assert counts(marked("Exit date", "", "03/04/2024")) == RIGHT


def test_unreadable_dates_name_their_rows_which_can_be_skipped():
    data = marked("Exit date", "", "2024-06-05") + "Analyst,F,TBC\nManager,M,#VALUE!"
    with pytest.raises(Question, match=r'"TBC", "#VALUE!" in place of a date .row 45 and row 46'):
        imported(data)
    assert counts(data, "--bad-dates", "skip") == RIGHT
    assert counts(data, "--bad-dates", "blank")[0] == ("Analyst", 13, 9, 0)


def test_a_dated_roster_gives_one_years_flows_and_invents_no_past():
    data = marked("Hired,Left", "2015-03-{day:02},", "2015-03-01,2024-06-05")
    data += "Manager,M,2024-02-01,\nAnalyst,F,2024-01-01,2024-03-01\nDirector,F,2010-01-01,2022-01-01"
    found = history(data)
    assert found.columns == ["year", "level", "gender", "headcount", "hires", "leavers"]
    assert found.select("year", "headcount", "hires", "leavers").rows() == [
        (2024, *row) for row in [(12, 1, 3), (9, 0, 1), (5, 0, 1), (8, 1, 0), (2, 0, 0), (4, 0, 0)]
    ]


def test_a_status_and_dates_that_disagree_are_named_with_their_count():
    data = marked("Status,Exit date", "Active,", "Left,2024-06-05").replace(
        "Director,F,Active,", "Director,F,Active,2024-01-31"
    )
    found = imported(data + "Manager,M,Left,\n" * 3, "--levels", "Analyst,Manager,Director")
    assert found.table.rows() == RIGHT
    assert [guess.people for guess in found.record.guesses] == [3, 2]
    assert found.record.account == {Fate.STAFF: 39, Fate.LEFT: 7}


def test_a_new_row_for_the_same_person_is_no_exit_and_may_be_a_promotion():
    data = roster("ID,Level,Sex,Start date,Contract end", "{i},{level},{sex},2015-03-{day:02},")
    data = data.replace("21,Manager,F,2015-03-22", "21,Manager,F,2024-07-01") + "21,Analyst,F,2015-03-22,2024-06-30"
    assert history(data).select("hires", "leavers", "promotions").rows() == [(0, 0, int(i == 2)) for i in range(6)]
    assert [guess.topic for guess in guesses(data)] == ["order"]


def test_one_start_that_was_still_to_come_does_not_move_the_year():
    data = roster("Level,Sex,Hired", "{level},{sex},2015-03-{day:02}").replace(
        "Director,M,2015-03-1", "Director,M,2024-11-1"
    )
    data = data.replace("2015-03-01", "2024-03-01").replace("2015-03-02", "2024-07-02") + "Analyst,F,2025-12-01"
    assert history(data)["year"][0] == 2024
    assert counts(data) == RIGHT
    assert (guesses(data)[0].topic, guesses(data)[0].people) == ("as_of", 1)


BEFORE = "ID,Level,Sex\n1,Analyst,F\n2,Analyst,F\n3,Analyst,M\n4,Manager,M\n5,Manager,F\n6,Director,M\n7,Analyst,M\n"
AFTER = (
    "ID,Level,Sex\n01,Manager,F\n02,Analyst,F\n04,Director,M\n05,Manager,F\n06,Director,M\n07,Analyst,M\n08,Manager,M\n"
)


def with_column(name, value, data):
    header, *rows = data.splitlines()
    return [f"{header},{name}", *(f"{row},{value}" for row in rows)]


@pytest.mark.parametrize(
    "data",
    [
        {"hr2023.csv": BEFORE.replace("\n1,", "\n0,"), "hr_20241231.csv": AFTER.replace("\n01,", "\n00,")},
        xlsx(
            **{
                name: [row.split(",") for row in rows.splitlines()]
                for name, rows in (("FY24", AFTER), ("FY23", BEFORE))
            }
        ),
        "\n".join(with_column("Vuosi", 2023, BEFORE) + with_column("", 2024, AFTER.replace("\n0", "\n"))[1:]),
        "\n".join(
            with_column("Snapshot", "31/03/2023", BEFORE)
            + with_column("", "31/03/2024", AFTER.replace("\n0", "\n"))[1:]
        ),
        f"2023\n{BEFORE}\n2024\n{AFTER}",
    ],
    ids=["files", "sheets", "a year column", "a date column", "blocks"],
)
def test_flows_are_found_by_following_identifiers(data):
    found = history(data)
    assert found.filter(year=2023).select("headcount", "hires").rows() == [(n, None) for n in (2, 2, 1, 1, 0, 1)]
    assert found.filter(year=2024).select("headcount", "hires", "leavers", "promotions").rows() == [
        *[(1, 0, 0, 0), (1, 0, 1, 0)],
        *[(2, 0, 0, 1), (1, 1, 0, 0)],
        *[(0, 0, 0, 0), (2, 0, 0, 1)],
    ]


def test_a_move_within_a_merged_level_is_no_promotion():
    found = history({"2023.csv": BEFORE, "2024.csv": AFTER}, "--merge", "Senior=Manager,Director")
    assert found.filter(year=2024)["promotions"].to_list() == [0, 0, 1, 0]


@pytest.mark.parametrize("header", ["Jahresgehalt", "Palkka", "Grade no"])
def test_pay_orders_the_levels_better_than_size(header):
    data = roster(f"Rank,Sex,{header}", "{level},{sex},{level}{day:02}")
    for level, name, pay in (("Analyst", "Oak", "950"), ("Manager", "Elm", "600"), ("Director", "Fir", "300")):
        data = data.replace(f"\n{level}", f"\n{name}").replace(level, pay)
    assert [row[0] for row in counts(data, "--level", "Rank")] == ["Fir", "Elm", "Oak"]


def test_any_column_can_define_the_groups():
    data = roster("Level,Sex,Origin", "{level},F,{sex}{day}").replace(",M1\n", ",Not stated\n")
    minority = ",".join(sorted({row.split(",")[2] for row in data.splitlines() if ",F,F" in row}))
    assert counts(data, "--group", f"Minority={minority}")[:1] == RIGHT[:1]
    assert 'Column women counts "Minority", and column men counts "Others"' in notes(
        data, "--group", f"Minority={minority}"
    )


@pytest.mark.parametrize("status", ["Retired - returned to work", "Départ prévu"])
def test_a_departure_that_is_undone_or_still_to_come_makes_no_leaver(status):
    rows = [f"{level},{sex},{'Active' if i else status}" for i, (level, sex) in enumerate(PEOPLE)]
    assert counts("\n".join(["Level,Sex,Status", *rows, "Analyst,F,Resigned"])) == RIGHT
