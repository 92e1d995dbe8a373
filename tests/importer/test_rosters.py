"""Files with a row for each person. Unless a test says otherwise, the answer is RIGHT."""

from datetime import date, timedelta

import pytest

from tests.importer.files import RIGHT, asked, counts, history, imported, remarks, right_at_once_or_after, xlsx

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


ANSWERS = {
    "with the time": "--as-of 2024-12-31",
    "from and to": "--as-of 2024-12-31",
    "a date that only the status explains": "--exit-date Relieved",
    "planned ends for all": "--ignore 'Befristet bis'",
    "other past dates": "--ignore 'Leave end date'",
    "a state that is a place": "--staff-value MA --staff-value CT",
    "an ID by any name": "--repeats once --ignore Post",
    "a second post, listed first": "--ignore Post --where Post=Main",
    "an identifier by any name": "--id Numer --repeats once --ignore Post",
}


@pytest.mark.parametrize("name", LEAVERS)
def test_people_who_have_left_are_leavers_and_not_staff(name):
    right_at_once_or_after(ANSWERS.get(name, ""), LEAVERS[name])
    assert history(LEAVERS[name], ANSWERS.get(name, ""))["leavers"].to_list() == [2, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("name", ROSTERS)
def test_each_person_counts_once(name):
    right_at_once_or_after(ANSWERS.get(name, ""), ROSTERS[name])


@pytest.mark.parametrize(
    ("data", "answer"),
    [
        (marked("Status", "Töissä", "Lähtenyt"), "--left-value Lähtenyt"),
        (marked("Status", "Active", "Phased retirement"), "--left-value 'Phased retirement'"),
        (marked("Status", "Active", "Contract ended"), "--left-value 'Contract ended'"),
        (marked("Contract end date", "2025-06-30", "2024-06-05"), "--as-of 2024-12-31"),
        (marked("Exit date", "05/12/2024", "03/04/2024"), "--dates day-first --as-of 2024-06-30"),
        (marked("In dienst", "Ja", "Nee"), "--left-value Nee"),
        (marked("Site,Afd,Standing", "A,{day},On books", "A,1,Moved on"), "--status Standing --left-value 'Moved on'"),
        (roster("Level,Sex,Stato", "{level},{sex},Ok", "{level},{sex},Via", PEOPLE), "--left-value Via"),
        (marked("Weg", "", "x"), "--left-value x"),
        (marked("Uit", "0", "1"), "--left-value 1"),
        (marked("Estado", "Baja por maternidad", "Baja"), "--left-value Baja"),
        (marked("Loppu", "", "2024-06-05"), "--exit-date Loppu"),
        (roster("Badge,Level,Sex", "5{i:02},{level},{sex}") + "500,Analyst,F", "--id Badge"),
        (roster("Name,Level,Sex", "Person {i},{level},{sex}") + "Person 0,Analyst,F", "--id Name"),
        (
            roster("ID,Mail,Level,Sex", "{i},p{i}@x.org,{level},{sex}") + "99,P0@x.org,Analyst,F",
            "--id Mail --repeats once",
        ),
        (roster("ID,Name,Level,Sex", "{i},P{i},{level},{sex}").replace("\n30,", "\n1,"), "--repeats each"),
        (roster("Level,M/F,Manager gender", "{level},{sex},Male").replace("F,Male", "F,Female"), "--gender M/F"),
        (roster("Level,Geschlecht", "{level},{sex}").replace(",F", ",D").replace(",M\n", ",H\n"), "--women-value D"),
        (roster("Stelle,Wer,Annual pay", "{level},{sex},40000").replace("Analyst,F,40000", "Analyst,F,", 1), ""),
        ("Exit date,Level,Sex\n2024-06-05,Analyst,F\n" + roster("", ",{level},{sex}"), ""),
        (roster("Category,Sex,Seniority", "{level},{sex},{day} years"), ""),
        (marked("Status,Start date,Exit date", "Active,2015-03-15,", "Future start,2024-02-01,2024-03-01"), ""),
        (roster("Level,Sex,Year", "{level},{sex},2024") + "withheld,withheld,withheld", ""),
        (marked("Exit date", "", "2024-06-05") + "Analyst,F,TBC\nManager,M,#VALUE!", "--bad-dates skip"),
    ],
)
def test_what_a_roster_does_not_settle_is_a_question(data, answer):
    right_at_once_or_after(answer, data)


def test_a_status_that_rests_on_words_is_refused_by_a_strict_reading_until_it_is_confirmed():
    flags = "--strict --levels Analyst,Manager,Director"
    assert "Confirm with --left-value Resigned" in asked(LEAVERS["status"], flags)
    assert counts(LEAVERS["status"], f"{flags} --left-value Resigned") == RIGHT


def test_a_status_with_no_leavers_gives_no_rate_of_leaving():
    assert "leavers" not in history(ROSTERS["term time"])


def test_a_dated_roster_gives_one_years_flows_and_invents_no_past():
    data = marked("Hired,Left", "2015-03-{day:02},", "2015-03-01,2024-06-05")
    data += "Manager,M,2024-02-01,\nAnalyst,F,2024-01-01,2024-03-01\nDirector,F,2010-01-01,2022-01-01"
    found = history(data)
    assert found.columns == ["year", "level", "gender", "headcount", "hires", "leavers"]
    assert found.select("year", "headcount", "hires", "leavers").rows() == [
        (2024, *row) for row in [(12, 1, 3), (9, 0, 1), (5, 0, 1), (8, 1, 0), (2, 0, 0), (4, 0, 0)]
    ]


def test_a_status_and_dates_that_disagree_are_named_with_their_count():
    data = marked("Status,Exit date", "Active,", "Left,2024-06-05") + "Manager,M,Left,\n" * 3
    data = data.replace("Director,F,Active,", "Director,F,Active,2024-01-31")
    assert "2 people with a past date" in asked(data)
    assert counts(data, "--trust status") == RIGHT
    assert counts(data, "--trust dates")[2] == ("Director", 0, 4, 0)
    assert "as they have no date: 3." in remarks(data, "--trust status")
    assert imported(data, "--trust status").account == {"of staff": 39, "of leavers": 7}


def test_a_new_row_for_the_same_person_is_no_exit_and_may_be_a_promotion():
    data = roster("ID,Level,Sex,Start date,Exit date", "{i},{level},{sex},2015-03-{day:02},")
    data = data.replace("21,Manager,F,2015-03-22", "21,Manager,F,2024-07-01") + "21,Analyst,F,2015-03-22,2024-06-30"
    flows = history(data, "--as-of 2024-12-31").select("hires", "leavers", "promotions")
    assert flows.rows() == [(0, 0, int(i == 2)) for i in range(6)]


def test_one_start_that_was_still_to_come_does_not_move_the_year():
    data = roster("Level,Sex,Hired", "{level},{sex},2024-03-{day:02}") + "Analyst,F,2025-12-01"
    right_at_once_or_after("--as-of 2024-03-31", data)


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
    found = history(data, "--levels Analyst,Manager,Director" + " --year Vuosi" * ("Vuosi" in str(data)))
    assert found.filter(year=2023).select("headcount", "hires").rows() == [(n, None) for n in (2, 2, 1, 1, 0, 1)]
    assert found.filter(year=2024).select("headcount", "hires", "leavers", "promotions").rows() == [
        *[(1, 0, 0, 0), (1, 0, 1, 0)],
        *[(2, 0, 0, 1), (1, 1, 0, 0)],
        *[(0, 0, 0, 0), (2, 0, 0, 1)],
    ]


def test_a_move_within_a_merged_level_is_no_promotion_and_one_to_a_level_left_out_is_no_exit():
    files = {"2023.csv": BEFORE, "2024.csv": AFTER}
    merged = history(files, "--merge Senior=Manager,Director --levels Analyst,Senior")
    assert merged.filter(year=2024)["promotions"].to_list() == [0, 0, 1, 0]
    assert history(files, "--levels Analyst,Manager").filter(year=2024)["leavers"].to_list() == [0, 1, 0, 0]


def test_a_renamed_heading_does_not_drop_a_year():
    files = {"2023.csv": BEFORE, "2024.csv": AFTER.replace("Sex", "Gender")}
    assert "--same Gender=Sex" in asked(files, "--gender Gender")
    assert set(history(files, "--same Gender=Sex --levels Analyst,Manager,Director")["year"]) == {2023, 2024}


STAFF = roster("Level,Sex", "{level},{sex}")
GONE_ROWS = "Sex,Level,Reason\n" + "".join(f"{sex},{level},Moved\n" for level, sex in GONE)


@pytest.mark.parametrize(
    ("data", "answer"),
    [
        ({"staff.csv": STAFF, "leavers.csv": GONE_ROWS}, ""),
        ({"staff 2024.csv": STAFF, "leavers 2024.csv": GONE_ROWS}, ""),
        ({"a.csv": STAFF, "b.csv": GONE_ROWS}, "--status Sheet --left-value b.csv"),
        (xlsx(Staff=[["Level", "Sex"], *PEOPLE], Leavers=[["Level", "Sex"], *GONE]), ""),
    ],
)
def test_staff_and_leavers_in_two_files_or_sheets_are_combined(data, answer):
    right_at_once_or_after(answer, data)
    assert history(data, answer)["leavers"].to_list() == [2, 1, 1, 0, 0, 0]


def test_pay_orders_the_levels_where_their_sizes_agree_and_is_asked_about_where_they_do_not():
    def paid(*amounts):
        data = roster("Rank,Sex,Salary", "{level},{sex},{level}{day:02}")
        for level, name, pay in zip(("Analyst", "Manager", "Director"), ("Oak", "Elm", "Fir"), amounts, strict=True):
            data = data.replace(f"\n{level}", f"\n{name}").replace(level, pay)
        return data

    assert [row[0] for row in counts(paid("300", "600", "950"))] == ["Oak", "Elm", "Fir"]
    assert "--levels Fir,Elm,Oak" in asked(paid("950", "600", "300"))


def test_any_column_can_define_the_groups():
    data = roster("Level,Sex,Origin", "{level},F,{sex}{day}").replace(",M1\n", ",Not stated\n")
    minority = ",".join(sorted({row.split(",")[2] for row in data.splitlines() if ",F,F" in row}))
    assert counts(data, f"--group Minority={minority}")[:1] == RIGHT[:1]
    assert 'women counts "Minority", and column men counts "Others"' in remarks(data, f"--group Minority={minority}")
