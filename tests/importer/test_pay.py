"""Pay in a roster. Unless a test says otherwise, women and men have the same pay for the same hours."""

from datetime import timedelta

import pytest

from tests.importer.files import asked, history, imported, remarks, xlsx

PAID = (
    "Level,Sex,Salary,FTE\n"
    + 'A,F,"£{}",0.5\nA,F,"£20,000",1\nA,M,"£20,000",1\nA,M,£20k,1\nA,F,,1\n'
    + ('B,F,"£50,000",1\nB,M,"£60,000",1\nB,M,"£60,000",1\nB,M,"£90,000",1\n')
)


def staff(header, full_time, part_time):
    """At each of two levels, six men and two women work full time, and four women do not."""
    rows = [f"Level,Sex,{header}"]
    for level, pay in (("A", 36_400), ("B", 72_800)):
        amounts = {"pay": pay, "half": pay // 2, "hourly": pay / 1826, "monthly": pay / 12, "rupees": 80 * pay}
        for sex, pattern, people in (("M", full_time, 6), ("F", full_time, 2), ("F", part_time, 4)):
            rows += [f"{level},{sex},{pattern.format(**amounts)}"] * people
    return "\n".join(rows)


@pytest.mark.parametrize("part_timer", ["10,000", "20,000"])
def test_pay_is_at_full_time_whichever_way_the_file_gives_it(part_timer):
    data, flags = PAID.format(part_timer), "--levels A,B"
    assert history(data, flags)["pay"].to_list() == [20000, 20000, 50000, 70000]
    quartiles = ((1, 1), (1, 1), (1, 1), (0, 2))
    assert imported(data, flags).pay_gap[:3] == (pytest.approx(1 - 30 / 50), pytest.approx(1 - 20 / 60), quartiles)


@pytest.mark.parametrize(
    ("header", "full_time", "part_time", "answer"),
    [
        ("Weekly hours,Salary", "35,{pay}", "17.5,{half}", ""),
        ("Taux d'activité,Salaire annuel", "100%,{pay}", "50%,{half}", ""),
        ("Työaika,Salary", "100,{pay}", "50,{half}", "--fte Työaika"),
        ("Hours,Pay,Pay basis", "35,{pay},Annual", "16,{hourly},Hourly", "--pay-basis 'Pay basis' --full-time 35"),
        ("Salary,Pay frequency", "{pay},Monthly", "{pay},Weekly", "--pay-basis ''"),
        ("Hours,Annual salary,Hourly rate", "35,{pay},", "16,,{hourly}", ""),
        ("Part-time hours,Salary", ",{pay}", "20,{half}", "--full-time 40"),
        ("Annual salary (37.5 hour week)", "{pay}", "{pay}", ""),
        ("Total Base Pay Annualized", "{pay}", "{pay}", ""),
        ("Gehalt", "{monthly:.4f}", "{monthly:.4f}", "--pay-per month"),
        ("Monatslohn,Pensum", "{monthly:.4f},100", "{monthly:.4f},50", ""),
        ("Salary,Currency,USD equivalent", "{pay},USD,{pay}", "{rupees},INR,{pay}", "--pay 'USD equivalent'"),
        ("Salary", "{pay} EUR", "{pay} €", ""),
        ("Standard hours,Contracted hours,Salary", "37,37:00,{pay}", "37,18:30,{half}", ""),
        ("Stunden,Jahresgehalt", "40 Std.,{pay}.–", "20 Std.,{half}.–", ""),
        ("Gross pay,Regular pay,Bonus", "{rupees},{pay},9", "{pay},{pay},0", "--pay 'Regular pay'"),
        ("Total earnings,Annual rate", "{rupees},{pay}", "{pay},{pay}", "--pay 'Annual rate'"),
        ("Salary 2024,Salary 2025", "{half},{pay}", "{half},{pay}", "--pay 'Salary 2025'"),
        ("FTE,Full-time salary", "1,{pay}", "0.5,{half}", "--pay-for hours-worked"),
        ("Salary,Currency,Ledger pay type", "{pay},SEK,510040", "{pay},SEK,510020", ""),
    ],
)
def test_equal_pay_for_equal_hours_gives_no_gap(header, full_time, part_time, answer):
    data = staff(header, full_time, part_time)
    if answer:
        assert answer.split()[0] in asked(data)
    assert history(data, f"{answer} --levels A,B")["pay"].to_list() == [36_400, 36_400, 72_800, 72_800]
    assert imported(data, f"{answer} --levels A,B").pay_gap.within_levels == pytest.approx({"A": 0, "B": 0})


@pytest.mark.parametrize("unusual", ["{half}", "{monthly:.0f}", "{rupees}"])
def test_a_gap_that_rests_on_pay_far_from_its_level_is_a_question(unusual):
    assert "far from others'" in asked(staff("Annual salary", "{pay}", unusual))


def test_a_mark_for_part_time_with_no_hours_is_a_question():
    assert "may include hours" in asked(staff("Pattern,Salary", "Full-time,{pay}", "Part-time,{pay}"))


def test_a_doubt_about_pay_holds_back_the_gap_but_not_the_headcounts():
    said = remarks(staff("Gross pay,Base pay", "{pay},{pay}", "{pay},{pay}"))
    assert "There is no pay gap until this is answered" in said
    assert "Pay gap today" not in said


@pytest.mark.parametrize(
    ("header", "amount", "pay"), [("Hourly rate", "15.125", 15.125 * 2080), ("Annual salary (£000)", "30.5", 30_500)]
)
def test_small_amounts_are_scaled_as_their_heading_says(header, amount, pay):
    assert history(f"Level,Sex,{header}\n" + f"A,F,{amount}\nA,M,{amount}\n" * 3)["pay"][0] == pay


def test_hours_that_a_workbook_holds_as_a_duration_are_read():
    def hours(book, sheet):
        for row in range(1, 9):
            sheet.write_datetime(
                row, 3, timedelta(hours=20 if row < 3 else 40), book.add_format({"num_format": "[h]:mm"})
            )

    rows = [["A", "F", 20_000]] * 2 + [["A", "F", 40_000]] * 2 + [["A", "M", 40_000]] * 4
    assert history(xlsx(hours, a=[["Level", "Sex", "Salary", "Weekly hours"], *rows]))["pay"].to_list() == [40_000] * 2


def test_staff_with_no_level_count_in_the_gap_and_small_cells_have_no_gap_of_their_own():
    data = staff("Salary", "{pay}", "{pay}") + "\n,M,163800" * 6 + "\nC,F,54600\nC,M,54600"
    gap = imported(data, "--levels A,B,C").pay_gap
    assert gap.mean == pytest.approx(1 - 54_600 / ((13 * 54_600 + 6 * 163_800) / 19))
    assert (list(gap.within_levels), gap.without_level) == (["A", "B"], (0, 6))
